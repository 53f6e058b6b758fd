//! The agents and models of `std`, of the project and of its libraries that can work in a place.

use crate::build::actions::{REPLIES, REPLY};
use crate::build::blueprint::{Blueprint, on_one_line};
use crate::build::nodes::{self, Container};
use crate::protocol::{Action, Ask, AskKind, Menu, Offer};
use ease_check::{Call, Fitter, Given, PRELUDE};
use ease_syntax::Span;
use ease_syntax::tree::{Declaration, Definition, DefinitionKind};
use std::collections::HashSet;

pub const ENGINEER: &str =
    "An engineer states one concern, as wishes and rules about what to decide.";
pub const MANAGER: &str = "A manager sets other agents to work, side by side or one after another.";

pub fn snake_case(name: &str) -> String {
    let letters =
        name.chars().enumerate().map(|(index, it)| match it.is_uppercase() && index > 0 {
            true => format!("_{}", it.to_lowercase()),
            false => it.to_lowercase().to_string(),
        });
    letters.collect()
}

/// The project's own come first, then what the program already uses.
fn definitions<'a>(
    blueprint: &'a Blueprint,
    kinds: &[DefinitionKind],
) -> Vec<(&'a Declaration, &'a Definition)> {
    let all = blueprint.declarations().filter_map(|it| Some((it, nodes::definition(it)?)));
    // The prelude's goals only stand for intentions, and `std` repeats its agents only for old programs.
    let of_prelude = &blueprint.files[PRELUDE.0 as usize].module.declarations;
    let is_offered = |(it, definition): &(&Declaration, &Definition)| match it.span.file {
        PRELUDE => definition.kind != DefinitionKind::Goal,
        _ => {
            !blueprint.file_of(it.span).is_std
                || of_prelude
                    .iter()
                    .filter_map(nodes::name)
                    .all(|it| it.text != definition.name.text)
        }
    };
    let mut all = Vec::from_iter(all.filter(|it| kinds.contains(&it.1.kind)).filter(is_offered));
    all.sort_by_key(|(it, definition)| {
        let file = blueprint.file_of(it.span);
        (
            file.is_std,
            definition.body.is_none() && file.is_std,
            !file.is_used,
            it.span.file == PRELUDE,
            it.span,
        )
    });
    all
}

fn describe(
    blueprint: &Blueprint,
    declaration: &Declaration,
    label: String,
    action: Option<Action>,
) -> Offer {
    let parameters = nodes::definition(declaration).into_iter().flat_map(|it| &it.parameters);
    let module = blueprint.survey.checked().module_path(declaration.span.file.0);
    let why_not = "It cannot be added here, since it needs something that is not at hand.";
    let doc = declaration
        .doc
        .as_deref()
        .map(on_one_line)
        .into_iter()
        .chain(action.is_none().then(|| why_not.to_owned()));
    Offer {
        group: if module.is_empty() { blueprint.files[0].name.clone() } else { module.to_owned() },
        label,
        reply: None,
        doc: Some(Vec::from_iter(doc).join(" ")).filter(|it| !it.is_empty()),
        parameters: parameters.map(|it| on_one_line(blueprint.text(it.span))).collect(),
        action,
    }
}

/// Has the first point or route that was only made up picked on the map.
fn ask_for_place(call: &mut Call, asks: &mut Vec<Ask>) {
    let is_made_up = |it: &&mut Given| {
        it.value.starts_with(['(', '[']) && ["Point", "List<Point>"].contains(&&*it.ty)
    };
    if let Some(Given { value, name, ty }) = call.arguments.iter_mut().find(is_made_up) {
        let (kind, noun) =
            if ty == "Point" { (AskKind::Point, "point") } else { (AskKind::Route, "list") };
        *value = REPLIES[asks.len()].to_owned();
        asks.push(Ask {
            kind,
            label: format!("the {noun} `{name}` of {}", call.name),
            suggestion: String::new(),
            topic: None,
        });
    }
}

/// The definitions that have one under them, and so cannot be put under it.
fn superiors(blueprint: &Blueprint, name: Span) -> HashSet<Span> {
    let own = blueprint
        .declarations()
        .filter(|it| !blueprint.file_of(it.span).is_std)
        .filter_map(Container::of);
    let contracts = Vec::from_iter(own.flat_map(|manager| {
        let called = manager.all_members().flat_map(nodes::invocations);
        called.filter_map(move |it| {
            Some((blueprint.survey.declared_at(it.path.name().span)?, manager.definition.name.span))
        })
    }));
    let (mut found, mut waiting) = (HashSet::new(), vec![name]);
    while let Some(name) = waiting.pop() {
        if found.insert(name) {
            waiting.extend(contracts.iter().filter(|it| it.0 == name).map(|it| it.1));
        }
    }
    found
}

