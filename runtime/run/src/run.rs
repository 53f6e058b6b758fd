//! The one way from a run's inputs to its next tick.

use crate::drive::ReloadReply;
use crate::{Error, Hosted, Input, Moment, Observer, Subject, Tick, TickInput, Tuning};
use ease_core::{Actor, Explanation, Program, Sensor};
use ease_simulator::{Options, Report, Simulation};
use serde_json::Value;
use std::any::Any;
use std::ops::Deref;

const IS_HOSTED: &str = "the run was made for a host";

/// A [`Subject`] between two ticks, with those who observe it. It can be read as its subject.
pub struct Run {
    pub(crate) subject: Subject,
    tuning: Tuning,
    /// Whether its call and its options are all that it takes to make it again.
    is_fresh: bool,
    observers: Vec<Attached>,
    /// The inputs since the last tick. They are kept only for observers.
    given: Option<Vec<Input<'static>>>,
}

struct Attached {
    observer: Box<dyn Observer>,
    /// How many of the coming tick's inputs the run had taken before the observer came.
    skipped_inputs: usize,
}

/// Asks an actor to explain its decision in a tick.
#[derive(Clone, Copy)]
pub struct Ask<'a> {
    /// Its name in a scenario.
    pub actor: &'a str,
    pub query: ease_core::Query<'a>,
}

/// What [`Run::tick`] gives beside the actor's own outputs.
pub struct Ticked {
    /// A line for each thing that a restore had to start again.
    pub restarted: Vec<String>,
    pub explanation: Option<Explanation>,
    /// The state after the tick.
    pub snapshot: Option<Value>,
}

impl Deref for Run {
    type Target = Subject;

    #[inline]
    fn deref(&self) -> &Subject {
        &self.subject
    }
}

/// A copy has no observers.
impl Clone for Run {
    fn clone(&self) -> Self {
        let (tuning, is_fresh) = (self.tuning.clone(), self.is_fresh);
        Self { tuning, is_fresh, ..Self::of(self.subject.clone()) }
    }
}

impl Run {
    /// Starts the scenario that `call` names.
    pub fn scenario(program: &Program, call: &str, options: &Options) -> Result<Self, Error> {
        Ok(Self::of(Subject::World(Box::new(Simulation::new(program, call, options)?))))
    }

    /// Goes on with a world that has been restored.
    pub fn resumed(world: Simulation) -> Self {
        Self { is_fresh: false, ..Self::of(Subject::World(Box::new(world))) }
    }

    /// Makes the actor that `call` names, for a host.
    pub fn hosted(program: &Program, call: &str, options: &Options) -> Result<Self, Error> {
        Self::hosted_from(Moment::default(), program, call, options)
    }

    pub(crate) fn hosted_from(
        start: Moment,
        program: &Program,
        call: &str,
        options: &Options,
    ) -> Result<Self, Error> {
        Ok(Self::of(Subject::Hosted(Box::new(Hosted::new(program, call, options, start)?))))
    }

    fn of(subject: Subject) -> Self {
        Self { subject, tuning: Tuning::new(), is_fresh: true, observers: Vec::new(), given: None }
    }

    /// Says that the program that it was made with is a tuned one.
    #[must_use]
    pub fn with_tuning(self, tuning: Tuning) -> Self {
        Self { tuning, ..self }
    }

    /// How the running program differs from its files.
    pub fn tuning(&self) -> &Tuning {
        &self.tuning
    }

    pub(crate) fn is_fresh(&self) -> bool {
        self.is_fresh
    }

    /// For what is no [`Input`], and so is seen by no observer: a host's plug-ins, its functions and its deadline.
    pub fn subject_mut(&mut self) -> &mut Subject {
        &mut self.subject
    }

    /// Takes one input, and gives a line for each thing that had to start again. On an error nothing changes.
    #[inline]
    pub fn give(&mut self, input: Input) -> Result<Vec<String>, Error> {
        if matches!(input, Input::Dt(dt) if dt == self.dt()) {
            return Ok(Vec::new());
        }
        let restarted = self.subject.take(&input)?;
        self.is_fresh &= matches!(input, Input::Dt(_) | Input::Seed(_) | Input::Budget(_));
        if let Input::Reload(edition) = &input {
            self.tuning.clone_from(&edition.tuning);
        }
        if let Some(given) = &mut self.given {
            given.push(input.into_owned());
        }
        Ok(restarted)
    }

