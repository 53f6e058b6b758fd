//! The menu of a part of an expression.

use crate::build::actions::REPLY;
use crate::build::blueprint::{Blueprint, on_one_line, outdated};
use crate::build::nodes::{self, Container, without_brackets};
use crate::build::parts::children;
use crate::build::sheet::dedented;
use crate::build::steps::as_operand;
use crate::protocol::{Action, AskKind, Menu};
use ease_check::{Fitter, HOLE, in_words};
use ease_run::Error;
use ease_syntax::Span;
use ease_syntax::tree::{BinaryOp, Expr, ExprKind, MemberKind};

const CHANGE: &str = "Change it";

/// Operators that can stand in each other's place.
const KIN: [&[BinaryOp]; 4] = {
    use BinaryOp::*;
    [
        &[Less, LessOrEqual, Greater, GreaterOrEqual],
        &[Equal, NotEqual],
        &[And, Or],
        &[Add, Subtract],
    ]
};

pub fn menu(blueprint: &Blueprint, span: Span) -> Result<Menu, Error> {
    let (expr, root) =
        nodes::expr_at(&blueprint.file_of(span).module, span).ok_or_else(outdated)?;
    let (mut fitter, inner) = (blueprint.survey.fitter_at(span), without_brackets(expr));
    let ty = fitter.as_mut().and_then(Fitter::type_name);
    let text = on_one_line(blueprint.text(inner.span));
    let mut menu = Menu::new(format!(
        "{:.60}{}",
        in_words(&text),
        ty.as_ref().map(|it| format!(": {it}")).unwrap_or_default()
    ));
    let write =
        |code: &str| Action::new(format!("Write `{code:.60}`"), [blueprint.replace(span, code)]);
    let ty = ty.unwrap_or_default();
    on_the_map(&mut menu, blueprint, expr, ty.trim_end_matches('?'));
    in_a_list(&mut menu, blueprint, (expr, root), &ty, fitter.as_mut());
    if let ExprKind::Binary { op, op_span, .. } = &inner.kind {
        for other in
            KIN.iter().filter(|it| it.contains(op)).flat_map(|it| it.iter()).filter(|it| *it != op)
        {
            let [before, after] = [
                Span { end: op_span.start, ..inner.span },
                Span { start: op_span.end, ..inner.span },
            ];
            let code = [blueprint.text(before), other.symbol(), blueprint.text(after)].concat();
            menu.offer(CHANGE, format!("Use `{}`", other.symbol()), write(&code));
        }
    }
    if let Some(fitter) = &mut fitter {
        for (_, child) in children(blueprint, expr).map(|it| it.1).unwrap_or_default() {
            // An element of a comprehension means nothing outside it.
            let is_bound = expr
                .descendants()
                .iter()
                .any(|it| matches!(it.kind, ExprKind::Generator(_) | ExprKind::Comprehension(_)));
            if fitter.takes(child.span) && !is_bound {
                let code = dedented(blueprint, without_brackets(child).span);
                menu.offer(CHANGE, format!("Keep only `{:.50}`", on_one_line(&code)), write(&code));
            }
        }
        for choice in fitter.choices().into_iter().filter(|it| it.code != text) {
            let steps =
                blueprint.importing(blueprint.replace(span, &choice.code), span, choice.imports);
            menu.offer(choice.group, &choice.code, Action { steps, ..write(&choice.code) }).doc =
                choice.doc;
        }
        for (word, kind) in
            [("and", AskKind::Operand), ("or", AskKind::Code)].into_iter().filter(|_| ty == "Bool")
        {
            let here = as_operand("", &dedented(blueprint, inner.span), &format!(" {word} true"));
            let action = Action::new(
                format!("Add a condition with `{word}`"),
                [blueprint.replace(span, format!("{here} {word} {REPLY}"))],
            );
            let question = format!("{text:.50} {word} …");
            menu.offer(
                CHANGE,
                format!("… {word} another condition"),
                action.asking_condition(kind, &question, blueprint.spot(span)),
            );
        }
        for around in fitter.extensions() {
            let (before, after) = around.split_once(HOLE).unwrap_or_default();
            let code =
                [before, &as_operand(before, &dedented(blueprint, inner.span), after), after]
                    .concat();
            let doc = after.strip_prefix(" ++ ").map(|other| format!("Both this and `{other}`."));
            menu.offer("Build on it", format!("{before}…{after}"), write(&code)).doc = doc;
        }
        naming(&mut menu, blueprint, inner, (span, &ty), fitter);
    }
    menu.offers.sort_by_key(|it| it.group != CHANGE);
    menu.let_type(dedented(blueprint, inner.span), write(REPLY), fitter.as_mut());
    Ok(menu)
}

fn on_the_map(menu: &mut Menu, blueprint: &Blueprint, expr: &Expr, ty: &str) {
    let (title, kind, label) = match ty {
        "Point" => ("Pick it on the map", AskKind::Point, "the point"),
        "List<Point>" => ("Draw it on the map", AskKind::Route, "the route"),
        "Region" => ("Draw it on the map", AskKind::Area, "the region"),
        "Text" => ("Write other words", AskKind::Words, "Words"),
        _ => return,
    };
    let suggestion = if let ExprKind::Text(text) = &expr.kind { text.as_str() } else { "" };
    menu.command(
        CHANGE,
        Action::new(title, [blueprint.replace(expr.span, REPLY)])
            .suggesting(kind, label, suggestion),
    );
}

