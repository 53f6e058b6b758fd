//! Expressions over time. A copy of the run plays the past again, and reads them in every tick.

use super::curve::{Curve, CurvePoint};
use super::script::Script;
use super::series::WithSeries;
use crate::{Error, Input, Run};
use ease_core::{Probe, Program, Reading};
use serde::{Deserialize, Serialize};

const MOST_PLOTS: usize = 8;

/// The versions of the program that are kept with their series added.
const MOST_VERSIONS: usize = 4;

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Plotted {
    /// The placement whose cells it names. With none, it is as the scenario would write it.
    placement: Option<String>,
    expression: String,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct DrawnPlot {
    plotted: Plotted,
    unit: String,
    /// One for each part of a vector. Each has its least and its greatest value of every stretch.
    curves: Vec<Vec<CurvePoint>>,
    /// The numbers in the tick shown. If there are none, `reason` says why.
    reading: Vec<f64>,
    reason: Option<String>,
    /// The first tick that has yet to be read.
    next: u64,
}

struct Plot {
    plotted: Plotted,
    probe: Probe,
    /// In SI, since a reload may change the unit.
    curves: Vec<Curve>,
    /// The unit and its size.
    unit: Option<(String, f64)>,
    first: u64,
    next: u64,
}

impl Plot {
    fn new(plotted: Plotted, first: u64) -> Self {
        let probe = Probe::new(&plotted.expression);
        Self {
            plotted,
            probe,
            curves: vec![Curve::starting_at(first)],
            unit: None,
            first,
            next: first,
        }
    }

    fn add(&mut self, Reading { numbers, unit, scale }: Reading) {
        while self.curves.len() < numbers.len() {
            self.curves.push(Curve::starting_at(self.first));
        }
        for (part, curve) in self.curves.iter_mut().enumerate() {
            curve.add(self.next, numbers.get(part).map(|it| it * scale));
        }
        self.unit = self
            .unit
            .take()
            .filter(|_| numbers.is_empty())
            .or((scale > 0.0).then_some((unit, scale)));
        self.next += 1;
    }

    fn drawn(&self, reading: Result<Reading, String>) -> DrawnPlot {
        let (reason, reading) = (reading.as_ref().err().cloned(), reading.unwrap_or_default());
        let (unit, scale) = match &self.unit {
            Some(unit) if reading.numbers.is_empty() => unit.clone(),
            _ => (reading.unit, reading.scale),
        };
        let in_unit = |(tick, value): CurvePoint| (tick, value.map(|it| it / scale));
        let curves = self.curves.iter().map(|it| it.points().into_iter().map(in_unit).collect());
        let (plotted, next) = (self.plotted.clone(), self.next);
        DrawnPlot {
            plotted,
            unit,
            curves: curves.collect(),
            reading: reading.numbers,
            reason,
            next,
        }
    }
}

/// An expression, and the name of its series or why it has none.
type AddedSeries = (String, Result<String, String>);

/// A copy of the run, and the program that it had when the series were last added to it.
struct Reader {
    run: Run,
    series: Option<(Program, Vec<AddedSeries>)>,
}

#[derive(Default)]
pub struct Plots {
    all: Vec<Plot>,
    /// It stands before a tick whose inputs it has not been given.
    reader: Option<Reader>,
    versions: Vec<(Program, WithSeries)>,
}

impl Plots {
    pub(super) fn choose(&mut self, chosen: Vec<Plotted>, first: u64) -> Result<(), Error> {
        if chosen.len() > MOST_PLOTS {
            return Err(Error::refused(format!(
                "there can be no more than {MOST_PLOTS} plots at once"
            )));
        }
        let mut old = std::mem::take(self).all;
        let mut plot = |plotted| match old.iter().position(|it| it.plotted == plotted) {
            Some(known) => old.remove(known),
            None => Plot::new(plotted, first),
        };
        self.all = chosen.into_iter().map(&mut plot).collect();
        Ok(())
    }

    /// Every plot is read again from this tick, with nothing before it.
    pub(super) fn start_again(&mut self, first: u64) {
        let old = std::mem::take(self).all;
        self.all = old.into_iter().map(|it| Plot::new(it.plotted, first)).collect();
    }

    pub(super) fn cut_from(&mut self, tick: u64) {
        self.reader = None;
        for plot in self.all.iter_mut().filter(|it| it.next > tick) {
            plot.curves.iter_mut().for_each(|curve| plot.next = curve.cut_from(tick));
        }
    }

    /// The first tick that some plot has yet to read.
    pub(super) fn next(&self) -> Option<u64> {
        self.all.iter().map(|it| it.next).min()
    }

    /// Takes the reader one tick on. If there is none yet, it starts from `keyframe`.
    pub(super) fn advance(&mut self, keyframe: &Run, script: &Script) {
        let mut reader =
            self.reader.take().unwrap_or_else(|| Reader { run: keyframe.clone(), series: None });
        let tick = reader.run.moment().tick;
        script.feed(&mut reader.run);
        let readings = self.read(&mut reader, |plot| plot.next == tick);
        for (plot, reading) in self.all.iter_mut().filter(|it| it.next == tick).zip(readings) {
            plot.add(reading.unwrap_or_default());
        }
        // A copy that a limit has broken off would hold the plots up for ever.
        if reader.run.moment().tick == tick {
            self.all.iter_mut().for_each(|plot| plot.next = u64::MAX);
        }
        self.reader = Some(reader);
    }

    /// `now` stands before the tick that is shown.
    pub fn drawn(&mut self, now: &Run) -> Vec<DrawnPlot> {
        if self.all.is_empty() {
            return Vec::new();
        }
        let readings = self.read(&mut Reader { run: now.clone(), series: None }, |_| true);
        self.all.iter().zip(readings).map(|(plot, reading)| plot.drawn(reading)).collect()
    }

    /// Runs one tick, and gives the readings of some plots in it.
    fn read(
        &mut self,
        reader: &mut Reader,
        is_due: impl Fn(&Plot) -> bool,
    ) -> Vec<Result<Reading, String>> {
        let refusal = self.add_series(reader).err();
        let Reader { run, series } = reader;
        let due = || self.all.iter().filter(|it| is_due(it));
        let cells = due().map(|it| Some(run.read(it.plotted.placement.as_ref()?, &it.probe)));
        let (cells, was_over) = (Vec::from_iter(cells), run.is_over());
        _ = run.step();
        let of_series = |expression: &String| {
            refusal.clone().map_or(Ok(()), Err)?;
            let mut names = series.iter().flat_map(|it| &it.1);
            let name =
                names.find(|it| it.0 == *expression).ok_or("there is no scenario")?.1.clone()?;
            let sample = run.world().and_then(|world| world.series().find(|it| it.name() == name));
            let sample = sample.filter(|_| !was_over).ok_or("the run is over")?;
            let value =
                sample.value.filter(|it| it.is_finite()).ok_or("it has no value in this tick")?;
            let unit = sample.unit();
            Ok(Reading { numbers: vec![value / unit.scale], unit: unit.name, scale: unit.scale })
        };
        due()
            .zip(cells)
            .map(|(it, cell)| cell.unwrap_or_else(|| of_series(&it.plotted.expression)))
            .collect()
    }

    fn add_series(&mut self, Reader { run, series }: &mut Reader) -> Result<(), String> {
        let of_scenario = self.all.iter().map(|it| &it.plotted).filter(|it| it.placement.is_none());
        let mut expressions = of_scenario.map(|it| it.expression.as_str()).peekable();
        let is_ready = series.as_ref().is_some_and(|it| it.0.is(run.program()));
        if is_ready || expressions.peek().is_none() || run.world().is_none() {
            return Ok(());
        }
        let known = self.versions.iter().position(|it| it.0.is(run.program()));
        let version = known.map(|it| self.versions.remove(it)).unwrap_or_else(|| {
            (run.program().clone(), WithSeries::new(run.program(), run.name(), expressions))
        });
        self.versions.insert(0, version);
        self.versions.truncate(MOST_VERSIONS);
        let WithSeries { program, names } = &self.versions[0].1;
        let reloaded = run.give(Input::reload(program));
        *series = Some((run.program().clone(), names.clone()));
        reloaded.map(drop).map_err(|error| error.to_string())
    }
}
