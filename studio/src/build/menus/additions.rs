//! The menus of what can be added to a definition, a state or the program.

use super::{fitter_in, library, scenario};
use crate::build::actions::REPLY;
use crate::build::blueprint::Blueprint;
use crate::build::nodes::{self, Container};
use crate::protocol::{Action, Addition, AskKind, Menu};
use ease_check::Fitter;
use ease_run::Error;
use ease_syntax::tree::{DefinitionKind, MemberKind};
use ease_syntax::{FileId, Span};

/// The types that a new cell or parameter is offered, each with a name to suggest.
const TYPES: [(&str, &str, &str); 8] = [
    ("a length", "Length", "range"),
    ("a speed", "Speed", "pace"),
    ("an angle", "Angle", "angle"),
    ("a time", "Time", "time"),
    ("a plain number", "Number", "share"),
    ("a condition", "Bool", "is_so"),
    ("a point", "Point", "point"),
    ("a route", "List<Point>", "route"),
];

pub fn menu(blueprint: &Blueprint, container: Container, of: Addition) -> Result<Menu, Error> {
    let (name, span) = (&container.name().text, container.span);
    let (mut menu, mut fitter) =
        (Menu::new(format!("Add to {name}")), fitter_in(blueprint, container)?);
    match of {
        Addition::Contract => {
            library::agents(&mut menu, blueprint, container, &mut fitter, "contract", None)
        }
        Addition::Step => library::agents(&mut menu, blueprint, container, &mut fitter, "do", None),
        Addition::Placement => library::placements(&mut menu, blueprint, container, &mut fitter),
        Addition::Drawing => scenario::drawings(&mut menu, blueprint, span),
        Addition::Data => scenario::data(&mut menu, blueprint, span),
        Addition::Expectation => scenario::expectations(&mut menu, blueprint, span, &mut fitter),
        Addition::Clause => {
            for clause in fitter.clauses() {
                let action =
                    Action::new(format!("Add to {name}"), [blueprint.add(span, &clause.code)]);
                let what = match clause.group {
                    "Wishes" => {
                        "A wish scores each candidate from 0 to 1, and is weighed against the others."
                    }
                    "Rules" => "A rule removes the candidates for which it does not hold.",
                    _ => "The proposals are added up, each weighed by its priority.",
                };
                menu.offer(clause.group, clause.code, action)
                    .explained(&format!("{what} {}", clause.doc.unwrap_or_default()));
            }
            menu.offers.sort_by_key(|it| it.group != "Wishes");
        }
        Addition::State => {
            let stem = if container.states().next().is_none() { "Starting" } else { "Next" };
            let action = Action::new(
                format!("Add the state {REPLY}"),
                [blueprint.add(span, format!("state {REPLY} {{}}"))],
            );
            menu.offer("States", "A new state", action.named(blueprint.free_name(stem, span)));
        }
        Addition::Transition => {
            menu.title = format!("From {name}, go to");
            for (target, code) in targets(container, &mut fitter) {
                let step = blueprint.add(span, format!("when {REPLY} -> {code}"));
                let action =
                    Action::new(format!("Add a transition from {name} to {target}"), [step]);
                let question = format!("When should it go from {name} to {target}?");
                let (group, doc) = match &*target {
                    "done" => ("Ends", "It has done its job, and stops."),
                    "fail" => ("Ends", "It gives up, and its manager is told."),
                    _ => ("States", ""),
                };
                menu.offer(
                    group,
                    &target,
                    action.asking_condition(AskKind::Code, &question, blueprint.spot(span)),
                )
                .explained(doc);
            }
        }
        Addition::Other => {
            others(&mut menu, blueprint, container, &mut fitter);
            let typed = Action::new(format!("Add to {name}"), [blueprint.add(span, REPLY)]);
            menu.let_type(String::new(), typed, Some(&mut fitter));
        }
    }
    Ok(menu)
}

fn first_condition(fitter: &mut Fitter, suits: impl Fn(&str) -> bool) -> String {
    fitter.condition(suits).unwrap_or("true".to_owned())
}

/// Where a transition from here can lead: each name, and its code.
pub fn targets(from: Container, fitter: &mut Fitter) -> Vec<(String, String)> {
    let states = from.definition.members.iter().filter_map(|member| {
        let MemberKind::State { name, .. } = &member.kind else { return None };
        let call = fitter
            .call_of(name.span)
            .filter(|it| it.for_each.is_none() && it.imports.is_empty())?;
        Some((name.text.clone(), call.code()))
    });
    let mut all = Vec::from_iter(states);
    let result = from
        .definition
        .result
        .as_ref()
        .map(|it| fitter.sample_at(it.span).map(|it| format!("({it})")));
    all.extend(
        result
            .unwrap_or(Some(String::new()))
            .map(|value| ("done".to_owned(), format!("done{value}"))),
    );
    all.push(("fail".to_owned(), "fail(\"gave up\")".to_owned()));
    all
}

