//! Tries code at one place of a program.

use super::terms::Term;
use super::{Import, Site, Survey};
use crate::builder::FunctionBuilder;
use crate::checker::Checker;
use crate::index::{Suggestion, SymbolKind};
use crate::types::{Ty, TyKind};
use ease_ir::Type;
use ease_syntax::tree::Expr;
use ease_syntax::{Span, parse_expression};
use std::sync::Arc;

/// What can be typed at a place.
pub struct Word {
    pub text: String,
    /// Its type, or its parameters.
    pub detail: String,
}

pub struct Fitter<'a> {
    pub(super) survey: &'a Survey,
    pub(super) checker: Checker,
    pub(super) place: Span,
    pub(super) site: Site,
    /// The nearest come first.
    pub(super) terms: Option<Arc<[Term]>>,
    /// What the code that has been made since this was last emptied needs.
    pub(super) imports: Vec<Import>,
    pub(super) favourite: Option<String>,
}

impl<'a> Fitter<'a> {
    pub(super) fn new(survey: &'a Survey, place: Span, site: Site) -> Self {
        let mut checker = Checker::new(survey.checked.tables.clone());
        (checker.tables.outside_home, checker.builds_lists_when_run) = (place.file, true);
        Self { survey, checker, place, site, terms: None, imports: Vec::new(), favourite: None }
    }

    /// Goes to the place of another expression of the same file. Says whether there is one.
    pub fn move_to(&mut self, expr: Span) -> bool {
        let Some(site) = self.survey.notes.sites.get(&expr) else { return false };
        (self.place, self.site, self.terms) = (expr, site.clone(), None);
        true
    }

    /// The type that the place takes.
    pub(super) fn wanted(&mut self) -> Option<Ty> {
        let ty = self.site.wanted.filter(|it| !it.is_zero()).or(self.site.ty)?;
        let leaf = match self.checker.leaf(ty) {
            Ty::NEVER => return None,
            Ty::ZERO => Ty::INT,
            Ty::ZERO_NUMBER => Ty::NUMBER,
            leaf => leaf,
        };
        Some(self.checker.with_leaf(ty, leaf))
    }

    /// That type as an author would write it.
    pub fn type_name(&mut self) -> Option<String> {
        self.wanted().map(|ty| self.checker.type_text(ty))
    }

    /// Whether the expression at another place has a type that would do at this one.
    pub fn takes(&mut self, expr: Span) -> bool {
        let ty = self.survey.notes.sites.get(&expr).and_then(|it| it.ty);
        ty.zip(self.wanted()).is_some_and(|(ty, wanted)| self.checker.fits(ty, wanted))
    }

    /// `None` if the code has any mistake in this place.
    pub(super) fn attempt<T>(
        &mut self,
        code: &str,
        work: impl FnOnce(&mut Checker, &Expr) -> Option<T>,
    ) -> Option<T> {
        let file = self.checker.tables.sources.add(String::new(), code);
        let parsed = Some(parse_expression(file, code)).filter(|it| it.diagnostics.is_empty())?;
        // Such code may name what the file has yet to bring in.
        self.checker.tables.command_file = Some(file).filter(|_| !self.imports.is_empty());
        let (site, failures) = (&self.site, self.checker.diagnostics.failures);
        let mut builder = FunctionBuilder::new(site.enclosing, site.role);
        (builder.is_trial, builder.draw_site) = (true, site.draw_site.clone());
        let (result, _) = self.checker.within(builder, |checker| {
            site.locals.iter().for_each(|(name, ty)| _ = checker.bind_symbol(name, *ty, None));
            work(checker, &parsed.expression)
        });
        self.checker.diagnostics.reported.clear();
        result.filter(|_| self.checker.diagnostics.failures == failures)
    }

    pub(super) fn fits(&mut self, code: &str, ty: Ty) -> bool {
        self.attempt(code, |checker, expr| Some(checker.check(expr, ty))).is_some()
    }

    /// Like [`Self::fits`], for this very place. What stands before a `??` has to stay optional.
    pub(super) fn does_here(&mut self, code: &str, ty: Ty) -> bool {
        let is_optional = |checker: &Checker, ty| checker.without_optional(ty) != ty;
        let must_be = self.site.wanted.is_none() && is_optional(&self.checker, ty);
        let lower = |checker: &mut Checker, expr: &Expr| Some(checker.lower(expr, Some(ty)).ty);
        self.fits(code, ty)
            && (!must_be
                || self.attempt(code, lower).is_some_and(|it| is_optional(&self.checker, it)))
    }

