//! What only a viewer is told: where a priority comes from, the clauses, and the entities at hand.

use crate::explanation::{CellView, SensedEntity, Workings};
use crate::session::Session;
use crate::state::node::NodeId;
use ease_ir::*;

/// A list in a form is no use if it is longer.
const MOST_ENTITIES: usize = 200;

impl Session<'_> {
    pub(super) fn workings(&mut self, id: NodeId, has_cells: bool) -> Workings {
        let (node, agent) = (&self.instance.tree[id], self.definition(id));
        let (steering, state) = (node.steering(), node.state());
        let hire = node.parent.and_then(|(manager, job)| self.hire_of(manager, job));
        let clauses = agent.clauses.iter().filter(|it| it.state.is_none() || it.state == state);
        Workings {
            is_suspended_by_command: steering.suspended,
            commanded_priority: steering.priority,
            contract_priority: hire.and_then(|it| Some(self.ir.function(it.priority?).body.span)),
            clauses: clauses
                .filter(|_| has_cells)
                .map(|it| self.clause_view(id, &it.item))
                .collect(),
        }
    }

    fn clause_view(&mut self, id: NodeId, clause: &Clause) -> CellView {
        let (frame, (fields, _)) = (self.instance.tree[id].frame as usize, self.values_of(id));
        let view = self.cell_view(clause.value, frame, &self.path(id), &fields);
        let written = self.program.quote(clause.span);
        let name = written.split_once('=').map_or(&*written, |it| it.0.trim()).to_owned();
        let text = match (clause.kind, view.reading.numbers.first()) {
            (ClauseKind::Requirement { .. }, Some(&margin)) if margin > 0.0 => "holds".to_owned(),
            (ClauseKind::Requirement { .. }, Some(_)) => "does not hold".to_owned(),
            _ => view.text,
        };
        CellView { name, text, reading: Default::default(), ..view }
    }

    pub(super) fn sensed_entities(&self) -> Vec<SensedEntity> {
        let (types, memory, mut all) = (&self.ir.types, self.memory(), Vec::new());
        for Field { name, ty, slot, .. } in &self.body.sensors {
            let value = &self.instance.frames[*slot..];
            let (element, handles) = match *types.get(*ty) {
                Type::List(element) => (element, memory.slots(value[0], types.width(element))),
                _ => (*ty, &value[..types.width(*ty)]),
            };
            let Type::Entity(record) = *types.get(element) else { continue };
            let names = |block: &[Slot]| self.outside.name_of(block);
            let entity = |(index, handle): (usize, &Slot)| SensedEntity {
                expression: match element == *ty {
                    true => format!("self.{name}"),
                    false => format!("self.{name}[{index}]"),
                },
                text: self.program.show_with_names(memory, element, None, &[*handle], &names),
                types: types.ancestry(record).map(|it| types.records[it].name.clone()).collect(),
            };
            all.extend(
                handles.iter().enumerate().filter(|it| *it.1 != 0).take(MOST_ENTITIES).map(entity),
            );
        }
        all
    }
}
