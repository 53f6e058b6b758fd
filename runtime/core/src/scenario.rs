//! A scenario's own frame, in which its settings, expectations and measures are worked out.

mod placements;

use crate::eval::outside::Outside;
use crate::model::Placed;
use crate::session::Session;
use crate::state::instance::Instance;
use crate::state::message::Address;
use crate::state::usage::WorldUsage;
use crate::{Backend, Program};
use ease_ir::*;
use std::ops::Range;

/// A scenario's parameters, vars and clock, and in a tick what it reads of the placements.
#[derive(Clone)]
pub struct ScenarioFrame {
    /// An instance with no body and no agents, which takes the scenario's events and is saved.
    pub instance: Instance,
    scenario: ScenarioId,
    views: placements::Views,
}

/// Works out a scenario's expressions in its frame.
pub struct Evaluator<'e, 's>(&'e mut Session<'s>);

/// One element of the list of a `place` line. Without a `for`, there is one that is empty.
#[derive(Default)]
pub struct ListElement(Vec<Slot>);

impl ScenarioFrame {
    pub fn new(
        program: &Program,
        backend: Backend,
        seed: u64,
        scenario: ScenarioId,
        arguments: &Stored,
    ) -> Self {
        let definition = &program.ir().scenarios[scenario];
        let mut instance = Instance::with_frame(backend, None, definition.frame_size);
        instance.set_identity(seed.wrapping_add(definition.seed), "");
        instance.scenario = Some(scenario);
        instance.unset = definition.memory.vars.iter().map(|var| var.field.slot).collect();
        instance.frames.write(body_frame::DRAW_KEY, &[instance.key]);
        instance.write_fields(program, 0, &definition.parameters, arguments);
        Self { instance, scenario, views: Default::default() }
    }

    /// Adds to `found` the constant regions among the scenario's arguments.
    pub fn find_regions(&self, program: &Program, found: &mut std::collections::BTreeSet<Slot>) {
        let (ir, Instance { frames, heap, .. }) = (program.ir(), &self.instance);
        let memory = Memory([ir.constants(), &[], heap, &[]]);
        for field in &ir.scenarios[self.scenario].parameters {
            ir.types.find_regions(memory, field.ty, &frames[field.slot..], found);
        }
        found.retain(|&handle| Handle(handle).region() == Region::Constants);
    }

    /// Runs `work` before the first tick, when only the ids of placements can be read.
    pub fn set_up<T>(&mut self, program: &Program, work: impl FnOnce(&mut Evaluator) -> T) -> T {
        self.instance.session(program, Outside::default(), |session| work(&mut Evaluator(session)))
    }

    /// Runs the scenario's part of a tick, after the placements have had theirs. `lines` has the
    /// indices of what each `place` line has placed.
    pub fn tick(
        &mut self,
        program: &Program,
        dt: f64,
        placed: (&[Placed], &[Range<usize>]),
        usage: &WorldUsage,
        judge: impl FnOnce(&mut Evaluator),
    ) {
        let (Self { instance, scenario, views }, ir) = (self, program.ir());
        instance.session(program, Outside::default(), |session| {
            let has_vars = !session.body.vars.is_empty();
            if has_vars {
                session.compact_heap();
            }
            session.set_clock(dt);
            views.show(session, &ir.scenarios[*scenario], placed);
            if !session.instance.unset.is_empty() {
                session.start_body_vars();
                session.instance.unset.clear();
            }
            judge(&mut Evaluator(session));
            if has_vars {
                session.prepare_body_next();
                session.store_next_values();
            }
            session.end_tick();
        });
        instance.record_work_in(usage);
    }
}

impl Evaluator<'_, '_> {
    /// Makes `dt` known to the expressions that follow.
    pub fn set_tick_length(&mut self, dt: f64) {
        self.0.set_clock(dt);
    }

    /// Keys the draws that follow by a placement's name.
    pub fn key_draws(&mut self, name: &str) {
        self.0.key_draws(random::key_of(name), 0);
    }