/// Adds to the list that it is, or that it is an element of.
fn in_a_list(
    menu: &mut Menu,
    blueprint: &Blueprint,
    (expr, root): (&Expr, &Expr),
    ty: &str,
    fitter: Option<&mut Fitter>,
) {
    let point = |title, list, index| {
        Action::new(title, [blueprint.insert(list, index, REPLY)])
            .asking(AskKind::Point, "the new point")
    };
    match (&expr.kind, fitter) {
        (ExprKind::List(elements), _) if ty == "List<Point>" => {
            _ = menu.command(CHANGE, point("Add a point", expr.span, elements.len()))
        }
        (ExprKind::List(elements), Some(fitter)) => {
            if let Some(code) = fitter.element() {
                let steps = blueprint.importing(
                    blueprint.insert(expr.span, elements.len(), code),
                    expr.span,
                    fitter.take_imports(),
                );
                menu.command(CHANGE, Action::new("Add an item", steps));
            }
        }
        _ => {}
    }
    let around = root.descendants().into_iter().find_map(|list| match &list.kind {
        ExprKind::List(elements) => {
            Some((list.span, elements.iter().position(|it| it.span == expr.span)?))
        }
        _ => None,
    });
    if let Some((list, index)) = around {
        if ty == "Point" {
            menu.command(CHANGE, point("Add a point after it", list, index + 1));
        }
        menu.command(CHANGE, Action::new("Take it off the list", [blueprint.remove(expr.span)]));
    }
}

/// A name for a value, such as `other_facing`, from the argument that it is.
fn stem_for(container: Container, value: Span) -> String {
    let stem = container.members.iter().find_map(|member| {
        let mut calls = nodes::invocations(member).into_iter();
        let (called, name) = calls.find_map(|it| {
            Some((it, it.arguments.iter().find(|it| it.value.span == value)?.name.as_ref()?))
        })?;
        let owner = if let MemberKind::Place(it) = &member.kind { it.name.as_ref() } else { None };
        Some(format!(
            "{}_{}",
            super::library::snake_case(&owner.unwrap_or(called.path.name()).text),
            name.text
        ))
    });
    stem.unwrap_or("amount".to_owned())
}

/// Moves the value out to where it has a name.
fn naming(
    menu: &mut Menu,
    blueprint: &Blueprint,
    expr: &Expr,
    (span, ty): (Span, &str),
    fitter: &mut Fitter,
) {
    let module = &blueprint.file_of(span).module;
    let (Some(container), false) =
        (nodes::container_around(module, span.start), matches!(expr.kind, ExprKind::Name(_)))
    else {
        return;
    };
    let (code, definition, group) =
        (dedented(blueprint, expr.span), container.definition, "Name it");
    let Some(whole) = nodes::declaration_around(module, span.start).map(|it| it.span) else {
        return;
    };
    let named = |title: &str, step, stem| {
        Action::new(title, [blueprint.replace(span, REPLY), step])
            .named(blueprint.free_name(stem, whole))
    };
    let is_in_members = container.members.iter().any(|it| nodes::holds(it.span, span.start));
    if fitter.is_constant(&code) {
        let typed = if code == "[]" || code == "none" || ty == "Number" {
            format!(": {ty}")
        } else {
            String::new()
        };
        let constant = blueprint.declare(whole, format!("const {REPLY}{typed} = {code}"));
        menu.command(group, named("Make it a constant", constant, "VALUE"))
            .explained("The whole file can then use it.");
        let mut parameter = |title: &str, value: Span, ty: &str, stem: &str| {
            let declared = format!("{REPLY}: {ty} = {}", dedented(blueprint, value));
            let place = if value == expr.span { span } else { value };
            let steps = [
                blueprint.replace(place, REPLY),
                blueprint.insert(definition.name.span, definition.parameters.len(), declared),
            ];
            let can_vary = nodes::amount(expr).is_some() || value != expr.span;
            let doc = format!(
                "Each use can then give another value{}.",
                if can_vary { ", and a search can vary it" } else { "" }
            );
            menu.command(group, Action::new(title, steps).named(blueprint.free_name(stem, whole)))
                .explained(&doc);
        };
        if is_in_members {
            parameter("Make it a parameter", expr.span, ty, &stem_for(container, span));
            if let (ExprKind::Vector(parts), "Point") = (&expr.kind, ty) {
                for (part, way) in
                    parts.iter().zip(["east", "north"]).filter(|it| nodes::amount(it.0).is_some())
                {
                    parameter(
                        &format!("Make how far {way} it is a parameter"),
                        part.span,
                        "Length",
                        way,
                    );
                }
            }
        }
    } else if is_in_members && fitter.has_no_locals() {
        let cell = blueprint.add(container.span, format!("let {REPLY} = {code}"));
        menu.command(group, named("Make it a cell", cell, "part"))
            .explained("Other formulas can then use it, and explanations show it.");
    }
}
