//! The commands, tunings and edits that a run has been given. The run is its start and this list.

use crate::protocol::{ChangeKind, ChangeState, ListedChange};
use crate::tunables;
use ease_core::Program;
use ease_run::past::{ChangeId, Outcome, Timeline};
use ease_run::{Edition, Error, Input, Tuning};
use std::time::{Duration, Instant};

/// The tick of a change that a host has yet to take.
pub const WAITING: u64 = u64::MAX;

/// Moves of one slider that follow each other this closely are listed as one change.
const GESTURE: Duration = Duration::from_millis(1500);

#[derive(Clone)]
pub enum What {
    Command {
        to: Vec<String>,
        command: String,
    },
    /// With no value, the file's holds again.
    Tuning {
        key: String,
        value: Option<f64>,
    },
    /// Other files. The program is untuned.
    Edit(Program),
}

#[derive(Clone)]
pub struct Change {
    pub id: ChangeId,
    pub tick: u64,
    pub what: What,
    /// Whether some of it bears on how the scenario starts, and so has no effect from this tick.
    pub needs_start: bool,
    /// Why a live host has refused it.
    pub refusal: Option<String>,
    /// The id under which it is listed.
    entry: ChangeId,
    text: String,
    made: Instant,
    /// The files in force after it, and what they last compiled to.
    compiled: Option<(Program, Edition)>,
}

impl Change {
    pub fn is_command(&self) -> bool {
        matches!(self.what, What::Command { .. })
    }

    pub fn tunes(&self, wanted: &str) -> bool {
        matches!(&self.what, What::Tuning { key, .. } if key == wanted)
    }
}

#[derive(Clone)]
pub struct Changes {
    /// The untuned program with which the run starts.
    pub base: Program,
    /// In the order in which they take effect.
    pub all: Vec<Change>,
}

