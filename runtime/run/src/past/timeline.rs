//! A run's past. Any tick of it is reached from a copy of an earlier one, by playing the same inputs.

use super::marks::{self, Mark, Marks};
use super::script::{ChangeId, Fed, Outcome, Script};
use super::{Clock, MarkLog, Plots, Plotted, SampledTracks};
use crate::{Error, Input, Run, Subject};
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

/// A track is drawn in about so many stretches.
const MOST_STRETCHES: u64 = 1500;

const KEYFRAME_BYTES: usize = 256 << 20;
const MOST_KEYFRAMES: usize = 512;

/// A keyframe comes after this much running, or after many times what the last took to make.
const KEYFRAME_GAP: Duration = Duration::from_millis(10);
const KEYFRAME_THRIFT: u32 = 100;

/// The most bytes of a live host's inputs that are kept. Past that, the older half of the run is forgotten.
const HOST_BYTES: usize = 256 << 20;

pub struct Timeline {
    /// The run just before one tick, with that tick's inputs taken.
    pub now: Run,
    /// The first tick that has never been run.
    pub reached: u64,
    pub log: MarkLog,
    pub marks: Marks,
    pub tracks: SampledTracks,
    /// The tracks as they were before the past was last changed.
    pub former_tracks: SampledTracks,
    pub plots: Plots,
    /// Where a recording or a host's lines end.
    end: Option<u64>,
    /// Where a scenario ends, as far as that is known by the furthest tick that has been run.
    planned_end: Option<u64>,
    script: Script,
    /// The marks that the coming tick's inputs have made.
    input_marks: Vec<Mark>,
    outcomes: BTreeMap<ChangeId, (u64, Outcome)>,
    /// Copies of the run before the inputs of some ticks, in order. There is always one.
    keyframes: Vec<Run>,
    keyframe_gap: Duration,
    since_keyframe: Duration,
}

impl Timeline {
    pub(crate) fn new(mut start: Run, script: Script, end: Option<u64>) -> Self {
        if let Subject::World(world) = start.subject_mut() {
            world.keep_changes();
        }
        let mut timeline = Self {
            reached: start.moment().tick,
            now: start.clone(),
            keyframes: vec![start],
            end,
            planned_end: None,
            script,
            input_marks: Vec::new(),
            outcomes: BTreeMap::new(),
            log: MarkLog::default(),
            marks: Marks::default(),
            tracks: SampledTracks::default(),
            former_tracks: SampledTracks::default(),
            plots: Plots::default(),
            keyframe_gap: KEYFRAME_GAP,
            since_keyframe: Duration::ZERO,
        };
        timeline.feed();
        timeline
    }

    /// The timeline of a scenario, or of a copy of a host's actor that [`Self::follow`] then feeds.
    pub fn of(run: Run) -> Self {
        let script = Script::starting_with(&run);
        Self::new(run, script, None)
    }

