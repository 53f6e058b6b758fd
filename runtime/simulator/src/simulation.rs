//! One run of a scenario.

mod directing;
mod hosting;
mod memory;
mod planning;
mod pool;
mod population;
mod regions;
mod snapshot;
mod teams;
mod viewing;

pub(crate) use memory::too_large;
pub use viewing::Member;

use crate::host::{Extent, Host};
use crate::judge::{Judge, JudgedTick, holds};
use crate::margins::{Margin, Margins};
use crate::network::{Network, Sent};
use crate::placing::{Numbering, Placer};
use crate::space::{HostedViewpoint, Point, Space, Viewpoint};
use crate::{Report, TimedEvent, profile};
use ease_core::{AgentChange, Evaluator, Outside, Reach, ScenarioFrame, nanoseconds, seconds};
use ease_core::{Backend, Program};
use ease_core::{Placed, Room, WorldSettings};
use ease_ir::*;
use pool::Pool;
use rayon::prelude::*;
use std::cell::OnceCell;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

/// Ticks in one run.
const MOST_TICKS: u64 = 1_000_000_000;

/// With fewer placements than this, handing them to threads costs more than it saves.
const PARALLEL_FROM: usize = 16;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub seed: u64,
    /// 0 for one on each core.
    pub threads: usize,
    pub backend: Backend,
    /// Evaluations for each joint group in each tick.
    pub budget: Option<u64>,
    /// Whether to time each kind of agent.
    pub profile: bool,
    /// Whether to list the transitions and the commands of each tick.
    pub changes: bool,
}

impl Options {
    fn settings<'a>(
        &self,
        (program, scenario): (&'a Program, ScenarioId),
        dt: f64,
        wrap: Option<Point>,
    ) -> WorldSettings<'a> {
        let Self { seed, backend, budget, profile, changes, .. } = *self;
        let seed = seed.wrapping_add(program.ir().scenarios[scenario].seed);
        WorldSettings { program, scenario, backend, seed, budget, profile, changes, dt, wrap }
    }
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The scenario cannot start as it is written.
    #[error("{0}")]
    Setup(String),
    /// Among these, `Call` says that nothing in the program fits a name or its arguments.
    #[error(transparent)]
    Engine(#[from] ease_core::Error),
    #[error("cannot start the threads: {0}")]
    Threads(String),
}

impl Error {
    pub(crate) fn call(problem: String) -> Self {
        ease_core::Error::Call(problem).into()
    }

    pub(crate) fn from_fault(program: &Program, fault: Fault) -> Self {
        Self::Setup(ease_core::fault_event(program, fault).reason)
    }
}

/// Where a placement stood in the last tick, in metres.
#[non_exhaustive]
pub struct Position<'a> {
    /// The placement's number, which is also its id unless the program gives it another.
    pub id: u64,
    pub name: &'a str,
    pub x: f64,
    pub y: f64,
    pub z: Option<f64>,
}

/// One run of a scenario.
pub struct Simulation {
    program: Program,
    scenario: ScenarioId,
    call: String,
    options: Options,
    scheduled: directing::Schedule,
    /// The placements that have yet to arrive, each with its tick, the latest first.
    awaited: Vec<(u64, usize)>,
    frame: ScenarioFrame,
    placed: Vec<Placed>,
    /// How many the models have placed.
    created: u64,
    /// The `place` lines that have had a fault since the world became full.
    refused_lines: Vec<ease_ir::Span>,
    departed: profile::Totals,
    lines: Vec<Range<usize>>,
    space: Space,
    usage: ease_core::WorldUsage,
    /// Why the run was broken off.
    error: Option<String>,
    teams: teams::Teams,
    network: Option<Network>,
    pool: Option<Arc<Pool>>,
    dt: f64,
    tick: u64,
    planned_ticks: u64,
    judge: Judge,
    margins: Option<Margins>,
    /// Filled by the next tick, if it is there.
    parts: Option<Vec<ease_core::PartValue>>,
    /// The first few. Copies of a run share them, since they soon stop changing.
    events: Arc<Vec<TimedEvent>>,
    event_count: u64,
    log_count: u64,
    latest_events: Vec<TimedEvent>,
    latest_changes: Vec<(String, AgentChange)>,
    host: Host,
}

