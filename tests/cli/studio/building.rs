//! The Build view: what it offers, the code that it writes, and the files that it leaves alone.

use super::builder::{Builder, having, labels, points};
use super::client::{Studio, eventually, list};
use crate::folder::Folder;
use serde_json::{Value, json};

const CART: &str = "// A cart.

enum Gear { Low, High }

entity Cone { position: Point, is_lit: Bool }

body Cart {
  sensor position: Point
  sensor speed: Speed
  sensor gear: Gear
  sensor cones: List<Cone>
  factory speed: Speed in 0 m/s ..= 20 m/s step 1 m/s
}

engineer Cruise(wanted: Speed = 8 m/s, slack: Speed = 4 m/s) for Cart {
  // Too fast is as bad as too slow.
  let error = speed - wanted // signed
  satisfaction(speed) = near(error, 0 m/s, slack)
  require(speed) = speed < 2 * wanted and self.gear == Low
  when self.position.x > 400 m -> done
}

actor Driver for Cart {
  // The only concern.
  contract Cruise
}

model Track for Cart {
  var position = (0 m, 0 m) next position + (speed * dt, 0 m)
  var speed = 3 m/s next out.speed
  let gear = Gear.Low
  let cones = sense Cone in circle(position, 50 m)
}

scenario Race(goal: Length = 300 m) {
  tick 1 s
  duration 60 s
  place cart = Driver in Track
  expect eventually cart.position.x > goal
}
";

fn grouped(menu: &Value) -> String {
    let line = |it: &Value| {
        format!("{}: {}\n", it["group"].as_str().unwrap(), it["label"].as_str().unwrap())
    };
    list(&menu["offers"]).iter().map(line).collect()
}

#[test]
fn a_menu_offers_only_what_fits_the_type_the_dimension_and_the_place() {
    let it = Builder::of(CART);
    let parts = [
        ("Cruise", "slack"),
        ("Cruise", "400 m"),
        ("Cruise", "self.gear == Low"),
        ("Cruise", "speed - wanted"),
        ("Race", "goal"),
    ];
    let menus = parts.map(|(name, text)| {
        let menu = it.part_menu(name, text);
        format!("# {}\n{}", menu["title"].as_str().unwrap(), grouped(&menu))
    });
    insta::assert_snapshot!(menus.join("\n"));
}

#[test]
fn builds_a_program_that_a_person_would_have_written() {
    let it = Builder::from_template("A ship");
    let name = |text: &str| [json!(text)];
    it.choose(&it.additions("Ferry", "Contract"), "A new manager", &name("Patrol"));
    for state in ["Out", "Shadowing"] {
        it.choose(&it.additions("Patrol", "State"), "A new state", &name(state));
    }
    let leg = points(&[[0.0, 1852.0], [926.0, 3704.0]]);
    it.choose(&it.additions("Patrol.Out", "Step"), "FollowRoute", &[leg]);
    it.choose(&it.additions("Patrol.Shadowing", "Contract"), "Follow", &[]);
    it.choose(&it.additions("Patrol.Out", "Transition"), "Shadowing", &name("steps.done"));
    it.choose(&it.additions("Patrol.Shadowing", "Transition"), "done", &name("elapsed > 5 min"));
    it.choose(
        &it.part_menu("Patrol", "steps.done"),
        "… and another condition",
        &name("count(self.traffic) > 0"),
    );
    it.choose(
        &it.part_menu("Patrol", "steps.done"),
        "… or another condition",
        &name("steps.blocked"),
    );
    let nearest = "take(sort_by(distance(self.position, it.position) for it in self.traffic), 1)";
    let follow = it.find("Patrol", "title", "Follow");
    it.choose(&it.menu(&json!({"about": "part", "at": follow["fields"].as_array().unwrap().last().unwrap()["part"]["at"]})), nearest, &[]);
    it.choose(&it.entry_menu("Patrol", "→ Shadowing"), "Wait until it has held for a time", &[]);
    it.choose(&it.entry_menu("Ferry", "Patrol"), "Give it a name", &name("patrol"));
    it.choose(&it.entry_menu("Ferry", "lookout = Lookout"), "Move to Patrol, state Out", &[]);
    it.attempt(&it.find("Ferry", "title", "patrol = Patrol")["priority"][1], &[json!(2.5)])
        .unwrap();
    it.choose(&it.entry_menu("Patrol", "Out"), "Rename `Out`", &name("Outbound"));
    it.choose(&it.part_menu("Crossing", "450 m"), "Make it a constant", &name("GAP"));
    it.choose(&it.part_menu("Crossing", "270 deg"), "Make it a parameter", &name("course"));
    it.choose(
        &it.additions("Crossing", "Placement"),
        "Ship",
        &[json!("tanker"), points(&[[-3704.0, 5556.0]])],
    );
    it.choose(
        &it.additions("Crossing", "Expectation"),
        "measure min distance(own.position, other.position)",
        &name("closest"),
    );
    insta::assert_snapshot!(it.text());
    assert_eq!(it.folder.ease("fmt --check main.actor").status, 0);
}

