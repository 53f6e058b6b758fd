//! What a scenario gains beside its placements: drawings, data and expectations.

use crate::build::actions::{REPLIES, REPLY, quoted};
use crate::build::blueprint::Blueprint;
use crate::build::{folder, nodes};
use crate::protocol::{Action, AskKind, Menu};
use ease_check::Fitter;
use ease_syntax::Span;

/// Constants stand before a file's first definition.
fn place_of_constants(blueprint: &Blueprint, scenario: Span) -> Span {
    let mut declarations = blueprint.file_of(scenario).module.declarations.iter();
    declarations.find(|it| nodes::definition(it).is_some()).map_or(scenario, |it| it.span)
}

pub fn drawings(menu: &mut Menu, blueprint: &Blueprint, scenario: Span) {
    menu.title = "Draw on the map".to_owned();
    for (noun, stem, kind, example) in [
        ("route", "ROUTE", AskKind::Route, "A line of waypoints."),
        ("region", "AREA", AskKind::Area, "An area, such as a wall, an obstacle or a zone."),
        ("point", "MARK", AskKind::Point, "A mark or a goal."),
    ] {
        let step = blueprint.declare(
            place_of_constants(blueprint, scenario),
            format!("const {REPLY} = {}", REPLIES[1]),
        );
        let action =
            Action::new(format!("Draw {REPLY}"), [step]).named(blueprint.free_name(stem, scenario));
        menu.offer("Constants", format!("A {noun}"), action.asking(kind, &format!("the {noun}")))
            .explained(&format!("{example} It gets a name, and has no effect until you use it."));
    }
}

pub fn data(menu: &mut Menu, blueprint: &Blueprint, scenario: Span) {
    menu.title = "Load a file from the project's folder".to_owned();
    let named = |name: &str| {
        let of_tracks = blueprint
            .declarations()
            .filter(|it| blueprint.survey.checked().module_path(it.span.file.0) == "std.tracks");
        of_tracks.filter_map(nodes::name).find(|it| it.text == name).map(|it| it.span)
    };
    let mut fitter = blueprint.survey.fitter(scenario.file);
    let tracks = named("Track")
        .zip(named("Replay"))
        .map(|(track, replay)| (fitter.mention(track), fitter.mention(replay)));
    let imports = fitter.take_imports();
    let levels = blueprint.file_of(scenario).name.matches('/').count();
    for file in folder::data_files(&blueprint.folder) {
        let path = quoted(&("../".repeat(levels) + &file));
        let load = |ty: &str| {
            blueprint.declare(
                place_of_constants(blueprint, scenario),
                format!("const {REPLY}: {ty} = load({path})"),
            )
        };
        let mut offer = |noun: &str, stem, steps: Vec<_>, doc| {
            let action = Action::new(format!("Load {file}"), steps)
                .named(blueprint.free_name(stem, scenario));
            menu.offer(&file, format!("{file} as {noun}"), action).explained(doc);
        };
        if file.to_lowercase().contains("json") {
            offer(
                "a chart",
                "LAND",
                vec![load("Region")],
                "Its polygons become one region, which the map shows.",
            );
        }
        if let Some((track, replay)) = &tracks {
            let mut steps =
                vec![blueprint.add(
                    scenario,
                    format!("place {replay}(track) for track in {REPLY} id track.id"),
                )];
            steps.extend(blueprint.importing(
                load(&format!("List<{track}>")),
                scenario,
                imports.clone(),
            ));
            offer(
                "traffic",
                "TRAFFIC",
                steps,
                "Each recorded track is played back in this scenario.",
            );
        }
        offer(
            "a route",
            "ROUTE",
            vec![load("List<Point>")],
            "Its points become a list, which menus offer wherever a route fits.",
        );
    }
}

pub fn expectations(menu: &mut Menu, blueprint: &Blueprint, scenario: Span, fitter: &mut Fitter) {
    menu.title = "Add an expectation or a measure".to_owned();
    let quantities = fitter.quantities();
    for (mode, when) in
        [("always", "in every tick"), ("eventually", "at some time"), ("finally", "at the end")]
    {
        let action = Action::new(
            "Add an expectation",
            [blueprint.add(scenario, format!("expect {mode} {REPLY}"))],
        );
        let action = action.asking_condition(
            AskKind::Code,
            &format!("What must hold {when}?"),
            blueprint.spot(scenario),
        );
        menu.offer("Expectations", format!("expect {mode}"), action)
            .explained(&format!("A condition must hold {when}."));
    }
    for (mode, stem) in [("min", "least"), ("max", "most"), ("mean", "average"), ("final", "last")]
    {
        for value in quantities.iter().take(1) {
            let action = Action::new(
                format!("Add the measure {REPLY}"),
                [blueprint.add(scenario, format!("measure {REPLY} = {mode} {value}"))],
            );
            menu.offer(
                "Measures",
                format!("measure {mode} {value}"),
                action.named(blueprint.free_name(stem, scenario)),
            )
            .explained("It is reported after each run, and a tuning can aim at it.");
        }
    }
}