    /// Gives an [`Input::Rows`] without looking its sensor up, or copying its numbers unless it is observed.
    #[inline]
    pub fn set(&mut self, sensor: &Sensor, numbers: &[f64]) -> Result<(), ease_core::Error> {
        self.hosted_actor_mut().set(sensor, numbers)?;
        self.is_fresh = false;
        if let Some(given) = &mut self.given {
            let numbers = numbers.iter().map(|&it| (!it.is_nan()).then_some(it)).collect();
            given.push(Input::Rows { sensor: sensor.name().to_owned(), numbers });
        }
        Ok(())
    }

    /// Takes what the observers have for it, such as commands from the studio, and says how the
    /// last reload among that went.
    #[inline]
    pub fn catch_up(&mut self) -> ReloadReply {
        let failed = || ReloadReply { reloaded: Some(false), restarted: Vec::new() };
        let mut reply = ReloadReply::default();
        for index in 0..self.observers.len() {
            while let Some(input) = self.observers[index].observer.next_input() {
                let is_reload = matches!(input, Input::Reload(_));
                let given = self.give(input);
                if let Err(error) = &given {
                    self.observers[index].observer.input_refused(error);
                }
                if is_reload {
                    let reloaded = |restarted| ReloadReply { reloaded: Some(true), restarted };
                    reply = given.map_or_else(|_| failed(), reloaded);
                }
            }
            if self.observers[index].observer.take_failed_reload() {
                reply = failed();
            }
        }
        reply
    }

    /// Runs the next tick, unless the run is over.
    #[inline]
    pub fn step(&mut self) -> Result<(), Error> {
        self.step_asking(None).map(drop)
    }

    /// Like [`Self::step`]. There is an explanation if one is asked for and the run was not over.
    #[inline]
    pub fn step_asking(&mut self, ask: Option<Ask>) -> Result<Option<Explanation>, Error> {
        if self.given.is_none() {
            self.is_fresh = false;
            return self.subject.step(ask);
        }
        if self.is_over() {
            return Ok(None);
        }
        self.catch_up();
        self.ready_observers()?;
        let (moment, explanation) = (self.moment(), self.advance(ask)?);
        // A limit may have broken a world off before the tick ran.
        if self.moment() != moment {
            self.tell_observers(moment)?;
        }
        Ok(explanation)
    }

    /// Steps until the run stands before a tick, or until its end proves to come sooner. Gives its
    /// [`Subject::end`], which `until` may have brought forward on the way.
    pub fn advance_to(
        &mut self,
        tick: u64,
        mut after_each: impl FnMut(),
    ) -> Result<Option<u64>, Error> {
        while self.moment().tick < tick && self.end().is_none_or(|end| tick <= end) {
            self.step()?;
            after_each();
        }
        Ok(self.end())
    }

    /// Takes all of a host's input for one tick, and runs that tick. The inner error is a refusal,
    /// which changes nothing; the outer one is an observer's.
    pub fn tick(
        &mut self,
        input: &TickInput,
        ask: Option<Ask>,
        wants_snapshot: bool,
    ) -> Result<Result<Ticked, Error>, Error> {
        self.ready_observers()?;
        let may_fail_midway = input.may_fail_midway()
            || wants_snapshot
            || ask.is_some_and(|ask| ask.query.instead.is_some());
        let before =
            may_fail_midway.then(|| (self.subject.clone(), self.given.as_ref().map(Vec::len)));
        let moment = self.moment();
        let ticked = self.give_all(input).and_then(|restarted| {
            let explanation = self.advance(ask).map_err(|error| match ask {
                Some(_) => Error::key("why_not", error),
                None => error,
            })?;
            let snapshot = wants_snapshot.then(|| self.snapshot()).transpose();
            let snapshot = snapshot.map_err(|error| Error::key("snapshot", error))?;
            Ok(Ticked { restarted, explanation, snapshot })
        });
        match (&ticked, before) {
            (Ok(_), _) => self.tell_observers(moment)?,
            (Err(_), Some((subject, given))) => {
                self.subject = subject;
                self.given.iter_mut().zip(given).for_each(|(all, count)| all.truncate(count));
            }
            (Err(_), None) => {}
        }
        Ok(ticked)
    }

