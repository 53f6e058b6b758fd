//! The list of changes tells the truth about the run, and no change goes without a word.

use super::client::{Studio, list};
use crate::folder::Folder;
use fastrand::Rng;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// `numbers` declares `SAVED` and `TUNED`, and `orders` are lines of the scenario.
fn cart(numbers: &str, orders: &str) -> String {
    format!(
        "{numbers}
body Cart {{ factory speed: Speed in 0 m/s ..= 40 m/s step 1 m/s }}
engineer Want(wanted: Speed) for Cart {{ satisfaction(speed) = near(speed, wanted, 20 m/s) }}
actor Driver for Cart {{
  contract own = Want(SAVED + TUNED)
  contract slow = Want(2 m/s) priority 0.5
}}
model Track for Cart {{ var along = 0 m next along + out.speed * dt }}
scenario Race {{
  tick 1 s
  duration 60 s
  place cart = Driver in Track
  expect finally cart.along < 600 m
  measure far = final cart.along
  {orders}
}}
"
    )
}

fn constants(saved: u64) -> String {
    format!("const SAVED = {saved} m/s\nconst TUNED = 5 m/s")
}

fn tick_of(change: &Value) -> u64 {
    change["tick"].as_u64().unwrap()
}

/// A program that makes the listed changes by itself. `edits` has the value that each edit saved.
fn scripted(changes: &[Value], first_saved: u64, edits: &BTreeMap<u64, u64>) -> String {
    let (mut saved, mut tuned, mut orders) =
        (format!("{first_saved} m/s"), "5 m/s".to_owned(), String::new());
    for change in changes.iter().filter(|it| it["state"] != "refused") {
        let (tick, text) = (tick_of(change), change["text"].as_str().unwrap());
        let from_then =
            |value: &str, before: &str| format!("if now >= {tick} s then {value} else {before}");
        match change["kind"].as_str().unwrap() {
            "command" => orders += &format!("at {tick} s direct {text}\n"),
            "tuning" => tuned = from_then(text.split_once(" to ").unwrap().1, &tuned),
            _ => {
                saved =
                    from_then(&format!("{} m/s", edits[&change["id"].as_u64().unwrap()]), &saved)
            }
        }
    }
    cart("", &orders).replace("SAVED + TUNED", &format!("({saved}) + ({tuned})"))
}

#[test]
fn after_any_series_of_changes_the_verdict_is_that_of_a_run_with_the_listed_ones() {
    const COMMANDS: [&str; 6] = [
        "suspend slow",
        "resume slow",
        "priority slow 3",
        "kill slow",
        "spawn Want(30 m/s) for 9 s",
        "kill Want",
    ];
    for seed in 0..12 {
        let (random, folder) =
            (&mut Rng::with_seed(seed), Folder::with("cart.actor", cart(&constants(6), "")));
        let (studio, mut first_saved, mut saved) =
            (Studio::start(&folder, "studio cart.actor"), 6, 6);
        let (key, mut edits, mut before) =
            (studio.tunable("TUNED")["key"].take(), BTreeMap::new(), Vec::new());
        for _ in 0..25 {
            let tick = random.u64(0..6) * random.u64(9..12);
            studio.go_to(tick);
            let (choice, taken_back) =
                (random.u32(..12), random.choice(&before).map(|it: &Value| it["id"].clone()));
            let answer = match choice {
                0..4 => studio
                    .attempt("direct", json!({"to": ["cart"], "command": random.choice(COMMANDS)})),
                4..7 => studio.attempt(
                    "tune",
                    json!({"key": key, "value": random.bool().then(|| random.u64(6..12))}),
                ),
                7..9 => {
                    saved = (saved + random.u64(1..9)) % 10;
                    let text = cart(&constants(saved), "");
                    studio.attempt("save", json!({"file": "cart.actor", "base": folder.read("cart.actor"), "text": text}))
                }
                9 => studio
                    .attempt("take_back", json!({"id": taken_back.clone().unwrap_or(json!(0))})),
                10 => studio.attempt("apply_from_here", json!({})),
                _ => studio.attempt("apply_from_start", json!({})),
            };
            studio.go_to(u64::MAX);
            let history = studio.history();
            let changes = list(&history["changes"]);
            if choice == 11 || tick == 0 && matches!(choice, 7 | 8 | 10) {
                first_saved = saved;
            }
            changes
                .iter()
                .for_each(|it| _ = edits.entry(it["id"].as_u64().unwrap()).or_insert(saved));

            // Applying moves edits and tunings, and a change of the same tick is simply replaced.
            let is_listed = |it: &Value| changes.iter().any(|other| other["id"] == it["id"]);
            for gone in before.iter().filter(|it| !is_listed(it)) {
                let is_told = answer.as_ref().is_ok_and(|it| {
                    it["notice"]
                        .as_str()
                        .is_some_and(|it| it.contains(gone["text"].as_str().unwrap()))
                });
                let is_moved = gone["kind"] != "command" && (choice > 9 || tick_of(gone) == tick);
                assert!(
                    is_told || is_moved || choice == 9 && taken_back == Some(gone["id"].clone()),
                    "{seed}: {gone}"
                );
            }
            before = changes.to_vec();

            folder.write("scripted.actor", scripted(changes, first_saved, &edits));
            let report = folder.ease("run scripted.actor --json").json();
            let verdict = if report["passed"] == true { "held" } else { "broken" };
            let far = format!("{} m", report["measures"]["far"].as_f64().unwrap());
            let shown = (&history["expectations"][0]["verdict"], &history["measures"][0]["text"]);
            assert_eq!(shown, (&json!(verdict), &json!(far)), "{seed}: {changes:#?}");
            let last_edit = changes.iter().rfind(|it| it["kind"] == "edit");
            let last_saved = last_edit.map_or(first_saved, |it| edits[&it["id"].as_u64().unwrap()]);
            assert_eq!(history["ends_with_saved"], last_saved == saved, "{seed}: {changes:#?}");
        }
    }
}

