//! A check that remembers how each expression stands, so that a tool can offer what fits in its place.

mod choices;
mod fitter;
mod samples;
mod terms;

pub use choices::{Choice, HOLE};
pub use fitter::{Fitter, Word};
pub use samples::{Call, Given, Import};
pub use terms::in_words;

use crate::builder::{Enclosing, Role};
use crate::checker::Checker;
use crate::definitions::ScopeId;
use crate::index::SymbolId;
use crate::modules::ParseCache;
use crate::types::{Dim, Ty};
use crate::value::Value;
use crate::{Checked, Finder, Std};
use ease_ir::Limits;
use ease_syntax::tree::{Expr, ExprKind, Member, MemberKind};
use ease_syntax::{FileId, Span};
use std::collections::{BTreeSet, HashMap, HashSet};

/// All that decides what may be written in one place.
#[derive(Clone, Default)]
struct Site {
    enclosing: Enclosing,
    role: Role,
    draw_site: Option<String>,
    locals: Vec<(String, Ty)>,
    /// The type of what is written there.
    ty: Option<Ty>,
    /// The type that it is turned into.
    wanted: Option<Ty>,
}

/// A quantity that is written somewhere, other than zero.
struct Literal {
    span: Span,
    /// Whether it is a point's, which are of another size than other lengths.
    is_coordinate: bool,
    si: f64,
    value: f64,
    unit: String,
}

#[derive(Default)]
pub(crate) struct Notes {
    sites: HashMap<Span, Site>,
    literals: HashMap<Dim, Vec<Literal>>,
}

pub struct Survey {
    checked: Checked,
    notes: Notes,
    symbols: HashMap<Span, SymbolId>,
}

impl Survey {
    /// Like [`crate::check_found`].
    pub fn new(
        std: &Std,
        limits: Limits,
        root_name: &str,
        root_text: &str,
        finder: &mut dyn Finder,
    ) -> Self {
        let mut checker = Checker::fresh(std, limits);
        checker.notes = Some(Notes::default());
        checker.resolve_program(root_name, root_text, finder, &mut ParseCache::default());
        checker.resolve_rest_of_prelude();
        let notes = checker.notes.take().unwrap_or_default();
        let checked = Checked::new(checker);
        let symbols = checked.index().uses().iter().copied().collect();
        Self { checked, notes, symbols }
    }

    pub fn checked(&self) -> &Checked {
        &self.checked
    }

    /// Where the name that is used at a place is declared.
    pub fn declared_at(&self, name: Span) -> Option<Span> {
        Some(self.checked.tables.symbol(*self.symbols.get(&name)?).span)
    }

    /// Where the name that is declared at a place is used, in order. For a contract without a name,
    /// that place is its agent's name in it.
    pub fn mentions_of(&self, declared: Span) -> Vec<Span> {
        let index = self.checked.index();
        let named = index
            .uses()
            .iter()
            .filter(|it| index.symbols()[it.1.0].span == declared)
            .map(|it| it.0);
        let unnamed =
            index.unnamed_contract_uses().iter().filter(|it| it.1 == declared).map(|it| it.0);
        BTreeSet::from_iter(named.chain(unnamed)).into_iter().collect()
    }

    /// Whether the agent or model whose name is declared at `guest` can work in the body of `host`.
    pub fn suits(&self, guest: Span, host: Span) -> bool {
        let tables = &self.checked.tables;
        let body = |name| Some(tables.scope(tables.scope_declared_at(name)?).body);
        match (body(guest), body(host)) {
            (Some(Some(needed)), Some(Some(body))) => tables.lineage(body).any(|it| it == needed),
            (guest, _) => matches!(guest, Some(None)),
        }
    }

