//! Likely values of each type, with which new code starts out whole.

use super::Fitter;
use super::terms::Term;
use crate::items::Resolved;
use crate::modules::{Namespace, PRELUDE};
use crate::signature::{Parameter, Signature};
use crate::types::{Dim, Ty, TyKind};
use ease_ir::significant;
use ease_syntax::Span;
use ease_syntax::tree::Name;

/// A `use` that some code needs.
#[derive(Clone, PartialEq)]
pub struct Import {
    pub module: String,
    /// None if the code names the module, because the file means something else by that name.
    pub name: Option<String>,
}

/// An agent, a model or a state, with all the arguments that it needs.
pub struct Call {
    pub name: String,
    pub arguments: Vec<Given>,
    /// Such as `for other in self.traffic`, if an argument comes from a list.
    pub for_each: Option<String>,
    pub imports: Vec<Import>,
}

/// An argument, with its parameter's name and type.
pub struct Given {
    pub value: String,
    pub name: String,
    pub ty: String,
}

impl Call {
    pub fn code(&self) -> String {
        let mut is_named = false;
        let arguments = self.arguments.iter().map(|Given { value, name, .. }| {
            // A name says what it is. After the first that is named, all have to be.
            is_named |= !value.starts_with(char::is_alphabetic) || value.contains('(');
            if is_named { format!("{name}: {value}") } else { value.clone() }
        });
        match Vec::from_iter(arguments).join(", ") {
            none if none.is_empty() => self.name.clone(),
            arguments => format!("{}({arguments})", self.name),
        }
    }
}