    /// The value of each part of these functions.
    pub fn parts(&mut self, functions: &[FunctionId]) -> Vec<crate::PartValue> {
        self.for_free(|evaluator| evaluator.0.parts(functions, 0, &[]))
    }

    /// Makes an event of a fault, unless its place has been reported before.
    pub fn report(&mut self, fault: Fault) {
        self.0.report(fault);
    }

    /// Does `work` without charging it to the tick, so that looking changes no verdict.
    pub fn for_free<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let left = self.0.work.scratch.registers[register::WORK];
        let result = work(self);
        self.0.work.scratch.registers[register::WORK] = left;
        result
    }

    pub fn number(&mut self, function: FunctionId) -> Result<f64, Fault> {
        Ok(f64::from_bits(self.0.call(function, &[])?[0]))
    }

    /// The `at` of a `place` line. A NaN is a fault.
    pub fn time_for(&mut self, function: FunctionId, element: &ListElement) -> Result<f64, Fault> {
        let time = f64::from_bits(self.0.call(function, &element.0)?[0]);
        let span = self.0.ir.function(function).body.span;
        if time.is_nan() { Err(FaultKind::NotANumber.at(span)) } else { Ok(time) }
    }

    pub fn id_for(
        &mut self,
        function: FunctionId,
        element: &ListElement,
    ) -> Result<Address, Fault> {
        self.0.call(function, &element.0)?;
        Ok(Address::read(&self.0.memory(), self.0.result()))
    }

    /// The value of a function that gives a Number or an optional one.
    pub fn optional_number(&mut self, function: FunctionId) -> Result<Option<f64>, Fault> {
        Ok(match *self.0.call(function, &[])? {
            [0, _] | [] => None,
            [.., value] => Some(f64::from_bits(value)),
        })
    }

    pub fn int(&mut self, function: FunctionId) -> Result<i64, Fault> {
        Ok(self.0.call(function, &[])?[0] as i64)
    }

    pub fn point(&mut self, function: FunctionId) -> Result<[f64; 2], Fault> {
        let point = self.0.call(function, &[])?;
        Ok([0, 1].map(|axis| f64::from_bits(point[axis])))
    }

    pub fn holds(&mut self, condition: FunctionId, element: &ListElement) -> Result<bool, Fault> {
        Ok(self.0.call(condition, &element.0)?[0] != 0)
    }

    /// The elements that a `place` line goes through.
    pub fn elements(&mut self, selection: &Selection) -> Result<Vec<ListElement>, Fault> {
        let Some((list, ty)) = selection.list else { return Ok(vec![ListElement::default()]) };
        let (list, width) = (self.0.call(list, &[])?[0], self.0.ir.types.width(ty));
        Ok(self.0.memory().elements(list, width).map(|it| ListElement(it.to_vec())).collect())
    }

    /// A placement's arguments, which own their lists but for the program's constants.
    pub fn arguments(
        &mut self,
        function: FunctionId,
        element: &ListElement,
    ) -> Result<Stored, Fault> {
        self.0.call(function, &element.0)?;
        self.0.stored_arguments(function)
    }

    /// A value that owns its lists. If those are too large, the fault is put at `span`.
    pub fn stored(
        &mut self,
        function: FunctionId,
        element: &ListElement,
        span: Span,
    ) -> Result<Stored, Fault> {
        self.0.call(function, &element.0)?;
        self.0.stored_result(span, function)
    }

    /// A value as text in the author's unit, and its number too if it is an id that is no text.
    pub fn show(
        &mut self,
        function: FunctionId,
        digits: usize,
    ) -> Result<(String, Option<u64>), Fault> {
        self.0.call(function, &[])?;
        let (Function { body, unit, .. }, value) = (self.0.ir.function(function), self.0.result());
        let display =
            Display { types: &self.0.ir.types, memory: self.0.memory(), digits, names: &|_| None };
        let id = match (self.0.ir.types.get(body.ty), value) {
            (Type::Id, &[id, 0]) | (Type::Optional(TypeId::ID), &[1, id, 0]) => Some(id),
            _ => None,
        };
        Ok((display.value(body.ty, unit.as_ref(), value), id))
    }
}