#[test]
fn an_edit_keeps_comments_layout_and_line_ends_and_changes_nothing_else() {
    let untidy = |text: &str| {
        format!(
            "\u{feff}{}",
            text.replace("\n  ", "\n\t").replace(" = ", "  =  ").replace('\n', "\r\n")
        )
    };
    let it = Builder::of(&untidy(CART));
    it.choose(&it.part_menu("Cruise", "speed - wanted"), "2 * …", &[]);
    it.choose(&it.additions("Driver", "State"), "A new state", &[json!("Rolling")]);
    it.choose(&it.entry_menu("Driver", "Cruise"), "Move to Driver, state Rolling", &[]);
    let moved = "  state Rolling {\n\t\t// The only concern.\n\t\tcontract Cruise\n\t}";
    let expected = CART
        .replace("speed - wanted //", "2 * (speed - wanted) //")
        .replace("  // The only concern.\n  contract Cruise", moved);
    assert_eq!(it.text(), untidy(&expected));
}

#[test]
fn text_and_forms_take_turns_and_both_are_undone() {
    let it = Builder::of(CART);
    assert_eq!(it.find("Track", "kind", "let")["title"], "gear");
    assert_eq!(it.find("Cart", "kind", "sensor")["text"], "sensor position: Point");
    it.type_in(&it.part_menu("Cruise", "wanted"), "wanted + 1 m/s").unwrap();
    let built = it.text();
    assert!(built.contains("speed - (wanted + 1 m/s) // signed"), "{built}");
    it.folder.write("main.actor", built.replace("400 m", "500 m"));
    assert_eq!(it.workbench("Cruise")["undo"], "Edit main.actor");
    for text in [&built, CART] {
        it.studio.get("undo");
        assert_eq!(it.text(), text);
    }
    assert_eq!(
        it.studio.attempt("undo", json!({})).unwrap_err(),
        "there is nothing left to undo or redo"
    );
    let refusal = it.type_in(&it.part_menu("Cruise", "400 m"), "3 kt").unwrap_err();
    assert!(
        refusal.starts_with("That would break the program, so nothing has changed. In `when self.position.x > 3 kt -> done`: "),
        "{refusal}"
    );
    assert_eq!(it.text(), CART);
}

#[test]
fn an_action_from_an_older_page_lands_where_it_was_meant_or_is_refused() {
    let it = Builder::of(CART);
    let [early, late, inner] =
        ["8 m/s", "400 m", "self.position.x"].map(|text| it.part_menu("Cruise", text));
    it.type_in(&early, "12.5 m/s").unwrap();
    it.type_in(&late, "450 m").unwrap();
    assert_eq!(it.text(), CART.replace("8 m/s", "12.5 m/s").replace("400 m", "450 m"));
    let typed = it
        .text()
        .replace("when self.position.x > 450 m -> done", "when now > 9 s -> fail(\"late\")");
    it.folder.write("main.actor", &typed);
    assert!(it.type_in(&inner, "1 m").unwrap_err().contains("changed meanwhile"));
    assert_eq!(it.text(), typed);
}