#[test]
fn a_change_to_the_start_says_so_and_another_tick_starts_the_run_again() {
    let source = cart(&format!("{}\nconst START = 0 m\nconst TICK = 1 s", constants(6)), "");
    let source = source.replace("tick 1 s", "tick TICK").replace("along = 0 m", "along = START");
    let folder = Folder::with("cart.actor", source);
    let studio = Studio::start(&folder, "studio cart.actor");
    let tune = |name, value: f64| {
        studio.ask("tune", json!({"key": studio.tunable(name)["key"], "value": value}))
    };
    let waiting = || {
        Vec::from_iter(
            list(&studio.history()["changes"]).iter().map(|it| it["needs_start"] == true),
        )
    };
    studio.go_to(10);
    studio.ask("direct", json!({"to": ["cart"], "command": "kill slow"}));
    tune("TUNED", 7.0);
    assert_eq!(waiting(), [false, false]);
    tune("START", 100.0);
    assert_eq!(waiting(), [false, false, true]);

    assert!(tune("TICK", 0.5)["notice"].as_str().unwrap().contains("started again"));
    assert_eq!((&studio.settle()["tick"], waiting()), (&json!(20), vec![false; 4]));
    assert_eq!(studio.history()["changes"][3]["tick"], 20);

    let restarted = studio.ask("start", json!({"call": "Race", "seed": "9007199254740993"}));
    assert!(restarted["notice"].as_str().unwrap().contains("cart: kill slow"));
    assert_eq!(
        (studio.get("program")["seed"].take(), waiting().len()),
        (json!("9007199254740993"), 3)
    );

    folder.write("cart.actor", folder.read("cart.actor").replace("Race", "Rally"));
    super::client::eventually(|| (studio.get("program")["call"] == "Rally").then_some(()));
}

#[test]
fn a_recording_lists_its_own_commands_and_can_be_gone_back_to() {
    let folder = Folder::with("cart.actor", cart(&constants(6), ""));
    folder.feed("run cart.actor --console --record race.rec", b"step 10\nkill slow\nstep 50\n");
    let whole = std::fs::read(folder.path("race.rec")).unwrap();
    folder.write("cut.rec", &whole[..whole.len() - 4]);
    let studio = Studio::start(&folder, "studio cut.rec");
    let is_told = || studio.status()["problems"].to_string().contains("cut short");
    assert!(is_told() && studio.history()["changes"][0]["text"] == "cart: kill slow");
    studio.ask("start", json!({"call": "Race", "seed": "3"}));
    assert!(!is_told() && studio.get("program")["kind"] == "scenario");
    studio.get("recording");
    assert!(is_told() && studio.get("program")["kind"] == "recording");
    assert_eq!(studio.history()["changes"][0]["tick"], 10);
}
