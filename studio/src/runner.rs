//! The thread that owns the run. It plays ticks, and between them takes requests and edits.

use crate::changes::{Changes, Inputs, WAITING};
use crate::host::{Host, Taken};
use crate::playback::Playback;
use crate::program_files::ProgramFiles;
use crate::protocol::{Answer, Request};
use ease_core::Program;
use ease_run::past::Timeline;
use ease_run::{Error, Input, Run, Tuning};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

/// While ticks are overdue, the page gets this share of the thread, and can save up a little of it.
const PAGE_SHARE: f64 = 0.05;
const MOST_SAVED: f64 = 0.02;

/// However much time it has taken, the page is heard this often, so that it can always pause.
const LONGEST_WAIT: Duration = Duration::from_millis(250);

/// Ticks run for this long between two looks at the requests.
const SLICE: Duration = Duration::from_millis(2);

pub enum ToRunner {
    Page(Request, tokio::sync::oneshot::Sender<Result<Answer, Error>>),
    /// All that a host's actor was given for one tick, and which of that came from the studio.
    Tick(Vec<Input<'static>>, Vec<Taken>),
    HostGone,
}

/// Where the run comes from.
pub enum Origin {
    Scenario,
    Recording,
    /// The runner plays a copy of the host's actor, so nothing here can hold the host up.
    Host(Host),
}

pub struct Runner {
    pub origin: Origin,
    pub timeline: Timeline,
    pub changes: Changes,
    pub playback: Playback,
    pub files: ProgramFiles,
    pub builder: crate::build::Builder,
    /// The recording that the studio was opened on, while another run is shown.
    pub set_aside: Option<(Timeline, Changes)>,
    /// What is wrong with that recording.
    pub flaws: Vec<String>,
    /// Why the run would not take the saved files, which have no mistake.
    pub refusal: Option<String>,
    pub notice: Option<String>,
    /// How many times a run has been started.
    pub runs: u64,
    pub revision: u64,
    /// The program that the page knows with this revision.
    revised: Program,
}

impl Runner {
    pub fn new(origin: Origin, timeline: Timeline, files: ProgramFiles) -> Self {
        let is_live = matches!(origin, Origin::Host(_));
        // A speed at which the whole takes about a minute.
        let length = (timeline.last() - timeline.first()) as f64 * timeline.now.dt();
        let speed = [1.0, 2.0, 5.0, 10.0, 30.0, 100.0, 300.0]
            .into_iter()
            .find(|speed| length / speed <= 90.0);
        let mut playback = Playback::new(speed.filter(|_| !is_live));
        playback.is_playing = is_live;
        Self {
            origin,
            changes: Changes::of(&timeline),
            revised: timeline.now.program().clone(),
            timeline,
            playback,
            files,
            builder: Default::default(),
            set_aside: None,
            flaws: Vec::new(),
            refusal: None,
            notice: None,
            runs: 0,
            revision: 0,
        }
    }

    /// Runs until nobody is left to send anything to the inbox.
    pub fn attend(mut self, inbox: &Receiver<ToRunner>) {
        // The seconds that the page may take, and when the requests were last all answered.
        let (mut credit, mut heard) = (0.0, Instant::now());
        loop {
            let wait = if self.timeline.has_plots_to_fill() { Duration::ZERO } else { self.wait() };
            if !self.wait().is_zero() || credit > 0.0 || heard.elapsed() > LONGEST_WAIT {
                let first = match inbox.recv_timeout(wait) {
                    Err(RecvTimeoutError::Disconnected) => return,
                    first => first.ok(),
                };
                heard = Instant::now();
                // All the messages that wait now, but not those that their answers bring on.
                let waiting: Vec<ToRunner> = first.into_iter().chain(inbox.try_iter()).collect();
                waiting.into_iter().for_each(|message| self.take(message));
                self.take_up_files(false);
                credit = (credit - heard.elapsed().as_secs_f64()).max(-MOST_SAVED);
                heard = Instant::now();
            }
            let working = self.run_slice() + self.fill_plots();
            credit = (credit + working.as_secs_f64() * PAGE_SHARE).min(MOST_SAVED);
        }
    }

    fn wait(&self) -> Duration {
        let has_more = self.timeline.tick() < self.timeline.last();
        self.playback
            .wait()
            .filter(|_| has_more)
            .map_or(LONGEST_WAIT, |wait| wait.min(LONGEST_WAIT))
    }

    fn take(&mut self, message: ToRunner) {
        match message {
            ToRunner::Page(request, reply) if !reply.is_closed() => {
                _ = reply.send(self.answer(request))
            }
            ToRunner::Page(..) => {}
            ToRunner::Tick(inputs, taken) => {
                self.stop_if_there();
                self.follow(inputs, taken);
            }
            ToRunner::HostGone => {
                self.part_from_host();
                self.stop_if_there();
            }
        }
    }

