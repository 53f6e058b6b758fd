//! The menu of a declaration, a parameter or a member.

use super::additions::targets;
use super::{fitter_in, removal};
use crate::build::actions::REPLY;
use crate::build::blueprint::{Blueprint, outdated};
use crate::build::nodes::{self, Container};
use crate::build::sheet::{dedented, target_name};
use crate::build::steps::as_operand;
use crate::protocol::{Action, AskKind, Menu, Step};
use ease_check::Fitter;
use ease_run::Error;
use ease_syntax::Span;
use ease_syntax::tree::*;

const CHANGE: &str = "Change it";

pub fn menu(blueprint: &Blueprint, span: Span) -> Result<Menu, Error> {
    let module = &blueprint.file_of(span).module;
    let declaration = nodes::declaration_around(module, span.start).ok_or_else(outdated)?;
    let parameters = nodes::definition(declaration).into_iter().flat_map(|it| &it.parameters);
    let parameter = parameters.into_iter().find(|it| it.span.start == span.start);
    let text = dedented(blueprint, span);
    let mut menu = Menu::new(format!(
        "{:.70}",
        text.lines().next().unwrap_or_default().trim_end_matches([' ', '{'])
    ));
    let mut fitter = match nodes::container_around(module, span.start) {
        Some(container) => fitter_in(blueprint, container).ok(),
        None => Some(blueprint.survey.fitter(span.file)),
    };
    let mut name = parameter.is_none().then(|| declaration.name().map(|it| it.span)).flatten();
    if let Some((owner, index)) = nodes::member_at(module, span.start) {
        let member = &owner.members[index];
        name_member(&mut menu, blueprint, member);
        fitter.iter_mut().for_each(|fitter| modify(&mut menu, blueprint, (owner, member), fitter));
        ask_conditions(&mut menu, blueprint, owner, member);
        relocate(&mut menu, blueprint, owner, index);
        name = removal::name_of(member);
    } else if let Some(name) = parameter.map(|it| &it.name).or(declaration.name()) {
        menu.command(CHANGE, rename(blueprint, name));
    }
    if !["tick ", "duration "].iter().any(|it| text.starts_with(it)) {
        removal::offer(&mut menu, blueprint, span, name.filter(|_| !text.starts_with("const ")));
    }
    let typed = Action::new(format!("Rewrite `{}`", menu.title), [blueprint.replace(span, REPLY)]);
    menu.let_type(text, typed, fitter.as_mut());
    Ok(menu)
}

fn rename(blueprint: &Blueprint, name: &Name) -> Action {
    let step = Step::Rename { at: blueprint.spot(name.span), name: REPLY.to_owned() };
    Action::new(format!("Rename `{}`", name.text), [step]).named(&name.text)
}

/// The offers that go on to ask for a condition.
fn ask_conditions(menu: &mut Menu, blueprint: &Blueprint, owner: Container, member: &Member) {
    let mut offer = |title: &str, (at, code): (Span, String), question: &str, place: Span| {
        let action = Action::new(title, [blueprint.replace(at, code)]);
        menu.command(
            CHANGE,
            action.asking_condition(AskKind::Code, question, blueprint.spot(place)),
        );
    };
    let (end, is_step) = (member.span.after(), matches!(member.kind, MemberKind::Do(_)));
    match &member.kind {
        MemberKind::When { condition: it, .. }
        | MemberKind::Expect { condition: it, .. }
        | MemberKind::Until(it)
        | MemberKind::Blocked(it) => {
            offer(
                "Choose another condition",
                (it.span, REPLY.to_owned()),
                "Which condition?",
                it.span,
            );
        }
        MemberKind::Clause { kind: ClauseKind::Require, value, .. } => {
            let code =
                format!("{} or {REPLY}", as_operand("", blueprint.text(value.span), " or true"));
            offer(
                "Let it apply only at times",
                (value.span, code),
                "When does the rule not apply?",
                value.span,
            );
        }
        MemberKind::Contract(it) | MemberKind::Do(it) if it.agent().is_some() => {
            if !is_step && it.active_while.is_none() {
                offer(
                    "Suspend it unless a condition holds",
                    (end, format!(" while {REPLY}")),
                    "While what holds should it work?",
                    owner.span,
                );
            }
            if it.condition.is_none() {
                offer(
                    "Have it only if a condition holds",
                    (end, format!(" if {REPLY}")),
                    "If what holds should it be there?",
                    owner.span,
                );
            }
        }
        _ => {}
    }
}

