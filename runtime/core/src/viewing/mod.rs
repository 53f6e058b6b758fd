//! What a viewer asks of an actor between ticks. None of it changes the run.

mod plan;
mod regions;
mod scene;

pub use regions::SceneRegion;
pub use scene::{Figure, Scene};

use crate::eval::outside::Outside;
use crate::eval::sensed::Senses;
use crate::explanation::{Depth, Explanation, Inquiry, Probe, Reading};
use crate::session::{Session, Workspace};
use crate::state::instance::Instance;
use crate::{Error, Program};
use ease_ir::{BodyId, FunctionId};

/// A Bool about a body, from outside the source.
pub struct Condition(ease_ir::Program, FunctionId);

impl Condition {
    pub fn check(program: &Program, body: Option<BodyId>, text: &str) -> Result<Self, Error> {
        let body = body.ok_or_else(|| Error::Command("it has no body".to_owned()))?;
        let (extended, function) = program
            .checked()
            .condition(body, text)
            .map_err(|error| Error::Command(error.to_string()))?;
        Ok(Self(extended, function))
    }
}

/// Questions that take a copy of the instance, and begin the next tick in it.
impl Instance {
    pub fn foresee(
        mut self,
        program: &Program,
        outside: Outside,
        dt: f64,
        inquiry: Inquiry,
    ) -> Explanation {
        let names_model = |probe: &Probe| probe.text.starts_with("model.");
        let wants_model =
            inquiry.depth > Depth::Answer || inquiry.cell.as_ref().is_some_and(names_model);
        self.tree.numbers_paths = matches!(inquiry.depth, Depth::Answer | Depth::Charts);
        self.inquiry = Some(Box::new(inquiry));
        let model = self.session(program, outside, |session| {
            session.look_around(dt);
            session.decide();
            if wants_model { session.model_cells() } else { Vec::new() }
        });
        Explanation {
            model,
            ..self.inquiry.map(|inquiry| inquiry.into_explanation()).unwrap_or_default()
        }
    }

    /// The numbers of an expression in the coming tick, or why it has none. `out.heading` alone is
    /// what that tick decides.
    pub fn read(
        self,
        program: &Program,
        outside: Outside,
        dt: f64,
        probe: &Probe,
    ) -> Result<Reading, String> {
        let Explanation { factories, model, answer, .. } =
            self.foresee(program, outside, dt, Inquiry::of(probe));
        let is = |owner, name: &str| probe.text.strip_prefix(owner) == Some(name);
        let factory = factories.into_iter().find(|it| is("out.", &it.name));
        let cell = model.into_iter().find(|it| is("model.", &it.name));
        let (reading, text) = match (factory, cell, answer) {
            (Some(factory), ..) => (factory.reading, factory.text),
            (_, Some(cell), _) => (cell.reading, cell.text),
            (.., Some(answer)) => answer.map(|it| (it.reading, it.text))?,
            _ => return Err("it has no actor, and its model has no such cell".to_owned()),
        };
        Some(reading).filter(|it| !it.numbers.is_empty()).ok_or_else(|| format!("it is {text}"))
    }

    /// A condition that cannot be worked out, such as about the first of no contacts, is not met.
    pub fn meets(
        mut self,
        program: &Program,
        outside: Outside,
        dt: f64,
        condition: &Condition,
    ) -> bool {
        let Condition(extended, function) = condition;
        self.session(program, outside, |session| {
            session.look_around(dt);
            session.absorb_sensors();
            session.instance.list_team_for(extended, *function);
            let Workspace { scratch, interpreter, sensed, .. } = &mut *session.work;
            scratch.extend_to(extended);
            let Instance { frames, heap, .. } = &mut *session.instance;
            let senses = Senses::new(
                extended,
                session.body,
                frames.stamped(scratch),
                sensed,
                session.outside,
            );
            let mut env = senses.env(extended, heap, 0, scratch);
            interpreter.call(&mut env, *function, &[]).is_ok_and(|value| value[0] != 0)
        })
    }
}

impl Session<'_> {
    fn look_around(&mut self, dt: f64) {
        self.begin_tick(dt);
        if self.instance.model.is_some() {
            self.read_sensors();
        }
    }
}