pub type Inputs = Vec<(u64, ChangeId, Input<'static>)>;

impl Changes {
    /// A recording brings the commands and the reloads that it was made with.
    pub fn of(timeline: &Timeline) -> Self {
        let mut changes = Self { base: timeline.start().program().clone(), all: Vec::new() };
        for (tick, id, input) in timeline.changes() {
            let what = match input.clone() {
                Input::Direct { to, command } => What::Command { to, command },
                Input::Reload(edition) => What::Edit(edition.program),
                _ => continue,
            };
            changes.add(id, tick, what);
        }
        changes
    }

    /// The untuned program and the tuning that hold in a tick.
    pub fn in_force(&self, tick: u64) -> (Program, Tuning) {
        let mut state = (self.base.clone(), Tuning::new());
        self.all.iter().take_while(|it| it.tick <= tick).for_each(|it| apply(it, &mut state));
        state
    }

    /// It comes after the others of its tick.
    pub fn add(&mut self, id: ChangeId, tick: u64, what: What) -> &mut Change {
        let (place, files) =
            (self.all.partition_point(|it| it.tick <= tick), self.in_force(tick).0);
        let (text, made) = (describe(&what, &files), Instant::now());
        let change = Change {
            id,
            tick,
            what,
            entry: id,
            text,
            made,
            needs_start: false,
            refusal: None,
            compiled: None,
        };
        self.all.insert(place, change);
        &mut self.all[place]
    }

    /// Lists a tuning with the one before it, if the same slider has only just made that.
    pub fn join_gesture(&mut self, id: ChangeId, key: &str) {
        for place in 1..self.all.len() {
            let before = &self.all[place - 1];
            if self.all[place].id == id && before.tunes(key) && before.made.elapsed() < GESTURE {
                self.all[place].entry = before.entry;
            }
        }
    }

    /// Takes some changes out, and gives them.
    pub fn remove(&mut self, mut is_meant: impl FnMut(&Change) -> bool) -> Vec<Change> {
        self.all.extract_if(.., |it| is_meant(it)).collect()
    }

    pub fn remove_entry(&mut self, entry: ChangeId) -> Vec<Change> {
        self.remove(|it| it.entry == entry)
    }

    /// What the run is given. All the tunings and edits of one tick make one reload.
    pub fn inputs(&mut self) -> Result<Inputs, Error> {
        let (mut state, mut inputs) = ((self.base.clone(), Tuning::new()), Inputs::new());
        for of_tick in self.all.chunk_by_mut(|a, b| a.tick == b.tick) {
            of_tick.iter().for_each(|change| apply(change, &mut state));
            let reload = of_tick.iter().position(|it| !it.is_command());
            for (index, change) in of_tick.iter_mut().enumerate() {
                let input = match change.what.clone() {
                    What::Command { to, command } => Input::Direct { to, command },
                    _ if Some(index) == reload => Input::Reload(compile(change, &state)?),
                    _ => continue,
                };
                inputs.push((change.tick, change.id, input));
            }
        }
        Ok(inputs)
    }

    /// The entries that the page lists. `outcome` says what came of a change that has been given.
    pub fn listed(&self, outcome: impl Fn(&Change) -> Option<Outcome>) -> Vec<ListedChange> {
        let entry = |moves: &[Change]| {
            let (first, last) = (&moves[0], &moves[moves.len() - 1]);
            // The tunings and edits of one tick share the outcome of the first.
            let mut of_tick = self.all.iter().filter(|it| it.tick == last.tick && !it.is_command());
            let given = of_tick.next().filter(|_| !last.is_command()).unwrap_or(last);
            let (state, mut notes) = match last.refusal.clone().map(Err).or_else(|| outcome(given))
            {
                Some(Err(reason)) => (ChangeState::Refused, vec![reason]),
                _ if last.tick == WAITING => (ChangeState::Waiting, Vec::new()),
                Some(Ok(restarted)) => (ChangeState::Taken, restarted),
                None => (ChangeState::Ahead, Vec::new()),
            };
            notes.extend(
                (moves.len() > 1).then(|| format!("in {} steps, as the run went on", moves.len())),
            );
            let kind = match last.what {
                What::Command { .. } => ChangeKind::Command,
                What::Tuning { .. } => ChangeKind::Tuning,
                What::Edit(_) => ChangeKind::Edit,
            };
            let (tick, text) = (Some(first.tick).filter(|&it| it != WAITING), last.text.clone());
            ListedChange {
                id: last.entry,
                tick,
                kind,
                text,
                state,
                notes,
                needs_start: last.needs_start,
            }
        };
        self.all.chunk_by(|a, b| a.entry == b.entry).map(entry).collect()
    }
}

/// Such as "`kill lookout` to own, and `GAP` = 5 m".
pub fn listing(changes: &[Change]) -> String {
    let last_moves = changes.chunk_by(|a, b| a.entry == b.entry).filter_map(<[Change]>::last);
    Vec::from_iter(last_moves.map(|it| it.text.as_str())).join("; ")
}

fn apply(change: &Change, (files, tuning): &mut (Program, Tuning)) {
    match &change.what {
        _ if change.refusal.is_some() => {}
        What::Command { .. } => {}
        What::Tuning { key, value: Some(value) } => _ = tuning.insert(key.clone(), *value),
        What::Tuning { key, value: None } => _ = tuning.remove(key),
        What::Edit(edited) => {
            if !tuning.is_empty() {
                let edited = tunables::edited(files.checked(), edited.checked());
                tuning.retain(|key, _| !edited.contains(key));
            }
            *files = edited.clone();
        }
    }
}

fn compile(change: &mut Change, (files, tuning): &(Program, Tuning)) -> Result<Edition, Error> {
    let known = change.compiled.take().filter(|it| it.0.is(files) && it.1.tuning == *tuning);
    let edition = match known {
        Some((_, edition)) => edition,
        None => tunables::edition(files, tuning)?,
    };
    Ok(change.compiled.insert((files.clone(), edition)).1.clone())
}

/// `files` are those in force before the change.
fn describe(what: &What, files: &Program) -> String {
    match what {
        What::Command { to, command } => format!("{}: {command}", to.join(", ")),
        What::Tuning { key, value } => {
            let literal = tunables::all(files.checked()).find(|it| it.key == *key);
            literal.map_or_else(|| key.clone(), |it| it.describe(*value))
        }
        What::Edit(edited) => {
            let names = crate::sources::differing(files.checked(), edited.checked());
            format!(
                "the edit of {}",
                if names.is_empty() { "the program".into() } else { names.join(", ") }
            )
        }
    }
}
