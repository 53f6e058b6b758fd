//! Adds to an explanation what the page needs beyond it.

use crate::protocol::{Agent, Cell, Factory, Inspection, Transition};
use crate::sources::formula;
use ease_core::{AgentView, CellView, Explanation, Program, Reading, Workings, target_name};
use ease_run::Borders;
use ease_syntax::tree::MemberKind;
use std::mem::take;

pub fn inspect(program: &Program, explanation: Explanation, sensors: Borders) -> Inspection {
    let inspector = Inspector { program };
    let Explanation {
        tick,
        agents,
        body,
        model,
        factories,
        why_not,
        paths,
        surfaces,
        entities,
        ..
    } = explanation;
    let factories =
        factories.into_iter().map(|mut view| Factory { chart: view.chart.take(), view });
    Inspection {
        tick,
        agents: agents.into_iter().map(|view| inspector.agent(view)).collect(),
        body: inspector.cells(body),
        model: inspector.cells(model),
        factories: factories.collect(),
        why_not,
        paths,
        surfaces,
        sensors,
        entities,
    }
}

struct Inspector<'a> {
    program: &'a Program,
}

impl Inspector<'_> {
    /// The formula after an agent's own `priority =`.
    fn intrinsic_priority(&self, agent: &ease_ir::Agent) -> Option<ease_ir::Span> {
        let mut definitions =
            self.program.checked().declarations(agent.span.file).filter_map(|it| it.definition());
        let members = &definitions.find(|it| it.name.text == agent.name)?.members;
        let span = members.iter().find_map(|member| match &member.kind {
            MemberKind::Priority(value) => Some(value.span),
            _ => None,
        })?;
        Some(ease_ir::Span { file: span.file.0, start: span.start, end: span.end })
    }

    fn cells(&self, views: Vec<CellView>) -> Vec<Cell> {
        let formula = |span| formula(self.program, span);
        let cells = views.into_iter().map(|mut view| {
            let Reading { numbers, .. } = take(&mut view.reading);
            Cell { has_numbers: !numbers.is_empty(), source: view.formula.map(formula), view }
        });
        cells.collect()
    }

    fn agent(&self, view: AgentView) -> Agent {
        let ir = self.program.ir();
        let definition = &ir.agents[view.definition];
        let quote = |function| self.program.quote(ir.function(function).body.span);
        let transitions = definition.transitions.iter().map(|it| Transition {
            from: it.state.map(|state| definition.states[state].name.clone()),
            to: target_name(definition, &it.item).to_owned(),
            condition: Vec::from_iter(
                [it.item.condition].into_iter().chain(it.item.held_for).map(quote),
            )
            .join(" for "),
            place: formula(self.program, it.item.span).place,
        });
        let Workings { is_suspended_by_command, commanded_priority, contract_priority, clauses } =
            view.workings;
        Agent {
            exact_path: view.exact_path.unwrap_or_else(|| view.path.clone()),
            is_suspended_by_command,
            commanded_priority,
            contract_priority: contract_priority.map(|span| formula(self.program, span)),
            intrinsic_priority: self
                .intrinsic_priority(definition)
                .map(|span| formula(self.program, span)),
            clauses: self.cells(clauses),
            path: view.path,
            depth: view.depth,
            agent: view.agent,
            kind: view.kind,
            state: view.state,
            status: view.status,
            reason: view.reason,
            spawned: view.spawned,
            organisational: view.organisational,
            intrinsic: view.intrinsic,
            relevance: view.relevance,
            priority: view.priority,
            cells: self.cells(view.cells),
            intention: view.intention,
            utility: view.utility,
            plans: view.plans,
            partner: view.partner,
            tool: view.tool,
            motion: view.motion,
            leaving: view.leaving,
            exit: view.exit,
            holds: view.holds,
            round: view.round,
            place: formula(self.program, definition.span).place,
            states: definition.states.iter().map(|state| state.name.clone()).collect(),
            transitions: transitions.collect(),
        }
    }
}
