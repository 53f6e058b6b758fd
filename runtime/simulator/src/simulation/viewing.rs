//! What a viewer asks of a run between ticks. None of it changes the run.

use super::{Error, Simulation};

use crate::space::{HostedViewpoint, Point, Space, Viewpoint, border};
use crate::{ExpectationResult, MeasureResult};
use ease_core::Event;
use ease_core::{AgentChange, Instance, Outside, Scene};
use ease_ir::{AgentId, Drawing, RecordId, Scan, Slot};
use std::cell::{OnceCell, RefCell};

/// A placement that is in the world.
pub struct Member<'a> {
    pub id: u64,
    pub name: &'a str,
    pub model: &'a str,
    pub actor: Option<AgentId>,
}

/// A viewpoint that notes where its observer looks.
struct Watched<'a>(&'a dyn ease_core::WorldView, RefCell<Vec<Vec<Point>>>);

impl ease_core::WorldView for Watched<'_> {
    fn sense(
        &self,
        scan: Scan,
        operands: &[Slot],
        temporaries: &mut Vec<Slot>,
        looks: &mut u64,
    ) -> usize {
        let (covered, mut all) = (border(scan.shape, operands), self.1.borrow_mut());
        if !all.contains(&covered) && covered.as_flattened().iter().all(|it| it.is_finite()) {
            all.push(covered);
        }
        self.0.sense(scan, operands, temporaries, looks)
    }

    fn name(&self, id: Slot) -> Option<String> {
        self.0.name(id)
    }

    fn name_key(&self, entity: RecordId, id: Slot) -> Option<u64> {
        self.0.name_key(entity, id)
    }
}

impl Simulation {
    /// A run that goes on as this one would, without the host's plug-ins.
    #[must_use]
    pub fn duplicate(&self) -> Self {
        let mut copy = Self {
            program: self.program.clone(),
            call: self.call.clone(),
            options: self.options.clone(),
            scheduled: self.scheduled.clone(),
            awaited: self.awaited.clone(),
            frame: self.frame.clone(),
            placed: self.placed.clone(),
            refused_lines: self.refused_lines.clone(),
            departed: self.departed.clone(),
            lines: self.lines.clone(),
            space: Space::new(self.program.ir(), self.space.wrap),
            usage: self.usage.clone(),
            error: self.error.clone(),
            teams: self.teams.clone(),
            network: self.network.clone(),
            pool: self.pool.clone(),
            judge: self.judge.clone(),
            margins: None,
            parts: None,
            events: self.events.clone(),
            latest_events: Vec::new(),
            latest_changes: Vec::new(),
            host: Default::default(),

            ..*self
        };
        copy.list_names();
        copy
    }

    pub fn scenario(&self) -> &ease_ir::Scenario {
        &self.program.ir().scenarios[self.scenario]
    }

    /// Why a limit has broken the run off.
    pub fn error(&self) -> Option<&str> {
        self.error.as_deref()
    }

