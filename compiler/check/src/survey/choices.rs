//! The expressions that fit a place.

use super::terms::Term;
use super::{Fitter, Import};
use crate::builder::Role;
use crate::expr::Meaning;
use crate::index::SymbolKind;
use crate::items::Callable;
use crate::types::{Dim, Ty, TyKind};
use ease_ir::significant;
use std::collections::HashSet;
use std::sync::Arc;

/// In the code of a choice that builds on what is there, this stands for that.
pub const HOLE: &str = "___here___";

pub struct Choice {
    /// A heading, such as `Comparisons`.
    pub group: &'static str,
    pub code: String,
    pub doc: Option<String>,
    pub imports: Vec<Import>,
}

fn builtin_doc(code: &str) -> Option<String> {
    let name = code.split('(').next()?;
    let builtin = ease_stdlib::BUILTINS.iter().find(|it| it.name == name && !it.is_unit())?;
    Some(builtin.doc.to_owned())
}

impl Fitter<'_> {
    /// What could stand here in the place of what does, the likeliest first.
    pub fn choices(&mut self) -> Vec<Choice> {
        self.wanted().map_or(Vec::new(), |ty| self.choices_of(ty))
    }

    /// The conditions that could be written here.
    pub fn conditions(&mut self) -> Vec<Choice> {
        self.choices_of(Ty::BOOL)
    }

    /// The likeliest simple condition on what changes here that `suits`.
    pub fn condition(&mut self, suits: impl Fn(&str) -> bool) -> Option<String> {
        let terms = self.terms();
        let changing = || terms.iter().filter(|it| !it.is_constant);
        let truths = changing().filter(|it| it.ty == Ty::BOOL).map(|it| it.code.clone());
        let all = Vec::from_iter(changing().flat_map(|it| self.comparisons(it)).chain(truths));
        all.into_iter().find(|it| suits(it) && self.fits(it, Ty::BOOL))
    }

    fn changing_quantities(&mut self) -> Vec<(String, Dim)> {
        let terms = self.terms();
        let quantities = terms.iter().filter(|it| !it.is_constant).filter_map(|it| {
            match self.checker.kind(it.ty) {
                TyKind::Number(dim) => Some((it.code.clone(), dim)),
                _ => None,
            }
        });
        quantities.collect()
    }

    /// The quantities that change here, the likeliest first.
    pub fn quantities(&mut self) -> Vec<String> {
        self.changing_quantities().into_iter().map(|it| it.0).collect()
    }

    /// A number from 0 to 1 that falls as the likeliest quantity grows.
    pub fn curve(&mut self) -> Option<String> {
        let (code, dim) = self
            .changing_quantities()
            .into_iter()
            .find(|it| Some(it.1) != self.checker.dim(Ty::ANGLE))?;
        Some(format!("ramp({code}, {}, {})", self.quantity(dim, 2.0), self.quantity(dim, 1.0)))
    }

    fn choices_of(&mut self, wanted: Ty) -> Vec<Choice> {
        let (terms, plain) = (self.terms(), self.checker.without_optional(wanted));
        let (mut all, mut seen) = (Vec::new(), HashSet::new());
        let mut add = |fitter: &mut Self, group, code: String, doc: Option<String>| {
            if seen.insert(code.clone()) && fitter.does_here(&code, wanted) {
                let doc = doc.or_else(|| builtin_doc(&code));
                all.push(Choice { group, code, doc, imports: fitter.imports.clone() });
            }
            fitter.imports.clear();
        };
        for term in Vec::from_iter(terms.iter().filter(|it| self.checker.fits(it.ty, wanted))) {
            add(self, "Values", term.code.clone(), term.doc.clone());
        }
        if plain == Ty::BOOL {
            for term in terms.iter().filter(|it| !it.is_constant) {
                for code in self.comparisons(term) {
                    add(self, "Comparisons", code, term.doc.clone());
                }
            }
        }
        let variants = match self.checker.kind(plain) {
            TyKind::Enum(id) => self.checker.program.types.enums[id].variants.clone(),
            TyKind::Bool => vec!["false".to_owned()],
            _ => Vec::new(),
        };
        for ty in [plain, wanted] {
            // Where no type is asked for, `[]` and `none` would not tell theirs.
            let is_typed = self.site.wanted.is_some();
            self.literal(ty, 1.0)
                .filter(|it| is_typed || it != "[]" && it != "none")
                .into_iter()
                .for_each(|code| add(self, "Written out", code, None));
        }
        variants.into_iter().for_each(|code| add(self, "Written out", code, None));
        for (callable, doc) in self.functions() {
            for dim in self.dimensions_for(&callable, plain) {
                let call = self.call_giving(&callable, dim, wanted);
                call.into_iter().for_each(|code| add(self, "Functions", code, doc.clone()));
            }
        }
        self.builtins(plain).into_iter().for_each(|code| add(self, "Functions", code, None));
        self.over_lists(plain)
            .into_iter()
            .for_each(|(code, doc)| add(self, "Over a list", code, doc));
        let is_test =
            |it: &&Choice| plain == Ty::BOOL && ["Values", "Functions"].contains(&it.group);
        let opposites = Vec::from_iter(all.iter().filter(is_test).map(|it| Choice {
            group: "Opposites",
            code: format!("not {}", it.code),
            doc: None,
            imports: it.imports.clone(),
        }));
        all.extend(opposites);
        all
    }

    fn comparisons(&mut self, Term { code, ty, .. }: &Term) -> Vec<String> {
        match self.checker.kind(*ty) {
            TyKind::Int => vec![format!("{code} > 0"), format!("{code} == 0")],
            TyKind::Number(dim) => {
                let limit = self.quantity(dim, if dim == Dim::NONE { 0.5 } else { 1.0 });
                vec![format!("{code} > {limit}"), format!("{code} < {limit}")]
            }
            TyKind::Enum(id) => {
                let variants = self.checker.program.types.enums[id].variants.iter();
                variants.map(|variant| format!("{code} == {variant}")).collect()
            }
            TyKind::Optional(_) => vec![format!("{code} != none")],
            _ => Vec::new(),
        }
    }

    /// Each function that can be called here, with its doc.
    fn functions(&mut self) -> Vec<(Arc<Callable>, Option<String>)> {
        let names = self.names().into_iter();
        let names = names.filter(|it| matches!(it.kind, SymbolKind::Function | SymbolKind::Cell));
        let callables = |it: super::fitter::Named| {
            let found = self.attempt(&it.name, |checker, expr| match checker.meaning(expr, None) {
                Meaning::Function(function) => Some(vec![(function, it.doc)]),
                Meaning::Item(item) => {
                    let items = [item].into_iter().chain(checker.items[item.0].overloads.clone());
                    let docs =
                        Vec::from_iter(items.map(|it| checker.items[it.0].declaration.doc.clone()));
                    Some(checker.overloads(item, expr.span).into_iter().zip(docs).collect())
                }
                _ => None,
            });
            found.into_iter().flatten()
        };
        names.flat_map(callables).collect()
    }

    /// What a function's generic dimension might stand for.
    fn dimensions_for(&mut self, callable: &Callable, wanted: Ty) -> Vec<Dim> {
        let terms = self.terms();
        let dim_of = |ty| self.checker.dim(self.checker.leaf(ty));
        if callable.declaration.is_none()
            || dim_of(callable.function.ty).is_some_and(Dim::is_generic)
        {
            return vec![dim_of(wanted).unwrap_or(Dim::NONE)];
        }
        let mut seen = HashSet::new();
        terms
            .iter()
            .filter(|it| !it.is_remote)
            .filter_map(|it| dim_of(it.ty))
            .filter(|&it| seen.insert(it))
            .collect()
    }

    /// The first argument, and each vector, is something at hand: a call of literals says nothing.
    fn call_giving(&mut self, callable: &Callable, dim: Dim, wanted: Ty) -> Option<String> {
        let (solution, span) = ([Some(dim); Dim::GENERICS], self.place);
        let result = self.checker.substitute(callable.function.ty, &solution, span);
        if !self.checker.fits(result, wanted) || result == Ty::INT && wanted != Ty::INT {
            return None;
        }
        let (mut arguments, mut numbers) = (Vec::<String>::new(), Vec::new());
        self.imports.clear();
        for parameter in callable.signature.parameters.iter().filter(|it| it.default.is_none()) {
            let ty = self.checker.substitute(parameter.ty, &solution, span);
            let is_number = self.checker.dim(ty).is_some();
            let at_hand = self.term_for(ty, |it| !arguments.contains(&it.code));
            arguments.push(match at_hand {
                Some(code) if arguments.is_empty() || !is_number => code,
                None if arguments.is_empty() => return None,
                _ => {
                    numbers.push(ty);
                    let times = numbers.iter().filter(|&&it| it == ty).count() as f64;
                    self.sample(ty, if ty == Ty::NUMBER { times / 2.0 } else { times })?
                }
            });
        }
        Some(format!("{}({})", callable.signature.name, arguments.join(", ")))
    }

    /// Calls of the built-in functions, of which those that do not fit are weeded out later.
    fn builtins(&mut self, wanted: Ty) -> Vec<String> {
        let (point, speed) = (TyKind::Vector(2, Ty::LENGTH), Dim::base(0).times(Dim::TIME, -1));
        let speed = self.checker.number(speed.unwrap_or(Dim::NONE));
        let [point, velocity] = [point, TyKind::Vector(2, speed)].map(|it| self.checker.intern(it));
        let region = self.checker.intern(TyKind::Region);
        let calls: &[(&str, &[Ty])] = match wanted {
            Ty::NUMBER => &[("sin", &[Ty::ANGLE]), ("cos", &[Ty::ANGLE])],
            Ty::INT => &[("round", &[Ty::NUMBER])],
            Ty::LENGTH => &[
                ("clearance", &[region, point]),
                ("closest_approach", &[point, velocity, Ty::TIME]),
            ],
            _ => &[],
        };
        let mut call = |&(name, types): &(&str, &[Ty])| {
            let first = self.term_for(types[0], |_| true);
            let rest = types[1..].iter().map(|&ty| match self.checker.dim(ty) {
                Some(_) => self.literal(ty, 1.0),
                None => self.term_for(ty, |_| true).or_else(|| self.literal(ty, 1.0)),
            });
            let arguments = std::iter::once(first).chain(rest).collect::<Option<Vec<_>>>()?;
            Some(format!("{name}({})", arguments.join(", ")))
        };
        calls.iter().filter_map(&mut call).collect()
    }

    /// Such as `any(... for other in self.traffic)`.
    fn over_lists(&mut self, wanted: Ty) -> Vec<(String, Option<String>)> {
        let (mut all, outer) = (Vec::new(), self.terms());
        for (list, name, element) in self.lists() {
            self.site.locals.push((name.clone(), element));
            let mut own = Vec::new();
            self.add_terms(name.clone(), None, 2, &mut own);
            let measures = self.measures_of(&[&own, &outer[..]].concat());
            let is_of_element = |it: &Term| {
                it.code.contains(&format!(" {name}")) || it.code.contains(&format!("({name}"))
            };
            let own = Vec::from_iter(measures.into_iter().filter(is_of_element).chain(own));
            self.site.locals.pop();

            let each = format!("for {name} in {list}");
            let truths = own.iter().filter(|it| it.ty == Ty::BOOL).map(|it| it.code.clone());
            let test =
                own.iter().find_map(|it| self.comparisons(it).pop()).or(truths.into_iter().next());
            let value = own.iter().find(|it| it.ty == wanted).map(|it| &it.code);
            let codes = match (wanted, test, value, self.checker.dim(wanted)) {
                (Ty::BOOL, Some(test), ..) => {
                    ["any", "all"].map(|it| format!("{it}({test} {each})")).into()
                }
                (Ty::INT, Some(test), ..) => vec![format!("count({name} {each} if {test})")],
                (.., Some(value), Some(dim)) => {
                    let otherwise = self.quantity(dim, 1.0);
                    let extremes = ["min", "max", "mean"]
                        .map(|it| format!("{it}({value} {each}) ?? {otherwise}"));
                    extremes.into_iter().chain([format!("sum({value} {each})")]).collect()
                }
                (_, Some(test), ..) if self.checker.inner(wanted) == Some(element) => {
                    let distance = own.iter().find(|it| it.code.starts_with("distance("));
                    let nearest = distance
                        .map(|it| it.code.replace(&format!("{name}."), "it."))
                        .filter(|it| it.contains("it."));
                    let nearest =
                        nearest.map(|it| format!("take(sort_by({it} for it in {list}), 1)"));
                    all.extend(
                        nearest.map(|it| (it, Some(format!("Only the nearest of `{list}`.")))),
                    );
                    all.push((
                        format!("[{name} {each} if {test}]"),
                        Some(format!("Those of `{list}` for which a condition holds.")),
                    ));
                    Vec::new()
                }
                _ => Vec::new(),
            };
            all.extend(codes.into_iter().map(|it| (it, None)));
        }
        all
    }

    /// What could be built around the expression that is here, which [`HOLE`] stands for.
    pub fn extensions(&mut self) -> Vec<String> {
        let Some(wanted) = self.wanted() else { return Vec::new() };
        let ty = self
            .site
            .ty
            .filter(|&it| it == self.checker.without_optional(wanted))
            .unwrap_or(wanted);
        let (here, written) = (HOLE, self.checker.source(self.place).to_owned());
        let test = self.condition(|it| !written.contains(it.split(' ').next().unwrap_or(it)));
        let other = self.literal(ty, 1.0);
        let mut all = match (self.checker.kind(ty), &other) {
            (TyKind::Bool, _) => vec![format!("not {here}")],
            (TyKind::Number(_) | TyKind::Int, Some(other)) => vec![
                format!("{here} + {other}"),
                format!("{here} - {other}"),
                format!("{other} - {here}"),
                format!("2 * {here}"),
                format!("{here} / 2"),
                format!("-{here}"),
                format!("abs({here})"),
                format!("min({here}, {other})"),
                format!("max({here}, {other})"),
            ],
            (TyKind::Vector(..), Some(other)) => {
                vec![
                    format!("{here} + {other}"),
                    format!("{here} - {other}"),
                    format!("2 * {here}"),
                ]
            }
            (TyKind::List(_) | TyKind::Region, _) => {
                let terms = self.terms();
                let others = terms.iter().filter(|it| it.ty == ty && it.code != written);
                others.map(|it| format!("{here} ++ {}", it.code)).collect()
            }
            _ => Vec::new(),
        };
        if let (Some(test), Some(other), false) = (test, other, ty == Ty::BOOL) {
            all.push(format!("if {test} then {here} else {other}"));
        }
        let written = format!("({written})");
        all.retain(|it| {
            self.imports.is_empty() && self.does_here(&it.replace(HOLE, &written), wanted)
        });
        all
    }

    /// A first form of each clause that an engineer here could have, with its factory's doc.
    pub fn clauses(&mut self) -> Vec<Choice> {
        let tables = self.checker.tables.clone();
        let Some(body) = self.site.enclosing.scope.and_then(|it| tables.scope(it).body) else {
            return Vec::new();
        };
        let (body, mut all) = (tables.scope(body), Vec::new());
        for (index, factory) in
            tables.program.bodies[ease_ir::BodyId(body.index)].factories.iter().enumerate()
        {
            let (name, member) = (&factory.field.name, body.decisions[&factory.field.name]);
            let (ty, _) = self.checker.member_type(member, self.place);
            let mut add = |group, code| {
                let doc = tables.symbol(tables.members[member.0].symbol).doc.clone();
                all.push(Choice { group, code, doc, imports: Vec::new() });
            };
            (self.site.role, self.terms) = (Role::Clause(1 << index, self.place), None);
            let (wish, rule) = match (factory.axis(), tables.kind(ty)) {
                _ if factory.is_summed() => {
                    self.site.role = Role::Plain;
                    let value = self.literal(ty, 1.0);
                    value
                        .into_iter()
                        .for_each(|it| add("Proposals", format!("propose({name}) = {it}")));
                    continue;
                }
                (Some(axis), TyKind::Number(dim)) => {
                    let unit = factory.field.unit.clone().unwrap_or_else(|| dim.erased().si_unit());
                    let show = |si: f64| {
                        format!("{} {}", significant(si / unit.scale, 3), unit.name)
                            .trim_end()
                            .to_owned()
                    };
                    let at = |share: usize| f64::from_bits(axis.candidate(axis.count * share / 4));
                    let width = show(at(1) - at(0));
                    match axis.wrap && ty == Ty::ANGLE {
                        true => {
                            let off = format!("turn({}, {name})", show(at(1)));
                            (
                                format!("near({off}, {}, {width})", show(0.0)),
                                format!("abs({off}) < {width}"),
                            )
                        }
                        false => (
                            format!("near({name}, {}, {width})", show(at(2))),
                            format!("{name} <= {}", show(at(3))),
                        ),
                    }
                }
                _ => {
                    let Some(test) = self.condition(|it| {
                        it.split(|it: char| !it.is_alphanumeric() && it != '_' && it != '.')
                            .any(|word| word.split('.').next() == Some(name))
                    }) else {
                        continue;
                    };
                    (format!("if {test} then 1 else 0"), test)
                }
            };
            add("Wishes", format!("satisfaction({name}) = {wish}"));
            add("Rules", format!("require({name}) = {rule}"));
        }
        (self.site.role, self.terms) = (Role::Plain, None);
        all
    }
}
