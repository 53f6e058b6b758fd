//! One running agent, and how each of its jobs stands.

use crate::Event;
use ease_ir::*;
use serde::{Deserialize, Serialize};
use std::sync::{Arc, LazyLock};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct NodeId(pub(super) u32);

/// Why an agent failed. Those that the failure passes through share it.
pub(crate) type Failure = Arc<Event>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Phase {
    /// Contracted, but not yet stepped.
    #[default]
    Waiting,
    Working,
    Done,
    Failed,
    /// In the pool, to be used again for the same kind of agent.
    Free,
}

pub(super) const NO_STATE: u32 = u32::MAX;

/// Stands for the job of an agent that was spawned.
pub(crate) const SPAWNED: u32 = u32::MAX;

#[derive(Clone)]
pub(crate) struct Node {
    pub agent: AgentId,
    pub frame: u32,
    /// The agent's manager, and the index of the manager's job that it serves.
    pub parent: Option<(NodeId, u32)>,
    pub(super) state: u32,
    pub phase: Phase,
    pub suspended: bool,
    /// It or a manager above it was suspended, and it has had no turn since.
    pub is_paused: bool,
    pub blocked: bool,
    /// One of the agent's requirements was relaxed in the last negotiation.
    pub relaxed: bool,
    /// The agent's manager has not yet learnt that it failed.
    pub failure_is_news: bool,
    /// The agent's arguments are in the heap, and not written anew in each tick.
    pub holds_arguments: bool,
    pub failure: Option<Failure>,
    /// Under a `for`: its element's id or position. As a step: which one.
    pub key: u64,
    /// Stands for `key` in random draws.
    pub draw_key: u64,
    /// The id of the agent's element, if that is a text.
    pub label: Option<Box<str>>,
    pub element: Element,
    /// With `linger`, the type of the one-element list in the heap that `element` points at.
    pub lingering_type: Option<TypeId>,
    /// Nanoseconds since the agent's element went; `elapsed` is those in its state.
    pub absent: i64,
    pub elapsed: i64,
    pub jobs: Box<[JobState]>,
    pub(super) extras: Option<Box<Extras>>,
}

/// What few agents have: the marks of commands and of a reload.
#[derive(Clone, Default)]
pub(crate) struct Extras {
    pub steering: Steering,
    pub spawning: Option<Spawning>,
    /// The agents that were spawned under it.
    pub spawned: Vec<NodeId>,
    /// The state to go to when it is next stepped, with its arguments.
    pub goto: Option<(usize, Vec<Slot>)>,
    /// Indices of vars that a reload has added, and that still need their first values.
    pub unstarted_vars: Vec<usize>,
    /// Indices of a step's parameters that a reload has added, and that still need values.
    pub unset_arguments: Vec<usize>,
    /// The number of what a proxy has asked, or of the assignment that a spawned agent does for another actor.
    pub conversation: Option<u64>,
    pub motion: Option<super::motion::Motion>,
    /// What its `using` gave: an entity, or a zero Int for none.
    pub tool: Option<(TypeId, Slot)>,
    pub leaving: Option<Box<super::leaving::Leaving>>,
    /// The agents whose contracts it has broken, and whose exits are not yet over. In the order of their jobs.
    pub leavers: Vec<NodeId>,
    /// The tick since which it would be at work, if it did not have to wait for an exit.
    pub due_since: Option<u64>,
    /// By the index of a `when ... for`, the nanoseconds for which its condition has held. Sorted.
    pub holds: Vec<(usize, i64)>,
    /// Each `log` line that holds, with the key of each element for which it does. Sorted.
    pub logged: Vec<(usize, u64)>,
    pub rounds: Option<Box<super::rounds::Rounds>>,
}

/// What commands have done to an agent, or to a job and so to each agent that it starts.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Steering {
    pub killed: bool,
    pub suspended: bool,
    pub priority: Option<f64>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Spawning {
    pub name: String,
    /// Nanoseconds, if it was spawned `for` a time.
    pub left: Option<i64>,
    /// Its place among its namesakes. A snapshot leaves out a 1, which restoring gives again.
    #[serde(default, skip_serializing_if = "is_first")]
    pub number: u32,
}

impl Spawning {
    /// It gets its number when it is added to the tree.
    pub fn new(name: String, left: Option<i64>) -> Self {
        Self { name, left, number: 0 }
    }
}

fn is_first(number: &u32) -> bool {
    *number <= 1
}