    /// After an error, the inputs before it have taken effect.
    pub(crate) fn give_all(&mut self, input: &TickInput) -> Result<Vec<String>, Error> {
        let mut restarted = Vec::new();
        for (index, input) in input.inputs() {
            let given = self.give(input.clone());
            restarted.extend(given.map_err(|error| TickInput::blame(index, &input, error))?);
        }
        Ok(restarted)
    }

    /// Runs one tick of each of some hosted actors, on all cores. If one cannot step, none does.
    pub fn step_all<T: Send>(
        actors: &mut [T],
        run_of: impl Fn(&mut T) -> &mut Self + Sync,
        dt: f64,
    ) -> Result<(), Error> {
        ease_core::check_dt(dt)?;
        for (index, actor) in actors.iter_mut().enumerate() {
            let run = run_of(actor);
            let readiness = run.hosted_actor_mut().check_ready();
            readiness.map_err(|error| ease_core::in_batch(index, error))?;
            run.ready_observers().map_err(|error| Error::key(format!("actors[{index}]"), error))?;
        }
        ease_core::try_each_in_parallel(actors, |actor| {
            let run = run_of(actor);
            run.give(Input::Dt(dt))?;
            run.step()
        })
    }

    fn advance(&mut self, ask: Option<Ask>) -> Result<Option<Explanation>, Error> {
        self.is_fresh = false;
        self.subject.step(ask)
    }

    #[inline]
    fn ready_observers(&mut self) -> Result<(), Error> {
        self.observers
            .iter_mut()
            .try_for_each(|Attached { observer, .. }| observer.before_tick(&self.subject))
    }

    /// An observer that fails is dropped unfinished. The others still see the tick.
    fn tell_observers(&mut self, moment: Moment) -> Result<(), Error> {
        let Some(given) = &mut self.given else { return Ok(()) };
        let mut outcome = Ok(());
        self.observers.retain_mut(|Attached { observer, skipped_inputs }| {
            let tick = Tick { moment, inputs: &given[std::mem::take(skipped_inputs)..] };
            let seen = observer.after_tick(&mut self.subject, &tick);
            seen.map_err(|error| outcome = Err(error)).is_ok()
        });
        given.clear();
        outcome
    }

    /// Shows every later tick to an observer. It starts from the run as it stands.
    pub fn observe(&mut self, observer: impl Observer) {
        let skipped_inputs = self.given.get_or_insert_default().len();
        self.observers.push(Attached { observer: Box::new(observer), skipped_inputs });
    }

    pub fn observer<T: Observer>(&self) -> Option<&T> {
        self.observers
            .iter()
            .find_map(|Attached { observer, .. }| (&**observer as &dyn Any).downcast_ref())
    }

    /// Lets the observers of one type finish.
    pub fn dismiss<T: Observer>(&mut self) -> Result<(), Error> {
        let is_meant =
            |Attached { observer, .. }: &mut Attached| (&**observer as &dyn Any).is::<T>();
        let dismissed = Vec::from_iter(self.observers.extract_if(.., is_meant));
        self.given.take_if(|_| self.observers.is_empty());
        finish_all(dismissed, &self.subject)
    }

    /// Lets all the observers finish, with the run where it stands.
    pub fn stop(self) -> Result<Subject, Error> {
        finish_all(self.observers, &self.subject)?;
        Ok(self.subject)
    }

    /// Runs a scenario to its end, and lets all the observers finish.
    pub fn finish(mut self) -> Result<Report, Error> {
        while self.world().is_some() && !self.is_over() {
            self.step()?;
        }
        match self.stop()? {
            Subject::World(world) => Ok(world.finish()),
            Subject::Hosted(_) => Err(Error::refused("only a scenario has an end")),
        }
    }

    /// The actor of a run that was made for a host.
    #[inline]
    pub fn hosted_actor(&self) -> &Actor {
        self.actor().expect(IS_HOSTED)
    }

    /// See [`Self::subject_mut`].
    #[inline]
    pub fn hosted_actor_mut(&mut self) -> &mut Actor {
        let Subject::Hosted(hosted) = &mut self.subject else { panic!("{IS_HOSTED}") };
        &mut hosted.actor
    }
}

/// One observer's failure must not cost the others their files, so all finish. Gives the first error.
fn finish_all(observers: Vec<Attached>, subject: &Subject) -> Result<(), Error> {
    observers.into_iter().map(|it| it.observer.finish(subject)).fold(Ok(()), Result::and)
}
