//! The values of cells and of their inputs, in the author's units. The interpreter works them out again.

mod values;

use crate::eval::sensed::Senses;
use crate::explanation::{CellInput, CellView, Choice, Reading};
use crate::session::{Session, Workspace};
use crate::state::node::NodeId;
use ease_ir::*;

impl crate::Program {
    pub(crate) fn reading(&self, ty: TypeId, unit: Option<&Unit>, slots: &[Slot]) -> Reading {
        self.reading_in(&self.ir().types, ty, unit, slots)
    }

    /// `types` may have more than the program's own.
    pub(super) fn reading_in(
        &self,
        types: &Types,
        ty: TypeId,
        unit: Option<&Unit>,
        slots: &[Slot],
    ) -> Reading {
        let plain = |number| Reading { numbers: vec![number], unit: String::new(), scale: 1.0 };
        match *types.get(ty) {
            Type::Bool | Type::Int | Type::Enum(_) => plain(slots[0] as i64 as f64),
            Type::List(_) => plain(Handle(slots[0]).count() as f64),
            Type::Optional(inner) if slots[0] != 0 => {
                self.reading_in(types, inner, unit, &slots[1..])
            }
            Type::Number(dimension) => {
                let unit = unit.cloned().or_else(|| self.checked().usual_unit(dimension));
                let Unit { name, scale, .. } = unit.unwrap_or_else(|| dimension.si_unit());
                let number = Some(f64::from_bits(slots[0]) / scale).filter(|it| it.is_finite());
                Reading { numbers: number.into_iter().collect(), unit: name, scale }
            }
            Type::Vector(size, part) => (0..usize::from(size))
                .map(|index| self.reading_in(types, part, unit, &slots[index..]))
                .reduce(|all, it| Reading { numbers: [all.numbers, it.numbers].concat(), ..it })
                .filter(|all| all.numbers.len() == usize::from(size))
                .unwrap_or_default(),
            _ => Reading::default(),
        }
    }

    pub(crate) fn choice(&self, factory: &Field, slots: &[Slot]) -> Choice {
        let (types, memory) = (&self.ir().types, Memory([&[]; 4]));
        let value = crate::values::json::write_value(types, memory, factory, slots);
        Choice {
            factory: factory.name.clone(),
            value,
            text: self.show(memory, factory.ty, factory.unit.as_ref(), slots),
        }
    }
}

impl<'a> Session<'a> {
    pub(super) fn body_cells(&mut self) -> Vec<CellView> {
        let body = self.body;
        let fields = body.sensors.iter().chain(body.vars.iter().map(|var| &var.field));
        self.note_values("self", 0, fields.clone(), body.cells.iter().copied());
        let mut views: Vec<CellView> = fields.map(|field| self.field_view(field, 0)).collect();
        views.extend(body.cells.iter().map(|&cell| self.cell_view(cell, 0, "self", &[])));
        views
    }

    pub(crate) fn model_cells(&mut self) -> Vec<CellView> {
        self.instance.model.map_or_else(Vec::new, |(_, node)| self.cells_of(node, "model"))
    }

    pub(super) fn agent_cells(&mut self, id: NodeId) -> Vec<CellView> {
        self.cells_of(id, &self.path(id))
    }

    fn cells_of(&mut self, id: NodeId, path: &str) -> Vec<CellView> {
        let (frame, (fields, cells)) = (self.instance.tree[id].frame as usize, self.values_of(id));
        let mut views: Vec<CellView> =
            fields.iter().map(|field| self.field_view(field, frame)).collect();
        self.note_values(path, frame, fields.iter().copied(), cells.iter().copied());
        views.extend(cells.into_iter().map(|cell| self.cell_view(cell, frame, path, &fields)));
        views
    }

    /// The parameters and vars, and the cells, that an agent has in its present state.
    pub(super) fn values_of(&self, id: NodeId) -> (Vec<&'a Field>, Vec<FunctionId>) {
        let (node, agent) = (&self.instance.tree[id], self.definition(id));
        let in_state = node.state().into_iter().flat_map(|state| &agent.states[state].parameters);
        let vars = agent.vars.iter().filter(|var| node.is_in(var.state)).map(|var| &var.field);
        let cells =
            agent.cells.iter().chain(&agent.relevance).filter(|cell| node.is_in(cell.state));
        (
            agent.parameters.iter().chain(in_state).chain(vars).collect(),
            cells.map(|it| it.item).collect(),
        )
    }

    fn field_view(&self, field: &Field, frame: usize) -> CellView {
        let value = &self.instance.frames[frame + field.slot..];
        let (unit, names) = (field.unit.as_ref(), |block: &[Slot]| self.outside.name_of(block));
        let text = self.program.show_with_names(self.memory(), field.ty, unit, value, &names);
        let reading = self.program.reading(field.ty, field.unit.as_ref(), value);
        CellView { name: field.name.clone(), text, inputs: Vec::new(), reading, formula: None }
    }