#[test]
fn the_run_takes_each_change_up_from_the_start_and_shows_the_value_of_each_part() {
    let it = Builder::of(CART);
    it.studio.go_to(10);
    it.type_in(&it.part_menu("Cruise", "8 m/s"), "5 m/s").unwrap();
    assert_eq!(it.studio.settle()["tick"], 10);
    let values = |name: &str| {
        let agents = it
            .studio
            .ask("values", json!({"key": {"file": "main.actor", "name": name}, "actor": "cart"}));
        let sheet = &it.workbench(name)["sheet"];
        let line = |part: &Value| {
            let value = list(&agents[0]["values"]).iter().find(|it| it["at"] == part["at"])?;
            Some(format!("{} = {}\n", part["text"].as_str()?, value["text"].as_str()?))
        };
        String::from_iter(
            having(sheet, "head").into_iter().filter(|it| it["amount"].is_null()).filter_map(line),
        )
    };
    insta::assert_snapshot!(values("Cruise") + &values("Race"));
}

const SKIPPER: &str = "use std.craft
use fleet.{Shy}
use crew.{Lazy}

actor Skipper for Craft {
  contract Shy
  contract Lazy
}

scenario Day {
  tick 1 s
  duration 9 s
  place Skipper in Boat(at: (0 m, 0 m))
}
";

fn project() -> Folder {
    let folder = Folder::with("boat/main.actor", SKIPPER);
    let module = |name: &str| {
        format!(
            "use std.craft\n\n/// The {name} one.\nmanager {name}(pace: Speed = 3 kt) for Craft {{\n  contract Cruise(pace)\n}}\n"
        )
    };
    folder.write("boat/ease.toml", "[libraries]\nfleet = \"../fleet\"\n");
    for (file, name) in [
        ("boat/crew", "Lazy"),
        ("boat/more/spare", "Spare"),
        ("fleet/main", "Shy"),
        ("fleet/tugs", "Tug"),
    ] {
        folder.write(format!("{file}.actor"), module(name));
    }
    folder.write(
        "boat/other.actor",
        "use crew\nuse std.craft\n\nactor Mate for Craft {\n  contract Lazy\n}\n",
    );
    folder
}

#[test]
fn the_library_has_the_agents_of_the_project_its_libraries_and_std_that_fit_the_body() {
    let it = Builder::open(project(), "boat/main.actor");
    let menu = it.additions("Skipper", "Contract");
    let all = labels(&menu);
    assert_eq!(all[..6], ["A new engineer", "A new manager", "Shy", "Lazy", "Spare", "Tug"]);
    assert!(all.contains(&"Colregs") && !all.contains(&"HoldAltitude") && !all.contains(&"Seek"));
    let spare = &menu["offers"][4];
    assert_eq!(
        (&spare["doc"], &spare["parameters"]),
        (&json!("The Spare one."), &json!(["pace: Speed = 3 kt"]))
    );
    for name in ["Spare", "Tug"] {
        it.choose(&it.additions("Skipper", "Contract"), name, &[]);
    }
    assert!(
        it.text().contains("use fleet.tugs.{Tug}\n")
            && it.text().contains("use more.spare.{Spare}\n"),
        "{}",
        it.text()
    );
    it.folder.write("boat/late.actor", "manager Late {}\n");
    assert!(labels(&it.additions("Skipper", "Step")).contains(&"Late"));
    // An agent is not offered to itself.
    assert!(!labels(&it.additions("Lazy", "Contract")).contains(&"Lazy"));
}

#[test]
fn a_new_name_reaches_every_program_of_the_folder_and_is_undone_in_all() {
    let it = Builder::open(project(), "boat/main.actor");
    let texts =
        || ["main", "crew", "other"].map(|name| it.folder.read(&format!("boat/{name}.actor")));
    let before = texts();
    it.choose(&it.entry_menu("Lazy", "Lazy for Craft"), "Rename `Lazy`", &[json!("Idle")]);
    assert_eq!(
        texts(),
        before.clone().map(|it| it.replace("Lazy", "Idle").replace("The Idle", "The Lazy"))
    );
    // An edit outside the folder is not the studio's to take back.
    it.folder.write("fleet/main.actor", it.folder.read("fleet/main.actor").replace("3 kt", "4 kt"));
    it.studio.get("undo");
    assert_eq!(texts(), before);
}

