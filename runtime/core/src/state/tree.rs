//! The arena of running agents.

use super::node::{Element, JobState, NO_STATE, Node, NodeId, Phase, Status};
use ease_ir::*;
use ease_ir::{Program, Work};
use std::ops::{Index, IndexMut};

#[derive(Clone, Default)]
pub(crate) struct Tree {
    nodes: Vec<Node>,
    /// For each kind of agent that has run, the nodes that are free.
    pools: Vec<(AgentId, Vec<NodeId>)>,
    living: usize,
    /// The jobs of all the nodes together.
    job_count: usize,
    /// The bytes of all the nodes' labels together.
    label_bytes: usize,
    /// The ids of motions whose agents went between two ticks, until the host is told.
    pub orphaned_motions: Vec<u64>,
    /// Until an agent with exit steps has been added, no exit takes time, and nothing need look for one.
    pub has_exits: bool,
    /// In a viewer's copy, every path is numbered, so that no two agents have the same.
    pub numbers_paths: bool,
}

impl Tree {
    /// Adds an agent that waits for its first step, with a frame of zeros.
    pub fn add(&mut self, ir: &Program, agent: AgentId, frames: &mut Frames) -> NodeId {
        let definition = &ir.agents[agent];
        let reused = self.pool(agent).pop();
        let frame = frames.allocate(definition.frame_size, reused.map(|node| self[node].frame));
        let mut jobs = match reused {
            Some(node) => std::mem::take(&mut self[node].jobs),
            None => {
                self.job_count += definition.jobs.len();
                self.has_exits |= definition.has_exit_steps();
                definition.jobs.iter().map(|_| JobState::default()).collect()
            }
        };
        for job in &mut jobs {
            *job = JobState { members: std::mem::take(&mut job.members), ..JobState::default() };
        }

        let node = Node {
            agent,
            frame,
            parent: None,
            state: NO_STATE,
            phase: Phase::Waiting,
            suspended: false,
            is_paused: false,
            blocked: false,
            relaxed: false,
            failure_is_news: false,
            holds_arguments: false,
            failure: None,
            key: 0,
            draw_key: 0,
            label: None,
            element: Element::default(),
            lingering_type: None,
            absent: 0,
            elapsed: 0,
            jobs,
            extras: None,
        };
        self.living += 1;
        // Most models are one agent, and a vector would start with room for four.
        self.nodes.reserve_exact(usize::from(self.nodes.is_empty()));
        match reused {
            Some(id) => {
                self.set_label(id, None);
                self[id] = node;
            }
            None => self.nodes.push(node),
        }
        reused.unwrap_or(NodeId(self.nodes.len() as u32 - 1))
    }

    pub fn set_label(&mut self, node: NodeId, label: Option<Box<str>>) {
        self.label_bytes += label.as_deref().map_or(0, str::len);
        let old = std::mem::replace(&mut self[node].label, label);
        self.label_bytes -= old.as_deref().map_or(0, str::len);
    }

    /// Frees an agent that has no contracts left.
    pub fn remove(&mut self, node: NodeId) {
        self[node].phase = Phase::Free;
        self[node].failure = None;
        self.living -= 1;
        self.pool(self[node].agent).push(node);
    }

    fn pool(&mut self, agent: AgentId) -> &mut Vec<NodeId> {
        let index =
            self.pools.binary_search_by_key(&agent, |pool| pool.0).unwrap_or_else(|index| {
                self.pools.insert(index, (agent, Vec::new()));
                index
            });
        &mut self.pools[index].1
    }

    /// Whether an agent of this kind can take the place of one that has gone.
    pub fn has_free(&mut self, agent: AgentId) -> bool {
        !self.pool(agent).is_empty()
    }

    pub fn living_count(&self) -> usize {
        self.living
    }

    pub fn living_mut(&mut self) -> impl Iterator<Item = &mut Node> {
        self.nodes.iter_mut().filter(|node| node.phase != Phase::Free)
    }

    /// The agents that wait for motions which the host has been given.
    pub fn motions(&self) -> impl Iterator<Item = NodeId> {
        let nodes = (0..).zip(&self.nodes).filter(|(_, node)| node.phase == Phase::Working);
        nodes.filter(|(_, node)| node.extras().motion.is_some()).map(|(id, _)| NodeId(id))
    }

    /// In tree order.
    pub fn children(&self, node: NodeId) -> impl DoubleEndedIterator<Item = NodeId> {
        let members = self[node].jobs.iter().flat_map(|job| &job.members);
        members.chain(self[node].leavers()).chain(self[node].spawned()).copied()
    }

