//! Numbers that tell apart the agents which have one name under one manager, as in `GoTo#2`.
//!
//! Contracts are numbered in source order, and spawned agents after them. So an agent keeps its
//! number while its namesakes come and go.

use super::node::NodeId;
use super::tree::Tree;
use ease_ir::*;

/// Each job of a manager whose agents may have this name, with its number. Jobs of different
/// states never meet, so they can share one.
fn numbered_jobs(ir: &Program, manager: AgentId, name: &str) -> Vec<(usize, u32)> {
    let (jobs, mut numbered) = (&ir.agents[manager].jobs, Vec::<(usize, u32)>::new());
    for (index, job) in jobs.iter().enumerate().filter(|it| has_name(ir, &it.1.item, name)) {
        let earlier = numbered.iter().filter(|it| can_meet(&jobs[it.0], job));
        numbered.push((index, earlier.map(|it| it.1).max().unwrap_or(0) + 1));
    }
    numbered
}

fn has_name(ir: &Program, job: &Job, name: &str) -> bool {
    let Work::Steps(steps) = &job.work else { return job.name == name };
    steps.iter().any(|it| matches!(&it.task, Task::Hire(it) if ir.agents[it.agent].name == name))
}

fn can_meet(one: &InState<Job>, other: &InState<Job>) -> bool {
    one.state.is_none() || other.state.is_none() || one.state == other.state
}

impl Tree {
    pub fn job_number(&self, ir: &Program, manager: NodeId, job: usize, name: &str) -> Option<u32> {
        Some(numbered_jobs(ir, self[manager].agent, name).into_iter().find(|it| it.0 == job)?.1)
    }

    /// The least number that an agent which is now spawned under this name can have.
    pub fn next_number(&self, ir: &Program, manager: NodeId, name: &str) -> u32 {
        let mut spawned = self[manager].spawned().iter().rev();
        let latest = spawned.find(|&&it| self[it].spawn_name() == Some(name));
        let jobs = numbered_jobs(ir, self[manager].agent, name).into_iter().map(|it| it.1);
        jobs.chain(latest.map(|&it| self[it].spawn_number())).max().unwrap_or(0).saturating_add(1)
    }

    /// An agent's number, and whether its name may also reach another.
    fn number(&self, ir: &Program, node: NodeId, name: &str) -> (u32, bool) {
        let Some((manager, job)) = self[node].parent else { return (1, false) };
        let (jobs, job) = (&ir.agents[self[manager].agent].jobs, job as usize);
        let is_rival = |&other: &NodeId| other != node && self[other].spawn_name() == Some(name);
        let has_spawned_rival = self[manager].spawned().iter().any(is_rival);
        let Some(own) = jobs.get(job) else {
            return (self[node].spawn_number(), has_spawned_rival);
        };
        let numbered = numbered_jobs(ir, self[manager].agent, name);
        let has_rival = numbered.iter().any(|it| it.0 != job && can_meet(&jobs[it.0], own));
        (
            numbered.iter().find(|it| it.0 == job).map_or(1, |it| it.1),
            has_spawned_rival || has_rival,
        )
    }

    /// A path in which every number above 1 is written, and 1 too if `is_exact` and a command needs it.
    pub(super) fn numbered_path(&self, ir: &Program, node: NodeId, is_exact: bool) -> String {
        let step = |node| {
            let mut step = self.name(ir, node)?;
            let end = step.find('[').unwrap_or(step.len());
            let (number, has_rival) = self.number(ir, node, &step[..end]);
            if number > 1 || is_exact && has_rival {
                step.insert_str(end, &format!("#{number}"));
            }
            Some(step)
        };
        let mut steps =
            Vec::from_iter([node].into_iter().chain(self.managers_of(node)).filter_map(step));
        steps.reverse();
        steps.join(".")
    }

    /// The path by which a command reaches this agent alone.
    pub fn exact_path(&self, ir: &Program, node: NodeId) -> String {
        self.numbered_path(ir, node, true)
    }
}
