//! The studio of ease: a page on which to build a program, and watch and tune its run (internal).
//!
//! One thread runs the world and answers the page between ticks; another speaks HTTP. What they
//! say is set out in `protocol.rs`.

mod build;
mod catalogue;
mod changes;
mod changing;
mod drafts;
mod host;
mod inspection;
mod link;
mod playback;
mod program_files;
mod protocol;
mod requests;
mod results;
mod runner;
mod server;
mod sources;
mod tunables;
#[cfg(feature = "typescript")]
mod typescript;
mod welcome;

pub use link::{Closing, Link};
#[cfg(feature = "typescript")]
pub use typescript::generated_files;
pub use welcome::project_in;

use changes::Changes;
use ease_run::past::Timeline;
use ease_run::recording::Player;
use ease_run::{Error, Run};
use program_files::ProgramFiles;
use runner::{Origin, Runner, ToRunner};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};

/// The studio of a scenario or a recording. [`Link`] is that of an actor that has a host.
pub struct Studio {
    start: Start,
    sender: Sender<ToRunner>,
    inbox: Receiver<ToRunner>,
}

enum Start {
    Run(Box<Runner>),
    Choice(welcome::Lobby),
}

impl Studio {
    fn starting(start: Start) -> Self {
        let (sender, inbox) = mpsc::channel();
        Self { start, sender, inbox }
    }

    fn new(runner: Runner) -> Self {
        Self::starting(Start::Run(runner.into()))
    }

    /// Lets the page choose one of a folder's programs, or start one from a template.
    pub fn of_folder(
        folder: &Path,
        options: ease_simulator::Options,
        limits: ease_ir::Limits,
    ) -> Self {
        Self::starting(Start::Choice(welcome::Lobby { folder: folder.to_owned(), options, limits }))
    }

    /// `root` is the program's file.
    pub fn of_scenario(run: Run, root: &Path) -> Result<Self, Error> {
        let files = ProgramFiles::on_disk(root, run.program())?;
        Ok(Self::new(Runner::new(Origin::Scenario, Timeline::of(run), files)))
    }

    /// `player` has only been opened.
    pub fn of_recording(player: Player) -> Result<Self, Error> {
        let cut = (!player.is_whole())
            .then(|| "it was cut short, so it ends at its last whole tick".to_owned());
        let flaws = cut.into_iter().chain(player.suspect()).collect();
        let timeline = player.into_timeline()?;
        let files = ProgramFiles::recorded(&Changes::of(&timeline).in_force(u64::MAX).0);
        let mut runner = Runner::new(Origin::Recording, timeline, files);
        runner.flaws = flaws;
        Ok(Self::new(runner))
    }

    /// Starts the server, and gives the page's address. Port 0 picks a free one.
    pub fn listen(&self, port: u16) -> Result<String, Error> {
        Ok(server::start(port, self.sender.clone())?.address)
    }

    /// Answers the page for as long as the server runs.
    pub fn attend(self) {
        drop(self.sender);
        let runner = match self.start {
            Start::Run(runner) => Some(*runner),
            Start::Choice(lobby) => lobby.attend(&self.inbox),
        };
        runner.into_iter().for_each(|it| it.attend(&self.inbox));
    }
}

/// Whether a browser would start.
pub fn open_browser(address: &str) -> bool {
    open::that_detached(address).is_ok()
}