fn name_member(menu: &mut Menu, blueprint: &Blueprint, member: &Member) {
    use MemberKind::{Let, Measure, Place, Series, State, Var};
    let (name, first) = match &member.kind {
        State { name, .. } | Var { name, .. } | Measure { name, .. } | Series { name, .. } => {
            (Some(name), None)
        }
        Let(it) => (Some(&it.name), None),
        Place(it) => (it.name.as_ref(), Some(it.actor.as_ref().unwrap_or(&it.model))),
        _ => nodes::contract(member).map_or((None, None), |it| (it.name.as_ref(), it.agent())),
    };
    match (name, first) {
        (Some(name), _) => _ = menu.command(CHANGE, rename(blueprint, name)),
        (None, Some(first)) => {
            let mentions = blueprint.survey.mentions_of(first.path.name().span).into_iter();
            let mentions = mentions.map(|it| blueprint.replace(it, REPLY));
            let steps =
                mentions.chain([blueprint.replace(first.span.before(), format!("{REPLY} = "))]);
            let around = nodes::declaration_around(
                &blueprint.file_of(member.span).module,
                member.span.start,
            );
            let name = blueprint.free_name(
                &super::library::snake_case(&first.path.name().text),
                around.map_or(member.span, |it| it.span),
            );
            menu.command(CHANGE, Action::new("Give it a name", steps).named(name))
                .explained("Conditions and commands can then mention it.");
        }
        _ => {}
    }
}

fn modify(
    menu: &mut Menu,
    blueprint: &Blueprint,
    (owner, member): (Container, &Member),
    fitter: &mut Fitter,
) {
    let time = fitter.sample_of("Time").unwrap_or_default();
    let mut replace = |label: String, at: Span, code: String| {
        menu.command(CHANGE, Action::new(label, [blueprint.replace(at, code)]));
    };
    match &member.kind {
        MemberKind::When { condition, held_for, target } => {
            if held_for.is_none() {
                replace(
                    "Wait until it has held for a time".into(),
                    condition.span.after(),
                    format!(" for {time}"),
                );
            }
            let waited = format!(
                "{} and elapsed > {time}",
                as_operand("", blueprint.text(condition.span), " and true")
            );
            replace("Stay in this state for a time at least".into(), condition.span, waited);
            for (name, code) in
                targets(owner, fitter).into_iter().filter(|it| it.0 != target_name(target))
            {
                replace(format!("Lead to {name}"), target.span, code);
            }
        }
        MemberKind::Expect { condition, .. } => {
            let between =
                Span { start: member.keyword.span.end, end: condition.span.start, ..member.span };
            for mode in ["always", "eventually", "finally"]
                .iter()
                .filter(|it| blueprint.text(between).trim() != **it)
            {
                replace(format!("Expect it {mode}"), between, format!(" {mode} "));
            }
        }
        MemberKind::Contract(it) | MemberKind::Do(it) if it.agent().is_some() => {
            let (end, is_step) = (member.span.after(), matches!(member.kind, MemberKind::Do(_)));
            if is_step && it.timeout.is_none() {
                replace("Give up after a time".into(), end, format!(" timeout {time}"));
            }
            for each in fitter.loops().into_iter().filter(|_| it.for_each.is_none()) {
                replace(format!("Have one {each}"), end, format!(" {each}"));
            }
            match &*member.keyword.text {
                "do" if it.timeout.is_none() => {
                    replace("Make it a contract".into(), member.keyword.span, "contract".into())
                }
                "contract" if it.active_while.is_none() && it.linger.is_none() => {
                    replace("Make it a step".into(), member.keyword.span, "do".into());
                }
                _ => {}
            }
        }
        _ => {}
    }
}

fn relocate(menu: &mut Menu, blueprint: &Blueprint, owner: Container, index: usize) {
    let member = &owner.members[index];
    let mut offer = |title: String, into: Span, index| {
        let step =
            Step::Move { at: blueprint.spot(member.span), into: blueprint.spot(into), index };
        menu.command("Move it", Action::new(title, [step]));
    };
    let is_alike = |it: &Member| it.keyword.text == member.keyword.text;
    if let Some(earlier) = owner.members[..index].iter().rposition(is_alike) {
        offer("Move up".into(), owner.span, Some(earlier));
    }
    if let Some(later) = owner.members[index + 1..].iter().position(is_alike) {
        offer("Move down".into(), owner.span, Some(index + later + 2));
    }
    let is_contract = nodes::contract(member).is_some();
    let is_movable =
        is_contract || matches!(member.kind, MemberKind::When { .. } | MemberKind::Clause { .. });
    let worker = nodes::invocations(member)
        .first()
        .and_then(|it| blueprint.survey.declared_at(it.path.name().span));
    let takes = |it: &Container| {
        let (own, name) = (owner.definition.name.span, it.definition.name.span);
        let is_manager =
            matches!(it.definition.kind, DefinitionKind::Manager | DefinitionKind::Actor);
        name == own
            || is_contract
                && is_manager
                && worker.is_some_and(|it| it != name && blueprint.survey.suits(it, name))
    };
    let all = blueprint
        .file_of(member.span)
        .module
        .declarations
        .iter()
        .filter_map(Container::of)
        .filter(takes);
    for other in
        all.flat_map(Container::with_states).filter(|it| is_movable && it.span != owner.span)
    {
        let state = other.state.map(|it| format!(", state {}", it.text)).unwrap_or_default();
        offer(format!("Move to {}{state}", other.definition.name.text), other.span, None);
    }
}
