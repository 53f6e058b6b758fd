//! The points that a program writes out, as things to drag on the map.

use super::actions::{REPLIES, REPLY};
use super::blueprint::{Blueprint, on_one_line};
use super::menus::uses::on_the_map;
use super::nodes::{self, Container};
use super::parts::{children, is_written_point};
use crate::protocol::{Action, AskKind, Corner, Shape};
use ease_check::Fitter;
use ease_syntax::tree::*;

struct Finder<'a> {
    blueprint: &'a Blueprint,
    fitter: Fitter<'a>,
    /// A `let` for each parameter of the definition that has a number as its default.
    defaults: String,
    shapes: Vec<Shape>,
}

/// Those of some declarations that may be changed.
pub fn shapes<'a>(
    blueprint: &Blueprint,
    declarations: impl Iterator<Item = &'a Declaration>,
) -> Vec<Shape> {
    let mut all = Vec::new();
    for declaration in declarations.filter(|it| blueprint.file_of(it.span).lock.is_none()) {
        let has_points =
            nodes::roots(declaration).into_iter().flat_map(Expr::descendants).any(may_be_dragged);
        if has_points {
            let fitter = blueprint.survey.fitter(declaration.span.file);
            let parameters =
                nodes::definition(declaration).into_iter().flat_map(|it| &it.parameters);
            let defaults = parameters.filter_map(|it| {
                let default = it.default.as_ref().filter(|it| nodes::amount(it).is_some())?;
                Some(format!("let {} = {}\n", it.name.text, blueprint.text(default.span)))
            });
            let mut finder =
                Finder { blueprint, fitter, defaults: defaults.collect(), shapes: all };
            finder.search(declaration);
            all = finder.shapes;
        } else if let Some((name, "List<Point>")) =
            on_the_map(blueprint, declaration).as_ref().map(|it| (it.0, &*it.1))
        {
            let mut fitter = blueprint.survey.fitter(declaration.span.file);
            let count = fitter.numbers(&format!("count({name})")).map_or(0, |it| it[0] as usize);
            let fixed = (0..count)
                .filter_map(|index| fitter.numbers(&format!("{name}[{index}]"))?.try_into().ok())
                .collect();
            all.push(Shape {
                fixed,
                label: name.to_owned(),
                is_closed: false,
                corners: Vec::new(),
                heading: None,
            });
        }
    }
    all
}

/// Of a vector such as `(2 km + offset, 3 km)`, the amount that each component starts with.
fn leading_amounts(expr: &Expr) -> Option<[&Expr; 2]> {
    let ExprKind::Vector(parts) = &expr.kind else { return None };
    fn leading(expr: &Expr) -> Option<&Expr> {
        match &expr.kind {
            ExprKind::Binary { op: BinaryOp::Add | BinaryOp::Subtract, left, .. } => leading(left),
            _ => nodes::amount(expr).and(Some(expr)),
        }
    }
    parts.iter().map(leading).collect::<Option<Vec<_>>>()?.try_into().ok()
}

fn may_be_dragged(expr: &Expr) -> bool {
    is_written_point(expr) || leading_amounts(expr).is_some()
}