    /// Whether code that fits here could stand outside every definition.
    pub fn is_constant(&mut self, code: &str) -> bool {
        let role = crate::builder::Role::Constant(crate::builder::ConstantKind::Declared);
        let (ty, site) =
            (self.wanted(), std::mem::replace(&mut self.site, Site { role, ..Site::default() }));
        let fits = ty.is_some_and(|ty| self.fits(code, ty));
        self.site = site;
        fits
    }

    /// Whether all that can be named here can be named in the rest of the definition.
    pub fn has_no_locals(&self) -> bool {
        self.site.locals.is_empty()
    }

    /// The value, in SI, of a quantity or a vector that is known before the run.
    pub fn numbers(&mut self, code: &str) -> Option<Vec<f64>> {
        self.attempt(code, |checker, expr| {
            let kind = crate::builder::ConstantKind::Argument;
            let draft = checker.draft_constant(Default::default(), kind, |it| it.lower(expr, None));
            let leaf = checker.ir_type(checker.leaf(draft.ty));
            let is_flat = matches!(checker.kind(draft.ty), TyKind::Vector(..));
            checker.dim(if is_flat { checker.leaf(draft.ty) } else { draft.ty })?;
            let is_whole = *checker.program.types.get(leaf) == Type::Int;
            let number = |it| if is_whole { it as i64 as f64 } else { f64::from_bits(it) };
            let stored = checker.run(draft, |_, _, stored| Ok(stored))?;
            Some(stored.slots.iter().map(|&it| number(it)).collect())
        })
    }

    /// In the order of their declarations, with the author's own before those of `std`.
    pub(super) fn described(&self, suggestions: Vec<Suggestion>) -> Vec<Named> {
        let named = suggestions.into_iter().map(|suggestion| match suggestion {
            Suggestion::Declared(id) => {
                let it = self.checker.symbol(id);
                let (doc, ty) = (it.doc.clone(), it.ty.clone().unwrap_or_default());
                Named { name: it.name.clone(), kind: it.kind, doc, ty, span: Some(it.span) }
            }
            Suggestion::Undeclared(name, kind, ty) => {
                Named { name, kind, doc: None, ty, span: None }
            }
        });
        let mut named = Vec::from_iter(named);
        named.sort_by_cached_key(|it| {
            let is_std = it.span.is_none_or(|it| self.checker.module(it.file).is_std);
            let is_constant = it.kind == SymbolKind::Constant;
            let is_status = it.span.is_none() && it.name != "done";
            (is_constant, is_std, is_status, it.span, it.name.clone())
        });
        named
    }

    /// What this place can name without coming to depend on itself.
    pub(super) fn names(&self) -> Vec<Named> {
        let mut names =
            self.described(self.survey.checked.names_at(self.place.file, self.place.start));
        let dependents = self.survey.dependents_of(self.place);
        names.retain(|it| it.span.is_none_or(|it| !dependents.contains(&it)));
        names
    }

    /// For completion: the values at hand, the functions and the units.
    pub fn words(&mut self) -> Vec<Word> {
        let (terms, file) = (self.terms(), self.place.file);
        let values = terms.iter().filter(|it| !it.code.contains(['(', ' ']));
        let values =
            values.map(|it| Word { text: it.code.clone(), detail: self.checker.type_text(it.ty) });
        let others =
            self.names().into_iter().chain(self.described(self.survey.checked.units_in(file)));
        let others =
            others.filter(|it| terms.iter().all(|term| term.code != it.name)).map(|it| Word {
                detail: if it.kind == SymbolKind::Function {
                    it.ty
                } else {
                    it.kind.word().to_owned()
                },
                text: it.name,
            });
        let builtins = ease_stdlib::BUILTINS.iter().filter(|it| it.signature.starts_with("fn "));
        let builtins = builtins.map(|it| Word {
            text: it.name.to_owned(),
            detail: it.signature.lines().next().unwrap_or_default()[3 + it.name.len()..].to_owned(),
        });
        values.chain(others).chain(builtins).collect()
    }
}

pub(super) struct Named {
    pub name: String,
    pub kind: SymbolKind,
    pub doc: Option<String>,
    pub ty: String,
    pub span: Option<Span>,
}
