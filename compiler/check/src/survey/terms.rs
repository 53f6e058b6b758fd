//! The values that are at hand in a place.

use super::Fitter;
use crate::expr::Meaning;
use crate::index::{CURSOR, SymbolKind};
use crate::modules::PRELUDE;
use crate::types::{Dim, Ty, TyKind};
use ease_syntax::tree::Name;
use std::sync::Arc;

/// Names in one path, as in `own.voyage.done`.
const LONGEST_PATH: usize = 3;

/// Only so many points are measured from and to, since their pairs are many.
const POINTS_PAIRED: usize = 8;

/// A value that is at hand: a name, a path, or a distance between two of those.
#[derive(Clone)]
pub(super) struct Term {
    pub code: String,
    pub ty: Ty,
    pub doc: Option<String>,
    pub is_constant: bool,
    /// Whether it is seldom what a person means, such as a field of a field.
    pub is_remote: bool,
}

impl Term {
    fn new(code: String, ty: Ty, doc: Option<String>) -> Self {
        Self { code, ty, doc, is_constant: false, is_remote: false }
    }
}

/// Code for a person to read, with words in the place of the distance to the nearest of a list.
pub fn in_words(code: &str) -> String {
    let worded = || {
        let (before, rest) = code.split_once("min(distance(self.")?;
        let ((between, rest), tail) = rest
            .split_once(") ?? ")
            .and_then(|it| Some((it.0.split_once(") for it in ")?, it.1)))?;
        let is_plain =
            |text: &str| text.chars().all(|it| it.is_alphanumeric() || "_.".contains(it));
        let (number, tail) = tail.split_once(' ')?;
        let after = tail.trim_start_matches(char::is_alphabetic);
        (between.split(", ").all(is_plain) && is_plain(rest) && is_plain(number))
            .then(|| format!("{before}distance to the nearest of {rest}{}", in_words(after)))
    };
    worded().unwrap_or_else(|| code.to_owned())
}