/// `keyword` is `contract` or `do`. With `using`, only the agents that take that value are offered.
pub fn agents(
    menu: &mut Menu,
    blueprint: &Blueprint,
    container: Container,
    fitter: &mut Fitter,
    keyword: &str,
    using: Option<&str>,
) {
    use DefinitionKind::{Engineer, Goal, Manager};
    let (span, host) = (container.span, container.definition.name.span);
    menu.title = format!(
        "Add a {} to {}",
        if keyword == "do" { "step" } else { keyword },
        container.name().text
    );
    let superiors = superiors(blueprint, host);
    using.inspect(|it| fitter.favour(it));
    for (declaration, definition) in definitions(blueprint, &[Engineer, Manager, Goal]) {
        let name = &definition.name;
        if superiors.contains(&name.span) || !blueprint.survey.suits(name.span, host) {
            continue;
        }
        let call = fitter.call_of(name.span);
        if using.is_some_and(|value| {
            call.iter().flat_map(|it| &it.arguments).all(|it| it.value != value)
        }) {
            continue;
        }
        let action = call.map(|mut call| {
            let mut asks = Vec::new();
            ask_for_place(&mut call, &mut asks);
            let each = call.for_each.as_ref().map(|it| format!(" {it}")).unwrap_or_default();
            let step = blueprint.add(span, format!("{keyword} {}{each}", call.code()));
            Action {
                asks,
                ..Action::new(
                    format!("Add {}", name.text),
                    blueprint.importing(step, span, call.imports),
                )
            }
        });
        menu.offers.push(describe(blueprint, declaration, name.text.clone(), action));
    }
    let whole =
        nodes::declaration_around(&blueprint.file_of(span).module, span.start).map(|it| it.span);
    let Some(whole) = whole.filter(|_| using.is_none()) else {
        return;
    };
    let body =
        container.definition.body.as_ref().map(|it| format!(" for {it}")).unwrap_or_default();
    for (kind, stem, doc) in [("manager", "Task", MANAGER), ("engineer", "Concern", ENGINEER)] {
        let steps = [
            blueprint.add(span, format!("{keyword} {REPLY}")),
            blueprint.declare(whole, format!("{kind} {REPLY}{body} {{}}")),
        ];
        let action = Action::new(format!("Add the {kind} {REPLY}"), steps)
            .named(blueprint.free_name(stem, whole));
        menu.offer("Your own", format!("A new {kind}"), action).explained(doc);
        menu.offers.rotate_right(1);
    }
}

/// Each actor in each model that suits it, and then each model alone.
pub fn placements(
    menu: &mut Menu,
    blueprint: &Blueprint,
    scenario: Container,
    fitter: &mut Fitter,
) {
    let (span, models) = (scenario.span, definitions(blueprint, &[DefinitionKind::Model]));
    menu.title = format!("Place something in {}", scenario.name().text);
    let actors = definitions(blueprint, &[DefinitionKind::Actor])
        .into_iter()
        .filter(|it| blueprint.file_of(it.0.span).is_used);
    for actor in actors.map(|it| Some(it.1)).chain([None]) {
        let suits = |model: &Definition| {
            actor.is_none_or(|it| {
                model.body.is_some() && blueprint.survey.suits(it.name.span, model.name.span)
            })
        };
        for &(declaration, model) in models.iter().filter(|it| suits(it.1)) {
            let label = actor.map(|it| format!("{} in ", it.name.text)).unwrap_or_default()
                + &model.name.text;
            let calls = [Some(model), actor]
                .into_iter()
                .flatten()
                .map(|it| fitter.call_of(it.name.span).filter(|it| it.for_each.is_none()));
            let action = calls.collect::<Option<Vec<_>>>().map(|mut calls| {
                let stem = actor.map_or("other".to_owned(), |it| snake_case(&it.name.text));
                let mut action = Action::new(format!("Place {REPLY}"), [])
                    .named(blueprint.free_name(&stem, span));
                calls.iter_mut().for_each(|it| ask_for_place(it, &mut action.asks));
                let code = Vec::from_iter(calls.iter().rev().map(Call::code)).join(" in ");
                let imports = calls.into_iter().flat_map(|it| it.imports).collect();
                Action {
                    steps: blueprint.importing(
                        blueprint.add(span, format!("place {REPLY} = {code}")),
                        span,
                        imports,
                    ),
                    ..action
                }
            });
            let offer = describe(blueprint, declaration, label, action);
            let group = if actor.is_some() {
                "With an actor".to_owned()
            } else {
                format!("A model alone, from {}", offer.group)
            };
            menu.offers.push(Offer { group, ..offer });
        }
    }
}
