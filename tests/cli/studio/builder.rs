//! Works the Build view as its page does, by the labels that a person would read.

use super::client::{Studio, list};
use crate::folder::Folder;
use serde_json::{Value, json};

pub struct Builder {
    pub studio: Studio,
    pub folder: Folder,
    pub root: String,
}

/// Every object in a value that has a key.
pub fn having<'a>(value: &'a Value, key: &str) -> Vec<&'a Value> {
    let inner: Vec<_> = match value {
        Value::Array(all) => all.iter().collect(),
        Value::Object(all) => all.values().collect(),
        _ => Vec::new(),
    };
    let own = value.get(key).map(|_| value);
    own.into_iter().chain(inner.into_iter().flat_map(|it| having(it, key))).collect()
}

pub fn labels(menu: &Value) -> Vec<&str> {
    list(&menu["offers"]).iter().map(|it| it["label"].as_str().unwrap()).collect()
}

pub fn points(all: &[[f64; 2]]) -> Value {
    json!({"points": all, "grain": 10})
}

impl Builder {
    pub fn open(folder: Folder, root: &str) -> Self {
        Self {
            studio: Studio::start(&folder, &format!("studio {root}")),
            folder,
            root: root.to_owned(),
        }
    }

    pub fn of(text: &str) -> Self {
        Self::open(Folder::with("main.actor", text), "main.actor")
    }

    pub fn from_template(name: &str) -> Self {
        let folder = Folder::with("notes.txt", "");
        let studio = Studio::start(&folder, "studio");
        studio.ask("open", json!({"name": name}));
        Self { studio, folder, root: "main.actor".to_owned() }
    }

    pub fn text(&self) -> String {
        self.folder.read(&self.root)
    }

    pub fn workbench(&self, name: &str) -> Value {
        let all = self.studio.get("workbench");
        let item = list(&all["items"]).iter().find(|it| it["key"]["name"] == name);
        self.studio
            .ask("workbench", json!({"shown": item.unwrap_or_else(|| panic!("no {name}"))["key"]}))
    }

    /// In a declaration's sheet, the first object in which a key has this text.
    #[track_caller]
    pub fn find(&self, name: &str, key: &str, text: &str) -> Value {
        let sheet = &self.workbench(name)["sheet"];
        having(sheet, key)
            .into_iter()
            .find(|it| it[key] == text)
            .unwrap_or_else(|| panic!("no {text} in {sheet:#}"))
            .clone()
    }

    pub fn menu(&self, topic: &Value) -> Value {
        self.studio.ask("menu", json!({"topic": topic}))
    }

    #[track_caller]
    pub fn part_menu(&self, name: &str, text: &str) -> Value {
        self.menu(&json!({"about": "part", "at": self.find(name, "text", text)["at"]}))
    }

    #[track_caller]
    pub fn entry_menu(&self, name: &str, title: &str) -> Value {
        self.menu(&json!({"about": "entry", "at": self.find(name, "title", title)["at"]}))
    }

    /// `place` is a declaration's name, or that and a state's with a dot between.
    #[track_caller]
    pub fn additions(&self, place: &str, button: &str) -> Value {
        let entry = match place.split_once('.') {
            Some((name, state)) => self.find(name, "title", state),
            None => self.workbench(place)["sheet"]["entry"].take(),
        };
        self.menu(
            &list(&entry["additions"]).iter().find(|it| it["label"] == button).unwrap()["topic"],
        )
    }

    pub fn attempt(&self, action: &Value, replies: &[Value]) -> Result<Value, String> {
        self.studio.attempt("act", json!({"action": action, "replies": replies}))
    }

    #[track_caller]
    pub fn try_choose(
        &self,
        menu: &Value,
        label: &str,
        replies: &[Value],
    ) -> Result<Value, String> {
        let offer = list(&menu["offers"]).iter().find(|it| it["label"] == label);
        self.attempt(
            &offer.unwrap_or_else(|| panic!("no {label} in {:#?}", labels(menu)))["action"],
            replies,
        )
    }

    #[track_caller]
    pub fn choose(&self, menu: &Value, label: &str, replies: &[Value]) {
        self.try_choose(menu, label, replies).unwrap();
    }

    pub fn type_in(&self, menu: &Value, code: &str) -> Result<Value, String> {
        self.attempt(&menu["typing"][1], &[json!(code)])
    }
}
