//! The studio of an actor that has a host, as the host's thread sees it. Only closing it waits.

use crate::host::{Host, SharedTray, Taken};
use crate::program_files::ProgramFiles;
use crate::runner::{Origin, Runner, ToRunner};
use crate::server;
use crate::server::Serving;
use ease_core::EventKind;
use ease_run::past::Timeline;
use ease_run::{Error, Input, Observer, Run, Subject, Tick};
use std::path::Path;
use std::process;
use std::sync::mpsc::Sender;
use std::thread::JoinHandle;

/// Shows each tick to a copy of the actor on the studio's thread, and brings back the commands and
/// the reloads that are made there. Dropping it frees the studio's port and threads.
pub struct Link {
    /// None only while the link is being dropped.
    studio: Option<Open>,
    /// The process that has the studio's threads. In a forked process the link does nothing.
    process: u32,
    closing: Closing,
}

/// When the studio of a host's actor closes.
#[derive(PartialEq)]
pub enum Closing {
    WithRun,
    /// Finishing the run waits until no page shows it any longer.
    WithLastPage,
}

struct Open {
    server: Serving,
    runner: Sender<ToRunner>,
    thread: JoinHandle<()>,
    tray: SharedTray,
}

impl Link {
    /// Opens the studio on a run, and gives the page's address. `root` is the program's file, if it has one.
    pub fn attach(
        run: &mut Run,
        root: Option<&Path>,
        port: u16,
        closing: Closing,
    ) -> Result<String, Error> {
        if let Some(Open { server, .. }) = run.observer().and_then(Self::studio) {
            return Err(Error::refused(format!(
                "the studio is already open, at {}",
                server.address
            )));
        }
        run.check_repeatable()?;
        run.dismiss::<Self>()?;
        let tray = SharedTray::default();
        let files = match root {
            Some(root) => ProgramFiles::on_disk(root, run.program())?,
            None => ProgramFiles::recorded(run.program()),
        };
        let timeline = Timeline::of(run.clone());
        let runner = Runner::new(Origin::Host(Host::new(tray.clone())), timeline, files);
        let (sender, inbox) = std::sync::mpsc::channel();
        let server = server::start(port, sender.clone())?;
        let address = server.address.clone();
        let thread = std::thread::spawn(move || runner.attend(&inbox));
        let studio = Some(Open { server, runner: sender, thread, tray });
        run.observe(Self { studio, process: process::id(), closing });
        Ok(address)
    }

    /// Whether a page shows the run.
    pub fn is_watched(run: &Run) -> bool {
        run.observer().and_then(Self::studio).is_some_and(|it| it.server.has_pages())
    }

    fn studio(&self) -> Option<&Open> {
        self.studio.as_ref().filter(|_| self.process == process::id())
    }

    fn send(&self, message: ToRunner) {
        _ = self.studio().map(|studio| studio.runner.send(message));
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        match self.studio.take() {
            Some(Open { server, runner, thread, .. }) if self.process == process::id() => {
                // The runner ends once nobody is left to send it anything.
                server.stop();
                drop(runner);
                _ = thread.join();
            }
            inherited => std::mem::forget(inherited),
        }
    }
}

impl Observer for Link {
    fn before_tick(&mut self, subject: &Subject) -> Result<(), Error> {
        self.studio().map_or(Ok(()), |_| subject.check_repeatable())
    }

    fn after_tick(&mut self, subject: &mut Subject, tick: &Tick) -> Result<(), Error> {
        let mut taken =
            self.studio().map_or(Vec::new(), |it| std::mem::take(&mut it.tray.lock().taken));
        // A command that was accepted may still be refused when its tick comes.
        let events = subject.actor().into_iter().flat_map(|it| it.events());
        for event in events.filter(|it| it.kind == EventKind::Refusal) {
            for Taken { command, refusal, .. } in &mut taken {
                let reason =
                    command.as_ref().and_then(|it| event.reason.strip_prefix(&format!("`{it}`: ")));
                *refusal = refusal.take().or(reason.map(str::to_owned));
            }
        }
        self.send(ToRunner::Tick(tick.inputs.to_vec(), taken));
        Ok(())
    }

    fn finish(self: Box<Self>, _: &Subject) -> Result<(), Error> {
        self.send(ToRunner::HostGone);
        if let Some(studio) = self.studio().filter(|_| self.closing == Closing::WithLastPage) {
            studio.server.wait_for_pages();
        }
        Ok(())
    }

    fn next_input(&mut self) -> Option<Input<'static>> {
        let mut tray = self.studio()?.tray.lock();
        let (changes, input) = tray.inputs.pop_front()?;
        let command =
            if let Input::Direct { command, .. } = &input { Some(command.clone()) } else { None };
        tray.taken.push(Taken { changes, command, refusal: None });
        Some(input)
    }

    fn input_refused(&mut self, error: &Error) {
        let mut tray = self.studio().map(|it| it.tray.lock());
        if let Some(taken) = tray.as_mut().and_then(|it| it.taken.last_mut()) {
            taken.refusal = Some(error.to_string());
        }
    }

    fn take_failed_reload(&mut self) -> bool {
        self.studio().is_some_and(|it| std::mem::take(&mut it.tray.lock().has_failed_reload))
    }
}
