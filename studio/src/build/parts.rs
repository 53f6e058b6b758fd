//! An expression as a tree of parts.

use super::actions::REPLY;
use super::blueprint::{Blueprint, on_one_line};
use super::nodes::{self, without_brackets};
use super::steps::as_operand;
use crate::protocol::{Action, Amount, AskKind, Knob, Layout, Part, Shaping};
use ease_check::{Fitter, PRELUDE, in_words};
use ease_syntax::tree::*;
use std::collections::HashMap;

pub struct Parts<'a> {
    blueprint: &'a Blueprint,
    fitter: Fitter<'a>,
    /// By the name of a type.
    units: HashMap<String, Vec<(String, f64)>>,
}

type Children<'e> = Vec<(Option<String>, &'e Expr)>;

fn clauses_of(comprehension: &Comprehension) -> Children<'_> {
    let clauses = comprehension.clauses.iter().map(|clause| match clause {
        ComprehensionClause::For(each) => {
            (Some(format!("for each {} in", each.name.text)), &each.list)
        }
        ComprehensionClause::If(condition) => (Some("if".to_owned()), condition),
    });
    std::iter::once((None, &comprehension.element)).chain(clauses).collect()
}

/// The head of an expression, and what stands under it. What has no form is a leaf.
pub fn children<'e>(blueprint: &Blueprint, expr: &'e Expr) -> Option<(String, Children<'e>)> {
    let labelled = |label: &str, expr: &'e Expr| (Some(label.to_owned()), expr);
    let bare = |all: &'e [Expr]| all.iter().map(|it| (None, it)).collect();
    Some(match &without_brackets(expr).kind {
        _ if nodes::amount(without_brackets(expr)).is_some() => return None,
        ExprKind::Binary { op, left, right, .. } => {
            (op.symbol().to_owned(), vec![(None, left), (None, right)])
        }
        ExprKind::Unary { op, operand } => {
            ((if *op == UnaryOp::Not { "not" } else { "-" }).to_owned(), vec![(None, operand)])
        }
        ExprKind::Vector(parts) => ("vector".to_owned(), bare(parts)),
        ExprKind::List(elements) if !elements.is_empty() => {
            (format!("list of {}", elements.len()), bare(elements))
        }
        ExprKind::Comprehension(inner) => ("list".to_owned(), clauses_of(inner)),
        ExprKind::If { condition, then, otherwise } => (
            "if".to_owned(),
            vec![(None, condition), labelled("then", then), labelled("else", otherwise)],
        ),
        ExprKind::Call { callee, arguments } => {
            let parameters = nodes::call(without_brackets(expr))
                .map_or(&[][..], |it| blueprint.parameters_of(it.0.span));
            let children =
                arguments.iter().enumerate().flat_map(|(index, it)| match &it.value.kind {
                    ExprKind::Generator(inner) => clauses_of(inner),
                    _ => vec![(
                        it.name
                            .as_ref()
                            .or(parameters.get(index).map(|it| &it.name))
                            .map(|it| it.text.clone()),
                        &it.value,
                    )],
                });
            (on_one_line(blueprint.text(callee.span)), children.collect())
        }
        _ => return None,
    })
}

impl<'a> Parts<'a> {
    pub fn new(blueprint: &'a Blueprint, file: ease_syntax::FileId) -> Self {
        Self { blueprint, fitter: blueprint.survey.fitter(file), units: HashMap::new() }
    }

