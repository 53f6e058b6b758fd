//! A question about the next decision, and the plain data that answers it.

mod asked;
mod kinds;
mod leaving;
mod probe;
mod views;

pub(crate) use asked::Asked;
pub use kinds::*;
pub use leaving::*;
pub use probe::Probe;
pub use views::*;

use crate::{Error, Program};
use ease_ir::BodyId;

/// What is asked of the next decision, and the answer as it grows.
#[derive(Clone)]
pub struct Inquiry {
    /// For "why not?": factories, each with the value to ask about.
    pub(crate) instead: Vec<Asked>,
    pub(crate) explanation: Explanation,
    pub(crate) depth: Depth,
    pub(crate) cell: Option<Probe>,
    pub(crate) parts_of: Option<ease_ir::AgentId>,
}

/// What is asked beside why.
#[derive(Clone, Copy, Default)]
pub struct Query<'a> {
    /// What might have been decided instead, such as `heading = 90 deg, speed = 5 kt`.
    pub instead: Option<&'a str>,
    /// An expression whose value is wanted.
    pub cell: Option<&'a str>,
}

/// Asks "why not?", or nothing more.
impl<'a> From<Option<&'a str>> for Query<'a> {
    fn from(instead: Option<&'a str>) -> Self {
        Self { instead, cell: None }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd)]
pub enum Depth {
    /// Only the winners, and the value of the expression that is asked about.
    Answer,
    /// The agents, the cells and the winners, which takes no sweep.
    Cells,
    Decision,
    /// All that the studio shows: also each engineer's satisfaction over the candidates, the score
    /// over each two factories, and each agent's [`Workings`].
    Charts,
}

impl Inquiry {
    pub fn new<'a>(
        program: &Program,
        body: Option<BodyId>,
        query: impl Into<Query<'a>>,
    ) -> Result<Self, Error> {
        let Query { instead, cell } = query.into();
        let instead = body.zip(instead).map(|(body, text)| Asked::all_in(program, body, text));
        let instead = instead.transpose()?.unwrap_or_default();
        Ok(Self {
            instead,
            explanation: Explanation::default(),
            depth: Depth::Decision,
            cell: cell.map(Probe::new),
            parts_of: None,
        })
    }

    pub(crate) fn of(probe: &Probe) -> Self {
        let (explanation, cell) = (Explanation::default(), Some(probe.clone()));
        Self { instead: Vec::new(), explanation, depth: Depth::Answer, cell, parts_of: None }
    }

    /// Asks only for [`Explanation::parts`].
    pub fn of_parts(agent: ease_ir::AgentId) -> Self {
        let (explanation, parts_of) = (Explanation::default(), Some(agent));
        Self { instead: Vec::new(), explanation, depth: Depth::Answer, cell: None, parts_of }
    }

    #[must_use]
    pub fn to(self, depth: Depth) -> Self {
        Self { depth, ..self }
    }

    pub fn into_explanation(self) -> Explanation {
        self.explanation
    }
}
