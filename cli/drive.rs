//! `ease drive`

use crate::outcome::{Status, Stop, reason};
use crate::studio::Address;
use crate::{Settings, output, source, watch};
use ease_run::Run;
use ease_run::drive::{answer, read_line};
use ease_run::files::{Outputs, Watch, signals};
use ease_studio::{Closing, Link};
use std::io;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("served").args(["port", "no_open"]).multiple(true).requires("studio")))]
pub struct Drive {
    /// The `.actor` file
    file: PathBuf,
    /// An actor's name, or a call such as 'Ferry(route: [(0 m, 9 km)])'
    actor: String,
    #[command(flatten)]
    settings: Settings,
    /// Keep the session, for `ease replay` and `ease why`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Write the messages that it gets and sends, in FIPA ACL
    #[arg(long, value_name = "FILE")]
    messages: Option<PathBuf>,
    /// Reload the source whenever it has been saved
    #[arg(long)]
    watch: bool,
    /// Show the actor in the studio, which also reloads; the address goes to standard error
    #[arg(long, conflicts_with = "watch")]
    studio: bool,
    #[command(flatten)]
    address: Address,
}

impl Drive {
    pub fn execute(self) -> Result<Status, Stop> {
        // The studio's browser would inherit the blocked signals.
        if !self.studio {
            signals::listen();
        }
        let (mut run, mut watch) = self.start()?;
        let (mut input, mut line) = (io::stdin().lock(), Vec::new());
        let ending = loop {
            match read_line(&mut input, &mut line) {
                Ok(true) => {}
                Ok(false) => break Ok(Status::Success),
                Err(error) => break Err(Stop::unreadable("standard input", reason(&error))),
            }
            let mut remarks = String::new();
            let reload =
                watch.as_mut().map(|it| watch::reload_if_edited(it, &mut run, &mut remarks));
            output::remark(&remarks);
            // A tick is recorded before its reply goes out, so a recording has all that the host has seen.
            let reply = answer(&mut run, &line, reload.unwrap_or_default())?;
            if let Err(stop) = output::reply(&format!("{reply}\n")) {
                break Err(stop);
            }
        };
        if Link::is_watched(&run) {
            output::remark("the host has gone; the studio stays open until you close its page\n");
        }
        // However the host went away, the recording is good.
        run.stop()?;
        ending
    }

    fn start(&self) -> Result<(Run, Option<Watch>), Stop> {
        let program = source::compile(source::check(&self.file)?)?;
        let mut run = Run::hosted(&program, &self.actor, &self.settings.options(1))
            .map_err(|error| Stop::from(error).in_call(&self.actor))?;
        let watch = self.watch.then(|| Watch::start(&self.file, &program)).transpose()?;
        let (record, messages) = (self.record.as_deref(), self.messages.as_deref());
        Outputs { record, messages, ..Outputs::default() }.attach(&mut run, None)?;
        if self.studio {
            let address =
                Link::attach(&mut run, Some(&self.file), self.address.port, Closing::WithLastPage)?;
            // Standard output belongs to the host.
            output::remark(&format!("{address}\n"));
            self.address.open(&address);
        }
        Ok((run, watch))
    }
}
