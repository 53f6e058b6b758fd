//! Hunts through a scenario's runs: for one that fails, or for the values that do best.
//!
//! A hunt asks for runs in batches, and what it asks next depends only on its seed and on the rows
//! so far. So it gives the same result on any number of threads, and it goes on after an
//! interruption by reading its rows back.

mod comparison;
mod evolution;
mod falsify;
mod findings;
mod journal;
mod pursuit;
mod range;
mod rounding;
mod tune;
mod tuner;
mod writing;

pub use comparison::Tuned;
pub use falsify::Falsify;
pub use findings::Findings;
pub use journal::{Executor, Means, Stage, on_threads};
pub use tune::Tune;
pub use writing::{extension, literal};

use crate::Error;
use crate::trials::Row;
use ease_ir::{Measure, Scenario};

/// A measure that a hunt drives down or up.
#[derive(Clone)]
pub struct Aim {
    pub measure: String,
    pub is_up: bool,
}

impl Aim {
    /// The measure's value, with the sign that makes less better.
    fn cost(&self, row: &Row) -> Option<f64> {
        let value = row.measures.get(&self.measure)?.as_f64()?;
        Some(if self.is_up { -value } else { value })
    }

    /// The measure, which at least one scenario must have, and which has one dimension in all.
    fn find<'a>(&self, scenarios: &[&'a Scenario]) -> Result<&'a Measure, Error> {
        let (all, name) = (|| scenarios.iter().flat_map(|it| &it.measures), &self.measure);
        let mut found = all().filter(|it| it.name == *name);
        let Some(first) = found.next() else {
            let help = match ease_syntax::closest(name, all().map(|it| &*it.name)) {
                Some(near) => format!("did you mean `{near}`?"),
                None => "add one, such as `measure closest = min distance(a, b)`".to_owned(),
            };
            return Err(Error::refused(format!(
                "the scenario has no measure `{name:.200}`; {help}"
            )));
        };
        match found.all(|it| it.ty == first.ty) {
            true => Ok(first),
            false => {
                Err(Error::refused(format!("the scenarios' measures `{name}` differ in type")))
            }
        }
    }
}