fn others(menu: &mut Menu, blueprint: &Blueprint, container: Container, fitter: &mut Fitter) {
    use DefinitionKind::*;
    let (span, definition) = (container.span, container.definition);
    let has = |keyword: &str| container.members.iter().any(|it| it.keyword.text == keyword);
    let mut member = |label: &str, code: String, doc: &str| {
        if !has(code.split(' ').next().unwrap_or_default()) {
            menu.offer(
                "Members",
                label,
                Action::new(format!("Add {}", label.to_lowercase()), [blueprint.add(span, code)]),
            )
            .explained(doc);
        }
    };
    match definition.kind {
        Engineer | Manager | Actor => {
            let curve = fitter.curve().unwrap_or("1".to_owned());
            member(
                "A relevance",
                format!("relevance = {curve}"),
                "From 0 to 1, how much this agent matters now. It multiplies the priority.",
            );
            let condition = first_condition(fitter, |it| !it.contains("blocked"));
            member(
                "When it is blocked",
                format!("blocked = {condition}"),
                "Its manager can ask, and try something else.",
            );
        }
        Scenario if definition.extends.is_none() => {
            let condition = first_condition(fitter, |it| it.ends_with(".done"));
            member(
                "When the run ends",
                format!("until {condition}"),
                "The run ends early once this holds.",
            );
        }
        _ => return,
    }
    let whole = nodes::declaration_around(&blueprint.file_of(span).module, span.start)
        .map_or(span, |it| it.span);
    for (group, is_cell) in [("A cell: a formula with a name", true), ("A parameter", false)] {
        for (noun, ty, stem) in TYPES.into_iter().filter(|_| is_cell || container.state.is_none()) {
            let Some(value) = fitter.sample_of(ty) else { continue };
            let typed = if ty == "Number" { ": Number" } else { "" };
            let step = match is_cell {
                true => blueprint.add(span, format!("let {REPLY}{typed} = {value}")),
                false => blueprint.insert(
                    definition.name.span,
                    definition.parameters.len(),
                    format!("{REPLY}: {ty} = {value}"),
                ),
            };
            let label = format!("A {} that is {noun}", if is_cell { "cell" } else { "parameter" });
            menu.offer(
                group,
                label,
                Action::new(format!("Add `{REPLY}`"), [step])
                    .named(blueprint.free_name(stem, whole)),
            );
        }
    }
}

/// The name by which a file knows each body that its actors have, or else any of the root file's own.
fn bodies(blueprint: &Blueprint) -> Vec<String> {
    let definitions =
        || blueprint.files[0].module.declarations.iter().filter_map(nodes::definition);
    let used = definitions().filter_map(|it| it.body.as_ref()).map(ToString::to_string);
    let declared =
        definitions().filter(|it| it.kind == DefinitionKind::Body).map(|it| it.name.text.clone());
    std::collections::BTreeSet::from_iter(used.chain(declared)).into_iter().collect()
}

pub fn declarations(blueprint: &Blueprint) -> Menu {
    let (mut menu, root) = (Menu::new("Add to the program"), &blueprint.files[0]);
    let (whole, end) =
        (Span::new(FileId(0), 0, root.text.len() as u32), Span::new(FileId(0), 0, 0));
    let first = |kinds: &[DefinitionKind]| {
        let mut all = root.module.declarations.iter();
        all.find(|it| nodes::definition(it).is_some_and(|it| kinds.contains(&it.kind)))
            .map_or(end, |it| it.span)
    };
    let mut offer = |label: String, before, code: String, stem, doc| {
        let action = Action::new(format!("Add {REPLY}"), [blueprint.declare(before, code)]);
        menu.offer("Definitions", label, action.named(blueprint.free_name(stem, whole)))
            .explained(doc);
    };
    let [actor, scenario] = [
        first(&[DefinitionKind::Actor, DefinitionKind::Scenario]),
        first(&[DefinitionKind::Scenario]),
    ];
    for body in bodies(blueprint) {
        for (keyword, before, stem, doc) in [
            ("engineer", actor, "Concern", library::ENGINEER),
            ("manager", actor, "Task", library::MANAGER),
            (
                "actor",
                scenario,
                "Crew",
                "An actor is the top of a tree of agents. A scenario places it in a model.",
            ),
        ] {
            offer(
                format!("A new {keyword} for {body}"),
                before,
                format!("{keyword} {REPLY} for {body} {{}}"),
                stem,
                doc,
            );
        }
    }
    let code = format!("scenario {REPLY} {{\n  tick 1 s\n  duration 10 min\n}}");
    offer(
        "A new scenario".to_owned(),
        end,
        code,
        "Trial",
        "A scenario places models on the map, and says what is expected.",
    );
    for declaration in &root.module.declarations {
        if let Some(it) =
            nodes::definition(declaration).filter(|it| it.kind == DefinitionKind::Scenario)
        {
            let code = format!(
                "scenario {REPLY}{}",
                blueprint.text(Span { start: it.name.span.end, ..declaration.span })
            );
            offer(
                format!("A copy of the scenario {}", it.name.text),
                end,
                code,
                &it.name.text,
                "It can then be changed on its own.",
            );
        }
    }
    let typed = Action::new("Add a declaration", [blueprint.declare(end, REPLY)])
        .asking(AskKind::Code, "Code");
    menu.typing = Some((String::new(), typed));
    menu
}