    /// Starts another run of a scenario with these changes. It keeps this one's plots and, if it
    /// differs only in its program, the tracks to compare with.
    pub fn restart(&mut self, run: Run, changes: Vec<(u64, ChangeId, Input<'static>)>) {
        let mut script = self.script.for_another(&run);
        script.set_changes(changes);
        let old = std::mem::replace(self, Self::new(run, script, None));
        if (old.now.call(), old.now.options().seed) == (self.now.call(), self.now.options().seed) {
            let has_run = old.reached > old.first() + 1;
            self.former_tracks = if has_run { old.tracks } else { old.former_tracks };
        }
        self.plots = old.plots;
        self.plots.start_again(self.first());
    }

    /// Gives no change an id that the other timeline has given.
    pub fn go_on_from(&mut self, other: &Self) {
        self.script = other.script.for_another(self.start());
    }

    /// The number of the tick that [`Self::now`] stands before.
    pub fn tick(&self) -> u64 {
        self.now.moment().tick
    }

    /// The run before its first tick, and before any change.
    pub fn start(&self) -> &Run {
        &self.keyframes[0]
    }

    pub fn first(&self) -> u64 {
        self.start().moment().tick
    }

    pub fn last(&self) -> u64 {
        self.planned_end.into_iter().chain(self.end).min().unwrap_or(0).max(self.tick())
    }

    pub fn clock(&self) -> &Clock {
        &self.script.clock
    }

    /// Gives [`Self::now`] its inputs, and says which of the host's it refused first.
    fn feed(&mut self) -> Option<Error> {
        let (tick, Fed { outcomes, marks, problem }) =
            (self.tick(), self.script.feed(&mut self.now));
        self.outcomes.extend(outcomes.into_iter().map(|(id, outcome)| (id, (tick, outcome))));
        self.input_marks = marks;
        if tick >= self.reached {
            self.planned_end = self.now.end();
        }
        problem
    }

    /// Runs one tick. Gives its marks, and what went wrong with its inputs.
    pub fn step(&mut self) -> (Vec<Mark>, Option<Error>) {
        self.step_keeping(self.since_keyframe >= self.keyframe_gap)
    }

    fn step_keeping(&mut self, wants_keyframe: bool) -> (Vec<Mark>, Option<Error>) {
        let (tick, mut found) = (self.tick(), std::mem::take(&mut self.input_marks));
        let stepped = marks::step(&mut self.now, &mut found);
        // A limit may have broken a world off before the tick ran.
        if self.tick() == tick {
            self.planned_end = self.now.end();
            return (found, stepped.err());
        }
        self.gather(None, &found);
        if wants_keyframe && self.keyframes.last().is_some_and(|it| it.moment().tick <= tick) {
            self.add_keyframe();
        }
        (found, stepped.err().or(self.feed()))
    }

    /// The run as the coming tick will leave it, unless there is no such tick.
    pub fn preview(&mut self) -> Option<Run> {
        let has_inputs = self.now.world().is_some() || self.end.is_some();
        if !has_inputs || self.now.is_over() {
            return None;
        }
        let (mut after, mut found) = (self.now.clone(), self.input_marks.clone());
        marks::step(&mut after, &mut found).ok().filter(|()| after.moment().tick > self.tick())?;
        self.gather(Some(&after), &found);
        Some(after)
    }

    /// Keeps what the tick that `after`, or else [`Self::now`], has just run has brought, if that is new.
    fn gather(&mut self, after: Option<&Run>, found: &[Mark]) {
        let stride = (self.last() - self.first()).div_ceil(MOST_STRETCHES).next_power_of_two();
        let after = after.unwrap_or(&self.now);
        if after.moment().tick == self.reached + 1 {
            (self.reached, self.planned_end) = (self.reached + 1, after.end());
            found.iter().for_each(|mark| self.marks.add(mark));
            found.iter().for_each(|mark| self.log.add(mark.clone()));
            self.tracks.add_tick(after, stride);
        }
    }

    /// Counts time spent in running, toward the next keyframe.
    pub fn count_running_time(&mut self, running: Duration) {
        self.since_keyframe += running;
    }

    fn add_keyframe(&mut self) {
        let start = Instant::now();
        self.keyframes.push(self.now.clone());
        self.since_keyframe = Duration::ZERO;
        self.keyframe_gap = self.keyframe_gap.max(start.elapsed() * KEYFRAME_THRIFT);
        if self.keyframes.len() > MOST_KEYFRAMES.min(KEYFRAME_BYTES / self.now.size().max(1)).max(2)
        {
            let mut is_kept = false;
            self.keyframes.retain(|_| {
                is_kept = !is_kept;
                is_kept
            });
            self.keyframe_gap *= 2;
        }
    }

    fn keyframe_for(keyframes: &[Run], tick: u64) -> &Run {
        &keyframes[keyframes.partition_point(|it| it.moment().tick <= tick).saturating_sub(1)]
    }

    /// Goes to the best place from which to run to a tick.
    pub fn wind_toward(&mut self, tick: u64) {
        let from = Self::keyframe_for(&self.keyframes, tick).moment().tick;
        if !(from..=tick).contains(&self.tick()) {
            self.wind_back(tick);
        }
    }

    fn wind_back(&mut self, tick: u64) {
        self.now = Self::keyframe_for(&self.keyframes, tick).clone();
        self.feed();
    }

    /// Runs on to a tick, and keeps a keyframe there.
    fn run_to(&mut self, tick: u64) {
        (self.tick()..tick).for_each(|it| _ = self.step_keeping(it + 1 == tick));
    }

    pub fn new_id(&mut self) -> ChangeId {
        self.script.new_id()
    }

    /// The commands and the reloads that people have given, each with its tick.
    pub fn changes(&self) -> impl Iterator<Item = (u64, ChangeId, &Input<'static>)> {
        self.script.changes()
    }

    /// What came of a change, once the run has come to it.
    pub fn outcome(&self, change: ChangeId) -> Option<&Outcome> {
        Some(&self.outcomes.get(&change)?.1)
    }

    /// Replaces the changes, which are as they were before the tick `from`. The run then stands at
    /// that tick, or where it stood if that is earlier.
    pub fn set_changes(&mut self, changes: Vec<(u64, ChangeId, Input<'static>)>, from: u64) {
        self.script.set_changes(changes);
        if self.reached > from + 1 {
            self.former_tracks = self.tracks.clone();
        }
        self.reached = self.reached.min(from);
        self.log.cut_from(from);
        self.marks.keep(..from);
        self.tracks.cut_from(from);
        self.plots.cut_from(from);
        self.outcomes.retain(|_, it| it.0 < from);
        self.keyframes.retain(|keyframe| keyframe.moment().tick <= from);
        self.end = self.end.filter(|_| self.now.world().is_none());
        if from <= self.tick() {
            self.wind_back(from);
            self.run_to(from);
        }
        self.planned_end = self.now.end();
    }

    /// Adds what a live host's actor has been given for its next tick, and gives that tick.
    pub fn follow(&mut self, inputs: Vec<Input>) -> u64 {
        let tick = self.end.map_or(self.first(), |end| end + 1);
        inputs.into_iter().for_each(|input| self.script.add(tick, input));
        if self.end.replace(tick).is_none() {
            self.feed();
        }
        if self.script.size() > HOST_BYTES {
            self.forget_before(self.first().midpoint(tick));
        }
        tick
    }

    fn forget_before(&mut self, first: u64) {
        let resume = self.tick().max(first);
        self.wind_toward(first.saturating_sub(1));
        self.run_to(first.saturating_sub(1));
        let mut start = self.now.clone();
        _ = start.step();
        self.run_to(first);
        self.keyframes.retain(|keyframe| keyframe.moment().tick > first);
        self.keyframes.insert(0, start);
        let first = self.first();
        self.script.forget_before(first);
        self.outcomes.retain(|_, it| it.0 >= first);
        self.log.forget_before(first);
        self.marks.keep(first..);
        self.tracks.forget_before(first);
        self.plots.start_again(first);
        self.wind_toward(resume);
        self.run_to(resume);
    }

    pub fn plot(&mut self, plotted: Vec<Plotted>) -> Result<(), Error> {
        self.plots.choose(plotted, self.first())
    }

    /// Whether a tick that has been run has yet to be read for a plot.
    pub fn has_plots_to_fill(&self) -> bool {
        self.plots.next().is_some_and(|next| next < self.reached)
    }

    /// Plays one tick for the plots.
    pub fn fill_plots(&mut self) {
        let from = self.plots.next().unwrap_or(0);
        self.plots.advance(Self::keyframe_for(&self.keyframes, from), &self.script);
    }
}
