//! The time of each tick, when a host varies their length.

use crate::Moment;
use std::collections::VecDeque;

#[derive(Clone)]
pub struct Clock {
    /// Each moment from which the ticks have another length, with that length. There is always one.
    lengths: VecDeque<(Moment, f64)>,
}

impl Clock {
    pub(crate) fn new(start: Moment, dt: f64) -> Self {
        Self { lengths: VecDeque::from([(start, dt)]) }
    }

    /// Ticks must come in order.
    pub(crate) fn set_length(&mut self, tick: u64, dt: f64) {
        if self.lengths.back().is_some_and(|it| it.1 != dt) {
            self.lengths.push_back((Moment { tick, time: self.time_of(tick) }, dt));
        }
    }

    fn stretch_of(&self, tick: u64) -> usize {
        self.lengths.partition_point(|it| it.0.tick <= tick).saturating_sub(1)
    }

    pub fn time_of(&self, tick: u64) -> f64 {
        let (from, dt) = self.lengths[self.stretch_of(tick)];
        from.time + tick.saturating_sub(from.tick) as f64 * dt
    }

    /// At most about `count` ticks with their times, from `first` to `last`. The times between two
    /// of them are evenly spaced, or nearly so if there are too many lengths.
    pub fn outline(&self, first: u64, last: u64, count: usize) -> Vec<(u64, f64)> {
        let turns = self.lengths.iter().step_by(self.lengths.len().div_ceil(count));
        let inner = turns.map(|it| it.0.tick).filter(|tick| (first + 1..last).contains(tick));
        let ticks = [first].into_iter().chain(inner).chain([last.max(first + 1)]);
        ticks.map(|tick| (tick, self.time_of(tick))).collect()
    }

    pub(crate) fn forget_before(&mut self, tick: u64) {
        self.lengths.drain(..self.stretch_of(tick));
    }
}
