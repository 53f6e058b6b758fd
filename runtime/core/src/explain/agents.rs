//! The agent tree, as an explanation shows it.

use crate::explanation::{
    AgentStatus, AgentView, Choice, Depth, FactoryView, Manner, WhyNot, WhyNotVerdict,
};
use crate::session::Session;
use crate::state::clock::seconds;
use crate::state::node::{NodeId, Phase};
use ease_ir::*;

impl Session<'_> {
    /// Completes the explanation, before `decisions` replace `out`. `empty` has a bit for each empty list.
    pub(crate) fn explain(&mut self, root: NodeId, decisions: &[(usize, Slot)], empty: u64) {
        let Some(mut inquiry) = self.instance.inquiry.take() else { return };
        let mut decided = self.instance.frames[..self.body.frame_size].to_vec();
        decisions.iter().for_each(|&(slot, value)| decided[slot] = value);
        let explanation = &mut inquiry.explanation;
        (explanation.tick, explanation.time) = (self.instance.ticks, seconds(self.instance.now));
        for (index, factory) in self.body.factories.iter().enumerate() {
            let value = &decided[factory.field.slot..];
            if factory.list().is_none() {
                self.work.scratch.registers[register::CANDIDATES + index] = value[0];
            }
            let choice = self.shown_decision(factory, value);
            let unargued = match factory.idle {
                _ if empty & 1 << index != 0 => Manner::Empty,
                Some(_) => Manner::Idle,
                None => Manner::Held,
            };
            match explanation.factories.iter_mut().find(|view| view.name == factory.field.name) {
                Some(view) => (view.winner, view.text) = (choice.value, choice.text),
                None => explanation.factories.push(FactoryView::plain(choice, unargued)),
            }
        }
        let place =
            |name: &str| self.body.factories.iter().position(|factory| factory.field.name == name);
        explanation.factories.sort_by_key(|view| place(&view.name));
        for (view, Factory { field, .. }) in
            explanation.factories.iter_mut().zip(&self.body.factories)
        {
            view.reading =
                self.program.reading(field.ty, field.unit.as_ref(), &decided[field.slot..]);
        }
        for asked in &inquiry.instead {
            let (view, factory) =
                (&explanation.factories[asked.factory], &self.body.factories[asked.factory]);
            if view.how != Manner::Negotiated {
                let asked = self.program.asked(factory, asked);
                let is_chosen = match factory.list() {
                    Some(_) => {
                        asked.names(&self.shown_decision(factory, &decided[factory.field.slot..]))
                    }
                    None => asked.value == view.winner,
                };
                let verdict = match view.how {
                    _ if is_chosen => WhyNotVerdict::Chosen,
                    Manner::Empty => WhyNotVerdict::NotListed,
                    _ => WhyNotVerdict::NotNegotiated,
                };
                let (asked, removed_by) = (vec![asked], Vec::new());
                explanation.why_not.push(WhyNot { asked, verdict, removed_by, best: None });
            }
        }
        let is_viewed = inquiry.depth == Depth::Charts;
        if inquiry.depth > Depth::Answer {
            explanation.body = self.body_cells();
            self.explain_agent(root, Some(1.0), 0, is_viewed, &mut explanation.agents);
        }
        explanation.entities = if is_viewed { self.sensed_entities() } else { Vec::new() };
        if let Some(agent) = inquiry.parts_of {
            let model = self.instance.model.map(|it| it.1);
            for top in model.into_iter().chain([root]) {
                self.find_parts(top, agent, &mut explanation.parts);
            }
        }
        explanation.answer = inquiry.cell.as_ref().map(|probe| self.answer(root, probe));
        self.instance.inquiry = Some(inquiry);
    }

    /// `inherited` is the priority of the agent's manager; none if that manager is suspended.
    fn explain_agent(
        &mut self,
        id: NodeId,
        inherited: Option<f64>,
        depth: usize,
        is_viewed: bool,
        views: &mut Vec<AgentView>,
    ) {
        let (node, agent, intention) =
            (&self.instance.tree[id], self.definition(id), self.is_intention(id));
        let (is_running, has_ended) = (node.is_at_work(), node.has_ended());
        let (is_ending, holds_arguments) = (node.is_ending(), node.holds_arguments);
        // An intention has its arguments even when it does not run, unless it is held back.
        let has_arguments = inherited.is_some()
            && !has_ended
            && !is_ending
            && (is_running || intention && !self.is_held_back(id));
        let reported = (self.instance.reported.clone(), self.instance.outbox.events.len());
        let utility = if intention && has_arguments { self.utility(id, is_running) } else { None };
        let plans = if has_arguments && agent.kind == AgentKind::Goal {
            self.explain_plans(id)
        } else {
            Vec::new()
        };
        let exit = inherited.and_then(|_| self.explain_exit_step(id));
        let holds = self.explain_holds(id, inherited.is_some() && is_running);
        // Asking why must not add to what the tick reports.
        self.instance.reported = reported.0;
        self.instance.outbox.events.truncate(reported.1);
        let node = &self.instance.tree[id];
        let partner = node.extras().conversation.and_then(|number| self.instance.partner(number));
        let is_waiting = inherited.is_some() && self.is_put_off(id);
        let inherited = inherited.filter(|_| node.is_at_work());
        let status = match node.phase {
            Phase::Done if node.steering().killed => AgentStatus::Killed,
            Phase::Done => AgentStatus::Done,
            Phase::Failed => AgentStatus::Failed,
            _ if is_waiting => AgentStatus::Waiting,
            _ if intention && has_arguments && utility.is_none() => AgentStatus::Dropped,
            _ if inherited.is_none() => AgentStatus::Suspended,
            _ if node.blocked => AgentStatus::Blocked,
            _ => AgentStatus::Working,
        };
        let state = node.kept_state().map(|state| agent.states[state].name.clone());
        let (reason, spawned) = (
            node.failure.as_ref().map(|failure| failure.reason.clone()),
            node.spawn_name().is_some(),
        );
        let round = node.extras().rounds.as_ref().map(|rounds| rounds.count().saturating_add(2));
        let factors = inherited.and_then(|inherited| self.factors(id, inherited).ok());
        let priority = factors.map(crate::negotiation::priority_of);
        let [organisational, intrinsic, relevance] =
            factors.unwrap_or([0.0, agent.intrinsic_priority, 0.0]);
        let has_cells = priority.is_some() && (holds_arguments || !is_ending);
        let (path, exact_path) = (self.path(id), self.instance.tree.exact_path(self.ir, id));
        views.push(AgentView {
            definition: self.instance.tree[id].agent,
            exact_path: Some(exact_path).filter(|it| *it != path),
            path,
            workings: if is_viewed { self.workings(id, has_cells) } else { Default::default() },
            depth,
            agent: agent.name.clone(),
            kind: agent.kind.into(),
            state,
            status,
            reason,
            spawned,
            intention,
            utility,
            plans,
            partner,
            tool: self.explain_tool(id),
            motion: self.explain_motion(id),
            leaving: self.explain_leaving(id),
            exit,
            holds,
            round,
            organisational: organisational.min(f64::MAX),
            intrinsic,
            relevance,
            priority: priority.unwrap_or(0.0),
            cells: if has_cells { self.agent_cells(id) } else { Vec::new() },
        });
        self.for_each_child(id, |session, child| {
            session.explain_agent(child, priority, depth + 1, is_viewed, views)
        });
    }
}

impl FactoryView {
    /// A view that has only the winner, with no score and no engineers.
    pub(crate) fn plain(winner: Choice, how: Manner) -> Self {
        Self {
            group: vec![winner.factory.clone()],
            name: winner.factory,
            how,
            winner: winner.value,
            text: winner.text,
            score: None,
            alternative: None,
            engineers: Vec::new(),
            requirements: Vec::new(),
            curve: None,
            reading: Default::default(),
            chart: None,
        }
    }
}