/// How one job of a manager stands.
#[derive(Clone, Default)]
pub(crate) struct JobState {
    pub members: Vec<NodeId>,
    /// The step that has been reached, and the next element of its list.
    pub step: usize,
    pub next_element: u32,
    pub step_list: Option<(TypeId, Slot)>,
    pub agenda: Option<Box<Agenda>>,
    /// The job failed as a whole, and stays ended.
    pub failure: Option<Failure>,
    /// How it had ended when its state was last left. A scenario reads this.
    /// If it was done, whether it was killed.
    pub outcome: Option<Result<bool, Failure>>,
    /// For steps, `killed` says that one of them was.
    pub steering: Steering,
}

/// The steps that are still to come after a reload has moved some, last first. It starts with their count.
#[derive(Clone)]
pub(crate) struct Agenda(Vec<usize>);

impl Agenda {
    /// For those after the first of `left`. None is needed if they are just those that follow it.
    pub fn after(left: &[usize], count: usize) -> Option<Box<Self>> {
        let (&first, rest) = left.split_first()?;
        let is_plain = rest.iter().copied().eq(first + 1..count);
        (!is_plain).then(|| Box::new(Self(rest.iter().copied().chain([count]).rev().collect())))
    }

    /// In the order in which they run.
    pub fn steps(&self) -> impl Iterator<Item = usize> {
        self.0.iter().skip(1).rev().copied()
    }
}

impl JobState {
    pub fn go_to_next_step(&mut self) {
        self.step = self.agenda.as_mut().and_then(|agenda| agenda.0.pop()).unwrap_or(self.step + 1);
        self.agenda.take_if(|agenda| agenda.0.is_empty());
        (self.next_element, self.step_list) = (0, None);
    }

    /// Whether a contract has ended as a whole.
    pub fn has_ended(&self) -> bool {
        self.failure.is_some() || self.steering.killed
    }
}

/// What a manager sees of a job.
#[derive(Default)]
pub(crate) struct Status<'a> {
    pub done: bool,
    pub blocked: bool,
    pub killed: bool,
    pub failure: Option<&'a Failure>,
}

impl Status<'_> {
    /// In the order of [`ease_ir::status`].
    pub fn flags(&self) -> [Slot; status::REASON] {
        [self.done, self.failure.is_some(), self.blocked, self.killed].map(Slot::from)
    }
}

impl Node {
    pub fn steering(&self) -> Steering {
        self.extras.as_ref().map_or_else(Steering::default, |extras| extras.steering)
    }

    pub fn spawned(&self) -> &[NodeId] {
        self.extras.as_ref().map_or(&[], |extras| &extras.spawned)
    }

    pub fn extras(&self) -> &Extras {
        static NONE: LazyLock<Extras> = LazyLock::new(Extras::default);
        self.extras.as_deref().unwrap_or_else(|| &NONE)
    }

    pub fn extras_mut(&mut self) -> &mut Extras {
        self.extras.get_or_insert_default()
    }

    pub fn extras_if_any(&mut self) -> Option<&mut Extras> {
        self.extras.as_deref_mut()
    }

    pub fn spawn_name(&self) -> Option<&str> {
        Some(&self.extras().spawning.as_ref()?.name)
    }

    pub fn spawn_number(&self) -> u32 {
        self.extras().spawning.as_ref().map_or(1, |spawning| spawning.number)
    }

    pub fn state(&self) -> Option<usize> {
        (self.state != NO_STATE).then_some(self.state as usize)
    }

    pub fn set_state(&mut self, state: Option<usize>) {
        self.state = state.map_or(NO_STATE, |state| state as u32);
    }

    /// Whether a member that stands in `state` holds now.
    pub fn is_in(&self, state: Option<usize>) -> bool {
        state.is_none() || state == self.state()
    }

    pub fn is_at_work(&self) -> bool {
        self.phase == Phase::Working && !self.suspended
    }

    pub fn has_ended(&self) -> bool {
        matches!(self.phase, Phase::Done | Phase::Failed)
    }

    pub fn status(&self) -> Status<'_> {
        let blocked = self.blocked && self.is_at_work();
        Status {
            done: self.phase == Phase::Done,
            blocked,
            killed: self.steering().killed && !self.is_ending(),
            failure: self.failure.as_ref(),
        }
    }
}

/// One element of a list, as the parameter of a function that stands under a `for`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Element {
    pub list: Slot,
    pub index: u32,
    /// Zero where there is no `for`.
    pub width: u32,
}
