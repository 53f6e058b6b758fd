//! What the page and the server say to each other. It is private to the studio, and may change in
//! any release. `page/src/protocol.ts` is generated from these types.
//!
//! Each request is a `POST` to `api`, relative to the page's address, whose path holds the token.
//! The server never pushes, so a slow page only sees fewer frames.
//!
//! The studio stands just before a tick: it shows the world as it is, and the decision about to be
//! made. Lengths are in metres with y to the north. A heading is in radians, clockwise from north.

mod build;
mod inspection;
mod program;
mod run;

pub use build::*;
pub use inspection::*;
pub use program::*;
pub use run::*;

use ease_run::past::{MarkFilter, MarkPage, Plotted};
use serde::{Deserialize, Serialize};

/// `Direct`, `Tune` and `Save` add to [`History::changes`], at the tick shown. What came after is
/// run again with the later changes, and its old tracks stay as [`History::former_tracks`].
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "ask", rename_all = "snake_case")]
pub enum Request {
    /// The Build view's map also has the regions that nothing uses yet.
    Frame {
        #[serde(default)]
        is_building: bool,
    },
    /// The answer changes with [`Status::revision`].
    Program,
    /// The answer changes with [`Status::placements_revision`].
    Placements,
    /// The constant regions with these keys, each with the rings that a frame leaves out.
    Regions {
        keys: Vec<String>,
    },
    /// The tracks of a crowd are too many to draw, so in a crowd only `selected` has one.
    History {
        selected: Option<u64>,
    },
    /// A page of the marks that pass a filter. With no `start`, it leads up to the tick shown.
    Events {
        filter: MarkFilter,
        start: Option<usize>,
    },
    /// `instead` asks why not, as in `heading = 90 deg, speed = 5 kt`.
    Inspect {
        actor: String,
        instead: Option<String>,
    },
    /// Checks the whole program, with this text and the other drafts in place of their files.
    Check {
        file: String,
        text: String,
    },
    /// Keeps a draft's base and text, or with none drops it. `seen` is the latest serial that the
    /// page knows for the file, and the answer is the new one.
    Draft {
        file: String,
        draft: Option<(String, String)>,
        seen: u64,
    },

    Play,
    Pause,
    /// A multiple of real time. With none, the run goes as fast as it can.
    Speed {
        speed: Option<f64>,
    },
    /// Pauses, and goes to any tick of the timeline. That may take a while: see [`Status::seeking`].
    Seek {
        tick: u64,
    },
    /// Goes to a live host's latest tick, and follows it.
    Present,
    /// Replaces what playing stops for.
    PauseOn(Stops),
    /// Starts another of the program's scenarios, or the same afresh: `Crossing(offset: 1 km)`.
    Start {
        call: String,
        seed: String,
    },
    /// Goes back to the recording that `Start` has set aside.
    Recording,
    /// Replaces what [`History::plots`] follows.
    Plot {
        plotted: Vec<Plotted>,
    },

    /// A command such as `kill lookout`, or an order's phrase, to actors, lists of them or teams.
    Direct {
        to: Vec<String>,
        command: String,
    },
    /// Changes a number at once, and leaves its file alone. With no value, the file's holds again.
    Tune {
        key: String,
        value: Option<f64>,
    },
    /// Writes a file and reloads, unless the disk no longer holds `base`. A broken text is saved,
    /// and the old program runs on.
    Save {
        file: String,
        base: String,
        text: String,
    },
    /// Runs on from this tick with the latest files and tuning: see [`Status::outdated`].
    ApplyFromHere,
    /// Runs the latest files and tuning from the first tick, with the same commands, up to this time.
    ApplyFromStart,
    TakeBack {
        id: u64,
    },
    /// Writes one tuned number to its file, unless that number has changed on disk.
    Keep {
        key: String,
    },

    /// The answer is null once there is a program.
    Welcome,
    /// Chooses one of the welcome's templates or programs.
    Open {
        name: String,
    },
    #[serde(untagged)]
    Build(BuildRequest),
}

/// The requests of the Build view.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "ask", rename_all = "snake_case")]
pub enum BuildRequest {
    Workbench {
        shown: Option<Key>,
    },
    Menu {
        topic: Topic,
    },
    /// Those of a scenario, or of an agent wherever an actor has it at work.
    Values {
        key: Key,
        actor: Option<String>,
    },
    /// Writes the files, unless that would break the program. There is a reply to each question.
    Act {
        action: Action,
        replies: Vec<Reply>,
    },
    Undo,
    Redo,
    Hunts,
    /// Hunts in the scenario that is running, in the place of any earlier hunt.
    StartHunt {
        plan: HuntPlan,
    },
    StopHunt,
}

/// The answer to the request of the same name. Every other request is answered with the status.
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[cfg_attr(feature = "typescript", ts(tag = "to", content = "body", rename_all = "snake_case"))]
pub enum Answer {
    Frame(Box<Frame>),
    Program(Program),
    Placements(Vec<Placement>),
    Regions(Vec<ease_core::SceneRegion>),
    History(History),
    Inspect(
        #[cfg_attr(feature = "typescript", ts(as = "Inspection"))]
        Box<dyn FnOnce() -> Inspection + Send>,
    ),
    Events(MarkPage),
    Check(Vec<Diagnostic>),
    Draft(u64),
    Welcome(Option<Welcome>),
    Workbench(Box<Workbench>),
    Menu(Menu),
    Values(Vec<LiveAgent>),
    Hunts(Hunts),
    Status(Status),
}

impl Answer {
    /// The body of the response. The server's thread makes it, so that the run need not wait.
    pub fn into_json(self) -> serde_json::Result<Vec<u8>> {
        match self {
            Self::Frame(frame) => serde_json::to_vec(&frame),
            Self::Program(program) => serde_json::to_vec(&program),
            Self::Placements(placements) => serde_json::to_vec(&placements),
            Self::Regions(regions) => serde_json::to_vec(&regions),
            Self::History(history) => serde_json::to_vec(&history),
            Self::Inspect(inspect) => serde_json::to_vec(&inspect()),
            Self::Events(page) => serde_json::to_vec(&page),
            Self::Draft(serial) => serde_json::to_vec(&serial),
            Self::Check(diagnostics) => serde_json::to_vec(&diagnostics),
            Self::Welcome(welcome) => serde_json::to_vec(&welcome),
            Self::Workbench(workbench) => serde_json::to_vec(&workbench),
            Self::Menu(menu) => serde_json::to_vec(&menu),
            Self::Values(values) => serde_json::to_vec(&values),
            Self::Hunts(hunts) => serde_json::to_vec(&hunts),
            Self::Status(status) => serde_json::to_vec(&status),
        }
    }
}

/// The body of a response with status 400. The request has changed nothing.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Refused {
    pub error: String,
}
