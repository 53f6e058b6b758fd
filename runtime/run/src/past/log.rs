//! Every mark of a run. All but the latest lie in a temporary file, so memory does not grow with them.

use super::{Mark, MarkKind};
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::time::{Duration, Instant};

const BLOCK_BYTES: usize = 256 << 10;
const MOST_BYTES: u64 = 8 << 30;

/// One request searches for this long, and the next goes on from there.
const SEARCH_TIME: Duration = Duration::from_millis(50);

const PAGE_LENGTH: usize = 100;

/// How many of a page's marks come after the tick shown, unless another page is asked for.
const AHEAD: usize = 2;

#[derive(Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct MarkFilter {
    hidden: Vec<MarkKind>,
    /// A placement, or a list of them. It may also be the receiver of a message.
    actor: Option<String>,
    /// Words that must all be there, in any case. One that starts with `-` must not.
    text: String,
}

impl MarkFilter {
    fn test(&self) -> impl Fn(&Mark) -> bool {
        let words = Vec::from_iter(self.text.split_whitespace().map(str::to_lowercase));
        move |mark| {
            let is_about = |actor: &String| {
                let mut rests = mark
                    .receiver
                    .iter()
                    .chain([&mark.actor])
                    .filter_map(|it| it.strip_prefix(actor));
                rests.any(|rest| rest.is_empty() || rest.starts_with('['))
            };
            let has_words = || {
                let text = format!("{}: {}", mark.actor, mark.text).to_lowercase();
                words.iter().all(|word| match word.strip_prefix('-') {
                    Some(unwanted) if !unwanted.is_empty() => !text.contains(unwanted),
                    _ => text.contains(word),
                })
            };
            !self.hidden.contains(&mark.kind)
                && self.actor.as_ref().is_none_or(is_about)
                && (words.is_empty() || has_words())
        }
    }
}

/// Some of the marks that pass a filter. Each index counts only such marks.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct MarkPage {
    marks: Vec<Mark>,
    start: usize,
    total: usize,
    /// The nearest ticks before and after the one shown that have a mark.
    previous: Option<u64>,
    next: Option<u64>,
    /// Whether the search has yet to reach the end. Asking again takes it further.
    is_searching: bool,
    /// Why later marks could not be kept.
    problem: Option<String>,
}

struct Block {
    last_tick: u64,
    count: usize,
    bytes: Range<u64>,
}

#[derive(Default)]
pub struct MarkLog {
    file: Option<File>,
    blocks: Vec<Block>,
    /// The marks after the last block, and roughly their size.
    recent: Vec<Mark>,
    recent_bytes: usize,
    filter: MarkFilter,
    /// How many marks pass the filter, in each block that has been searched.
    counts: Vec<usize>,
    /// The first tick that is not whole, and why.
    loss: Option<(u64, String)>,
}

impl MarkLog {
    pub(super) fn add(&mut self, mark: Mark) {
        if self.loss.is_some() {
            return;
        }
        let tick = mark.tick;
        self.recent_bytes += size_of::<Mark>() + mark.text.len();
        self.recent.push(mark);
        if self.recent_bytes >= BLOCK_BYTES {
            self.loss = self.write_block(tick).err().map(|it| (tick, ease_core::reason(&it)));
        }
    }

    fn write_block(&mut self, last_tick: u64) -> io::Result<()> {
        let start = self.blocks.last().map_or(0, |it| it.bytes.end);
        if start > MOST_BYTES {
            return Err(io::Error::other(format!("they take over {} GiB", MOST_BYTES >> 30)));
        }
        let json = serde_json::to_vec(&self.recent)?;
        let file = self.file.take().map_or_else(tempfile::tempfile, Ok)?;
        let file = self.file.insert(file);
        file.seek(SeekFrom::Start(start))?;
        file.write_all(&json)?;
        let (count, bytes) = (self.recent.len(), start..start + json.len() as u64);
        self.blocks.push(Block { last_tick, count, bytes });
        (self.recent, self.recent_bytes) = (Vec::new(), 0);
        Ok(())
    }

    /// The block after the last is the recent marks.
    fn read_block(&self, index: usize) -> io::Result<Vec<Mark>> {
        let (Some(Block { bytes, .. }), Some(mut file)) =
            (self.blocks.get(index), self.file.as_ref())
        else {
            return Ok(self.recent.clone());
        };
        let mut json = vec![0; (bytes.end - bytes.start) as usize];
        file.seek(SeekFrom::Start(bytes.start))?;
        file.read_exact(&mut json)?;
        Ok(serde_json::from_slice(&json)?)
    }

