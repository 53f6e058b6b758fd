//! Play, pause, speed and seek: when the next tick is due, and what playing stops for.

use crate::protocol::{StopCondition, Stops};
use ease_core::{Condition, Program};
use ease_run::past::Mark;
use ease_run::{Error, Run};
use std::time::{Duration, Instant};

/// Time that was lost, as to a reload, is made up only this far.
const MOST_LAG: Duration = Duration::from_millis(100);

pub struct Playback {
    pub is_playing: bool,
    /// A multiple of real time. With none, the run goes as fast as it can.
    pub speed: Option<f64>,
    /// The tick that the run is on its way to.
    pub target: Option<u64>,
    /// Whether it has caught up with a live host, and keeps up with it.
    pub is_following: bool,
    pub stops: Stops,
    /// The tick at which playing began. Its marks have been seen.
    played_from: Option<u64>,
    watched: Option<Watched>,
    due: Instant,
}

/// The condition that playing pauses for.
struct Watched {
    /// The program that the condition was checked against.
    program: Program,
    condition: Result<Condition, String>,
    was_met: bool,
}

impl Playback {
    pub fn new(speed: Option<f64>) -> Self {
        Self {
            is_playing: false,
            speed,
            target: None,
            is_following: false,
            stops: Stops::default(),
            played_from: None,
            watched: None,
            due: Instant::now(),
        }
    }

    /// A condition that holds already must stop holding before it counts again.
    pub fn play(&mut self, now: &mut Run) {
        (self.is_playing, self.target, self.due) = (true, None, Instant::now());
        self.played_from = Some(now.moment().tick);
        self.condition_to_stop_for(now);
    }

    pub fn pause(&mut self) {
        (self.is_playing, self.is_following, self.target) = (false, false, None);
    }

    pub fn seek(&mut self, tick: u64) {
        (self.is_playing, self.is_following, self.target) = (false, false, Some(tick));
    }

    pub fn set_speed(&mut self, speed: Option<f64>) -> Result<(), Error> {
        if speed.is_some_and(|speed| !(0.001..=1e6).contains(&speed)) {
            return Err(Error::refused("a speed is a number from 0.001 to 1000000"));
        }
        (self.speed, self.due, self.is_following) = (speed, Instant::now(), false);
        Ok(())
    }

    /// How long it is until a tick is due, if one will be.
    pub fn wait(&self) -> Option<Duration> {
        match (self.target, self.speed) {
            (None, _) if !self.is_playing => None,
            (None, Some(_)) => Some(self.due.saturating_duration_since(Instant::now())),
            _ => Some(Duration::ZERO),
        }
    }

    pub fn count_tick(&mut self, dt: f64) {
        if let (true, Some(speed)) = (self.is_playing, self.speed) {
            let earliest = Instant::now().checked_sub(MOST_LAG).unwrap_or(self.due);
            self.due = self.due.max(earliest) + Duration::from_secs_f64(dt / speed);
        }
    }

    pub fn pause_on(&mut self, stops: Stops, now: &mut Run) -> Result<(), Error> {
        stops.condition.as_ref().map(|it| now.condition(&it.actor, &it.text)).transpose()?;
        (self.stops, self.watched) = (stops, None);
        self.condition_to_stop_for(now);
        Ok(())
    }

    /// Why to go back to a tick that has just been played with these marks, and pause there.
    pub fn mark_to_stop_for(&self, tick: u64, marks: &[Mark]) -> Option<String> {
        let is_new = self.is_playing && self.played_from != Some(tick);
        let mark = marks.iter().find(|mark| is_new && self.stops.marks.contains(&mark.kind))?;
        Some(reason(&mark.actor, &mark.text))
    }

    /// Why to pause before the coming tick. A condition counts when it comes to hold.
    pub fn condition_to_stop_for(&mut self, now: &mut Run) -> Option<String> {
        self.is_playing.then(|| self.condition_problem(now))?;
        let (StopCondition { actor, text }, watched) =
            self.stops.condition.as_ref().zip(self.watched.as_mut())?;
        let is_met = watched.condition.as_ref().is_ok_and(|it| now.meets(actor, it));
        (!std::mem::replace(&mut watched.was_met, is_met) && is_met).then(|| reason(actor, text))
    }

    /// Why the condition cannot be watched in the run as it is now.
    pub fn condition_problem(&mut self, now: &mut Run) -> Option<String> {
        let StopCondition { actor, text } = self.stops.condition.as_ref()?;
        let is_there = now.world().is_none_or(|world| world.is_running(actor));
        let is_stale =
            |it: &mut Watched| !it.program.is(now.program()) || it.condition.is_ok() != is_there;
        let was_met = self.watched.take_if(is_stale).is_some_and(|it| it.was_met);
        let watched = self.watched.get_or_insert_with(|| Watched {
            program: now.program().clone(),
            condition: now.condition(actor, text).map_err(|error| error.to_string()),
            was_met,
        });
        watched.condition.as_ref().err().cloned()
    }
}

fn reason(actor: &str, text: &str) -> String {
    if actor.is_empty() { format!("Paused: {text}") } else { format!("Paused at {actor}: {text}") }
}
