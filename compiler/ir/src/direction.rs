//! Commands to a running actor.
//!
//! Every function in a command takes one parameter, a tuple: the arguments of the order that it
//! stands in, what its scenario captured, or nothing. It reads only [`crate::Frame::Body`], and is
//! interpreted once, when the command is applied.

use crate::{Actors, AgentId, FunctionId, OrderId, Span};

#[derive(Clone, Debug)]
pub struct Command {
    pub kind: CommandKind,
    pub span: Span,
}

/// Contract names from the actor down; empty for the actor itself. Only the running tree can resolve it.
pub type Path = Vec<PathStep>;

#[derive(Clone, Debug)]
pub struct PathStep {
    pub name: String,
    /// Picks one of several that have the name.
    pub number: Option<u32>,
    /// Gives, in its first slot, an element's position or the number of its `Id`.
    pub element: Option<FunctionId>,
}

#[derive(Clone, Debug)]
pub enum CommandKind {
    Spawn(Spawn),
    Kill(Path),
    /// The function gives a Number.
    Priority(Path, FunctionId),
    Suspend(Path),
    Resume(Path),
    /// One choice for each agent that has a state of this name which the arguments fit: the agent,
    /// the state's index, and a function that gives all the state's parameters as a tuple.
    Goto {
        path: Path,
        state: String,
        choices: Vec<(AgentId, usize, FunctionId)>,
    },
    /// The function gives all the order's parameters as a tuple.
    Order(OrderId, FunctionId),
}

#[derive(Clone, Debug)]
pub struct Spawn {
    pub name: Option<String>,
    pub agent: AgentId,
    /// Gives all the agent's parameters as a tuple.
    pub arguments: FunctionId,
    /// Gives a Number.
    pub priority: Option<FunctionId>,
    pub under: Path,
    /// Gives a Time.
    pub duration: Option<FunctionId>,
}

/// No order gives itself, directly or not.
#[derive(Clone, Debug)]
pub struct Order {
    pub name: String,
    pub commands: Vec<Command>,
}

/// A scenario's `at 60 s direct own: kill voyage`.
#[derive(Clone, Debug)]
pub struct Direct {
    /// Gives a Time. Like the other two kinds of function here, it is the scenario's, and reads no placement.
    pub at: FunctionId,
    /// Whether that time is a period.
    pub is_repeated: bool,
    pub targets: Actors,
    /// Gives the tuple that the command takes: the scenario's parameters and cells that it reads.
    pub captured: FunctionId,
    pub command: Command,
}

impl CommandKind {
    /// The contracts that it names, from the actor down.
    pub fn path(&self) -> &[PathStep] {
        match self {
            Self::Spawn(Spawn { under: path, .. }) | Self::Goto { path, .. } => path,
            Self::Kill(path)
            | Self::Priority(path, _)
            | Self::Suspend(path)
            | Self::Resume(path) => path,
            Self::Order(..) => &[],
        }
    }
}