impl Simulation {
    /// Sets up the scenario that `call` names, such as `Crossing(offset: 1 km)`.
    pub fn new(program: &Program, call: &str, options: &Options) -> Result<Self, Error> {
        Self::numbered(program, call, options, &|index, _| index as u64)
    }

    fn numbered(
        program: &Program,
        call: &str,
        options: &Options,
        numbering: Numbering,
    ) -> Result<Self, Error> {
        let (program, plain_call) = &program.for_call(call)?;
        let (id, arguments) = program
            .checked()
            .scenario_call(plain_call)
            .map_err(|error| Error::call(error.to_string()))?;
        let scenario = &program.ir().scenarios[id];
        program.prepare(options.backend, None, [], scenario.functions())?;
        let mut frame = ScenarioFrame::new(program, options.backend, options.seed, id, &arguments);
        let (dt, ticks, wrap, mut placer, scheduled) = frame.set_up(program, |evaluator| {
            let (dt, ticks) = schedule(program, scenario, evaluator)?;
            evaluator.set_tick_length(dt);
            let wrap = scenario
                .wrap
                .map(|size| space_size(program, scenario, evaluator, size))
                .transpose()?;
            let mut placer = Placer::new(options.settings((program, id), dt, wrap));
            placer.place_all(scenario, evaluator, numbering)?;
            let scheduled = directing::schedule(program, scenario, evaluator, &placer, dt)?;
            Ok::<_, Error>((dt, ticks, wrap, placer, scheduled))
        })?;
        let (teams, network) = frame.set_up(program, |evaluator| {
            let teams = teams::form(program, scenario, evaluator, &mut placer)?;
            Ok::<_, Error>((teams, teams::connect(program, scenario, evaluator, dt)?))
        })?;
        let mut simulation = Self {
            program: program.clone(),
            scenario: id,
            call: call.to_owned(),
            scheduled,
            awaited: population::awaited(&placer.arrivals),
            options: options.clone(),
            frame,
            created: 0,
            refused_lines: Vec::new(),
            departed: profile::Totals::default(),
            placed: placer.placed,
            lines: placer.lines,
            usage: placer.usage,
            error: None,
            space: Space::new(program.ir(), wrap),
            teams,
            network,
            pool: None,
            dt,
            tick: 0,
            planned_ticks: ticks,
            judge: Judge::new(scenario),
            margins: None,
            parts: None,
            events: Arc::default(),
            event_count: 0,
            log_count: 0,
            latest_events: Vec::new(),
            latest_changes: Vec::new(),
            host: Host::default(),
        };
        simulation.list_names();
        simulation.start_threads()?;
        simulation.collect_events();
        Ok(simulation)
    }

    /// Starts the threads once there are enough placements to be worth it, and again after a fork.
    fn start_threads(&mut self) -> Result<(), Error> {
        let Options { threads, backend, .. } = self.options;
        let enough = if backend == Backend::Interpreter { 2 } else { PARALLEL_FROM };
        let has_threads = self.pool.as_deref().and_then(Pool::threads).is_some();
        if !has_threads && threads != 1 && self.placed.len() >= enough {
            let pool = Pool::new(threads.min(self.placed.len()));
            self.pool = Some(Arc::new(pool.map_err(|error| Error::Threads(error.to_string()))?));
        }
        Ok(())
    }

    /// How many ticks the run takes, unless `until` ends it sooner.
    pub fn planned_ticks(&self) -> u64 {
        self.planned_ticks
    }

    /// How many ticks have run.
    pub fn ticks(&self) -> u64 {
        self.tick
    }

    /// The seconds that a tick lasts.
    pub fn dt(&self) -> f64 {
        self.dt
    }

    /// How many of the events so far have been logs.
    pub fn log_count(&self) -> u64 {
        self.log_count
    }