    pub(super) fn cut_from(&mut self, tick: u64) {
        let whole = self.blocks.partition_point(|it| it.last_tick < tick);
        let rest = self.read_block(whole);
        self.blocks.truncate(whole);
        self.counts.truncate(whole);
        (self.recent, self.recent_bytes) = (Vec::new(), 0);
        let loss = self.loss.take().filter(|it| it.0 < tick);
        self.add_all(rest, 0..tick);
        self.loss = self.loss.take().or(loss);
    }

    pub(super) fn forget_before(&mut self, tick: u64) {
        let old = std::mem::take(self);
        let first = old.blocks.partition_point(|it| it.last_tick < tick);
        (first..=old.blocks.len()).for_each(|it| self.add_all(old.read_block(it), tick..u64::MAX));
    }

    fn add_all(&mut self, block: io::Result<Vec<Mark>>, ticks: Range<u64>) {
        match block {
            Ok(marks) => {
                marks.into_iter().filter(|it| ticks.contains(&it.tick)).for_each(|it| self.add(it))
            }
            Err(error) => self.loss = Some((ticks.start, ease_core::reason(&error))),
        }
    }

    fn passing(&self, block: usize) -> io::Result<Vec<Mark>> {
        Ok(self.read_block(block)?.into_iter().filter(self.filter.test()).collect())
    }

    /// Counts the marks in more blocks. Gives the count in each so far, the recent marks included
    /// once it has come to them.
    fn search(&mut self, filter: MarkFilter) -> io::Result<Vec<usize>> {
        if std::mem::replace(&mut self.filter, filter) != self.filter {
            self.counts.clear();
        }
        let start = Instant::now();
        while let Some(block) = self.blocks.get(self.counts.len()) {
            let count = match self.filter == MarkFilter::default() {
                true => block.count,
                false if start.elapsed() > SEARCH_TIME => return Ok(self.counts.clone()),
                false => self.passing(self.counts.len())?.len(),
            };
            self.counts.push(count);
        }
        Ok([&self.counts[..], &[self.passing(self.blocks.len())?.len()]].concat())
    }

    fn count_before(&self, counts: &[usize], tick: u64) -> io::Result<usize> {
        let block = self.blocks.partition_point(|it| it.last_tick < tick);
        let within = if block < counts.len() { self.passing(block)? } else { Vec::new() };
        Ok(counts.iter().take(block).sum::<usize>() + within.partition_point(|it| it.tick < tick))
    }

    fn marks_at(&self, counts: &[usize], indices: Range<usize>) -> io::Result<Vec<Mark>> {
        let (mut marks, mut start) = (Vec::new(), 0);
        for (block, &count) in counts.iter().enumerate() {
            if count > 0 && start < indices.end && indices.start < start + count {
                let numbered = (start..).zip(self.passing(block)?);
                marks.extend(numbered.filter(|it| indices.contains(&it.0)).map(|it| it.1));
            }
            start += count;
        }
        Ok(marks)
    }

    /// The page that starts at an index, or else the one that leads up to `tick`.
    pub fn page(
        &mut self,
        filter: MarkFilter,
        start: Option<usize>,
        tick: u64,
    ) -> io::Result<MarkPage> {
        let counts = self.search(filter)?;
        let total = counts.iter().sum::<usize>();
        let (before, passed) =
            (self.count_before(&counts, tick)?, self.count_before(&counts, tick + 1)?);
        let end = start.map_or(passed + AHEAD, |it| it.saturating_add(PAGE_LENGTH)).min(total);
        let start = start.filter(|&it| it < end).unwrap_or(end.saturating_sub(PAGE_LENGTH));
        let tick_in =
            |indices| Ok::<_, io::Error>(self.marks_at(&counts, indices)?.pop().map(|it| it.tick));
        let problem =
            |(tick, why): &(u64, String)| format!("Events after tick {tick} are not kept: {why}.");
        Ok(MarkPage {
            marks: self.marks_at(&counts, start..end)?,
            start,
            total,
            previous: tick_in(before.saturating_sub(1)..before)?,
            next: tick_in(passed..passed + 1)?,
            is_searching: counts.len() <= self.blocks.len(),
            problem: self.loss.as_ref().map(problem),
        })
    }
}