impl Finder<'_> {
    fn search(&mut self, declaration: &Declaration) {
        let (blueprint, name) = (self.blueprint, self.blueprint.key(declaration).name);
        let Some(container) = Container::of(declaration) else {
            return nodes::roots(declaration)
                .into_iter()
                .for_each(|it| self.find(it, &name, false));
        };
        for parameter in &container.definition.parameters {
            parameter.default.iter().for_each(|it| self.find(it, &parameter.name.text, false));
        }
        for member in container.all_members() {
            let (owner, model) = match &member.kind {
                MemberKind::Place(it) => (it.name.as_ref(), Some(&it.model)),
                MemberKind::Let(it) => (Some(&it.name), None),
                _ => (None, None),
            };
            for called in nodes::invocations(member) {
                let owner = &owner.unwrap_or(called.path.name()).text;
                let mut is_placed = model.is_none_or(|it| it.span != called.span);
                for (index, parameter) in
                    blueprint.parameters_of(called.path.name().span).iter().enumerate()
                {
                    let Some(argument) =
                        nodes::argument_for(&called.arguments, index, &parameter.name.text)
                    else {
                        continue;
                    };
                    // A model is taken to stand at its first point, and to face its first angle.
                    match self.corner(&argument.value, owner).filter(|_| !is_placed) {
                        Some(corner) => {
                            let heading = self.heading(called, owner);
                            self.shapes.push(Shape {
                                fixed: Vec::new(),
                                label: owner.clone(),
                                is_closed: false,
                                corners: vec![corner],
                                heading,
                            });
                            is_placed = true;
                        }
                        None => self.find(
                            &argument.value,
                            &format!("{owner} {}", parameter.name.text),
                            false,
                        ),
                    }
                }
            }
            let label = owner.map_or(&member.keyword.text, |it| &it.text);
            nodes::formulas(member)
                .into_iter()
                .flatten()
                .for_each(|it| self.find(it.expr, label, false));
        }
    }

    fn find(&mut self, expr: &Expr, label: &str, is_closed: bool) {
        let points = match &expr.kind {
            ExprKind::List(elements) if !elements.is_empty() => Vec::from_iter(elements),
            _ => vec![expr],
        };
        match points.into_iter().map(|it| self.corner(it, label)).collect() {
            Some(corners) => self.shapes.push(Shape {
                fixed: Vec::new(),
                label: label.to_owned(),
                is_closed,
                corners,
                heading: None,
            }),
            None => {
                let is_region = nodes::call(expr).is_some_and(|it| it.0.text == "region");
                let children = children(self.blueprint, expr).map(|it| it.1).unwrap_or_default();
                children.into_iter().for_each(|(_, it)| self.find(it, label, is_region));
            }
        }
    }

    fn corner(&mut self, expr: &Expr, label: &str) -> Option<Corner> {
        let (blueprint, title) = (self.blueprint, format!("Move {label}"));
        let is_point = may_be_dragged(expr)
            && self.fitter.move_to(expr.span)
            && self.fitter.type_name()?.trim_end_matches('?') == "Point";
        let code = format!("{{\n{}{}\n}}", self.defaults, on_one_line(blueprint.text(expr.span)));
        let point = is_point.then(|| self.fitter.numbers(&code))??.try_into().ok()?;
        let at = blueprint.spot(expr.span);
        let Some(parts) = leading_amounts(expr).filter(|_| !is_written_point(expr)) else {
            let action = Action::new(title, [blueprint.replace(expr.span, REPLY)])
                .asking(AskKind::Point, label);
            return Some(Corner { point, at, action, amounts: None });
        };
        let (mut action, mut amounts) = (Action::new(title, []), [(0.0, 1.0); 2]);
        for (index, part) in parts.into_iter().enumerate() {
            let (number, unit) = nodes::amount(part)?;
            let unit = blueprint.text(unit?.span);
            amounts[index] = (number, self.fitter.numbers(&format!("1 {unit}"))?[0]);
            action.steps.push(blueprint.replace(part.span, format!("{} {unit}", REPLIES[index])));
            action = action.asking(AskKind::Number, label);
        }
        Some(Corner { point, at, action, amounts: Some(amounts) })
    }

    fn heading(&mut self, model: &Invocation, label: &str) -> Option<(f64, Action)> {
        let blueprint = self.blueprint;
        let mut parameters = blueprint.parameters_of(model.path.name().span).iter().enumerate();
        let (index, parameter) = parameters.find(|it| blueprint.text(it.1.ty.span) == "Angle")?;
        let (value, step) = match nodes::argument_for(&model.arguments, index, &parameter.name.text)
        {
            Some(Argument { value, .. }) => {
                (nodes::amount(value).and(Some(value))?, blueprint.replace(value.span, REPLY))
            }
            None => {
                let code = format!("{}: {REPLY}", parameter.name.text);
                (
                    parameter.default.as_ref()?,
                    blueprint.insert(model.span, model.arguments.len(), code),
                )
            }
        };
        let angle = self.fitter.numbers(blueprint.text(value.span))?[0];
        Some((angle, Action::new(format!("Turn {label}"), [step]).asking(AskKind::Angle, label)))
    }
}