    /// The first 1,000 logs of the run so far, and the first 1,000 other events.
    pub fn events(&self) -> &[TimedEvent] {
        &self.events
    }

    /// All the events of the last tick.
    pub fn latest_events(&self) -> &[TimedEvent] {
        &self.latest_events
    }

    /// Runs the next tick and gives its time, or `None` if the run is over.
    pub fn step(&mut self) -> Option<f64> {
        // The last tick had no room for all its messages or new models, or ran out of work.
        if let Some(limit) = self.usage.passed_limit().filter(|_| self.error.is_none()) {
            self.break_off(limit);
        }
        if self.tick >= self.planned_ticks {
            return None;
        }
        self.latest_events.clear();
        self.latest_changes.clear();
        self.drop_departed();
        self.give_scheduled_commands();
        if let Some(network) = &mut self.network {
            network.deliver(self.tick, &mut self.placed, &self.space.roll, &self.usage);
        }
        self.usage.start_tick();
        let placements = limits::PLACEMENTS.saturating_sub(self.placed.len());
        if placements > 0 {
            self.refused_lines.clear();
        }
        let room = Room { usage: &self.usage, placements, refused_lines: &self.refused_lines };
        let time = self.time();
        let (program, space, types) = (&self.program, &mut self.space, &self.program.ir().types);
        space.show(types, &self.placed);
        let (space, settings) =
            (&*space, &self.options.settings((program, self.scenario), self.dt, space.wrap));
        // If nothing has happened, a large world is spared two more passes over its placements.
        let has_news = AtomicBool::new(false);
        let (Host { senses, tapped, .. }, problems) = (&self.host, Mutex::new(Vec::new()));
        let tick = |(index, placed): (usize, &mut Placed)| {
            let viewpoint = Viewpoint { space, types, observer: index as u32 };
            if senses.is_empty() {
                placed.tick(settings, Outside::world(&space.shared, &viewpoint), tapped, room);
            } else {
                let (observer, problem) = (&placed.name().to_owned(), OnceCell::new());
                let hosted =
                    HostedViewpoint { world: viewpoint, program, senses, observer, time, problem };
                placed.tick(settings, Outside::world(&space.shared, &hosted), tapped, room);
                if let Some(problem) = hosted.problem.into_inner() {
                    problems.lock().expect("nothing panics with the lock").push((index, problem));
                }
            }
            if placed.has_news() {
                has_news.store(true, Ordering::Relaxed);
            }
        };
        match self.pool.as_deref().and_then(Pool::threads) {
            Some(pool) => pool
                .install(|| self.placed.par_iter_mut().enumerate().with_max_len(64).for_each(tick)),
            None => self.placed.iter_mut().enumerate().for_each(tick),
        }
        if let Some(limit) = self.usage.passed_limit().filter(|_| self.usage.is_exceeded()) {
            self.break_off(limit);
            return None;
        }
        self.report_sensing_problems(problems.into_inner().expect("nothing panics with the lock"));
        self.deliver_signals();
        self.judge_tick();

        if let Some(network) = &mut self.network {
            let seed =
                self.options.seed.wrapping_add(self.program.ir().scenarios[self.scenario].seed);
            network.collect(self.tick, seed, &mut self.placed, &self.usage);
        }
        let has_news = has_news.into_inner();
        if has_news {
            self.add_created();
        }
        if self.start_threads().is_err() {
            // The results are the same without threads.
            self.options.threads = 1;
        }
        if has_news || !self.frame.instance.events().is_empty() || !self.latest_events.is_empty() {
            self.collect_events();
        }
        self.tick += 1;
        self.let_in_arrivals();
        Some(time)
    }

    /// What each part of the scenario's conditions, measures and cells comes to in the coming tick.
    pub fn parts(&self) -> Vec<ease_core::PartValue> {
        let mut copy = self.duplicate();
        copy.parts = Some(Vec::new());
        copy.step();
        copy.parts.take().unwrap_or_default()
    }

