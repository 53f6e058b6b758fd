//! What the Build view is shown, and what it may do.
//!
//! The page understands none of the program. It draws these trees, and sends back the actions that
//! they and the menus hold.

use super::Place;
use serde::{Deserialize, Serialize};

/// A range of bytes in a file, as the files were at one time.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Spot {
    pub file: String,
    pub start: u32,
    pub end: u32,
    pub edition: u64,
}

/// Names a declaration, and outlasts an edit.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Key {
    pub file: String,
    pub name: String,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Workbench {
    pub items: Vec<Item>,
    /// Headings, each with indices of the items.
    pub groups: Vec<(String, Vec<usize>)>,
    /// That of the declaration that was asked for, or else of the first item.
    pub sheet: Option<Sheet>,
    pub shapes: Vec<Shape>,
    /// The titles of what would be undone and redone.
    pub undo: Option<String>,
    pub redo: Option<String>,
}

/// A declaration in the forest.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Item {
    pub key: Key,
    pub kind: String,
    pub at: Spot,
    pub is_writable: bool,
    pub branches: Vec<Branch>,
}

/// A contract, a step, a state, a plan or a placement.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Branch {
    pub title: String,
    pub kind: String,
    /// Such as `for other in self.traffic`.
    pub detail: String,
    pub at: Spot,
    /// The index of the item that does the work.
    pub item: Option<usize>,
    pub branches: Vec<Branch>,
}

/// One declaration, as forms.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Sheet {
    pub key: Key,
    pub place: Place,
    /// Why it cannot be changed.
    pub lock: Option<String>,
    pub entry: Entry,
    pub machine: Option<Machine>,
}

/// A declaration, a parameter or a member.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Entry {
    pub at: Spot,
    pub kind: String,
    pub title: String,
    pub doc: Option<String>,
    /// The declaration that it sets to work.
    pub opens: Option<Key>,
    /// The whole of it, if it has no form.
    pub text: Option<String>,
    pub fields: Vec<FormField>,
    /// Its action asks for a number.
    pub priority: Option<(f64, Action)>,
    pub entries: Vec<Entry>,
    /// What can be added to it.
    pub additions: Vec<Button>,
    /// The checker's errors and warnings.
    pub remarks: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Button {
    pub label: String,
    pub doc: String,
    pub topic: Topic,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct FormField {
    pub label: String,
    pub doc: Option<String>,
    pub part: Option<Part>,
    /// What holds while there is no part.
    pub default: Option<String>,
    /// Gives it a part, or takes its part away.
    pub toggle: Option<Action>,
}

/// An expression, as a tree.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Part {
    pub at: Spot,
    /// What it is to the part above.
    pub label: Option<String>,
    /// All of it on one line.
    pub text: String,
    /// The operator or the function; of a leaf, the text.
    pub head: String,
    pub ty: Option<String>,
    pub layout: Layout,
    pub amount: Option<Amount>,
    pub curve: Option<Shaping>,
    pub parts: Vec<Part>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Layout {
    /// The head, and then the parts under it.
    Prefix,
    /// The head between the two parts.
    Infix,
    /// The head says it all in words, and the parts are shown only on request.
    Folded,
    /// The parts are amounts, side by side.
    Row,
}

/// A number that is written out.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Amount {
    /// As it is written, with its sign.
    pub number: String,
    pub unit: String,
    /// Those that it could be in, each with its size in SI.
    pub units: Vec<(String, f64)>,
}

/// A call of `ramp` or `near`. Its first part is its input, and a knob stands for each of the others.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Shaping {
    pub is_ramp: bool,
    pub knobs: Vec<Knob>,
    /// The unit of the axis and its size in SI, if a knob has one.
    pub unit: Option<(String, f64)>,
}

/// The number that a drag changes: an amount, or the factor before something else.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Knob {
    pub number: f64,
    /// What 1 of that number comes to in SI, if that is known before the run.
    pub scale: Option<f64>,
    /// It asks for a number.
    pub action: Action,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Machine {
    /// The name of each, and where it stands.
    pub states: Vec<(String, Spot)>,
    pub transitions: Vec<Arrow>,
}

/// A transition. With no `from`, it leads from any state.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Arrow {
    pub from: Option<String>,
    pub to: String,
    pub condition: String,
    pub at: Spot,
}

/// Points that are written out, to be dragged on the map.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Shape {
    pub label: String,
    pub is_closed: bool,
    pub corners: Vec<Corner>,
    /// Its points, if they are loaded or worked out, and so have no corners to drag.
    pub fixed: Vec<[f64; 2]>,
    /// A placement's heading, with an action that asks for an angle.
    pub heading: Option<(f64, Action)>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Corner {
    pub point: [f64; 2],
    pub at: Spot,
    /// It asks for a point, or if there are `amounts`, for a number in the place of each.
    pub action: Action,
    /// Of a point such as `(2 km + offset, 3 km)`: each number, and the size of its unit.
    pub amounts: Option<[(f64, f64); 2]>,
}