impl Fitter<'_> {
    pub(super) fn terms(&mut self) -> Arc<[Term]> {
        if let Some(terms) = &self.terms {
            return terms.clone();
        }
        use SymbolKind::*;
        let (mut terms, names) = (Vec::new(), self.names());
        for (name, _) in self.site.locals.clone() {
            self.add_terms(name, None, 1, &mut terms);
        }
        let scope = self.site.enclosing.scope.map(|it| self.checker.scope(it));
        let has_body = scope.is_some_and(|it| it.body.is_some());
        let (constants, members): (Vec<_>, Vec<_>) =
            names.iter().partition(|it| it.kind == Constant);
        for it in members {
            if matches!(it.kind, Parameter | Cell | Var | Factory | Contract | Placement) {
                self.add_terms(it.name.clone(), it.doc.clone(), 1, &mut terms);
            }
        }
        let clocks =
            ease_stdlib::BUILTINS.iter().filter(|it| ["elapsed", "now"].contains(&it.name));
        let own = ["self", "out"].into_iter().filter(|_| has_body).map(|it| (it, None));
        for (name, doc) in own.chain(clocks.map(|it| (it.name, Some(it.doc.to_owned())))) {
            self.add_terms(name.to_owned(), doc, 1, &mut terms);
        }
        let changing = terms.len();
        for it in constants.into_iter().filter(|it| it.span.is_some_and(|it| it.file != PRELUDE)) {
            self.add_terms(it.name.clone(), it.doc.clone(), LONGEST_PATH, &mut terms);
        }
        terms[changing..].iter_mut().for_each(|it| it.is_constant = true);
        let (measured, mut seen) = (self.measures_of(&terms), std::collections::HashSet::new());
        let nearest = self.nearest_of(&terms);
        let all = [measured, nearest, terms]
            .concat()
            .into_iter()
            .filter(|it| seen.insert(it.code.clone()));
        let mut all = Vec::from_iter(all);
        all.sort_by_key(|it| (it.is_remote, it.ty == Ty::INT));
        self.terms.insert(all.into()).clone()
    }

    /// The value at a path, and those under it.
    pub(super) fn add_terms(
        &mut self,
        code: String,
        doc: Option<String>,
        depth: usize,
        terms: &mut Vec<Term>,
    ) {
        let found = self.attempt(&code, |checker, expr| {
            let meaning = checker.meaning(expr, None);
            let ty = match &meaning {
                Meaning::Value(value) => Some(value.ty),
                Meaning::Own(_) | Meaning::Out(_) | Meaning::Job(_) | Meaning::Contract(_) => None,
                _ => return None,
            };
            checker.note_field(&meaning, &Name { text: CURSOR.to_owned(), span: expr.span });
            Some((ty, checker.tables.index.at_cursor().names.clone().unwrap_or_default()))
        });
        let Some((ty, fields)) = found else { return };
        let kind = ty.map(|ty| self.checker.kind(ty));
        if matches!(kind, None | Some(TyKind::View(_))) && code != "self" && code != "out" {
            self.add_state_tests(&code, terms);
        }
        if let Some(ty) = ty.filter(|_| !matches!(kind, Some(TyKind::View(_) | TyKind::Error))) {
            let is_remote = ["client", "self.team", "self.id"].contains(&&*code);
            terms.push(Term { is_remote, ..Term::new(code.clone(), ty, doc) });
        }
        let (first, is_vector) = (terms.len(), matches!(kind, Some(TyKind::Vector(..))));
        for field in self.described(fields).into_iter().filter(|_| depth < LONGEST_PATH) {
            let start = terms.len();
            self.add_terms(format!("{code}.{}", field.name), field.doc, depth + 1, terms);
            // What a placement was given at its start says nothing of how it stands now.
            let is_given =
                field.kind == SymbolKind::Parameter && matches!(kind, Some(TyKind::View(_)));
            terms[start..].iter_mut().for_each(|it| it.is_remote |= is_given);
        }
        if is_vector || depth > 1 && matches!(kind, Some(TyKind::Record(_))) {
            terms[first..].iter_mut().for_each(|it| it.is_remote = true);
        }
    }

    /// Whether a contract is in each of its states.
    fn add_state_tests(&mut self, contract: &str, terms: &mut Vec<Term>) {
        self.attempt(&format!("{contract} is {CURSOR}"), |checker, expr| {
            Some(checker.lower(expr, None))
        });
        let states =
            self.described(self.checker.tables.index.at_cursor().names.clone().unwrap_or_default());
        let states = states.into_iter().filter(|it| it.kind == SymbolKind::State);
        terms.extend(
            states.map(|it| Term::new(format!("{contract} is {}", it.name), Ty::BOOL, it.doc)),
        );
    }

    /// The likeliest come first: what is called a position, and of those the actor's own.
    fn points<'t>(&self, terms: &'t [Term]) -> Vec<&'t Term> {
        let is_point = |it: &&Term| self.checker.position_size(it.ty) == Some(2) && !it.is_remote;
        let mut points = Vec::from_iter(terms.iter().filter(is_point));
        let depth = |it: &Term| it.code.matches('.').count();
        points.sort_by_key(|it| {
            (!it.code.ends_with(".position"), depth(it), !it.code.starts_with("self."))
        });
        points.truncate(POINTS_PAIRED);
        points
    }

    /// How far off the nearest entity of each of the body's lists is.
    fn nearest_of(&self, terms: &[Term]) -> Vec<Term> {
        let own = self.points(terms).into_iter().find(|it| it.code.starts_with("self."));
        let lists = terms.iter().filter(|it| it.code.starts_with("self.") && !it.is_remote);
        let nearest = lists.filter_map(|list| {
            let TyKind::List(element) = self.checker.kind(list.ty) else { return None };
            let fields = self.checker.fields(self.checker.record_of(element)?);
            let at =
                fields.parameters.iter().find(|it| self.checker.position_size(it.ty) == Some(2))?;
            let (far, from) = (self.quantity(Dim::base(0), 100.0), &own?.code);
            let code =
                format!("min(distance({from}, it.{}) for it in {}) ?? {far}", at.name, list.code);
            let doc =
                format!("How far off the nearest of `{}` is. With none, it is {far}.", list.code);
            Some(Term::new(code, Ty::LENGTH, Some(doc)))
        });
        nearest.collect()
    }

    /// The distances and bearings between the first few points, and how long each list is.
    pub(super) fn measures_of(&self, terms: &[Term]) -> Vec<Term> {
        let (points, mut measures) = (self.points(terms), Vec::new());
        let mut add = |code, ty| measures.push(Term::new(code, ty, None));
        for (index, from) in points.iter().enumerate().take(2).filter(|it| !it.1.is_constant) {
            for to in &points[index + 1..] {
                add(format!("distance({}, {})", from.code, to.code), Ty::LENGTH);
                add(format!("bearing({}, {})", from.code, to.code), Ty::ANGLE);
            }
        }
        for region in
            terms.iter().filter(|it| self.checker.kind(it.ty) == TyKind::Region && !it.is_remote)
        {
            for point in points.iter().filter(|it| it.code.ends_with(".position")) {
                add(format!("clearance({}, {})", region.code, point.code), Ty::LENGTH);
            }
        }
        let is_list =
            |it: &&Term| matches!(self.checker.kind(it.ty), TyKind::List(_)) && !it.is_remote;
        terms.iter().filter(is_list).for_each(|it| add(format!("count({})", it.code), Ty::INT));
        measures
    }
}