    /// `owner` is the path of the cell's agent.
    pub(super) fn cell_view(
        &mut self,
        cell: FunctionId,
        frame: usize,
        owner: &str,
        fields: &[&'a Field],
    ) -> CellView {
        let function = self.ir.function(cell);
        let mut inputs: Vec<CellInput> = Vec::new();
        // A `let` with parameters may read senses too, so the functions that it calls are searched.
        let (mut functions, mut searched) = (vec![cell], 0);
        while let Some(&within) = functions.get(searched) {
            searched += 1;
            for_each_input(self.ir, &self.ir.function(within).body, &mut functions, &mut |input| {
                let expression = self.program.quote(input.span);
                if !inputs.iter().any(|known| known.expression == expression) {
                    let (text, _) = self.text_of(within, input, self.unit_of(input, fields), frame);
                    inputs.push(CellInput { expression, text, cell: self.cell_read(input, owner) });
                }
            });
        }
        let (text, reading) = self.text_of(cell, &function.body, function.unit.as_ref(), frame);
        CellView {
            name: function.name.clone(),
            text,
            inputs,
            reading,
            formula: Some(function.body.span),
        }
    }

    pub(super) fn text_of(
        &mut self,
        cell: FunctionId,
        expr: &Expr,
        unit: Option<&Unit>,
        frame: usize,
    ) -> (String, Reading) {
        if let Some(name) = self.unchosen(expr) {
            return (format!("no value: no {name} is chosen"), Reading::default());
        }
        self.instance.list_team_for(self.ir, cell);
        let Workspace { scratch, interpreter, sensed, .. } = &mut *self.work;
        let senses = Senses::new(
            self.ir,
            self.body,
            self.instance.frames.stamped(scratch),
            sensed,
            self.outside,
        );
        scratch.candidate_changed();
        let mut env = senses.env(self.ir, &self.instance.heap, frame, scratch);
        let text = match interpreter.part_of(&mut env, cell, expr) {
            Ok(value) => (
                self.program.show_with_names(env.memory(), expr.ty, unit, value, &|block| {
                    self.outside.name_of(block)
                }),
                self.program.reading(expr.ty, unit, value),
            ),
            Err(fault) => (format!("no value: {}", fault.kind), Reading::default()),
        };
        scratch.release();
        text
    }

    /// The name of a factory over a list whose candidate `expr` reads, and which has come to none.
    pub(super) fn unchosen(&self, expr: &Expr) -> Option<&'a str> {
        let lists = Some(self.body.list_factories()).filter(|&lists| lists != 0)?;
        let read = Facts::of(expr, self.ir).factories & lists;
        let candidates = &self.work.scratch.registers[register::CANDIDATES..];
        let mut factories = self.body.factories.iter().enumerate();
        let unchosen = factories.find(|it| read & 1 << it.0 != 0 && candidates[it.0] == 0)?;
        Some(&unchosen.1.field.name)
    }

    fn cell_read(&self, input: &Expr, owner: &str) -> Option<String> {
        let ExprKind::Call(cell, _) = base_of(input).kind else { return None };
        let name = &self.ir.function(cell).name;
        Some(match owner {
            _ if self.body.cells.contains(&cell) => format!("self.{name}"),
            "" => name.clone(),
            _ => format!("{owner}.{name}"),
        })
    }

    /// `fields` are those in the agent's frame.
    pub(super) fn unit_of(&self, input: &Expr, fields: &[&'a Field]) -> Option<&'a Unit> {
        let body = self.body;
        match input.kind {
            // Only an element of a list is loaded straight from a candidate.
            ExprKind::Apply(Op::Load(_), ref from)
                if matches!(from[0].kind, ExprKind::Candidate(_)) =>
            {
                self.unit_of(&from[0], fields)
            }
            ExprKind::Call(cell, _) => self.ir.function(cell).unit.as_ref(),
            ExprKind::Candidate(factory) => body.factories[factory].field.unit.as_ref(),
            ExprKind::Read(Frame::Body, slot) => (body.sensors.iter())
                .chain(body.factories.iter().map(|factory| &factory.field))
                .chain(body.vars.iter().map(|var| &var.field))
                .find(|field| field.slot == slot)?
                .unit
                .as_ref(),
            ExprKind::Read(_, slot) => {
                fields.iter().find(|field| field.slot == slot)?.unit.as_ref()
            }
            _ => None,
        }
    }
}

/// What an expression takes fields of.
fn base_of(mut expr: &Expr) -> &Expr {
    while let ExprKind::Apply(Op::Part(_) | Op::Load(_), operands) = &expr.kind {
        expr = &operands[0];
    }
    expr
}

/// Visits each sensor, parameter, candidate and cell that an expression names, with the fields
/// taken of it, and adds the other functions that it calls to `called`.
fn for_each_input<'e>(
    ir: &Program,
    expr: &'e Expr,
    called: &mut Vec<FunctionId>,
    visit: &mut impl FnMut(&'e Expr),
) {
    let base = base_of(expr);
    match base.kind {
        ExprKind::Read(..) | ExprKind::Candidate(_) => return visit(expr),
        ExprKind::Call(cell, _) if ir.function(cell).is_cell => return visit(expr),
        // What a prediction reads inside is the predicted model's, and no input of this cell.
        ExprKind::Call(function, _) if Prediction::owns(ir.function(function)) => {}
        ExprKind::Call(function, _) if !called.contains(&function) => called.push(function),
        _ => {}
    }
    with_stack(|| base.for_each_child(&mut |child| for_each_input(ir, child, called, visit)));
}