    /// Runs the ticks that are due, for a short while at most, and gives the time that they took.
    fn run_slice(&mut self) -> Duration {
        let start = Instant::now();
        while self.wait().is_zero() && start.elapsed() < SLICE {
            self.playback.count_tick(self.timeline.now.dt());
            let (tick, (marks, problem)) = (self.timeline.tick(), self.timeline.step());
            self.notice = problem.map(|it| it.to_string()).or(self.notice.take());
            if let Some(reason) = self.playback.mark_to_stop_for(tick, &marks) {
                // The tick that is shown is the one in which the mark happens.
                self.timeline.wind_toward(tick);
                self.playback.seek(tick);
                self.notice = Some(reason);
            } else if let Some(reason) = self.playback.condition_to_stop_for(&mut self.timeline.now)
            {
                self.playback.pause();
                self.notice = Some(reason);
            }
            self.stop_if_there();
        }
        let running = start.elapsed();
        self.timeline.count_running_time(running);
        running
    }

    fn fill_plots(&mut self) -> Duration {
        let start = Instant::now();
        while self.timeline.has_plots_to_fill() && start.elapsed() < SLICE {
            self.timeline.fill_plots();
        }
        start.elapsed()
    }

    fn is_live(&self) -> bool {
        matches!(&self.origin, Origin::Host(host) if !host.has_gone)
    }

    /// Whether the tick shown is a live host's latest, or is only as far behind as following it takes.
    pub fn is_present(&self) -> bool {
        self.is_live()
            && (self.playback.is_following || self.timeline.tick() >= self.timeline.last())
    }

    fn stop_if_there(&mut self) {
        let (tick, playback) = (self.timeline.tick(), &self.playback);
        let is_at_end = tick >= self.timeline.last();
        if is_at_end && !(self.is_live() && playback.is_playing)
            || playback.target.is_some_and(|it| it <= tick)
        {
            self.playback.pause();
        } else if is_at_end {
            self.playback.is_following = self.playback.speed.is_none();
        }
    }

    /// At the end, the run plays again from the start.
    pub fn play(&mut self) {
        if self.timeline.tick() >= self.timeline.last() && !self.is_live() {
            self.timeline.wind_toward(0);
        }
        self.notice = None;
        self.playback.play(&mut self.timeline.now);
    }

    pub fn go_to_present(&mut self) -> Result<(), Error> {
        self.seek(self.timeline.last());
        self.playback.set_speed(None)?;
        self.play();
        Ok(())
    }

    /// A near tick is reached before the answer goes out.
    pub fn seek(&mut self, tick: u64) {
        let tick = tick.clamp(self.timeline.first(), self.timeline.last());
        self.timeline.wind_toward(tick);
        self.playback.seek(tick);
        self.stop_if_there();
        (0..15).for_each(|_| _ = self.run_slice());
    }

    /// Shows a scenario's run in the place of this one. A recording is kept, to go back to.
    pub fn begin(&mut self, run: Run, inputs: Inputs) {
        if matches!(std::mem::replace(&mut self.origin, Origin::Scenario), Origin::Recording) {
            let recording = std::mem::replace(&mut self.timeline, Timeline::of(run.clone()));
            self.timeline.go_on_from(&recording);
            self.set_aside = Some((recording, self.changes.clone()));
        }
        self.timeline.restart(run, inputs);
        (self.runs, self.revision, self.playback.target) = (self.runs + 1, self.revision + 1, None);
    }

    pub fn return_to_recording(&mut self) -> Result<(), Error> {
        let recording =
            self.set_aside.take().ok_or_else(|| Error::refused("no recording is set aside"))?;
        (self.timeline, self.changes) = recording;
        (self.origin, self.notice) = (Origin::Recording, None);
        (self.runs, self.revision) = (self.runs + 1, self.revision + 1);
        self.playback.pause();
        Ok(())
    }

    /// The tuning that the sliders show: that of this tick, or in a host's present what it will take.
    pub fn shown_tuning(&self) -> Tuning {
        self.changes.in_force(if self.is_present() { WAITING } else { self.timeline.tick() }).1
    }

    /// Why the run is not of the files as they are saved.
    pub fn problem(&self) -> Option<&String> {
        self.files.problem.as_ref().or(self.refusal.as_ref())
    }

    pub fn revision(&mut self) -> u64 {
        let running = self.timeline.now.program();
        if !self.revised.is(running) {
            (self.revised, self.revision) = (running.clone(), self.revision + 1);
        }
        self.revision
    }
}
