//! Random series of the Build view's actions.

use super::builder::{Builder, having, points};
use super::client::list;
use crate::folder::Folder;
use ease_syntax::{FileId, comments, format};
use fastrand::Rng;
use serde_json::{Value, json};

/// What a menu offers under these headings has been found to fit, so none of it may be refused
/// for its type, its dimension or its syntax.
const FITTED: [&str; 7] = [
    "Values",
    "Comparisons",
    "Functions",
    "Over a list",
    "Written out",
    "Opposites",
    "Build on it",
];

fn reply(builder: &Builder, ask: &Value, random: &mut Rng) -> Value {
    if !ask["topic"].is_null() {
        return random.choice(list(&builder.menu(&ask["topic"])["offers"])).unwrap()["reply"]
            .clone();
    }
    let mut some = |count| {
        Vec::from_iter((0..count).map(|_| [0; 2].map(|_| f64::from(random.i32(-3000..3000)))))
    };
    match ask["kind"].as_str().unwrap() {
        "name" if some(1)[0][0] > 0.0 => {
            json!(format!("{}_{}", ask["suggestion"].as_str().unwrap(), random.u32(..999)))
        }
        "name" => ask["suggestion"].clone(),
        "words" => json!("say \"\\(no)\"\n"),
        "point" => points(&some(1)),
        "route" | "area" => points(&some(3)),
        _ => json!(f64::from(random.u8(1..40)) / 8.0),
    }
}

/// An action of a form, a handle or a menu, with its heading in the menu.
fn random_action(builder: &Builder, random: &mut Rng) -> Option<(Value, Value)> {
    let all = builder.studio.get("workbench");
    let is_built = |it: &&Value| {
        it["is_writable"] == true
            && ["actor", "manager", "engineer", "scenario", "constant"]
                .iter()
                .any(|kind| it["kind"] == *kind)
    };
    let item = random.choice(Vec::from_iter(list(&all["items"]).iter().filter(is_built)))?;
    let shown = builder.studio.ask("workbench", json!({"shown": item["key"]}));
    let about = |about, key, random: &mut Rng| {
        Some(json!({"about": about, "at": random.choice(having(&shown["sheet"], key))?["at"]}))
    };
    let topic = match random.u8(..16) {
        0..2 => return Some((random.choice(having(&shown, "steps"))?.clone(), Value::Null)),
        2..7 => about("part", "head", random)?,
        7..10 => about("entry", "additions", random)?,
        10 => json!({"about": "program"}),
        _ => random.choice(having(&shown["sheet"], "about"))?.clone(),
    };
    let menu = builder.menu(&topic);
    // Each heading is as likely as any other, however long its list.
    let mut groups = Vec::from_iter(list(&menu["offers"]).iter().map(|it| &it["group"]));
    groups.dedup();
    let group = random.choice(groups)?;
    let offers =
        list(&menu["offers"]).iter().filter(|it| it["group"] == *group && !it["action"].is_null());
    Some((random.choice(Vec::from_iter(offers))?["action"].clone(), group.clone()))
}

fn texts(builder: &Builder) -> Vec<(String, String)> {
    let program = builder.studio.get("program");
    let own = list(&program["files"]).iter().filter(|it| it["writable"] == true);
    let folder = std::path::Path::new(&builder.root).parent().unwrap();
    let names =
        own.map(|it| folder.join(it["name"].as_str().unwrap()).to_str().unwrap().to_owned());
    names.map(|name| (builder.folder.read(&name), name)).map(|it| (it.1, it.0)).collect()
}

fn series(builder: &Builder, seed: u64, length: usize) {
    let (random, first, mut made) = (&mut Rng::with_seed(seed), texts(builder), 0);
    for _ in 0..length {
        let Some((action, group)) = random_action(builder, random) else { continue };
        let replies =
            Vec::from_iter(list(&action["asks"]).iter().map(|it| reply(builder, it, random)));
        let before = texts(builder);
        let outcome = builder.attempt(&action, &replies);
        let (after, about) = (texts(builder), format!("seed {seed}: {action} with {replies:?}"));
        if let Err(reason) = outcome {
            let is_excused =
                ["must be", "is not known until", "no longer start", "candidate", "has no value"]
                    .iter()
                    .any(|it| reason.contains(it));
            assert!(
                is_excused || FITTED.iter().all(|it| group != *it),
                "{about}: {reason}\n{before:?}"
            );
            assert_eq!(after, before, "{about}");
            continue;
        }
        made += 1;
        let diagnostics = builder.studio.get("program")["diagnostics"].take();
        assert!(
            list(&diagnostics).iter().all(|it| it["severity"] != "error"),
            "{about}: {diagnostics}"
        );
        assert_eq!(builder.studio.status()["problems"], json!([]), "{about}");
        after.iter().for_each(|(_, text)| assert_eq!(format(text).as_ref(), Ok(text), "{about}"));
        let remarks = |all: &[(String, String)]| {
            all.iter().map(|it| comments(FileId(0), &it.1).len()).sum::<usize>()
        };
        let takes_out = list(&action["steps"])
            .iter()
            .any(|it| it["step"] == "remove" || it["step"] == "replace");
        assert!(takes_out || remarks(&after) >= remarks(&before), "{about}");
    }
    assert!(made > length / 2, "only {made} actions were made");
    let last = texts(builder);
    assert_eq!(builder.folder.ease(&format!("check {}", builder.root)).status, 0);
    for (way, end) in [("undo", first), ("redo", last)] {
        while builder.studio.attempt(way, json!({})).is_ok() {}
        end.iter().for_each(|(name, text)| assert_eq!(builder.folder.read(name), *text, "{way}"));
    }
}

/// `EASE_SERIES=50` tries fifty seeds in the place of one.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("EASE_SERIES").map_or(1, |it| it.parse().unwrap())
}

#[test]
fn each_template_checks_and_stays_formatted_through_any_series_and_all_of_it_is_undone() {
    for (index, name) in (0..).zip(["A ship", "An aircraft", "A crowd"]) {
        seeds().for_each(|seed| series(&Builder::from_template(name), 3 * seed + index, 40));
    }
}

#[test]
fn so_do_programs_that_were_typed() {
    for root in ["ferry/ferry.actor", "guards/guards.actor", "battlecity/battlecity.actor"] {
        seeds().for_each(|seed| {
            series(&Builder::open(Folder::with_examples(), &format!("examples/{root}")), seed, 25)
        });
    }
}
