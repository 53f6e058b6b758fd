//! What can be asked of a run between ticks. Each question goes to a copy, so none changes the run.

use crate::{Ask, Error, Input, Run, Subject};
use ease_core::{
    Condition, Depth, Explanation, Inquiry, Instance, Outside, Probe, Query, Reading, Scene,
};
use ease_report::text::a_few;
use ease_report::why::Question;
use serde_json::Value;

/// The border of each shape in which an actor sensed.
pub type Borders = Vec<Vec<[f64; 2]>>;

/// The actor that was named, or else the only one. `form` is how one is named.
pub fn actor_meant(named: Option<&str>, subject: &Subject, form: &str) -> Result<String, Error> {
    match (named, &subject.actors()[..]) {
        (Some(name), _) | (None, &[name]) => Ok(name.to_owned()),
        (None, []) => Err(Error::refused("the scenario places no actor")),
        (None, actors) => {
            let actors = a_few(actors.iter().map(|name| format!("`{name}`")));
            Err(Error::refused(format!("the actors are {actors}; say which with `{form}`")))
        }
    }
}

/// What `ease why` prints, with `--not` or `--cell` if one is given.
pub fn answer(
    actor: &str,
    explanation: &Explanation,
    why_not: Option<&str>,
    cell: Option<&str>,
) -> Result<String, Error> {
    let question = match (why_not, cell) {
        (None, None) => Question::Why,
        (Some(values), None) => Question::WhyNot(values),
        (None, Some(name)) => Question::Cell(name),
        (Some(_), Some(_)) => return Err(Error::refused("give `why_not` or `cell`, not both")),
    };
    question.answer(actor, explanation).map_err(Error::refused)
}

impl Run {
    /// The [`answer`] about the decision that a hosted actor would make in a tick of `dt` seconds.
    pub fn why_hosted(
        &self,
        dt: f64,
        why_not: Option<&str>,
        cell: Option<&str>,
    ) -> Result<String, Error> {
        let mut copy = self.clone();
        copy.give(Input::Dt(dt))?;
        let explanation = copy.step_asking(Some(Ask {
            actor: self.name(),
            query: Query { instead: why_not, cell },
        }))?;
        answer(self.name(), &explanation.unwrap_or_default(), why_not, cell)
    }

    /// The [`answer`] about the decision that a scenario's actor is about to make.
    pub fn why_placed(
        &mut self,
        name: &str,
        why_not: Option<&str>,
        cell: Option<&str>,
    ) -> Result<String, Error> {
        if self.is_over() {
            return Err(Error::refused("the run is over, so no decision is to come"));
        }
        // A placement without an actor has no decision to explain.
        self.world().map(|world| world.paths(name)).transpose()?;
        answer(
            name,
            &self.foresee(name, Query { instead: why_not, cell }, Depth::Decision)?.0,
            why_not,
            cell,
        )
    }

    /// An object with each cell of a placement in the coming tick, by its full name.
    pub fn cells(&mut self, name: &str) -> Result<Value, Error> {
        let names = || self.world().into_iter().flat_map(|it| it.members()).map(|it| it.name);
        if !self.world().is_some_and(|world| world.is_running(name)) {
            let hint = match ease_syntax::closest(name, names()) {
                Some(likely) => format!("did you mean `{likely}`?"),
                None if names().next().is_none() => "the world is empty".to_owned(),
                None => format!("there is {}", a_few(names().map(|it| format!("`{it}`")))),
            };
            return Err(Error::refused(format!("there is no placement called `{name}`; {hint}")));
        }
        let (program, dt) = (self.program().clone(), self.dt());
        Ok(self.with_copy(name, |copy, outside| copy.cell_values(&program, outside, dt))?.0?)
    }

    /// The world as it stands, and the first fault in drawing it.
    pub fn scene(&mut self) -> Result<(Scene, Option<String>), Error> {
        match &mut self.subject {
            Subject::World(world) => Ok(world.scene()?),
            Subject::Hosted(hosted) => {
                Ok((hosted.actor.instance().sensed_scene(hosted.actor.program()), None))
            }
        }
    }

    /// The decision that an actor is about to make.
    pub fn foresee<'a>(
        &mut self,
        name: &str,
        query: impl Into<Query<'a>>,
        depth: Depth,
    ) -> Result<(Explanation, Borders), Error> {
        let (program, dt) = (self.program().clone(), self.dt());
        let (explanation, borders) = self.with_copy(name, |copy, outside| {
            let inquiry = Inquiry::new(&program, copy.body_id(), query)?;
            Ok::<_, ease_core::Error>(copy.foresee(&program, outside, dt, inquiry.to(depth)))
        })?;
        Ok((Explanation { tick: self.moment().tick, ..explanation? }, borders))
    }

    /// What each part of an agent's formulas comes to in the coming tick, wherever an actor has it.
    pub fn parts(
        &mut self,
        name: &str,
        agent: ease_ir::AgentId,
    ) -> Result<Vec<(String, Vec<ease_core::PartValue>)>, Error> {
        let (program, dt, inquiry) = (self.program().clone(), self.dt(), Inquiry::of_parts(agent));
        let ask = |copy: Instance, outside: Outside| copy.foresee(&program, outside, dt, inquiry);
        Ok(self.with_copy(name, ask)?.0.parts)
    }

    /// The numbers of an expression about a placement in the coming tick, or why it has none.
    pub(crate) fn read(&mut self, name: &str, probe: &Probe) -> Result<Reading, String> {
        let (program, dt) = (self.program().clone(), self.dt());
        let read = self.with_copy(name, |copy, outside| copy.read(&program, outside, dt, probe));
        read.map_err(|error| error.to_string())?.0
    }

    /// Expands a task such as `Open(fridge) using any` against a scenario's world as it stands.
    pub fn plan(&mut self, actor: &str, task: &str) -> Result<ease_core::Plan, Error> {
        match &mut self.subject {
            Subject::World(world) => Ok(world.plan(actor, task)?),
            Subject::Hosted(_) => {
                Err(Error::refused("only a scenario's actor can be asked for a plan"))
            }
        }
    }

    /// Checks a Bool about an actor's body, for [`Self::meets`].
    pub fn condition(&mut self, name: &str, text: &str) -> Result<Condition, Error> {
        let (body, _) = self.with_copy(name, |copy, _| copy.body_id())?;
        Ok(Condition::check(self.program(), body, text)?)
    }

    pub fn meets(&mut self, name: &str, condition: &Condition) -> bool {
        let (program, dt) = (self.program().clone(), self.dt());
        self.with_copy(name, |copy, outside| copy.meets(&program, outside, dt, condition))
            .is_ok_and(|(is_met, _)| is_met)
    }

    fn with_copy<T>(
        &mut self,
        name: &str,
        work: impl FnOnce(Instance, Outside) -> T,
    ) -> Result<(T, Borders), Error> {
        match &mut self.subject {
            Subject::World(world) => Ok(world.with_copy(name, work)?),
            Subject::Hosted(hosted) => {
                Ok((work(hosted.actor.instance().clone(), Outside::default()), Vec::new()))
            }
        }
    }
}
