//! Events, plots and tracks have all that the command's own files have.

use super::client::{Studio, list};
use crate::folder::Folder;
use serde_json::{Value, json};

const BUT_MESSAGES: [&str; 5] = ["transition", "failure", "direction", "expectation", "log"];

const SPIKE: &str = r#"
body Gauge { sensor load: Length as m }
actor Watch for Gauge {
  let double = 2 * self.load
  log "tick \(now / 1 s)" if now % 2 s == 0 s
}
model Rig(peak: Int) for Gauge {
  var n = 0 next n + 1
  let load = if n == peak then 100 m else 1 m + 1 cm * (n % 7)
  let position = (1 m * n, load)
}
scenario Spike(ticks: Int = 3600) {
  tick 1 s
  duration 1 s * ticks
  place rig = Watch in Rig(1001)
  expect always rig.load < 50 m
  measure peak = max rig.load
  series load = rig.load
}
"#;

fn spike() -> Folder {
    Folder::with("spike.actor", SPIKE)
}

fn points(plot: &Value) -> Vec<(u64, f64)> {
    let points = list(&plot["curves"][0]).iter();
    points.filter_map(|it| Some((it[0].as_u64()?, it[1].as_f64()?))).collect()
}

#[test]
fn events_has_every_message_with_its_content() {
    let (folder, file) = (Folder::with_examples(), "examples/battlecity/battlecity.actor");
    folder.ease(&format!("run {file} --messages sent.acl"));
    let studio = Studio::start(&folder, &format!("studio {file}"));
    studio.go_to(u64::MAX);
    let (sent, listed) = (folder.read("sent.acl"), studio.events(&BUT_MESSAGES, None, ""));
    assert!(listed.len() > 100 && listed.len() == sent.lines().count(), "{}", listed.len());
    for (line, mark) in sent.lines().zip(&listed) {
        let (head, content) = mark["text"].as_str().unwrap().split_once(": ").unwrap();
        let sender = format!(
            "({} :sender (agent-identifier :name {})",
            head.split(' ').next().unwrap(),
            mark["actor"].as_str().unwrap()
        );
        let is_same = line.starts_with(&sender) && line.replace("\\\"", "\"").contains(content);
        assert!(is_same && line.contains(&format!(":X-tick {}", mark["tick"])), "{line}\n{mark}");
    }
    let of_one = sent.lines().filter(|it| it.contains(":name players[1])")).count();
    assert_eq!(studio.events(&BUT_MESSAGES, Some("players[1]"), "").len(), of_one);
    let subscriptions = sent.lines().filter(|it| it.starts_with("(subscribe ")).count();
    assert_eq!(studio.events(&BUT_MESSAGES, None, "SUBSCRIBE").len(), subscriptions);
    assert_eq!(
        studio.events(&BUT_MESSAGES, None, "-subscribe").len(),
        listed.len() - subscriptions
    );

    let history = studio.history();
    assert!(history["hidden_tracks"] == 0 && !list(&history["tracks"]).is_empty());
}

#[test]
fn a_plot_has_the_values_of_the_series_and_their_peak() {
    let folder = spike();
    folder.ease("run spike.actor --series load.csv");
    let table = folder.read("load.csv");
    let values = Vec::from_iter(
        table.lines().skip(1).map(|it| it.rsplit(',').next().unwrap().parse::<f64>().unwrap()),
    );
    let studio = Studio::start(&folder, "studio spike.actor");
    studio.go_to(u64::MAX);
    let history = studio.history();
    let of_scenario = [
        &history["measures"][0]["plot"],
        &history["measures"][1]["plot"],
        &history["expectations"][0]["plots"][0],
    ];
    let of_rig = ["self.load", "model.load", "double / 2"]
        .map(|it| json!({"placement": "rig", "expression": it}));
    let plotted = of_scenario.map(|it| json!({"placement": null, "expression": it}));
    studio.ask("plot", json!({"plotted": ([&plotted[..], &of_rig].concat())}));
    for tick in [1000, 1001, 1002, 3] {
        studio.go_to(tick);
        let history = studio.history();
        for plot in list(&history["plots"]) {
            assert_eq!(
                (&plot["reading"], &plot["unit"]),
                (&json!([values[tick as usize]]), &json!("m")),
                "{}",
                plot["plotted"]
            );
            let points = points(plot);
            assert!(points.iter().all(|&(tick, value)| values[tick as usize] == value));
            assert!(points.contains(&(1001, 100.0)) && points.len() > 1000);
        }
        let verdict = if tick < 1001 { "open" } else { "broken" };
        assert_eq!(history["expectations"][0]["verdict"], verdict);
        assert!(
            list(&history["tracks"][0]["points"]).contains(&json!([1001, 1001.0, 100.0, null]))
        );
    }
}

#[test]
fn a_plot_says_why_it_has_no_value() {
    let folder = spike();
    let (studio, base) = (Studio::start(&folder, "studio spike.actor"), folder.read("spike.actor"));
    studio.go_to(500);
    let text = base.replace("  let double", "  let triple = 3 * self.load\n  let double");
    studio.ask("save", json!({"file": "spike.actor", "base": base, "text": text}));
    let plotted = json!([{"placement": "rig", "expression": "triple"}, {"placement": null, "expression": "rig.lod"}]);
    studio.ask("plot", json!({"plotted": plotted}));
    studio.go_to(600);
    studio.go_to(499);
    let plots = studio.history()["plots"].take();
    assert_eq!(points(&plots[0])[0].0, 500);
    assert!(plots[0]["reason"].as_str().unwrap().contains("`triple`"));
    assert!(plots[1]["reason"].as_str().unwrap().contains("`lod`"));
}

#[test]
fn playing_pauses_in_the_tick_of_a_mark_and_a_condition_counts_when_it_comes_to_hold() {
    let folder = spike();
    let studio = Studio::start(&folder, "studio spike.actor");
    let play = || {
        studio.get("play");
        super::client::eventually(|| {
            Some(studio.status()).filter(|it| it["playing"] == false && it["seeking"].is_null())
        })
    };
    studio.ask("speed", json!({"speed": null}));
    studio.ask("pause_on", json!({"marks": ["expectation"], "condition": null}));
    assert_eq!(play()["tick"], 1001);
    assert_eq!(studio.history()["expectations"][0]["verdict"], "broken");
    assert_eq!(play()["tick"], 3600);

    studio.go_to(100);
    studio.ask(
        "pause_on",
        json!({"marks": [], "condition": {"actor": "rig", "text": "self.load < 50 m"}}),
    );
    assert_eq!(play()["tick"], 1002);
}

#[test]
#[cfg(target_os = "linux")]
fn a_million_ticks_keep_every_event_in_bounded_memory() {
    let folder = spike();
    let studio = Studio::start(&folder, "studio spike.actor 'Spike(ticks: 1000000)'");
    studio.ask("plot", json!({"plotted": [{"placement": null, "expression": "rig.load"}]}));
    studio.go_to(100_000);
    studio.history();
    let early = studio.peak_memory();
    studio.go_to(u64::MAX);
    let history = studio.history();
    assert!(points(&history["plots"][0]).contains(&(1001, 100.0)));
    let filter = json!({"hidden": [], "actor": null, "text": ""});
    assert_eq!(studio.ask("events", json!({"filter": filter}))["total"], 500_001);
    assert_eq!(
        studio.events(&[], None, "tick 7654").iter().filter(|it| it["tick"] == 7654).count(),
        1
    );
    assert!(
        studio.peak_memory() < early + 24,
        "{early} MiB have grown to {}",
        studio.peak_memory()
    );
}
