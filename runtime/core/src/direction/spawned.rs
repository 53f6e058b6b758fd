//! Agents that were spawned. They are ordinary agents, whose contracts are data and not source.

use crate::session::Session;
use crate::state::instance::Instance;
use crate::state::node::{Extras, NodeId, Phase, SPAWNED, Spawning};
use ease_ir::AgentId;

impl Instance {
    pub(crate) fn add_spawned(
        &mut self,
        ir: &ease_ir::Program,
        manager: NodeId,
        agent: AgentId,
        mut extras: Extras,
    ) -> NodeId {
        if let Some(Spawning { name, number, .. }) = &mut extras.spawning {
            *number = self.tree.next_number(ir, manager, name).max(*number);
        }
        let node = self.tree.add(ir, agent, &mut self.frames);
        self.tree[node].parent = Some((manager, SPAWNED));
        self.tree[node].holds_arguments = true;
        *self.tree[node].extras_mut() = extras;
        self.tree[manager].extras_mut().spawned.push(node);
        node
    }
}

impl Session<'_> {
    /// A spawned agent's failure stops at itself, and one that has ended is gone.
    pub(crate) fn step_spawned(&mut self, manager: NodeId) {
        if self.instance.tree[manager].spawned().is_empty() {
            return;
        }
        let exits = self.exits_in(manager);
        let mut spawned = std::mem::take(&mut self.instance.tree[manager].extras_mut().spawned);
        spawned.retain(|&agent| {
            let is_new =
                self.instance.tree[agent].phase == Phase::Waiting && !self.is_intention(agent);
            if is_new && self.waits_for(agent, &exits, None) {
                return true;
            }
            let (dt, node) = (self.instance.dt, &mut self.instance.tree[agent]);
            let is_suspended = node.suspended;
            match node.extras_mut().spawning.as_mut().and_then(|spawning| spawning.left.as_mut()) {
                Some(_) if is_suspended => {}
                Some(..=0) => self.dismissing(|session| session.end(agent, None)),
                Some(left) => *left -= dt,
                None => {}
            }
            if !self.is_intention(agent) {
                self.step(agent);
            }
            let is_assignment = self.review_assignment(agent);
            if let Some(failure) = self.take_news(agent).filter(|_| !is_assignment) {
                self.report_failure(agent, &failure);
            }
            let has_ended = self.instance.tree[agent].has_ended();
            if has_ended {
                self.dismiss(agent);
            }
            !has_ended
        });
        self.instance.tree[manager].extras_mut().spawned = spawned;
    }

    /// One whose exit takes time stays until that is over, but no longer works for another actor.
    pub(crate) fn dismiss_spawned(&mut self, manager: NodeId) {
        if !self.instance.tree[manager].spawned().is_empty() {
            let mut spawned = std::mem::take(&mut self.instance.tree[manager].extras_mut().spawned);
            spawned.retain(|&agent| {
                self.end(agent, None);
                let is_ending = self.instance.tree[agent].is_ending();
                match is_ending {
                    true => self.instance.tree[agent].extras_mut().conversation = None,
                    false => self.dismiss(agent),
                }
                is_ending
            });
            self.instance.tree[manager].extras_mut().spawned = spawned;
        }
    }
}
