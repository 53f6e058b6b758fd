//! Which files the studio touches, and how it follows the ways in which editors save.

use super::FERRY;
use super::client::{Studio, eventually, list};
use crate::folder::Folder;
use serde_json::{Value, json};
use std::fs;

fn ferry(folder: &Folder) -> Studio {
    Studio::start(folder, &format!("studio {FERRY}"))
}

fn save(studio: &Studio, file: &Value, base: &str, text: &str) -> Result<Value, String> {
    studio.attempt("save", json!({"file": file, "base": base, "text": text}))
}

#[test]
fn it_writes_only_the_program_and_never_over_an_edit() {
    let folder = Folder::with_examples();
    let (studio, base, root) = (ferry(&folder), folder.read(FERRY), json!("ferry.actor"));
    for file in &list(&studio.get("program")["files"])[1..] {
        assert!(
            save(&studio, &file["name"], file["text"].as_str().unwrap(), "").is_err(),
            "{}",
            file["name"]
        );
    }
    let other = "examples/pilot/pilot.actor";
    assert!(save(&studio, &json!("../pilot/pilot.actor"), &folder.read(other), "").is_err());

    let edited = format!("{base}// theirs\n");
    folder.write(FERRY, &edited);
    assert!(save(&studio, &root, &base, "// mine").is_err());
    assert_eq!(folder.read(FERRY), edited);
    // The second of a double click finds its work done.
    (0..2).for_each(|_| _ = save(&studio, &root, &edited, "// mine").unwrap());
    assert_eq!(folder.read(FERRY), "// mine");
}

#[test]
fn a_read_only_file_is_shown_as_such_and_stays_as_it_is() {
    let folder = Folder::with_examples();
    let (base, mut permissions) =
        (folder.read(FERRY), fs::metadata(folder.path(FERRY)).unwrap().permissions());
    permissions.set_readonly(true);
    fs::set_permissions(folder.path(FERRY), permissions).unwrap();
    let studio = ferry(&folder);
    assert_eq!(studio.get("program")["files"][0]["writable"], false);
    assert!(save(&studio, &json!("ferry.actor"), &base, "").unwrap_err().contains("read only"));
    let key = studio.tunable("gap")["key"].take();
    studio.ask("tune", json!({"key": key, "value": 900}));
    assert!(studio.attempt("keep", json!({"key": key})).unwrap_err().contains("read only"));
    assert_eq!(folder.read(FERRY), base);
}

#[test]
fn keeping_a_number_changes_only_that_in_a_file_with_crlf() {
    let folder = Folder::with_examples();
    let base = format!("\u{feff}{}", folder.read(FERRY).replace('\n', "\r\n"));
    folder.write(FERRY, &base);
    let studio = ferry(&folder);
    let key = studio.tunable("gap")["key"].take();
    studio.ask("tune", json!({"key": key, "value": 900}));
    (0..2).for_each(|_| _ = studio.ask("keep", json!({"key": key})));
    assert_eq!(folder.read(FERRY), base.replacen("gap: Length = 500 m", "gap: Length = 900 m", 1));
    let history = studio.history();
    assert_eq!((&history["changes"], &history["ends_with_saved"]), (&json!([]), &json!(true)));
}

#[test]
fn it_follows_each_way_of_saving_and_says_so_only_while_the_file_is_gone() {
    let folder = Folder::with_examples();
    let (studio, base, path) = (ferry(&folder), folder.read(FERRY), folder.path(FERRY));
    let is_troubled = || studio.status()["problems"] != json!([]);
    let beside = |suffix: &str| folder.path(format!("{FERRY}{suffix}"));
    let ways: [&dyn Fn(&str); 5] = [
        // In place, as VS Code and nano do.
        &|text| folder.write(FERRY, text),
        // A new file is renamed over it, as gedit and `sed -i` do.
        &|text| {
            fs::write(beside(".new"), text).unwrap();
            fs::rename(beside(".new"), &path).unwrap();
        },
        // It is renamed away first, as Vim and Emacs do.
        &|text| {
            fs::rename(&path, beside("~")).unwrap();
            folder.write(FERRY, text);
        },
        // It is gone for a time, as in a change of branch.
        &|text| {
            fs::remove_file(&path).unwrap();
            eventually(|| is_troubled().then_some(()));
            folder.write(FERRY, text);
        },
        &|text| {
            fs::remove_dir_all(folder.path("examples")).unwrap();
            folder.write(FERRY, text);
        },
    ];
    for (number, save) in ways.iter().chain(&ways[..1]).enumerate() {
        // The fourth way brings the file back as it was.
        let edited = format!("{base}// edit {}\n", number - usize::from(number == 3));
        save(&edited);
        eventually(|| {
            (studio.get("program")["files"][0]["text"] == edited && !is_troubled()).then_some(())
        });
        assert_eq!(studio.history()["ends_with_saved"], true);
    }
}