    /// The name of the constant or the cell around a place, and those in its file that depend on it.
    fn dependents_of(&self, place: Span) -> HashSet<Span> {
        let (mut extents, mut members) = (Vec::new(), Vec::<&Member>::new());
        for declared in self.checked.declarations(place.file.0) {
            match declared.definition() {
                Some(definition) => members.extend(&definition.members),
                None => {
                    extents.extend(declared.tree.name().map(|it| (declared.tree.span, it.span)))
                }
            }
        }
        while let Some(member) = members.pop() {
            match &member.kind {
                MemberKind::Let(it) => extents.push((member.span, it.name.span)),
                MemberKind::State { members: inner, .. } => members.extend(inner),
                _ => {}
            }
        }
        extents.sort_unstable();
        let owner = |span: Span| {
            let (extent, name) = extents[..extents.partition_point(|it| it.0 < span)].last()?;
            (extent.to(span) == *extent).then_some(*name)
        };
        let (mut found, mut waiting) = (HashSet::new(), Vec::from_iter(owner(place)));
        let mut users = HashMap::<Span, Vec<Span>>::new();
        for (&span, &symbol) in
            self.symbols.iter().filter(|it| it.0.file == place.file && !waiting.is_empty())
        {
            users.entry(self.checked.tables.symbol(symbol).span).or_default().extend(owner(span));
        }
        while let Some(name) = waiting.pop() {
            found.insert(name);
            waiting.extend(users.remove(&name).unwrap_or_default());
        }
        found
    }

    /// For a file's own level, outside every declaration.
    pub fn fitter(&self, file: FileId) -> Fitter<'_> {
        Fitter::new(self, Span::new(file, 0, 0), Site::default())
    }

    /// For the place of an expression. There is none in `std`, or where an error has hidden it.
    pub fn fitter_at(&self, expr: Span) -> Option<Fitter<'_>> {
        Some(Fitter::new(self, expr, self.notes.sites.get(&expr)?.clone()))
    }

    /// For a new member of the definition whose name is declared at a place, or of one of its states.
    pub fn fitter_in(&self, name: Span, state: Option<Span>) -> Option<Fitter<'_>> {
        let tables = &self.checked.tables;
        let scope: ScopeId = tables.scope_declared_at(name)?;
        let is_it = |it: &crate::definitions::State| Some(tables.symbol(it.symbol).span) == state;
        let enclosing = Enclosing {
            scope: Some(scope),
            state: tables.scope(scope).states.iter().position(is_it),
        };
        let site = Site { enclosing, role: Role::Plain, ..Site::default() };
        Some(Fitter::new(self, state.unwrap_or(name), site))
    }
}

impl Checker {
    pub(crate) fn note_site(&mut self, expr: &Expr, ty: Ty) {
        let (Some(notes), builder, tables) = (&mut self.notes, &self.builder, &self.tables) else {
            return;
        };
        if let (ExprKind::Quantity { value, unit }, Some(dim)) = (&expr.kind, tables.dim(ty))
            && let Some(size) =
                tables.unit_tally.size(expr.span.file, dim, tables.source(unit.span))
            && *value != 0.0
        {
            let (span, unit) = (expr.span, tables.source(unit.span).to_owned());
            let literal =
                Literal { span, is_coordinate: false, si: value * size, value: *value, unit };
            let known = notes.literals.entry(dim).or_default();
            known.extend(
                Some(literal).filter(|it| known.last().is_none_or(|last| last.span != it.span)),
            );
        }
        if let (ExprKind::Vector(parts), Some(_)) = (&expr.kind, tables.position_size(ty)) {
            let latest =
                notes.literals.entry(Dim::base(0)).or_default().iter_mut().rev().take(parts.len());
            latest.for_each(|it| it.is_coordinate |= expr.span.to(it.span) == expr.span);
        }
        if tables.module(expr.span.file).is_std || builder.is_trial || !builder.generics.is_empty()
        {
            return;
        }
        notes.sites.entry(expr.span).or_insert_with(|| {
            let locals =
                builder.visible.iter().filter_map(|it| Some((it.0.clone(), it.1.last()?.ty)));
            let mut locals = Vec::from_iter(locals);
            locals.sort_by(|one, other| one.0.cmp(&other.0));
            Site {
                enclosing: builder.enclosing,
                role: builder.role,
                draw_site: builder.draw_site.clone(),
                locals,
                ty: Some(ty).filter(|&it| it != Ty::ERROR),
                wanted: None,
            }
        });
    }

    pub(crate) fn note_wanted(&mut self, value: &Value, ty: Ty) {
        let site = self.notes.as_mut().and_then(|it| it.sites.get_mut(&value.span()));
        // What an optional holds has the span of the optional, but is not what is written there.
        let site = site.filter(|it| it.ty == Some(value.ty));
        if let Some(site) = site.filter(|_| ty != Ty::ERROR && !self.builder.is_trial) {
            site.wanted.get_or_insert(ty);
        }
    }
}
