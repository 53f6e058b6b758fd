//! Those who see each tick of a run: the files that it writes, and the studio.

mod acmi;
mod geojson;
mod messages;
mod plot;
mod positions;
mod series;
mod table;

pub use acmi::Acmi;
pub use geojson::GeoJson;
pub use messages::MessageLog;
pub use plot::Plot;
pub use positions::PositionTable;
pub use series::{SeriesChart, SeriesColumns, SeriesTable};

use crate::{Error, Input, Moment, Subject};
use std::any::Any;

/// A tick that has just run.
pub struct Tick<'a> {
    pub moment: Moment,
    /// All that the run took since the tick before, in order.
    pub inputs: &'a [Input<'static>],
}

pub trait Observer: Any + Send + Sync {
    /// An error keeps the tick from running.
    fn before_tick(&mut self, _subject: &Subject) -> Result<(), Error> {
        Ok(())
    }

    /// It must not change the run; `subject` is mutable because drawing a scene needs scratch space.
    fn after_tick(&mut self, subject: &mut Subject, tick: &Tick) -> Result<(), Error>;

    /// Called once, when it will see no more ticks.
    fn finish(self: Box<Self>, _subject: &Subject) -> Result<(), Error> {
        Ok(())
    }

    /// Something that it wants the run to take before the next tick.
    fn next_input(&mut self) -> Option<Input<'static>> {
        None
    }

    /// Hears why the run did not take what [`Self::next_input`] last gave.
    fn input_refused(&mut self, _error: &Error) {}

    /// Whether it has found, since the last call, that the files were saved with a mistake.
    fn take_failed_reload(&mut self) -> bool {
        false
    }
}