#[test]
fn a_draft_outlasts_the_studio_and_a_mistyped_use_and_counts_in_every_check() {
    let folder = Folder::with_examples();
    let (module, base) = ("examples/ferry/quay.actor", "const DEPTH = 4 m\n");
    folder.write(module, base);
    let root = format!("use quay\n{}\nconst DRAUGHT = DEPTH / 2\n", folder.read(FERRY));
    folder.write(FERRY, &root);
    let (studio, text) = (ferry(&folder), "const DEEP = 5 m\n");
    let serial =
        studio.ask("draft", json!({"file": "quay.actor", "draft": [base, text], "seen": 0}));
    assert!(
        studio.attempt("draft", json!({"file": "quay.actor", "draft": null, "seen": 0})).is_err()
    );
    let found = studio.ask("check", json!({"file": "ferry.actor", "text": root}));
    assert!(found[0]["message"].as_str().unwrap().contains("DEPTH"));

    let studio = {
        drop(studio);
        ferry(&folder)
    };
    save(&studio, &json!("ferry.actor"), &root, &root.replace("use quay", "use qay")).unwrap();
    let files = studio.get("program")["files"].take();
    let file = list(&files).last().unwrap();
    assert_eq!(
        (&file["name"], &file["is_used"], &file["draft"]["text"]),
        (&json!("quay.actor"), &json!(false), &json!(text))
    );
    save(&studio, &file["name"], base, text).unwrap();
    studio.ask("draft", json!({"file": "quay.actor", "draft": null, "seen": serial}));
    assert_eq!(folder.read(module), text);
    assert!(!folder.path("examples/ferry/.ferry.actor.drafts").exists());
}

#[test]
fn drafts_of_version_1_open_and_a_damaged_file_of_them_is_left_alone() {
    let (folder, path) = (Folder::with_examples(), "examples/ferry/.ferry.actor.drafts");
    folder.write(
        path,
        r#"{"version":1,"drafts":{"ferry.actor":{"base":"a","text":"b","serial":7}}}"#,
    );
    assert_eq!(
        ferry(&folder).get("program")["files"][0]["draft"],
        json!({"base": "a", "text": "b", "serial": 7})
    );
    folder.write(path, "{\"version\":1,");
    let studio = ferry(&folder);
    studio.ask("draft", json!({"file": "ferry.actor", "draft": ["a", "c"], "seen": 0}));
    assert!(
        studio.status()["problems"][0].as_str().unwrap().starts_with("Drafts will not outlast")
    );
    assert_eq!(folder.read(path), "{\"version\":1,");
}

#[test]
fn a_data_file_is_not_shown_and_its_mistakes_stand_at_its_load() {
    let folder = Folder::with_examples();
    let load = "record Row { turn: Angle }\nconst ROWS: List<Row> = load(\"rows.csv\")\n";
    folder.write(FERRY, load.to_owned() + &folder.read(FERRY));
    folder.write("examples/ferry/rows.csv", "turn\n1\n90");
    let program = ferry(&folder).get("program");
    assert!(!program["files"].to_string().contains(r#""name":"rows.csv""#));
    let found = &program["diagnostics"][0];
    assert_eq!((&found["file"], &found["from"]), (&json!("ferry.actor"), &json!([2, 24])));
    assert!(found["message"].as_str().unwrap().contains("rows.csv:3:1: `turn` is read in radians"));
}

#[test]
fn a_library_is_shown_checked_tuned_and_saved() {
    let folder = Folder::with_examples();
    let (library, base) = ("examples/quay/main.actor", "const DEPTH = 4 m\n");
    folder.write(library, base);
    folder.write("examples/quay/tides.actor", "const RISE = 1 m\n");
    folder.write("ease.toml", "[libraries]\nquay = \"examples/quay\"\n");
    folder.write(FERRY, format!("use quay\n{}\nconst DRAUGHT = DEPTH / 2\n", folder.read(FERRY)));
    let studio = ferry(&folder);
    let file = studio.get("program")["files"][2].take();
    assert_eq!((&file["name"], &file["writable"]), (&json!("../quay/main.actor"), &json!(true)));

    let text = "use tides\nconst DEPTH = 4 m + RISE\n";
    let check = |text: &str| studio.ask("check", json!({"file": file["name"], "text": text}));
    assert_eq!(check(text), json!([]));
    assert_eq!(check("const DEPTH = deep")[0]["file"], file["name"]);
    studio.ask("tune", json!({"key": studio.tunable("DEPTH")["key"], "value": 5}));
    save(&studio, &file["name"], base, text).unwrap();
    assert_eq!(folder.read(library), text);
}
