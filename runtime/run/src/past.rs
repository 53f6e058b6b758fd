//! A run's past: any tick of it can be gone back to, questioned and changed.

mod clock;
mod curve;
mod log;
mod marks;
mod plots;
mod script;
mod series;
mod timeline;
mod tracks;

pub use clock::Clock;
pub use curve::CurvePoint;
pub use log::{MarkFilter, MarkLog, MarkPage};
pub use marks::{Mark, MarkKind, Marks};
pub use plots::{DrawnPlot, Plots, Plotted};
pub(crate) use script::Script;
pub use script::{ChangeId, Outcome};
pub use timeline::Timeline;
pub use tracks::{SampledTrack, SampledTracks};
