//! What the page is told of the run: where it stands, what is on the map, and its past.

use ease_core::Scene;
use ease_run::past::{DrawnPlot, Mark, MarkKind, SampledTrack};
use serde::{Deserialize, Serialize};

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Status {
    /// Counts changes of the files, the tuning and the scenario.
    pub revision: u64,
    /// Changes when placements come or go.
    pub placements_revision: u64,
    pub tick: u64,
    /// In seconds.
    pub time: f64,
    /// The timeline's first tick.
    pub first: u64,
    /// The timeline's last tick, which grows while a host drives.
    pub last: u64,
    /// The furthest tick that has been run.
    pub reached: u64,
    /// A tick's length; the latest, if a host varies it.
    pub dt: f64,
    pub playing: bool,
    pub speed: Option<f64>,
    /// The tick that the run is on its way to.
    pub seeking: Option<u64>,
    /// Whether this tick lies before a later edit or tuning, and so runs the program as it was then.
    pub outdated: bool,
    /// Whether this is a live host's latest tick, in which alone its actor can be changed.
    pub present: bool,
    /// What a host's actor counts, if a reset or a restore has set that apart from `tick`.
    pub own_tick: Option<u64>,
    /// Why the run paused by itself, or what the last change has taken the place of.
    pub notice: Option<String>,
    /// What is wrong, for as long as it is.
    pub problems: Vec<String>,
    pub stops: Stops,
}

/// What playing pauses for.
#[derive(Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Stops {
    pub marks: Vec<MarkKind>,
    pub condition: Option<StopCondition>,
}

/// A condition that one of the actor's agents could write.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct StopCondition {
    pub actor: String,
    pub text: String,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Frame {
    pub status: Status,
    /// The size of a space that wraps.
    pub wrap: Option<[f64; 2]>,
    #[serde(flatten)]
    pub scene: Scene,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Placement {
    pub id: u64,
    /// Such as `own` or `fleet[3]`.
    pub name: String,
    pub model: String,
    /// Only a placement with an actor can be directed.
    pub actor: Option<String>,
    /// A key of the program's `bodies`.
    pub body: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct History {
    /// The first mark of each kind in each stretch of the timeline.
    pub marks: Vec<Mark>,
    /// Some ticks with their times, from the first to the last. Those between are evenly spaced.
    pub clock: Vec<(u64, f64)>,
    pub tracks: Vec<SampledTrack>,
    /// How many tracks are left out, since so many would hide each other.
    pub hidden_tracks: usize,
    /// The tracks as they were before the past was last changed.
    pub former_tracks: Vec<SampledTrack>,
    pub plots: Vec<DrawnPlot>,
    pub is_filling_plots: bool,
    pub changes: Vec<ListedChange>,
    /// Whether the files that hold after the last change are those that are saved.
    pub ends_with_saved: bool,
    /// They take in the tick shown, except while the run plays.
    pub expectations: Vec<Expectation>,
    pub measures: Vec<Measure>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Expectation {
    pub text: String,
    pub verdict: ExpectationVerdict,
    /// The tick in which the expectation was settled.
    pub tick: Option<u64>,
    /// The values of a broken expectation's parts.
    pub detail: String,
    /// The quantities that it compares, and then its condition.
    pub plots: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum ExpectationVerdict {
    Open,
    Held,
    Broken,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Measure {
    pub name: String,
    /// A series has none.
    pub text: Option<String>,
    /// The expression that it is taken of.
    pub plot: String,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ListedChange {
    pub id: u64,
    /// None until a live host has taken it.
    pub tick: Option<u64>,
    pub kind: ChangeKind,
    pub text: String,
    pub state: ChangeState,
    /// Why it was refused, or what it had to start again.
    pub notes: Vec<String>,
    /// Whether some of it takes effect only if it is applied from the start.
    pub needs_start: bool,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    Command,
    Tuning,
    Edit,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum ChangeState {
    /// For a live host's next tick.
    Waiting,
    /// The run has not come to its tick since the past was last changed.
    Ahead,
    Taken,
    Refused,
}
