//! What the page is told of the program: its files, and what its forms and sliders offer.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Program {
    /// As in the status.
    pub revision: u64,
    pub kind: RunKind,
    pub title: String,
    pub call: String,
    /// A text, since the page's numbers cannot hold every seed.
    pub seed: String,
    /// Whether there is a recording to go back to.
    pub has_recording: bool,
    /// The latitude and the longitude of the map's (0, 0), in degrees.
    pub origin: Option<[f64; 2]>,
    pub scenarios: Vec<String>,
    pub teams: Vec<String>,
    pub files: Vec<SourceFile>,
    /// These are about the files as they are on disk. If one is an error, an older program is running.
    pub diagnostics: Vec<Diagnostic>,
    pub tunables: Vec<Tunable>,
    pub bodies: BTreeMap<String, Callables>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum RunKind {
    Scenario,
    Recording,
    Hosted,
    /// The past of an actor whose host has gone.
    Ended,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SourceFile {
    pub name: String,
    /// What the disk holds, with its own line ends and byte order mark.
    pub text: String,
    /// The files of `std` and of a recording are not writable.
    pub writable: bool,
    /// A file that the program no longer uses is listed for as long as it has a draft.
    pub is_used: bool,
    pub draft: Option<Draft>,
}

/// Edits that have not been saved.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Draft {
    /// What the disk held when the edits were made.
    pub base: String,
    pub text: String,
    /// A later draft has a greater one.
    pub serial: u64,
}

/// The name of one of the program's `files`, and a line from 1.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Place {
    pub file: String,
    pub line: u32,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Diagnostic {
    pub file: String,
    /// A line from 1, and a column from 0 in UTF-16 units.
    pub from: (u32, usize),
    pub to: (u32, usize),
    pub severity: Severity,
    pub code: String,
    pub message: String,
    pub help: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Error,
    Warning,
}

/// A number in the source that a slider can move.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Tunable {
    pub key: String,
    /// The definition that the number is in; empty for a constant.
    pub owner: String,
    pub name: String,
    pub kind: LiteralKind,
    pub unit: String,
    pub value: f64,
    /// The value in the file.
    pub saved: f64,
    pub whole: bool,
    pub place: Place,
}

#[derive(Clone, Copy, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum LiteralKind {
    Constant,
    Default,
    Priority,
}

/// The agents that can be spawned in a body, and the orders that the body takes.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Callables {
    pub agents: Vec<Callable>,
    pub orders: Vec<Callable>,
}

#[derive(Clone, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Callable {
    pub name: String,
    pub doc: String,
    /// What an order `says`.
    pub phrase: Option<String>,
    pub parameters: Vec<CallParameter>,
}

/// The type and the default are as the source has them.
#[derive(Clone, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct CallParameter {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: String,
    pub default: Option<String>,
}
