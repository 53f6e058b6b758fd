//! Runs of scenarios that each come to one row. Sweeps and hunts are made of them.

mod runner;
mod sheet;

pub use runner::{Runner, Trial};
pub use sheet::Sheet;

use crate::Error;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::collections::BTreeMap;
use std::num::NonZero;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc;

pub(crate) const MOST_RUNS: u64 = 100_000_000;

/// A run that is yet to be made.
#[derive(Clone, Debug, PartialEq)]
pub struct Attempt {
    pub call: String,
    pub seed: u64,
}

/// What one run came to. Quantities are in SI.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub call: String,
    pub seed: u64,
    /// Those that vary.
    pub arguments: Map<String, Value>,
    pub passed: bool,
    pub ticks: u64,
    pub measures: Map<String, Value>,
    /// The expectations that failed, or why the run could not start.
    pub failures: Vec<String>,
    /// A checksum of the sources, and the budget if there is one.
    pub program: String,
    /// In a hunt, as [`ease_simulator::Margin::all_of`] lists them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub margins: Vec<f64>,
}

impl Row {
    pub fn attempt(&self) -> Attempt {
        Attempt { call: self.call.clone(), seed: self.seed }
    }

    pub fn could_not_start(&self) -> bool {
        self.ticks == 0 && !self.failures.is_empty()
    }

    /// The least of the margins, which is below zero exactly if the run failed.
    pub fn margin(&self) -> f64 {
        let least = self.margins.iter().copied().fold(ease_ir::CERTAIN, f64::min);
        if self.passed || least < 0.0 { least } else { -ease_ir::CERTAIN }
    }
}

pub(crate) fn wrong_call(problem: String) -> ease_simulator::Error {
    ease_core::Error::Call(problem).into()
}

pub fn with_argument(call: &str, name: &str, value: &str) -> String {
    match call.strip_suffix(')').map(|open| open.trim_end().trim_end_matches(',')) {
        None => format!("{call}({name}: {value})"),
        Some(open) if open.ends_with('(') => format!("{open}{name}: {value})"),
        Some(open) => format!("{open}, {name}: {value})"),
    }
}

/// Makes runs side by side, and hands their rows to `take` in order. No `threads` means one on each core.
pub(crate) fn in_order(
    runs: Range<u64>,
    threads: usize,
    make: impl Fn(u64) -> Result<Row, ease_simulator::Error> + Sync,
    mut take: impl FnMut(u64, Row) -> Result<(), Error>,
) -> Result<(), Error> {
    let threads = NonZero::new(threads).or(std::thread::available_parallelism().ok());
    let threads = threads.map_or(1, NonZero::get).min(runs.clone().count());
    let (next, (sender, finished)) = (AtomicU64::new(runs.start), mpsc::sync_channel(threads));
    let work = |sender: mpsc::SyncSender<_>| {
        let due = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        due.take_while(|&run| run < runs.end).try_for_each(|run| sender.send((run, make(run))).ok())
    };
    std::thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, threads) {
            let started = std::thread::Builder::new().spawn_scoped(scope, || work(sender));
            started
                .map_err(|error| Error::refused(format!("cannot start the threads: {error}")))?;
        }
        let (mut due, mut early) = (runs.start, BTreeMap::new());
        for (run, row) in finished {
            early.insert(run, row?);
            while let Some(row) = early.remove(&due) {
                take(due, row)?;
                due += 1;
            }
        }
        Ok(())
    })
}
