//! Finds what a path names in the running tree.

use super::commands::{Context, dotted, written};
use super::refusal::{LISTED, Reason};
use crate::session::Session;
use crate::state::node::{NodeId, Phase};
use ease_ir::*;

#[derive(Clone, Copy)]
pub(super) enum Target {
    /// A whole contract, with the agents that it has now and those that it will have.
    Job(NodeId, usize),
    Agent(NodeId),
}

impl Session<'_> {
    /// What a path names, which is at least one target.
    pub(super) fn resolve(
        &mut self,
        context: &Context,
        path: &[PathStep],
    ) -> Result<Vec<Target>, Reason> {
        let root = self.instance.root.ok_or(Reason::NoActor)?;
        if self.instance.tree[root].is_past_directing() {
            return Err(Reason::ActorEnded);
        }
        let mut found = vec![Target::Agent(root)];
        let mut depth = 0;
        while depth < path.len() {
            let managers = self.agents_of(&found);
            depth += managers.first().map_or(0, |&goal| self.rounds_named(goal, &path[depth..]));
            let Some(step) = path.get(depth) else { break };
            let key =
                step.element.map(|element| self.command_value(context, element)).transpose()?;
            let key = key.map(|key| key[0]);
            let named = |&manager: &NodeId| self.named(manager, &step.name, step.number, key);
            found = managers.iter().flat_map(named).collect();
            if found.is_empty() {
                return Err(self.not_found(&managers, &path[..depth], step));
            }
            depth += 1;
        }
        Ok(found)
    }

    /// How many steps at the start of a path only spell out the rounds that a goal stands for.
    fn rounds_named(&self, goal: NodeId, path: &[PathStep]) -> usize {
        let Some(rounds) = &self.instance.tree[goal].extras().rounds else { return 0 };
        let names = rounds.names(self.definition(goal)).zip(path);
        names.take_while(|(name, step)| step.name == *name).count() / 2 * 2
    }

    /// The agents that have not ended. A plain contract that is about to start gets its agent now.
    pub(super) fn agents_of(&mut self, targets: &[Target]) -> Vec<NodeId> {
        let mut agents = Vec::new();
        for &target in targets {
            match target {
                Target::Agent(agent) => agents.push(agent),
                Target::Job(manager, job) => {
                    self.staff_early(manager, job);
                    agents.extend(&self.instance.tree[manager].jobs[job].members);
                }
            }
        }
        agents.retain(|&agent| !self.instance.tree[agent].is_past_directing());
        agents
    }

    fn staff_early(&mut self, manager: NodeId, job: usize) {
        let progress = &self.instance.tree[manager].jobs[job];
        if let Work::Contract(contract) = &self.definition(manager).jobs[job].item.work
            && let Selection { list: None, condition: None } = contract.selection
            && self.definition(manager).kind != AgentKind::Goal
            && progress.members.is_empty()
            && !progress.has_ended()
            && let Ok(agent) = self.hire(manager, job, &contract.hire, 0, contract.span)
        {
            self.instance.tree[manager].jobs[job].members.push(agent);
        }
    }

    /// The jobs that a manager has now, or will have when it starts.
    fn current_jobs(&self, manager: NodeId) -> impl Iterator<Item = (usize, &Job)> {
        let node = &self.instance.tree[manager];
        let first = node.extras().goto.as_ref().map_or(0, |goto| goto.0);
        let state = if node.phase == Phase::Waiting { Some(first) } else { node.state() };
        let jobs = self.definition(manager).jobs.iter().enumerate();
        let left = node.leaving().map(|leaving| leaving.state);
        jobs.filter(move |(_, job)| match job.item.is_exit {
            true => Some(job.state) == left,
            false => job.state.is_none() || job.state == state,
        })
        .map(|(index, job)| (index, &job.item))
    }

    /// Without a number, a spawned agent hides a contract of the same name.
    pub(super) fn named(
        &self,
        manager: NodeId,
        name: &str,
        number: Option<u32>,
        key: Option<Slot>,
    ) -> Vec<Target> {
        let tree = &self.instance.tree;
        let spawned = tree[manager].spawned().iter().copied();
        let is_named = |&agent: &NodeId| {
            !tree[agent].is_past_directing()
                && tree[agent].spawn_name() == Some(name)
                && number.is_none_or(|it| it == tree[agent].spawn_number())
        };
        let mut found: Vec<Target> =
            spawned.filter(is_named).filter(|_| key.is_none()).map(Target::Agent).collect();
        if !found.is_empty() {
            return found;
        }
        for (index, job) in self.current_jobs(manager) {
            if number.is_some() && number != tree.job_number(self.ir, manager, index, name) {
                continue;
            }
            let members = tree[manager].jobs[index].members.iter().copied();
            match (&job.work, key) {
                (Work::Steps(_), None) => {
                    let step = members
                        .filter(|&step| job.name == name || self.definition(step).name == name);
                    found.extend(step.map(Target::Agent));
                }
                (Work::Contract(_), None) if job.name == name => {
                    found.push(Target::Job(manager, index))
                }
                (Work::Contract(contract), Some(key))
                    if job.name == name && contract.selection.list.is_some() =>
                {
                    // An element goes by its id, or by the name that its model gives it.
                    let has_id = members.clone().any(|member| tree[member].key == key);
                    let is_meant = |&member: &NodeId| match has_id {
                        true => tree[member].key == key,
                        false => tree[member].label.as_deref().map(random::key_of) == Some(key),
                    };
                    found.extend(members.filter(is_meant).map(Target::Agent));
                }
                _ => {}
            }
        }
        found
    }

    fn not_found(&self, managers: &[NodeId], above: &[PathStep], step: &PathStep) -> Reason {
        let path = dotted(above);
        let Some(&manager) = managers.first() else { return Reason::NotAtWork { path } };
        let tree = &self.instance.tree;
        if step.number.is_some()
            && !self.named(manager, &step.name, None, None).is_empty()
            && step.element.is_none()
        {
            let dot = if path.is_empty() { "" } else { "." };
            return Reason::NotAtWork { path: format!("{path}{dot}{}", written(step)) };
        }
        let mut names: Vec<String> = Vec::new();
        for (index, job) in self.current_jobs(manager) {
            let members = tree[manager].jobs[index].members.iter();
            match job.work {
                _ if step.element.is_some() && job.name == step.name && !job.is_list() => {
                    return Reason::NotAList(step.name.clone());
                }
                Work::Contract(_) if step.element.is_none() || job.name != step.name => {
                    names.push(job.name.clone())
                }
                _ => names
                    .extend(members.take(LISTED).filter_map(|&member| tree.name(self.ir, member))),
            }
        }
        let spawned = tree[manager].spawned().iter().filter(|&&agent| !tree[agent].has_ended());
        names.extend(spawned.take(LISTED).filter_map(|&agent| tree.name(self.ir, agent)));
        let (name, contracts) = (step.name.clone(), names);
        match step.element {
            Some(_) => Reason::NoSuchElement { path, name, contracts },
            None => Reason::NoSuchContract { path, name, contracts },
        }
    }
}