#[test]
fn it_writes_only_inside_the_folder_and_only_what_it_has_read() {
    let it = Builder::open(project(), "boat/main.actor");
    let (sheet, library) =
        (it.workbench("Shy")["sheet"].take(), it.folder.read("fleet/main.actor"));
    assert_eq!(sheet["lock"], "it lies outside the project's folder");
    let mut at = sheet["entry"]["at"].clone();
    let steps = [
        json!({"step": "remove", "at": at}),
        json!({"step": "import", "file": at["file"], "module": "std.sea"}),
    ];
    for step in steps {
        let refusal =
            it.attempt(&json!({"title": "", "asks": [], "steps": [step]}), &[]).unwrap_err();
        assert!(
            refusal.ends_with("cannot be changed: it lies outside the project's folder"),
            "{refusal}"
        );
    }
    for file in ["ease.toml", "new.actor", "../escape.actor"] {
        at["file"] = json!(file);
        let action = json!({"title": "", "asks": [], "steps": [{"step": "declare", "before": at, "code": "const A = 1"}]});
        assert!(it.attempt(&action, &[]).is_err());
    }
    assert_eq!(it.folder.read("fleet/main.actor"), library);
    assert!(!it.folder.path("boat/new.actor").exists() && !it.folder.path("escape.actor").exists());
}

#[test]
fn a_removal_names_the_lines_that_go_with_it_and_a_drawing_says_how_to_use_it() {
    let it = Builder::from_template("A ship");
    let menu = it.entry_menu("Ferry", "voyage = Voyage");
    assert_eq!(
        list(&menu["offers"]).last().unwrap()["doc"],
        "This goes too: `expect eventually own.voyage.done`."
    );
    it.choose(&menu, "Remove it, and the line that needs it", &[]);
    assert!(!it.text().to_lowercase().contains("voyage"), "{}", it.text());

    let corners = points(&[[0.0, 900.0], [900.0, 900.0], [900.0, 1800.0]]);
    it.choose(&it.additions("Crossing", "Drawing"), "A region", &[json!("ROCK"), corners]);
    let remarks = || it.workbench("ROCK")["sheet"]["entry"]["remarks"].take();
    assert_eq!(remarks(), json!(["Nothing uses it yet, so it has no effect on the run."]));
    it.choose(&it.additions("ROCK", "Use it"), "AvoidObstacle", &[]);
    assert!(it.text().contains("contract AvoidObstacle(ROCK)") && remarks() == json!([]));
    let expecting = it.additions("Crossing", "Expectation");
    let conditions = it.menu(&expecting["offers"][0]["action"]["asks"][0]["topic"]);
    assert!(
        labels(&conditions).contains(&"not contains(ROCK, own.position)"),
        "{:#?}",
        labels(&conditions)
    );
}

#[test]
fn a_mistake_that_was_typed_is_shown_in_its_place_and_can_be_mended_there() {
    let it = Builder::of(CART);
    it.folder.write("main.actor", CART.replace("> 400 m", "> 400 kt"));
    assert_eq!(list(&it.find("Cruise", "kind", "when")["remarks"]).len(), 1);
    assert!(it.type_in(&it.part_menu("Cruise", "8 m/s"), "9 m/s").unwrap_err().contains("400 kt"));
    it.type_in(&it.part_menu("Cruise", "400 kt"), "400 m").unwrap();
    assert_eq!((it.text(), &it.studio.status()["problems"]), (CART.to_owned(), &json!([])));
}

#[test]
fn an_actor_that_has_a_host_takes_an_edit_up_and_a_recording_cannot_be_changed() {
    let folder = Folder::with("main.actor", CART);
    let studio = Studio::start(&folder, "drive main.actor Driver --studio");
    let mut it = Builder { studio, folder, root: "main.actor".to_owned() };
    let line = json!({"sensors": {"position": [0, 0], "speed": 0, "gear": "Low", "cones": []}});
    assert_eq!(it.studio.drive(&line)["outputs"]["speed"], 8.0);
    it.type_in(&it.part_menu("Cruise", "8 m/s"), "5 m/s").unwrap();
    assert_eq!(it.studio.drive(&line)["outputs"]["speed"], 5.0);

    it.folder.ease("run main.actor --record race.rec");
    let refusal = Studio::start(&it.folder, "studio race.rec").attempt("workbench", json!({}));
    assert_eq!(refusal.unwrap_err(), "this program has no files that could be saved");
}

