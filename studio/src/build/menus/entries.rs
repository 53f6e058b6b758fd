//! The menu of a declaration, a parameter or a member.

use super::additions::{first_condition, targets};
use super::fitter_in;
use crate::build::actions::REPLY;
use crate::build::blueprint::{Blueprint, outdated};
use crate::build::nodes::{self, Container};
use crate::build::sheet::{dedented, target_name};
use crate::protocol::{Action, Menu, Step};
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
    let mut going = vec![span];
    if let Some((owner, index)) = nodes::member_at(module, span.start) {
        let member = &owner.members[index];
        name_member(&mut menu, blueprint, member);
        fitter.iter_mut().for_each(|fitter| modify(&mut menu, blueprint, (owner, member), fitter));
        relocate(&mut menu, blueprint, owner, index);
        if let MemberKind::State { name, .. } = &member.kind {
            let leads_there = |it: &&Member| matches!(&it.kind, MemberKind::When { target, .. } if target_name(target) == name.text);
            going.extend(
                owner
                    .all_members()
                    .filter(leads_there)
                    .map(|it| it.span)
                    .filter(|it| !nodes::holds(span, it.start)),
            );
        }
    } else if let Some(name) = parameter.map(|it| &it.name).or(declaration.name()) {
        menu.command(CHANGE, rename(blueprint, name));
        if parameter.is_none() {
            going.extend(users(blueprint, declaration));
        }
    }
    let title = match going.len() - 1 {
        0 => "Remove it".to_owned(),
        1 => "Remove it, and the line that leads to it".to_owned(),
        lines => format!("Remove it, and the {lines} lines that lead to it"),
    };
    let removal = Action::new(
        format!("Remove `{}`", menu.title),
        going.into_iter().map(|it| blueprint.remove(it)),
    );
    if !["tick ", "duration "].iter().any(|it| text.starts_with(it)) {
        menu.offer("Remove", title, removal);
    }
    let typed = Action::new(format!("Rewrite `{}`", menu.title), [blueprint.replace(span, REPLY)]);
    menu.let_type(text, typed, fitter.as_mut());
    Ok(menu)
}

fn rename(blueprint: &Blueprint, name: &Name) -> Action {
    let step = Step::Rename { at: blueprint.spot(name.span), name: REPLY.to_owned() };
    Action::new(format!("Rename `{}`", name.text), [step]).named(&name.text)
}

/// The contracts, steps and placements that set a declaration to work.
fn users(blueprint: &Blueprint, declaration: &Declaration) -> Vec<Span> {
    let writable = blueprint
        .declarations()
        .filter(|it| blueprint.file_of(it.span).lock.is_none() && it.span != declaration.span);
    let members = writable.filter_map(Container::of).flat_map(Container::all_members);
    let is_it = |it: &&Invocation| {
        blueprint.meant_by(it.path.name().span).is_some_and(|it| it.span == declaration.span)
    };
    members.filter(|it| nodes::invocations(it).iter().any(is_it)).map(|it| it.span).collect()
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
            let mentions = blueprint.survey.checked().index().unnamed_contract_uses().iter();
            let mentions = mentions.filter(|it| it.1 == first.path.name().span).map(|it| it.0);
            let mentions = std::collections::BTreeSet::from_iter(mentions)
                .into_iter()
                .map(|it| blueprint.replace(it, REPLY));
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
            let condition = first_condition(fitter, |code| !code.starts_with(&it.title().text));
            if !is_step && it.active_while.is_none() {
                replace(
                    "Suspend it unless a condition holds".into(),
                    end,
                    format!(" while {condition}"),
                );
            }
            if it.condition.is_none() {
                replace(
                    "Have it only if a condition holds".into(),
                    end,
                    format!(" if {condition}"),
                );
            }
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
