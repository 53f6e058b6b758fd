use super::{Expr, Invocation, Name};
use crate::{Keyword, Span};

/// A command to a running actor.
#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    pub kind: CommandKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum CommandKind {
    Spawn(Box<Spawn>),
    Kill(Vec<Indexed>),
    Priority(Vec<Indexed>, Expr),
    Suspend(Vec<Indexed>),
    Resume(Vec<Indexed>),
    /// With an empty path, the actor's own state.
    Goto(Vec<Indexed>, Invocation),
    Order(Invocation),
    /// An order's spoken phrase, in quotes.
    Say(Phrase),
}

/// One name in a path or among a `direct`'s targets: `lookout` or `KeepClear[7]`.
#[derive(Clone, Debug, PartialEq)]
pub struct Indexed {
    pub name: Name,
    /// The 2 of `GoTo#2`, which only a command from outside can have.
    pub number: Option<u32>,
    pub index: Option<Expr>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Phrase {
    pub text: String,
    pub span: Span,
}

/// `spawn [name =] Agent(args) [priority e] [under path] [for time]`
#[derive(Clone, Debug, PartialEq)]
pub struct Spawn {
    pub name: Option<Name>,
    pub agent: Invocation,
    pub priority: Option<Expr>,
    pub under: Option<Vec<Indexed>>,
    pub duration: Option<Expr>,
}

/// `at 60 s direct own, fleet[2]: kill voyage`, or `every 3 min direct ...`
#[derive(Clone, Debug, PartialEq)]
pub struct Direct {
    /// The time after `at`, or the period after `every`.
    pub at: Expr,
    pub is_repeated: bool,
    pub targets: Vec<Indexed>,
    pub command: Command,
}

impl Command {
    /// The keywords that open one.
    pub const VERBS: [Keyword; 7] = {
        use Keyword::*;
        [Spawn, Kill, Priority, Suspend, Resume, Goto, Order]
    };

    /// The contracts that it names, from the actor down.
    pub fn path(&self) -> &[Indexed] {
        use CommandKind::*;
        match &self.kind {
            Spawn(spawn) => spawn.under.as_deref().unwrap_or_default(),
            Kill(path) | Priority(path, _) | Suspend(path) | Resume(path) | Goto(path, _) => path,
            Order(_) | Say(_) => &[],
        }
    }

    pub fn invocation(&self) -> Option<&Invocation> {
        match &self.kind {
            CommandKind::Spawn(spawn) => Some(&spawn.agent),
            CommandKind::Goto(_, called) | CommandKind::Order(called) => Some(called),
            _ => None,
        }
    }

    /// The expressions that stand directly in it.
    pub fn values(&self) -> impl Iterator<Item = &Expr> {
        let settings = match &self.kind {
            CommandKind::Spawn(spawn) => [spawn.priority.as_ref(), spawn.duration.as_ref()],
            CommandKind::Priority(_, priority) => [Some(priority), None],
            _ => [None, None],
        };
        let arguments = self.invocation().into_iter().flat_map(|it| &it.arguments);
        let indices = self.path().iter().filter_map(|step| step.index.as_ref());
        indices.chain(arguments.map(|it| &it.value)).chain(settings.into_iter().flatten())
    }
}