    pub fn members(&self) -> impl Iterator<Item = Member<'_>> {
        let ir = self.program.ir();
        self.placed.iter().filter(|it| it.is_present() || it.is_acting()).map(|placed| Member {
            id: placed.identity.id,
            name: placed.name(),
            model: &ir.agents[ir.models[placed.model].agent].name,
            actor: placed.instance.actor(),
        })
    }

    /// Whether a placement that goes by this name has arrived, and has not left.
    pub fn is_running(&self, name: &str) -> bool {
        self.running(name).is_some()
    }

    fn running(&self, name: &str) -> Option<usize> {
        let mut all = self.placed.iter();
        all.position(|it| (it.name() == name || it.line_name() == name) && it.is_running())
    }

    /// The number of the placement that has this id.
    pub fn number_of(&self, id: &serde_json::Value) -> Option<u64> {
        let address: ease_core::Address = serde::Deserialize::deserialize(id).ok()?;
        Some(self.placed[self.space.roll.find(address.slot())?.index].identity.id)
    }

    /// A number below 2^40 that changes whenever the [`Self::members`] do.
    pub fn turnover(&self) -> u64 {
        self.members().map(|member| member.id).fold(0, ease_ir::random::mix) >> 28
    }

    /// Each series with its value in the last tick.
    pub fn series(&self) -> impl Iterator<Item = crate::Sample<'_>> {
        let ir = self.program.ir();
        let all = ir.scenarios[self.scenario].series.iter().zip(&self.judge.samples);
        all.map(|(series, &value)| crate::Sample { series, program: &self.program, value })
    }

    pub fn teams(&self) -> impl Iterator<Item = &str> {
        self.teams.keys().map(String::as_str)
    }

    /// Lists the transitions and the commands of each tick from now on.
    pub fn keep_changes(&mut self) {
        self.options.changes = true;
        self.placed.iter_mut().for_each(|placed| placed.instance.changes = Some(Vec::new()));
    }

    /// The last tick's transitions and commands, each with its placement's name.
    pub fn latest_changes(&self) -> &[(String, AgentChange)] {
        &self.latest_changes
    }

    /// Each expectation's text, with its result unless it is still open.
    pub fn expectations_so_far(
        &self,
    ) -> impl Iterator<Item = (String, Option<&ExpectationResult>)> {
        self.judge.expectations_so_far(&self.program, &self.program.ir().scenarios[self.scenario])
    }

    pub fn just_broken(&self) -> impl Iterator<Item = &ExpectationResult> {
        self.judge.settled().filter(|it| !it.passed && it.tick + 1 == self.tick)
    }

    pub fn measures(&self) -> Vec<MeasureResult> {
        self.judge.measures(&self.program, &self.program.ir().scenarios[self.scenario])
    }

    /// Gives `work` a copy of one placement as the coming tick will find it, with what it can see. Also
    /// gives the borders of what it then sensed.
    pub fn with_copy<T>(
        &mut self,
        name: &str,
        work: impl FnOnce(Instance, Outside) -> T,
    ) -> Result<(T, Vec<Vec<Point>>), Error> {
        self.drop_departed();
        let present = self.running(name);
        let (actor, types) =
            (present.map_or_else(|| self.one(name), Ok)?, &self.program.ir().types);
        let mut copy = self.placed[actor].instance.clone();
        self.commands_due(actor).for_each(|direction| copy.enqueue(direction.clone()));
        let address = self.placed[actor].address();
        let due =
            self.network.iter().flat_map(|it| it.under_way.range(..=self.tick)).flat_map(|it| it.1);
        due.filter(|it| it.receiver == address).for_each(|message| copy.deliver(message.clone()));
        self.space.show(types, &self.placed);
        self.space.check_whole(&self.placed)?;
        let hosted = HostedViewpoint {
            world: Viewpoint { space: &self.space, types, observer: actor as u32 },
            program: &self.program,
            senses: &self.host.senses,
            observer: self.placed[actor].name(),
            time: self.time(),
            problem: OnceCell::new(),
        };
        let viewpoint: &dyn ease_core::WorldView =
            if hosted.senses.is_empty() { &hosted.world } else { &hosted };
        let watched = Watched(viewpoint, RefCell::default());
        let answer = work(copy, Outside::world(&self.space.shared, &watched));
        Ok((answer, watched.1.into_inner()))
    }

    /// The world as it stands, and the first fault in drawing it.
    pub fn scene(&mut self) -> Result<(Scene, Option<String>), Error> {
        let (program, ir) = (&self.program, self.program.ir());
        let drawings = ir.models.iter().flat_map(|(_, model)| &model.drawings);
        program.prepare(self.options.backend, None, [], drawings.flat_map(Drawing::functions))?;
        let (mut scene, mut first_fault) = (Scene::default(), None);
        for placed in self.placed.iter_mut().filter(|it| it.is_present()) {
            first_fault = first_fault.or(placed.draw(program, &mut scene).err());
        }
        self.constant_regions().iter().for_each(|region| scene.add_region(ir, region, None));
        let place =
            |Event { file, line, reason, .. }| format!("{file}:{line}: cannot draw: {reason}");
        Ok((scene, first_fault.map(|fault| place(ease_core::fault_event(program, fault)))))
    }
}
