//! The value of each part of a definition's formulas, for a viewer that shows them as trees.

use crate::explanation::PartValue;
use crate::session::Session;
use crate::state::node::NodeId;
use ease_ir::*;

/// A viewer lets a person choose among so many agents of one definition.
const MOST_NAMESAKES: usize = 100;

/// The functions that an agent has in a state.
fn functions_of(agent: &Agent, state: Option<usize>) -> Vec<FunctionId> {
    let is_now = |of: Option<usize>| of.is_none() || of == state;
    let of_hire = |hire: &Hire| [Some(hire.arguments), hire.priority];
    let of_selection = |it: &Selection| [it.list.map(|it| it.0), it.condition];
    let plain = [&agent.cells, &agent.relevance, &agent.blocked, &agent.commitment];
    let mut all = Vec::from_iter(
        plain.into_iter().flatten().filter(|it| is_now(it.state)).map(|it| Some(it.item)),
    );
    all.extend(agent.vars.iter().filter(|it| is_now(it.state)).map(|it| it.next));
    all.extend(agent.clauses.iter().filter(|it| is_now(it.state)).map(|it| Some(it.item.value)));
    all.extend(agent.proposals.iter().filter(|it| is_now(it.state)).map(|it| Some(it.item.value)));
    for InState { item, .. } in agent.transitions.iter().filter(|it| is_now(it.state)) {
        all.extend([Some(item.condition), item.held_for]);
    }
    for job in agent.jobs.iter().filter(|it| is_now(it.state)) {
        match &job.item.work {
            Work::Contract(it) => {
                all.extend(
                    [of_hire(&it.hire), of_selection(&it.selection), [it.active, it.linger]]
                        .concat(),
                );
            }
            Work::Steps(steps) => {
                for step in steps {
                    all.extend(of_selection(&step.selection));
                    if let Task::Hire(hire) = &step.task {
                        all.extend(of_hire(hire));
                    }
                }
            }
        }
    }
    all.into_iter().chain([agent.applies, agent.utility]).flatten().collect()
}

/// Adds the parts that read no local from outside themselves, outermost first, and gives the
/// locals that this one does read so.
fn find_closed<'e>(expr: &'e Expr, closed: &mut Vec<&'e Expr>) -> Vec<LocalId> {
    let (position, mut free) = (closed.len(), Vec::new());
    with_stack(|| expr.for_each_child(&mut |child| free.extend(find_closed(child, closed))));
    let of_loops = |all: &[Generator]| {
        Vec::from_iter(all.iter().flat_map(|it| [Some(it.element), it.position]).flatten())
    };
    let bound = match &expr.kind {
        ExprKind::Local(local) => return vec![*local],
        ExprKind::Let(lets, _) => lets.iter().map(|it| it.0).collect(),
        ExprKind::Collect(generators, _) => of_loops(generators),
        ExprKind::Fold(fold) | ExprKind::Steps(fold) => {
            [of_loops(&fold.generators), vec![fold.accumulator]].concat()
        }
        _ => Vec::new(),
    };
    free.retain(|it| !bound.contains(it));
    if free.is_empty() {
        closed.insert(position, expr);
    }
    free
}

impl<'a> Session<'a> {
    /// Adds the path and the parts of each agent at work under `id` that is of this definition.
    pub(super) fn find_parts(
        &mut self,
        id: NodeId,
        wanted: AgentId,
        found: &mut Vec<(String, Vec<PartValue>)>,
    ) {
        let node = &self.instance.tree[id];
        if !node.is_at_work() || node.is_ending() || found.len() >= MOST_NAMESAKES {
            return;
        }
        if node.agent == wanted {
            let (frame, (fields, _)) = (node.frame as usize, self.values_of(id));
            let functions = functions_of(self.definition(id), node.state());
            found.push((
                self.instance.tree.exact_path(self.ir, id),
                self.parts(&functions, frame, &fields),
            ));
        }
        self.for_each_child(id, |session, child| session.find_parts(child, wanted, found));
    }

    pub(crate) fn parts(
        &mut self,
        functions: &[FunctionId],
        frame: usize,
        fields: &[&'a Field],
    ) -> Vec<PartValue> {
        let (mut values, mut seen) = (Vec::new(), std::collections::HashSet::new());
        for &id in functions {
            let (function, mut closed) = (self.ir.function(id), Vec::new());
            find_closed(&function.body, &mut closed);
            // What lies within an expression and has its span is only how that is worked out.
            for expr in closed {
                let is_tuple = matches!(self.ir.types.get(expr.ty), Type::Tuple(_));
                if !is_tuple && seen.insert((expr.span.file, expr.span.start, expr.span.end)) {
                    let own = function.unit.as_ref().filter(|_| expr.ty == function.body.ty);
                    let (text, reading) =
                        self.text_of(id, expr, self.unit_of(expr, fields).or(own), frame);
                    values.push(PartValue { span: expr.span, text, reading });
                }
            }
        }
        values
    }
}