/// What a menu is about.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "about", rename_all = "snake_case")]
pub enum Topic {
    Part {
        at: Spot,
    },
    Entry {
        at: Spot,
    },
    Addition {
        into: Spot,
        of: Addition,
    },
    /// The conditions that could stand in the place of a part, or in a definition or a state.
    Condition {
        at: Spot,
    },
    /// What a constant could be used for.
    Uses {
        at: Spot,
    },
    /// A new declaration.
    Program,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Addition {
    Contract,
    Step,
    Clause,
    State,
    Transition,
    Placement,
    Drawing,
    Data,
    Expectation,
    Other,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Menu {
    pub title: String,
    pub offers: Vec<Offer>,
    /// For typing: the code that is there, and an action that asks for code.
    pub typing: Option<(String, Action)>,
    /// For completion: each word, and what it is.
    pub words: Vec<(String, String)>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Offer {
    pub group: String,
    pub label: String,
    pub doc: Option<String>,
    /// Of an agent or a model, each as it is declared.
    pub parameters: Vec<String>,
    /// In the menu of a question, its reply.
    pub reply: Option<String>,
    /// With neither, `doc` ends with the reason.
    pub action: Option<Action>,
}

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Action {
    pub title: String,
    /// In the steps, a NUL and a digit stand for the reply to the question of that index.
    pub asks: Vec<Ask>,
    pub steps: Vec<Step>,
}

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Ask {
    pub kind: AskKind,
    pub label: String,
    pub suggestion: String,
    /// The menu from which the reply is chosen.
    pub topic: Option<Topic>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum AskKind {
    Name,
    Code,
    /// Code that follows an `and`.
    Operand,
    /// Words for a text or a doc comment.
    Words,
    Number,
    /// In radians.
    Angle,
    Point,
    Route,
    Area,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(untagged)]
pub enum Reply {
    Text(String),
    Number(f64),
    /// In metres. Differences of less than `grain` metres do not matter.
    Points {
        points: Vec<[f64; 2]>,
        grain: f64,
    },
}

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "step", rename_all = "snake_case")]
pub enum Step {
    /// An expression gets brackets if it needs them there.
    Replace {
        at: Spot,
        code: String,
    },
    /// Takes out a declaration, a member, a parameter, an argument or an element.
    Remove {
        at: Spot,
    },
    /// A member goes among those of its kind.
    Add {
        into: Spot,
        code: String,
    },
    /// Puts in an argument, an element, or after a definition's name a parameter.
    Insert {
        into: Spot,
        index: usize,
        code: String,
    },
    /// Before a declaration. If the spot is empty, at the end of its file.
    Declare {
        before: Spot,
        code: String,
    },
    /// With no index, a member goes among those of its kind.
    Move {
        at: Spot,
        into: Spot,
        index: Option<usize>,
    },
    Rename {
        at: Spot,
        name: String,
    },
    Import {
        file: String,
        module: String,
        name: Option<String>,
    },
}

/// The live values of a sheet's parts, for one agent that is at work.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct LiveAgent {
    pub path: String,
    pub values: Vec<LiveValue>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct LiveValue {
    pub at: Spot,
    pub text: String,
    /// Of a number: it in SI, and the unit in which it is shown with its size.
    pub number: Option<(f64, String, f64)>,
}

/// What a search or a tuning is asked to do.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct HuntPlan {
    pub is_tuning: bool,
    /// Each is a name, a low value and a high one.
    pub ranges: Vec<(String, String, String)>,
    /// A measure, and whether more of it is sought.
    pub aim: Option<(String, bool)>,
    pub runs: u64,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Hunts {
    pub variables: Vec<Variable>,
    pub measures: Vec<String>,
    pub latest: Option<Hunt>,
}

/// What can vary, with the ends of a range to suggest.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Variable {
    pub name: String,
    pub value: String,
    pub is_parameter: bool,
    pub low: String,
    pub high: String,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Hunt {
    pub title: String,
    /// While it goes on: what it is doing, the runs so far, and the most that there will be.
    pub progress: Option<(String, u64, Option<u64>)>,
    pub report: String,
    pub finds: Vec<Find>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Find {
    pub kind: String,
    pub call: String,
    pub seed: String,
    /// The tick at which it fails.
    pub tick: Option<u64>,
    /// Puts it into the source.
    pub keep: Option<Action>,
}

/// What a studio that has no program yet offers.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Welcome {
    pub folder: String,
    /// The name of each, and what it is.
    pub templates: Vec<(String, String)>,
    /// The folder's files that have a scenario.
    pub programs: Vec<String>,
}