    /// From its own manager up to the actor.
    pub fn managers_of(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&node| Some(self[node].parent?.0)).skip(1)
    }

    /// The agents that have not ended and are in a conversation, by its number.
    pub fn conversations(&self) -> std::collections::BTreeMap<u64, NodeId> {
        let living = (0..)
            .zip(&self.nodes)
            .filter(|(_, node)| matches!(node.phase, Phase::Waiting | Phase::Working));
        living.filter_map(|(id, node)| Some((node.extras().conversation?, NodeId(id)))).collect()
    }

    /// The agent that serves each job of the path in turn.
    pub fn descend(&self, from: NodeId, path: &[usize]) -> Option<NodeId> {
        path.iter().try_fold(from, |node, &job| self[node].jobs[job].members.first().copied())
    }

    pub fn job_status(&self, ir: &Program, manager: NodeId, job: usize) -> Status<'_> {
        let (manager, definition) = (&self[manager], &ir.agents[self[manager].agent].jobs[job]);
        let progress = &manager.jobs[job];
        if manager.phase != Phase::Working
            || !manager.is_in(definition.state)
            || manager.is_ending()
        {
            let outcome = progress.outcome.as_ref();
            let failure = outcome.and_then(|outcome| outcome.as_ref().err());
            let (done, killed) =
                (outcome.is_some_and(Result::is_ok), matches!(outcome, Some(Ok(true))));
            return Status { done, blocked: false, killed, failure };
        }
        let members = || progress.members.iter().map(|&member| self[member].status());
        let done = match &definition.item.work {
            Work::Steps(steps) => progress.step == steps.len(),
            Work::Contract(_) if progress.steering.killed => true,
            Work::Contract(contract) if contract.selection.list.is_some() => {
                progress.failure.is_none() && members().all(|member| member.done)
            }
            Work::Contract(_) => members().any(|member| member.done),
        };
        let failure =
            progress.failure.as_ref().or_else(|| members().find_map(|member| member.failure));
        let killed = progress.steering.killed || members().any(|member| member.killed);
        Status { done, blocked: members().any(|member| member.blocked), killed, failure }
    }

    /// Names an agent's place for random draws, by the contracts and elements above it.
    pub fn place_key(&self, ir: &Program, mut node: NodeId) -> u64 {
        let mut key = 1 + u64::from(ir.agents[self[node].agent].kind == AgentKind::Model);
        while let Some((manager, job)) = self[node].parent {
            let job =
                ir.agents[self[manager].agent].jobs.get(job as usize).map_or(0, |job| job.item.key);
            key = random::mix(random::mix(key, job), self[node].draw_key);
            if let Some(rounds) = self[manager].extras.as_ref().and_then(|it| it.rounds.as_ref()) {
                key = rounds.mix(&ir.agents[self[manager].agent], key);
            }
            node = manager;
        }
        key
    }

    /// Nearly the tree's [`Self::size`], without a visit to each node.
    #[inline]
    pub fn footprint(&self) -> usize {
        size_of::<Node>() * self.nodes.capacity()
            + size_of::<JobState>() * self.job_count
            + self.label_bytes
    }

    /// The bytes that it has allocated.
    pub fn size(&self) -> usize {
        let ids = |ids: &Vec<NodeId>| size_of::<NodeId>() * ids.capacity();
        let jobs = self.nodes.iter().flat_map(|node| &node.jobs);
        size_of::<Node>() * self.nodes.capacity()
            + jobs.map(|job| size_of::<JobState>() + ids(&job.members)).sum::<usize>()
            + size_of::<(AgentId, Vec<NodeId>)>() * self.pools.capacity()
            + self.pools.iter().map(|pool| ids(&pool.1)).sum::<usize>()
    }
}

impl Index<NodeId> for Tree {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }
}

impl IndexMut<NodeId> for Tree {
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id.0 as usize]
    }
}

impl Tree {
    /// Contract names from the root: `lookout.KeepClear[7]`.
    pub fn path(&self, ir: &Program, node: NodeId) -> String {
        if self.numbers_paths {
            return self.numbered_path(ir, node, false);
        }
        let upward = std::iter::successors(Some(node), |&node| Some(self[node].parent?.0));
        let mut names: Vec<String> = upward.filter_map(|node| self.name(ir, node)).collect();
        names.reverse();
        names.join(".")
    }

    /// A path that also names the rounds which a goal in it stands for. Events have this one.
    pub fn full_path(&self, ir: &Program, node: NodeId) -> String {
        let upward = Vec::from_iter([node].into_iter().chain(self.managers_of(node)));
        let mut names = Vec::new();
        for node in upward.into_iter().rev() {
            names.extend(self.name(ir, node));
            let rounds = self[node].extras().rounds.iter();
            names.extend(
                rounds.flat_map(|it| it.names(&ir.agents[self[node].agent])).map(str::to_owned),
            );
        }
        names.join(".")
    }

    /// The last part of an agent's path; none for the actor.
    pub fn name(&self, ir: &Program, node: NodeId) -> Option<String> {
        let (agent, (manager, job)) = (&self[node], self[node].parent?);
        let Some(job) = ir.agents[self[manager].agent].jobs.get(job as usize) else {
            return agent.spawn_name().map(str::to_owned);
        };
        Some(match (&job.item.work, &agent.label) {
            (Work::Steps(_), _) => ir.agents[agent.agent].name.clone(),
            _ if !job.item.is_list() => job.item.name.clone(),
            (_, Some(label)) => format!("{}[{label:?}]", job.item.name),
            (_, None) => format!("{}[{}]", job.item.name, agent.key as i64),
        })
    }
}