    pub fn part(&mut self, expr: &Expr, label: Option<String>) -> Part {
        let (blueprint, inner) = (self.blueprint, without_brackets(expr));
        let text = on_one_line(blueprint.text(inner.span));
        let ty = self.fitter.move_to(expr.span).then(|| self.fitter.type_name()).flatten();
        let amount = nodes::amount(inner).map(|(_, unit)| {
            let unit = unit.map(|it| blueprint.text(it.span)).unwrap_or_default();
            let units = ty
                .clone()
                .map(|ty| self.units.entry(ty).or_insert_with(|| self.fitter.units()).clone());
            let number = text.strip_suffix(unit).unwrap_or(&text).trim().to_owned();
            Amount { number, unit: unit.to_owned(), units: units.unwrap_or_default() }
        });
        let (head, children) =
            children(blueprint, expr).unwrap_or_else(|| (text.clone(), Vec::new()));
        let mut parts =
            Vec::from_iter(children.into_iter().map(|(label, it)| self.part(it, label)));
        if matches!(inner.kind, ExprKind::Vector(_)) && ty.as_deref() == Some("Point") {
            parts
                .iter_mut()
                .zip(["east", "north"])
                .for_each(|(it, way)| it.label = Some(way.to_owned()));
        }
        let words = Some(in_words(&text)).filter(|it| {
            *it != text && matches!(inner.kind, ExprKind::Binary { op: BinaryOp::OrElse, .. })
        });
        let layout = match inner.kind {
            _ if words.is_some() => Layout::Folded,
            ExprKind::Binary { .. } => Layout::Infix,
            _ if is_written_point(inner) => Layout::Row,
            _ => Layout::Prefix,
        };
        let curve = self.curve(inner, &parts);
        Part {
            at: blueprint.spot(expr.span),
            label,
            text,
            head: words.unwrap_or(head),
            ty,
            layout,
            amount,
            curve,
            parts,
        }
    }

    fn curve(&mut self, expr: &Expr, parts: &[Part]) -> Option<Shaping> {
        let (name, arguments @ [_, _, _]) = nodes::call(expr)? else { return None };
        let is_of_prelude = self.blueprint.survey.declared_at(name.span)?.file == PRELUDE;
        let is_in_order = arguments.iter().all(|it| it.name.is_none());
        if !is_of_prelude || !is_in_order || !["ramp", "near"].contains(&&*name.text) {
            return None;
        }
        let mut amounts = parts[1..].iter().filter_map(|it| it.amount.as_ref());
        let unit = amounts.find_map(|it| it.units.iter().find(|unit| unit.0 == it.unit)).cloned();
        let knobs = arguments[1..]
            .iter()
            .map(|it| self.knob(&it.value, &name.text, unit.as_ref()))
            .collect();
        Some(Shaping { is_ramp: name.text == "ramp", knobs, unit })
    }

    /// What is not written out stays, and gets a factor: `gap` becomes `1.5 * gap`.
    fn knob(&mut self, expr: &Expr, function: &str, axis: Option<&(String, f64)>) -> Knob {
        let (blueprint, inner) = (self.blueprint, without_brackets(expr));
        let factored = match &inner.kind {
            ExprKind::Binary { op: BinaryOp::Multiply, left, right, .. } => {
                nodes::amount(left).filter(|it| it.1.is_none()).map(|it| (it.0, &**right))
            }
            _ => None,
        };
        let (number, one, code) = match nodes::amount(inner) {
            Some((number, unit)) => {
                let unit = unit
                    .map(|it| blueprint.text(it.span))
                    .or(axis.map(|it| &*it.0))
                    .unwrap_or_default();
                (number, format!("1 {unit}"), format!("{REPLY} {unit}").trim_end().to_owned())
            }
            None => {
                let (number, rest) = factored.unwrap_or((1.0, inner));
                let rest = blueprint.text(rest.span);
                (number, rest.to_owned(), format!("{REPLY} * {}", as_operand("2 * ", rest, "")))
            }
        };
        let action =
            Action::new(format!("Shape `{function}`"), [blueprint.replace(expr.span, code)]);
        let scale = self.fitter.numbers(&one).map(|it| it[0]);
        Knob { number, scale, action: action.asking(AskKind::Number, "Value") }
    }
}

/// Whether it is a vector or a `geo` of amounts.
pub fn is_written_point(expr: &Expr) -> bool {
    match (&expr.kind, nodes::call(expr)) {
        (ExprKind::Vector(parts), _) => parts.iter().all(|it| nodes::amount(it).is_some()),
        (_, Some((name, arguments))) => {
            name.text == "geo" && arguments.iter().all(|it| nodes::amount(&it.value).is_some())
        }
        _ => false,
    }
}
