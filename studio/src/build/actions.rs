//! Short ways to write the actions that forms and menus hold.

use super::blueprint::Blueprint;
use crate::protocol::{Action, Ask, AskKind, Spot, Step, Topic};
use ease_check::Import;
use ease_syntax::Span;

/// What stands for the replies to an action's first questions. No source file can hold a NUL.
pub const REPLIES: [&str; 3] = ["\u{0}0", "\u{0}1", "\u{0}2"];
pub const REPLY: &str = REPLIES[0];

impl Action {
    pub fn new(title: impl Into<String>, steps: impl IntoIterator<Item = Step>) -> Self {
        Self { title: title.into(), asks: Vec::new(), steps: steps.into_iter().collect() }
    }

    #[must_use]
    pub fn asking(self, kind: AskKind, label: &str) -> Self {
        self.suggesting(kind, label, "")
    }

    /// `at` is the place in which the condition will stand.
    #[must_use]
    pub fn asking_condition(mut self, kind: AskKind, label: &str, at: Spot) -> Self {
        let topic = Some(Topic::Condition { at });
        self.asks.push(Ask { kind, label: label.to_owned(), suggestion: String::new(), topic });
        self
    }

    #[must_use]
    pub fn suggesting(mut self, kind: AskKind, label: &str, suggestion: impl Into<String>) -> Self {
        self.asks.push(Ask {
            kind,
            label: label.to_owned(),
            suggestion: suggestion.into(),
            topic: None,
        });
        self
    }

    #[must_use]
    pub fn named(self, suggestion: impl Into<String>) -> Self {
        self.suggesting(AskKind::Name, "Name", suggestion)
    }
}

impl Blueprint {
    pub fn replace(&self, at: Span, code: impl Into<String>) -> Step {
        Step::Replace { at: self.spot(at), code: code.into() }
    }

    pub fn remove(&self, at: Span) -> Step {
        Step::Remove { at: self.spot(at) }
    }

    pub fn add(&self, into: Span, code: impl Into<String>) -> Step {
        Step::Add { into: self.spot(into), code: code.into() }
    }

    pub fn insert(&self, into: Span, index: usize, code: impl Into<String>) -> Step {
        Step::Insert { into: self.spot(into), index, code: code.into() }
    }

    pub fn declare(&self, before: Span, code: impl Into<String>) -> Step {
        Step::Declare { before: self.spot(before), code: code.into() }
    }

    /// A step, and the `use`s that its code needs in the file of a place.
    pub fn importing(&self, step: Step, place: Span, imports: Vec<Import>) -> Vec<Step> {
        let file = &self.file_of(place).name;
        let import = |Import { module, name }| Step::Import { file: file.clone(), module, name };
        std::iter::once(step).chain(imports.into_iter().map(import)).collect()
    }
}

/// A text as the language writes it.
pub fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|it| match it {
        '"' | '\\' => format!("\\{it}"),
        _ if it.is_control() => it.escape_unicode().to_string(),
        _ => it.to_string(),
    });
    format!("\"{}\"", String::from_iter(escaped))
}
