//! The ways to look into an actor: why as text, recordings and the studio.

use crate::{Actor, Error};
use std::path::Path;

impl Actor {
    /// Says, as `ease why` does, why it would decide as it will in a tick of `dt` seconds with its
    /// sensors as they stand. It asks a copy, so no tick runs.
    ///
    /// Give `why_not`, such as `heading = 90 deg`, to ask about other values. Or give `cell`, such as
    /// `voyage.GoTo.off_course`, to see a cell with its inputs.
    pub fn why(&self, dt: f64, why_not: Option<&str>, cell: Option<&str>) -> Result<String, Error> {
        Ok(self.run.why_hosted(dt, why_not, cell)?)
    }

    /// Records every later tick to a file, for `ease replay`, `ease why` and `ease studio`.
    /// [`Self::stop_recording`] finishes the file, and so does dropping the actor.
    ///
    /// An actor with a bound `extern fn` or a deadline is refused. If a write fails, the step gives
    /// an [`Error::File`] after its tick has run, and the recording ends.
    pub fn record(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(self.run.record(path.as_ref(), self.root.as_deref())?)
    }

    /// Finishes the recording, if there is one.
    pub fn stop_recording(&mut self) -> Result<(), Error> {
        Ok(self.run.stop_recording()?)
    }

    /// Serves the studio's page for this actor, and gives its address. Port 0 picks a free one.
    /// Commands and edits that are made there take effect at the start of the next step.
    ///
    /// It needs the feature `studio`. An actor with a bound `extern fn` or a deadline is refused.
    #[cfg(feature = "studio")]
    pub fn open_studio(&mut self, port: u16) -> Result<String, Error> {
        let closing = ease_studio::Closing::WithRun;
        Ok(ease_studio::Link::attach(&mut self.run, self.root.as_deref(), port, closing)?)
    }

    /// Frees the studio's port and threads, if it is open. So does dropping the actor.
    #[cfg(feature = "studio")]
    pub fn close_studio(&mut self) {
        self.run.dismiss::<ease_studio::Link>().expect("the studio has nothing to finish");
    }
}