impl Fitter<'_> {
    /// A quantity of the size that the program, or else its body's module, mostly deals in.
    pub(super) fn quantity(&self, dim: Dim, times: f64) -> String {
        self.usual(dim, times, false)
    }

    fn usual(&self, dim: Dim, times: f64, is_coordinate: bool) -> String {
        let (tables, literals) = (&self.checker.tables, self.survey.notes.literals.get(&dim));
        let body = self.site.enclosing.scope.and_then(|it| tables.scope(it).body);
        let home = body.map(|it| tables.scope(it).declaration.span.file);
        let is_near = |file| !tables.module(file).is_std || Some(file) == home;
        let mut near =
            Vec::from_iter(literals.into_iter().flatten().filter(|it| is_near(it.span.file)));
        if near.iter().any(|it| it.is_coordinate == is_coordinate) {
            near.retain(|it| it.is_coordinate == is_coordinate);
        }
        near.sort_by(|one, other| one.si.total_cmp(&other.si));
        match near.get(near.len() / 2) {
            _ if dim == Dim::NONE => significant(times, 4),
            // The angles that a program writes are mostly latitudes, headings and ranges.
            _ if Some(dim) == tables.dim(Ty::ANGLE) => format!("{} deg", 30.0 * times),
            Some(it) => format!("{} {}", significant(it.value * times, 4), it.unit),
            None => format!("{times} {}", self.checker.likely_unit(self.place.file, dim)),
        }
    }

    /// How this file can write the name that is declared at a place.
    pub fn mention(&mut self, declared: Span) -> String {
        let tables = &self.checker.tables;
        let name = Name { text: tables.source(declared).to_owned(), span: self.place };
        let (module, seen) =
            (&tables.module(declared.file).path, tables.visible_item(&name, Namespace::Names).0);
        match seen.map(|it| tables.symbol(tables.items[it.0].symbol).span) {
            Some(seen) if seen == declared => name.text,
            Some(seen) if seen.file != PRELUDE => {
                self.imports.push(Import { module: module.clone(), name: None });
                format!("{}.{}", module.rsplit('.').next().unwrap_or(module), name.text)
            }
            _ => {
                self.imports.push(Import { module: module.clone(), name: Some(name.text.clone()) });
                name.text
            }
        }
    }

    /// Takes the `use`s that the code made so far needs.
    pub fn take_imports(&mut self) -> Vec<Import> {
        std::mem::take(&mut self.imports)
    }

    /// A value that is written out. A greater `times` gives another.
    pub(super) fn literal(&mut self, ty: Ty, times: f64) -> Option<String> {
        Some(match self.checker.kind(ty) {
            TyKind::Bool => "true".to_owned(),
            TyKind::Int | TyKind::Id => significant(times, 4),
            TyKind::Number(dim) => self.quantity(dim, times),
            TyKind::Text => "\"\"".to_owned(),
            TyKind::Region => "region([])".to_owned(),
            TyKind::Optional(_) => "none".to_owned(),
            TyKind::Vector(2, Ty::LENGTH) => {
                format!("({0}, {0})", self.usual(Dim::base(0), times, true))
            }
            TyKind::Vector(size, part) => {
                format!("({})", vec![self.literal(part, times)?; size.into()].join(", "))
            }
            TyKind::List(element) if self.checker.position_size(element).is_some() => {
                format!("[{}]", self.literal(element, times)?)
            }
            TyKind::List(_) => "[]".to_owned(),
            TyKind::Enum(id) => self.checker.program.types.enums[id].variants.first()?.clone(),
            TyKind::Record(id) => {
                let tables = &self.checker.tables;
                let is_it = |&it: &_| match tables.resolution(it) {
                    Some(&Resolved::Type(other)) => other == ty,
                    _ => false,
                };
                let item = (0..tables.items.len()).map(crate::items::ItemId).find(is_it)?;
                let (declared, fields) =
                    (tables.symbol(tables.items[item.0].symbol).span, tables.fields(id));
                let name = self.mention(declared);
                let needed = fields.parameters.iter().filter(|it| it.default.is_none());
                let given =
                    needed.map(|it| Some(format!("{}: {}", it.name, self.sample(it.ty, times)?)));
                format!("{name}({})", given.collect::<Option<Vec<_>>>()?.join(", "))
            }
            _ => return None,
        })
    }

    pub(super) fn term_for(&mut self, ty: Ty, suits: impl Fn(&Term) -> bool) -> Option<String> {
        let terms = self.terms();
        let mut fitting = terms.iter().filter(|it| self.checker.fits(it.ty, ty) && suits(it));
        Some(fitting.next()?.code.clone())
    }

    /// A number or a place is written out, since it is there to be changed. Anything else is
    /// rather one that is at hand.
    pub(super) fn sample(&mut self, ty: Ty, times: f64) -> Option<String> {
        let is_written = self.checker.dim(self.checker.leaf(ty)).is_some()
            || !matches!(
                self.checker.kind(ty),
                TyKind::Region | TyKind::List(_) | TyKind::Record(_) | TyKind::Entity(_)
            );
        let at_hand = (!is_written).then(|| self.term_for(ty, |_| true)).flatten();
        at_hand.or_else(|| self.literal(ty, times)).or_else(|| self.term_for(ty, |_| true))
    }

    /// A value of a type that is written like `Length` or `List<Point>`.
    pub fn sample_of(&mut self, type_name: &str) -> Option<String> {
        let ty =
            self.attempt(&format!("{{\n let it: {type_name} = 0\n it }}"), |checker, expr| {
                let ease_syntax::tree::ExprKind::Block { lets, .. } = &expr.kind else {
                    return None;
                };
                Some(checker.resolve_type(lets[0].ty.as_ref()?))
            })?;
        self.sample(ty, 1.0)
    }

    /// A value of the type that is written at a place.
    pub fn sample_at(&mut self, ty: Span) -> Option<String> {
        let name = self.checker.source(ty).to_owned();
        self.sample_of(&name).filter(|_| self.take_imports().is_empty())
    }

    /// A value of the usual size for this place.
    pub fn typical(&mut self) -> Option<String> {
        let ty = self.wanted()?;
        self.literal(ty, 1.0)
    }

    /// A value for the list at this place to gain.
    pub fn element(&mut self) -> Option<String> {
        let list = self.wanted().map(|it| self.checker.without_optional(it))?;
        let element = self.checker.inner(list)?;
        self.sample(element, 2.0)
    }

    /// Each list at hand, with a name for its element, and that element's type.
    pub(super) fn lists(&mut self) -> Vec<(String, String, Ty)> {
        let terms = self.terms();
        let lists = terms.iter().filter(|it| !it.is_remote).filter_map(|list| {
            let TyKind::List(element) = self.checker.kind(list.ty) else { return None };
            let stem = match self.checker.kind(element) {
                TyKind::Entity(_) | TyKind::View(_) => "other",
                TyKind::Vector(_, Ty::LENGTH) => "point",
                _ => "item",
            };
            let names =
                std::iter::once(stem.to_owned()).chain((2..).map(|it| format!("{stem}{it}")));
            let name = names.into_iter().find(|name| terms.iter().all(|it| it.code != *name))?;
            Some((list.code.clone(), name, element))
        });
        lists.collect()
    }

    /// Each `for` that a contract here could have.
    pub fn loops(&mut self) -> Vec<String> {
        self.lists().into_iter().map(|(list, name, _)| format!("for {name} in {list}")).collect()
    }

    fn argument(
        &mut self,
        parameter: &Parameter,
        times: f64,
        for_each: &mut Option<String>,
    ) -> Option<String> {
        let ty = parameter.ty;
        let is_number = self.checker.dim(ty).is_some() || ty == Ty::BOOL;
        let is_bare = |it: &Term| !is_number && !it.code.contains(['.', '(']);
        let favourite = self.favourite.clone();
        let named = self.term_for(ty, |it| favourite.as_ref() == Some(&it.code));
        let named = named.or_else(|| self.term_for(ty, |it| it.code == parameter.name));
        named.or_else(|| self.term_for(ty, is_bare)).or_else(|| self.sample(ty, times)).or_else(
            || {
                let mut lists = self.lists().into_iter().filter(|_| for_each.is_none());
                let (list, name, _) = lists.find(|it| self.checker.fits(it.2, ty))?;
                *for_each = Some(format!("for {name} in {list}"));
                Some(name)
            },
        )
    }

    /// The parameters of the definition or the state whose name is declared at a place.
    fn signature_at(&self, declared: Span) -> Option<std::sync::Arc<Signature>> {
        let tables = &self.checker.tables;
        let of_definition =
            tables.scope_declared_at(declared).map(|it| tables.scope(it).signature.clone());
        let mut states =
            self.site.enclosing.scope.into_iter().flat_map(|it| &tables.scope(it).states);
        of_definition.or_else(|| {
            Some(states.find(|it| tables.symbol(it.symbol).span == declared)?.signature.clone())
        })
    }

    /// Has calls take this value wherever it fits.
    pub fn favour(&mut self, code: &str) {
        self.favourite = Some(code.to_owned());
    }

    /// A call of the definition or the state whose name is declared at a place. There is none if it
    /// needs something that is not to be had here.
    pub fn call_of(&mut self, declared: Span) -> Option<Call> {
        let (signature, mut for_each) = (self.signature_at(declared)?, None);
        self.imports.clear();
        let name = match self.checker.scope_declared_at(declared) {
            Some(_) => self.mention(declared),
            None => self.checker.source(declared).to_owned(),
        };
        let mut arguments = Vec::<Given>::new();
        for parameter in signature.parameters.iter().filter(|it| it.default.is_none()) {
            let ty = self.checker.type_text(parameter.ty);
            let times = 1 + arguments.iter().filter(|it| it.ty == ty).count();
            let value = self.argument(parameter, times as f64, &mut for_each)?;
            arguments.push(Given { value, name: parameter.name.clone(), ty });
        }
        Some(Call { name, arguments, for_each, imports: self.take_imports() })
    }

    /// What to write for a parameter that has been left to its default: that default, if this file
    /// can say it.
    pub fn first_argument(&mut self, declared: Span, name: &str, default: &str) -> Option<String> {
        let ty = self.signature_at(declared)?.get(name)?.ty;
        self.imports.clear();
        if self.fits(default, ty) { Some(default.to_owned()) } else { self.literal(ty, 1.0) }
    }

    /// The units that measure what this place takes, each with its size in SI.
    pub fn units(&mut self) -> Vec<(String, f64)> {
        let dim = self.wanted().and_then(|ty| self.checker.dim(self.checker.leaf(ty)));
        let (tables, file) = (&self.checker.tables, self.place.file);
        let Some(dim) = dim.filter(|&it| it != Dim::NONE) else { return Vec::new() };
        let declared = tables.visible_items(file, Namespace::Units).filter_map(|(name, _)| {
            let item = tables
                .visible_item(&Name { text: name.to_owned(), span: self.place }, Namespace::Units)
                .0?;
            let &Resolved::Unit(size) = tables.resolution(item)? else { return None };
            (size.dim == dim).then(|| (name.to_owned(), size.scale))
        });
        let written = self.survey.notes.literals.get(&dim).into_iter().flatten();
        let written =
            written.filter(|it| it.span.file == file || tables.module(it.span.file).is_std);
        let written = written.map(|it| (it.unit.clone(), it.si / it.value));
        let mut units =
            Vec::from_iter(declared.chain(written).chain([(dim.erased().si_unit().name, 1.0)]));
        units.sort_by(|one, other| one.0.cmp(&other.0));
        units.dedup_by(|one, other| one.0 == other.0);
        units.sort_by(|one, other| one.1.total_cmp(&other.1));
        units
    }
}