    /// Has the run keep its expectations' margins, and perhaps the values in each condition too.
    pub fn watch_margins(&mut self, shows_parts: bool) -> Result<(), Error> {
        let scenario = &self.program.ir().scenarios[self.scenario];
        let functions = scenario.expectations.iter().flat_map(|it| it.margins.iter().copied());
        self.program.prepare(self.options.backend, None, [], functions)?;
        self.margins = Some(Margins::new(scenario, self.planned_ticks, shows_parts));
        Ok(())
    }

    /// Runs to the end, and gives the margins if they are watched.
    pub fn finish_margins(&mut self) -> Vec<Margin> {
        while self.step().is_some() {}
        let margins = self.margins.take();
        margins.map_or_else(Vec::new, |it| it.finish(self.judge.verdicts(), self.tick))
    }

    /// Runs to the end.
    pub fn finish(mut self) -> Report {
        while self.step().is_some() {}
        let scenario = &self.program.ir().scenarios[self.scenario];
        let mut totals = std::mem::take(&mut self.departed);
        self.placed.iter().for_each(|placed| totals.add(placed));
        Report {
            scenario: scenario.name.clone(),
            seed: self.options.seed,
            ticks: self.tick,
            duration: self.time(),
            expectations: self.judge.expectations(),
            measures: self.judge.measures(&self.program, scenario),
            events: Arc::unwrap_or_clone(self.events),
            event_count: self.event_count,
            log_count: self.log_count,
            // After a tick that was broken off, the count would depend on the threads.
            inexact_decisions: (self.options.budget.filter(|_| self.error.is_none()))
                .map(|_| totals.inexact_decisions),
            error: self.error,
            profile: self.options.profile.then(|| profile::sum_up(&self.program, totals)),
        }
    }

