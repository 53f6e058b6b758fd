//! The studio of an actor that has a live host.

use super::client::{Studio, eventually, list};
use crate::folder::Folder;
use serde_json::{Value, json};

const CART: &str = "
const WANTED = 5 m/s
body Cart {
  sensor note: Text = \"\"
  factory speed: Speed in 0 m/s ..= 40 m/s step 1 m/s
}
engineer Want(wanted: Speed) for Cart { satisfaction(speed) = near(speed, wanted, 20 m/s) }
actor Driver for Cart { contract own = Want(WANTED) }
";

fn hosted() -> (Folder, Studio) {
    let folder = Folder::with("cart.actor", CART);
    let studio = Studio::start(&folder, "drive cart.actor Driver --studio");
    (folder, studio)
}

fn tick(studio: &mut Studio, line: &Value) -> Value {
    studio.drive(line)["outputs"]["speed"].take()
}

fn catch_up(studio: &Studio, tick: u64) {
    eventually(|| (studio.status()["tick"] == tick).then_some(()));
}

fn states(studio: &Studio) -> Vec<Value> {
    list(&studio.history()["changes"]).iter().map(|it| json!([it["tick"], it["state"]])).collect()
}

#[test]
fn only_the_present_takes_changes_and_each_is_listed_as_the_host_took_it() {
    let (_folder, mut studio) = hosted();
    let direct = |studio: &Studio, command: &str| {
        studio.attempt("direct", json!({"to": ["Driver"], "command": command}))
    };
    (0..2000).for_each(|_| _ = tick(&mut studio, &json!({})));
    catch_up(&studio, 1999);
    studio.go_to(0);
    studio.ask("speed", json!({"speed": 0.01}));
    assert_eq!(studio.get("play")["present"], false);
    assert!(direct(&studio, "kill own").unwrap_err().contains("host's past"));
    assert!(studio.attempt("apply_from_here", json!({})).is_err());

    studio.get("present");
    catch_up(&studio, 1999);
    direct(&studio, "spawn fast = Want(30 m/s) priority 9").unwrap();
    direct(&studio, "kill own").unwrap();
    direct(&studio, "kill own").unwrap();
    assert_eq!(states(&studio), vec![json!([null, "waiting"]); 3]);
    studio.ask("take_back", json!({"id": studio.history()["changes"][0]["id"]}));
    assert_eq!(tick(&mut studio, &json!({})), 5.0);
    catch_up(&studio, 2000);
    assert_eq!(states(&studio), [json!([2000, "taken"]), json!([2000, "refused"])]);
}

#[test]
fn the_host_hears_how_each_save_went() {
    let (folder, mut studio) = hosted();
    let save = |studio: &Studio, text: &str| {
        studio.ask(
            "save",
            json!({"file": "cart.actor", "base": folder.read("cart.actor"), "text": text}),
        )
    };
    tick(&mut studio, &json!({}));
    save(&studio, "actor {");
    assert_eq!(studio.drive(&json!({}))["reloaded"], false);
    assert_eq!(studio.drive(&json!({})).get("reloaded"), None);
    assert!(studio.go_to(0)["problems"][0].as_str().unwrap().starts_with("Not reloaded"));

    assert_eq!(save(&studio, &CART.replace("= 5 m/s", "= 8 m/s"))["problems"], json!([]));
    let reply = studio.drive(&json!({}));
    assert_eq!((&reply["reloaded"], &reply["outputs"]["speed"]), (&json!(true), &json!(8)));
    studio.get("present");
    catch_up(&studio, 3);
    studio.ask("tune", json!({"key": studio.tunable("WANTED")["key"], "value": 11}));
    assert_eq!(tick(&mut studio, &json!({})), 11.0);
    catch_up(&studio, 4);
    studio.ask("take_back", json!({"id": studio.history()["changes"][1]["id"]}));
    assert_eq!(tick(&mut studio, &json!({})), 8.0);
}

#[test]
fn the_past_can_be_questioned_until_the_last_page_has_closed() {
    let (_folder, mut studio) = hosted();
    let page = studio.open(
        &format!("GET /{}/presence", studio.token),
        &format!("Host: {}", studio.host),
        "",
    );
    for line in [
        json!({"dt": 1}),
        json!({"dt": 10}),
        json!({"dt": 2, "reset": true}),
        json!({"direct": ["kill own"]}),
    ] {
        tick(&mut studio, &line);
    }
    catch_up(&studio, 3);
    drop(studio.process.stdin.take());
    eventually(|| (studio.get("program")["kind"] == "ended").then_some(()));
    assert_eq!(studio.status()["own_tick"], 1);
    assert_eq!(studio.history()["clock"], json!([[0, 0.0], [1, 1.0], [2, 11.0], [3, 13.0]]));
    let events =
        Vec::from_iter(studio.events(&[], None, "").into_iter().map(|it| it["tick"].clone()));
    assert_eq!(events, [2, 3]);
    studio.go_to(1);
    assert_eq!(studio.ask("inspect", json!({"actor": "Driver"}))["factories"][0]["text"], "5 m/s");

    drop(page);
    assert!(studio.process.wait().unwrap().success());
}

#[test]
fn with_no_page_open_the_studio_ends_with_its_host() {
    let (_folder, mut studio) = hosted();
    tick(&mut studio, &json!({}));
    assert!(studio.process.wait().unwrap().success());
}

#[test]
fn the_older_half_of_a_long_past_is_forgotten_and_the_rest_is_as_it_was() {
    let (_folder, mut studio) = hosted();
    studio.ask("plot", json!({"plotted": [{"placement": "Driver", "expression": "out.speed"}]}));
    let note = "x".repeat(512 << 10);
    for number in 0..520 {
        let command = format!("spawn Want({} m/s) priority 1000 for 0.1 s", number % 40);
        assert_eq!(
            tick(&mut studio, &json!({"sensors": {"note": note}, "direct": [command]})),
            f64::from(number % 40)
        );
    }
    catch_up(&studio, 519);
    let first = studio.go_to(0)["tick"].as_u64().unwrap();
    assert!((200..300).contains(&first), "{first}");
    let expected = Vec::from_iter((first..520).map(|tick| json!([tick, (tick % 40) as f64])));
    assert_eq!(list(&studio.history()["plots"][0]["curves"][0]), expected);
    let ticks =
        Vec::from_iter(studio.events(&[], None, "").iter().map(|it| it["tick"].as_u64().unwrap()));
    assert_eq!(ticks, Vec::from_iter(first..520));
}