#[test]
fn a_use_that_is_typed_stays_though_nothing_needs_it_yet() {
    let it = Builder::of(CART);
    it.type_in(&it.menu(&json!({"about": "program"})), "use std.sea").unwrap();
    assert_eq!(it.text(), format!("{CART}\nuse std.sea\n"));
}

#[test]
fn a_name_or_a_text_stays_what_it_is() {
    let it = Builder::of(CART);
    let menu = it.additions("Driver", "State");
    for name in ["two words", "A {}\n  state B", "", "7up", "A // b"] {
        assert!(
            it.try_choose(&menu, "A new state", &[json!(name)])
                .unwrap_err()
                .contains("is not a name"),
            "{name}"
        );
    }
    it.choose(&it.additions("Driver", "Transition"), "fail", &[json!("now > 9 s")]);
    it.choose(
        &it.part_menu("Driver", "\"gave up\""),
        "Write other words",
        &[json!("\"no\" \\(now)\n")],
    );
    assert!(it.text().contains(r#"fail("\"no\" \\(now)\u{a}")"#), "{}", it.text());
}

#[test]
fn a_search_is_watched_stopped_opened_and_kept() {
    let it = Builder::of(CART);
    let variables = it.studio.get("hunts")["variables"].take();
    assert_eq!(
        variables[0],
        json!({"name": "goal", "value": "300 m", "is_parameter": true, "low": "150 m", "high": "600 m"})
    );
    let hunt = |high: &str, runs: u64| {
        let plan = json!({"is_tuning": false, "ranges": [["goal", "150 m", high]], "aim": null, "runs": runs});
        it.studio.ask("start_hunt", json!({"plan": plan}));
    };
    let latest = || it.studio.get("hunts")["latest"].take();
    let outcome = || eventually(|| Some(latest()).filter(|it| it["progress"].is_null()));
    hunt("200 m", 1_000_000);
    eventually(|| latest()["progress"][1].as_u64().filter(|&runs| runs > 0));
    it.studio.get("stop_hunt");
    assert_eq!(outcome()["report"], "It was stopped before it had finished.");

    hunt("600 m", 100);
    let found = outcome()["finds"][0].take();
    it.studio.ask("start", json!({"call": found["call"], "seed": found["seed"]}));
    it.studio.go_to(60);
    assert_eq!(it.studio.history()["expectations"][0]["verdict"], "broken");
    it.attempt(&found["keep"], &[json!("TooFar")]).unwrap();
    assert_eq!(it.folder.ease("run main.actor TooFar").status, 1);
}

#[test]
fn with_no_file_the_studio_opens_the_project_or_offers_templates_and_writes_over_nothing() {
    let opened = |folder: &Folder| {
        Studio::start(folder, "studio").attempt("program", json!({})).map(|it| it["title"].clone())
    };
    let folder = Folder::with("cart.actor", CART);
    folder.write("parts.actor", "const A = 1\n");
    assert_eq!(opened(&folder).unwrap(), "cart.actor");
    folder.write("copy.actor", CART);
    let studio = Studio::start(&folder, "studio");
    assert_eq!(studio.get("welcome")["programs"], json!(["cart.actor", "copy.actor"]));
    assert!(studio.attempt("open", json!({"name": "parts.actor"})).is_err());
    folder.write("main.actor", CART);
    assert!(
        studio
            .attempt("open", json!({"name": "A ship"}))
            .unwrap_err()
            .starts_with("cannot write `main.actor`")
    );
    assert_eq!(
        (folder.read("main.actor"), opened(&folder).unwrap()),
        (CART.to_owned(), json!("main.actor"))
    );
    studio.ask("open", json!({"name": "copy.actor"}));
    assert_eq!(
        (studio.get("welcome"), &studio.get("program")["title"]),
        (Value::Null, &json!("copy.actor"))
    );

    for template in ["A ship", "An aircraft", "A crowd"] {
        let ran = Builder::from_template(template).folder.ease("run main.actor");
        assert_eq!((ran.status, &*ran.stderr), (0, ""), "{template}");
    }
}