    /// Where each placement stood in the last tick, if its model has a `position`.
    pub fn positions(&self) -> impl Iterator<Item = Position<'_>> {
        self.placed.iter().filter_map(|placed| {
            let [x, y, z] = placed.position?;
            let has_z = placed.has_height(&self.program);
            Some(Position {
                id: placed.identity.id,
                name: placed.name(),
                x,
                y,
                z: has_z.then_some(z),
            })
        })
    }

    /// The extents that the placements show in the coming tick, each with its placement's id.
    pub fn outlines(&self) -> impl Iterator<Item = (u64, Extent)> {
        self.placed.iter().flat_map(|placed| {
            placed.shown.reaches().filter_map(|(reach, corners)| match reach {
                Reach::Disc(radius) => Some((placed.identity.id, Extent::Disc(radius))),
                Reach::Polygon(_) => Some((placed.identity.id, Extent::Polygon(corners.to_vec()))),
                Reach::Region(_) => None,
            })
        })
    }

    /// The size of the space in metres, if it wraps.
    pub fn wrap(&self) -> Option<[f64; 2]> {
        self.space.wrap
    }

    /// The last tick's messages, by sender and then in the order of sending.
    pub fn messages(&self) -> &[Sent] {
        self.network.as_ref().map_or(&[], |network| &network.sent)
    }

    /// The name of the placement whose id has this first slot.
    pub fn name_of(&self, id: Slot) -> Option<&str> {
        Some(self.placed[self.space.roll.find(id)?.index].name())
    }

    /// The bytes that all the placements occupy.
    pub fn state_size(&self) -> usize {
        self.placed.iter().map(|placed| placed.instance.size()).sum()
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    /// The scenario's name and arguments, as they were given.
    pub fn call(&self) -> &str {
        &self.call
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    pub fn body_of(&self, name: &str) -> Option<BodyId> {
        self.placed
            .iter()
            .find(|it| it.name() == name || it.line_name() == name)?
            .instance
            .body_id()
    }

    /// The time of the next tick, in seconds.
    pub fn time(&self) -> f64 {
        seconds(nanoseconds(self.dt).unwrap_or(0) * self.tick as i64)
    }

    fn judge_tick(&mut self) {
        let (time, program, placed) = (self.time(), &self.program, &self.placed[..]);
        let scenario = &program.ir().scenarios[self.scenario];
        self.frame.tick(program, self.dt, (placed, &self.lines), &self.usage, |evaluator| {
            if scenario.until.iter().any(|&condition| holds(evaluator, condition)) {
                self.planned_ticks = self.tick + 1;
            }
            let now =
                JudgedTick { tick: self.tick, time, is_last: self.tick + 1 == self.planned_ticks };
            self.judge.observe(program, scenario, evaluator, now, placed);
            if let Some(margins) = &mut self.margins {
                margins.observe(program, scenario, evaluator, now, placed);
            }
            if let Some(parts) = &mut self.parts {
                let conditions = scenario.expectations.iter().map(|it| it.condition);
                let values = scenario.measures.iter().chain(&scenario.series).map(|it| it.value);
                let others = scenario.until.iter().chain(&scenario.memory.cells).copied();
                *parts = evaluator.parts(&Vec::from_iter(conditions.chain(values).chain(others)));
            }
        });
    }

    fn collect_events(&mut self) {
        let (tick, time) = (self.tick, self.time());
        let placed = self
            .placed
            .iter_mut()
            .map(|placed| (placed.identity.name.as_str(), &mut placed.instance));
        for (name, instance) in placed.chain([("", &mut self.frame.instance)]) {
            let changes = instance.changes.iter_mut().flat_map(|changes| changes.drain(..));
            self.latest_changes.extend(changes.map(|change| (name.to_owned(), change)));
            for event in instance.take_events() {
                let placement = name.to_owned();
                self.latest_events.push(TimedEvent { tick, time, placement, event });
            }
        }
        self.list_events();
    }

    /// Adds the latest events to those of the run.
    fn list_events(&mut self) {
        for timed in &self.latest_events {
            // Logs have room of their own, so that they crowd out no failure.
            let is_log = timed.event.kind == ease_core::EventKind::Log;
            let alike = if is_log { self.log_count } else { self.event_count - self.log_count };
            if alike < crate::report::MOST_EVENTS as u64 {
                Arc::make_mut(&mut self.events).push(timed.clone());
            }
            self.event_count += 1;
            self.log_count += u64::from(is_log);
        }
    }
}

fn space_size(
    program: &Program,
    scenario: &Scenario,
    evaluator: &mut Evaluator,
    size: FunctionId,
) -> Result<Point, Error> {
    let size = evaluator.point(size).map_err(|fault| Error::from_fault(program, fault))?;
    Some(size).filter(|size| size.iter().all(|side| *side > 0.0 && side.is_finite())).ok_or_else(
        || {
            Error::Setup(format!(
                "scenario `{}`: both sides of its `space` must be finite and above zero",
                scenario.name
            ))
        },
    )
}

/// The tick's length in seconds, and the number of ticks.
fn schedule(
    program: &Program,
    scenario: &Scenario,
    evaluator: &mut Evaluator,
) -> Result<(f64, u64), Error> {
    let mut time =
        |function| evaluator.number(function).map_err(|fault| Error::from_fault(program, fault));
    let (dt, duration) = (time(scenario.tick)?, time(scenario.duration)?);
    let refuse = |problem: String| Error::Setup(format!("scenario `{}`: {problem}", scenario.name));
    let tick = nanoseconds(dt).map_err(refuse)?;
    let whole = nanoseconds(duration).map_err(|_| {
        refuse(format!("its duration must be from 1e-9 to 1e9 seconds, not {duration:?}"))
    })?;
    // A tick such as 1/60 s is no whole number of nanoseconds, which must not add a tick to the run.
    let exact = duration / dt;
    let is_whole = (exact - exact.round()).abs() <= exact * 1e-12;
    match if is_whole { exact.round() as u64 } else { (whole as u64).div_ceil(tick as u64) } {
        ticks if ticks > MOST_TICKS => {
            Err(refuse(format!("it would take {ticks} ticks, and the limit is {MOST_TICKS}")))
        }
        ticks => Ok((dt, ticks)),
    }
}
