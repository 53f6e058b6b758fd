//! All the inputs that have reached a run, by the tick that they came before.

use super::Clock;
use super::marks::{Mark, of_host_input};
use crate::{Error, Input, Run};
use std::collections::VecDeque;

/// Names a command or a reload that a person has given.
pub type ChangeId = u64;

/// What a change had to start again, or why the run refused it.
pub type Outcome = Result<Vec<String>, String>;

enum Entry {
    Change(ChangeId, Box<Input<'static>>),
    /// A host's input as JSON, in which it takes far less room.
    Host(Box<str>),
}

impl Entry {
    fn size(&self) -> usize {
        size_of::<(u64, Self)>() + if let Self::Host(json) = self { json.len() } else { 0 }
    }

    fn is(&self, change: ChangeId) -> bool {
        matches!(self, Self::Change(id, _) if *id == change)
    }
}

/// What came of one tick's inputs.
#[derive(Default)]
pub(crate) struct Fed {
    pub outcomes: Vec<(ChangeId, Outcome)>,
    /// What the host gave that is worth listing.
    pub marks: Vec<Mark>,
    /// Why the first of the host's inputs that does not fit a changed run was passed over.
    pub problem: Option<Error>,
}

pub struct Script {
    /// In the order of their ticks.
    entries: VecDeque<(u64, Entry)>,
    pub clock: Clock,
    size: usize,
    next_id: ChangeId,
}

impl Script {
    pub(crate) fn starting_with(run: &Run) -> Self {
        let clock = Clock::new(run.moment(), run.dt());
        Self { entries: VecDeque::new(), clock, size: 0, next_id: 0 }
    }

    /// An empty script, whose ids go on from this one's.
    pub(crate) fn for_another(&self, run: &Run) -> Self {
        Self { next_id: self.next_id, ..Self::starting_with(run) }
    }

    pub(crate) fn new_id(&mut self) -> ChangeId {
        self.next_id += 1;
        self.next_id
    }

    /// The input comes after the others of its tick.
    pub(crate) fn add(&mut self, tick: u64, input: Input) {
        if let Input::Dt(dt) = input {
            self.clock.set_length(tick, dt);
        }
        let entry = match input.is_from_host() {
            true => Entry::Host(serde_json::to_string(&input).unwrap_or_default().into()),
            false => Entry::Change(self.new_id(), Box::new(input.into_owned())),
        };
        self.insert(tick, entry);
    }

    fn insert(&mut self, tick: u64, entry: Entry) {
        self.size += entry.size();
        self.entries.insert(self.entries.partition_point(|it| it.0 <= tick), (tick, entry));
    }

    pub(crate) fn changes(&self) -> impl Iterator<Item = (u64, ChangeId, &Input<'static>)> {
        self.entries.iter().filter_map(|(tick, entry)| match entry {
            Entry::Change(id, input) => Some((*tick, *id, &**input)),
            Entry::Host(_) => None,
        })
    }

    /// These are the changes from now on. One that stays at its tick keeps its place among the
    /// host's inputs.
    pub(crate) fn set_changes(&mut self, changes: Vec<(u64, ChangeId, Input<'static>)>) {
        self.keep(|(tick, entry)| {
            matches!(entry, Entry::Host(_))
                || changes.iter().any(|it| it.0 == *tick && entry.is(it.1))
        });
        for (tick, id, input) in changes {
            let (entry, start) = (
                Entry::Change(id, Box::new(input)),
                self.entries.partition_point(|it| it.0 < tick),
            );
            let mut of_tick = self.entries.range_mut(start..).take_while(|it| it.0 == tick);
            match of_tick.find(|it| it.1.is(id)) {
                Some(known) => known.1 = entry,
                None => self.insert(tick, entry),
            }
        }
    }

    /// Gives a run the inputs of its coming tick.
    pub(crate) fn feed(&self, run: &mut Run) -> Fed {
        let (tick, mut fed) = (run.moment().tick, Fed::default());
        let due = self.entries.range(self.entries.partition_point(|it| it.0 < tick)..);
        for (_, entry) in due.take_while(|it| it.0 == tick) {
            match entry {
                Entry::Change(id, input) => {
                    let outcome = run.give(Input::clone(input));
                    fed.outcomes.push((*id, outcome.map_err(|error| error.to_string())));
                }
                Entry::Host(json) => {
                    let input = ease_core::parse_nested(json).map_err(Error::refused);
                    fed.marks.extend(input.iter().filter_map(|it| of_host_input(run, it)));
                    fed.problem = fed.problem.or(input.and_then(|it| run.give(it)).err());
                }
            }
        }
        fed
    }

    pub(crate) fn forget_before(&mut self, tick: u64) {
        self.keep(|(at, _)| *at >= tick);
        self.clock.forget_before(tick);
    }

    /// The bytes that the script occupies.
    pub(crate) fn size(&self) -> usize {
        self.size
    }

    fn keep(&mut self, is_kept: impl FnMut(&(u64, Entry)) -> bool) {
        self.entries.retain(is_kept);
        self.size = self.entries.iter().map(|(_, entry)| entry.size()).sum();
    }
}
