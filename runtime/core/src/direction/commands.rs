//! What each command does.

use super::paths::Target;
use super::refusal::{MOST_COMMANDS, Reason, Refusal};
use crate::eval::sensed::Senses;
use crate::session::{Session, Workspace};
use crate::state::clock::whole_nanoseconds;
use crate::state::direction::Direction;
use crate::state::node::{Extras, NodeId, Spawning, Steering};
use ease_ir::*;

pub(super) struct Context<'c> {
    /// The program that holds the command's functions.
    program: &'c Program,
    /// The tuple that the command's functions take. Its lists are in the actor's heap.
    arguments: Vec<Slot>,
    /// The greatest priority that the command may give.
    ceiling: f64,
}

impl Session<'_> {
    /// What a refused command has changed by then is the caller's to undo.
    pub(super) fn obey(&mut self, direction: &Direction) -> Result<(), Refusal> {
        let program = direction.given.as_ref().map_or(self.ir, |given| &given.1);
        self.work.scratch.extend_to(program);
        let (ty, captured) = &*direction.captured;
        let mut arguments = captured.slots.clone();
        Copier::new(
            &program.types,
            captured.memory(),
            &mut self.instance.heap,
            Region::Heap,
            0,
            &[],
        )
        .copy(*ty, &mut arguments)
        .map_err(|kind| Refusal {
            reason: Reason::Fault(kind),
            span: direction.command.span,
            order: None,
        })?;
        let mut left = MOST_COMMANDS;
        self.carry_out(
            &Context { program, arguments, ceiling: direction.ceiling },
            &direction.command,
            &mut left,
        )
        .map_err(|(reason, order)| Refusal {
            reason,
            span: direction.command.span,
            order: order.map(|order| program.orders[order].name.clone()),
        })
    }

    /// A failure comes with the innermost order that it arose in.
    fn carry_out(
        &mut self,
        context: &Context,
        command: &Command,
        left: &mut usize,
    ) -> Result<(), (Reason, Option<OrderId>)> {
        *left = left.checked_sub(1).ok_or((Reason::TooManyCommands, None))?;
        let outcome = match &command.kind {
            CommandKind::Spawn(spawn) => self.spawn(context, spawn),
            CommandKind::Kill(path) => self.kill(context, path),
            CommandKind::Priority(path, priority) => {
                self.priority_value(context, *priority).and_then(|priority| {
                    self.steer(context, path, |steering| steering.priority = Some(priority))
                })
            }
            CommandKind::Suspend(path) => {
                self.steer(context, path, |steering| steering.suspended = true)
            }
            CommandKind::Resume(path) => {
                self.steer(context, path, |steering| steering.suspended = false)
            }
            CommandKind::Goto { path, state, choices } => self.goto(context, path, state, choices),
            CommandKind::Order(order, arguments) => {
                let arguments = self.command_value(context, *arguments).map_err(|it| (it, None))?;
                let inner = Context { arguments, ..*context };
                let mut commands = context.program.orders[*order].commands.iter();
                return with_stack(|| commands.try_for_each(|it| self.carry_out(&inner, it, left)))
                    .map_err(|(reason, innermost)| (reason, innermost.or(Some(*order))));
            }
        };
        outcome.map_err(|reason| (reason, None))
    }

    /// Works out one of a command's values, and puts the value's lists in the actor's heap.
    pub(super) fn command_value(
        &mut self,
        context: &Context,
        function: FunctionId,
    ) -> Result<Vec<Slot>, Reason> {
        self.key_draws(random::key_of("direction"), self.instance.tree.living_count() as u64);
        self.instance.list_team_for(context.program, function);
        let (program, heap) = (context.program, &mut self.instance.heap);
        let Workspace { scratch, interpreter, sensed, copies, .. } = &mut *self.work;
        let senses = Senses::new(
            program,
            self.body,
            self.instance.frames.stamped(scratch),
            sensed,
            self.outside,
        );
        let mut env = senses.env(program, heap, 0, scratch);

        let mut slots = interpreter
            .call(&mut env, function, &context.arguments)
            .map_err(|fault| Reason::Fault(fault.kind))?
            .to_vec();
        let ty = program.result_type(function);
        if program.types.has_nan(&env.memory(), ty, &slots) {
            return Err(Reason::Fault(FaultKind::NotANumber));
        }

        copies.clear();
        Copier::new(
            &program.types,
            env.memory(),
            copies,
            Region::Heap,
            env.heap.len(),
            &[Region::Heap],
        )
        .copy(ty, &mut slots)
        .map_err(Reason::Fault)?;
        heap.extend_from_slice(copies);
        // The cells that the interpreter has remembered are not left for the tick.
        scratch.forget_cells();
        Ok(slots)
    }

    fn number(&mut self, context: &Context, function: FunctionId) -> Result<f64, Reason> {
        Ok(f64::from_bits(self.command_value(context, function)?[0]))
    }

    fn priority_value(&mut self, context: &Context, function: FunctionId) -> Result<f64, Reason> {
        match self.number(context, function)? {
            priority if priority >= 0.0 => Ok(priority.min(context.ceiling)),
            priority => Err(Reason::NegativePriority(priority)),
        }
    }

    /// The agents at a path, of which there must be some.
    fn agents_at(&mut self, context: &Context, path: &[PathStep]) -> Result<Vec<NodeId>, Reason> {
        let targets = self.resolve(context, path)?;
        Some(self.agents_of(&targets))
            .filter(|agents| !agents.is_empty())
            .ok_or_else(|| not_at_work(path))
    }

    /// The targets at a path that have not ended, of which there must be some.
    fn living_targets(
        &mut self,
        context: &Context,
        path: &[PathStep],
    ) -> Result<Vec<Target>, Reason> {
        let mut targets = self.resolve(context, path)?;
        targets.retain(|&target| !self.has_ended(target));
        Some(targets).filter(|targets| !targets.is_empty()).ok_or_else(|| not_at_work(path))
    }

    fn has_ended(&self, target: Target) -> bool {
        let tree = &self.instance.tree;
        match target {
            Target::Agent(agent) => tree[agent].is_past_directing(),
            Target::Job(manager, job) => {
                let progress = &tree[manager].jobs[job];
                let only = progress
                    .members
                    .first()
                    .filter(|_| !self.definition(manager).jobs[job].item.is_list());
                progress.has_ended() || only.is_some_and(|&agent| tree[agent].is_past_directing())
            }
        }
    }

    fn spawn(&mut self, context: &Context, spawn: &Spawn) -> Result<(), Reason> {
        let definition = &self.ir.agents[spawn.agent];
        let name = spawn.name.as_deref().unwrap_or(&definition.name);
        let priority = spawn.priority.map_or(Ok(context.ceiling.min(1.0)), |priority| {
            self.priority_value(context, priority)
        })?;
        let left = spawn
            .duration
            .map(|duration| self.number(context, duration))
            .transpose()?
            .map(whole_nanoseconds);
        if left.is_some_and(|left| left <= 0) {
            return Err(Reason::NoDuration);
        }
        let arguments = self.command_value(context, spawn.arguments)?;
        self.instance.admit(self.program, spawn.agent)?;
        for manager in self.agents_at(context, &spawn.under)? {
            let kind = self.definition(manager).kind;
            if !matches!(kind, AgentKind::Manager | AgentKind::Actor) {
                return Err(Reason::NotAManager { path: self.path(manager), kind });
            }
            if spawn.name.is_some()
                && self
                    .named(manager, name, None, None)
                    .into_iter()
                    .any(|other| !self.has_ended(other))
            {
                return Err(Reason::NameTaken(name.to_owned()));
            }
            if self.instance.tree.managers_of(manager).count() >= limits::DEPTH {
                return Err(Reason::TooDeep);
            }
            if self.instance.tree.living_count() >= limits::AGENTS {
                return Err(Reason::TooManyAgents);
            }
            let extras = Extras {
                steering: Steering { priority: Some(priority), ..Steering::default() },
                spawning: Some(Spawning::new(name.into(), left)),
                ..Extras::default()
            };
            let agent = self.instance.add_spawned(self.ir, manager, spawn.agent, extras);
            self.instance.tree[agent].draw_key = random::mix(
                random::key_of(name),
                self.instance.tree[manager].spawned().len() as u64,
            );
            arguments.clone_into(&mut self.work.result);
            self.store_result(agent, agent_frame::HEADER);
        }
        Ok(())
    }

    fn kill(&mut self, context: &Context, path: &[PathStep]) -> Result<(), Reason> {
        for target in self.living_targets(context, path)? {
            let agents = self.agents_of(&[target]);
            match target {
                Target::Job(manager, job)
                    if agents.is_empty() || self.definition(manager).jobs[job].item.is_list() =>
                {
                    self.break_job(manager, job);
                    self.instance.tree[manager].jobs[job].steering.killed = true;
                }
                _ => {
                    for agent in agents {
                        self.end(agent, None);
                        self.instance.tree[agent].extras_mut().steering.killed = true;
                    }
                }
            }
        }
        Ok(())
    }

    fn steer(
        &mut self,
        context: &Context,
        path: &[PathStep],
        change: impl Fn(&mut Steering),
    ) -> Result<(), Reason> {
        for target in self.living_targets(context, path)? {
            if let Target::Job(manager, job) = target {
                change(&mut self.instance.tree[manager].jobs[job].steering);
            }
            for agent in self.agents_of(&[target]) {
                self.steer_agent(agent, &change);
            }
        }
        Ok(())
    }

    pub(crate) fn steer_agent(&mut self, agent: NodeId, change: impl Fn(&mut Steering)) {
        // An intention runs again only when it is chosen.
        let waits = self.is_intention(agent) && self.instance.tree[agent].suspended;
        let node = &mut self.instance.tree[agent];
        change(&mut node.extras_mut().steering);
        node.suspended = waits || node.steering().suspended;
    }

    /// The agent changes state when it is next stepped, since only then are its live arguments there.
    fn goto(
        &mut self,
        context: &Context,
        path: &[PathStep],
        state: &str,
        choices: &[(AgentId, usize, FunctionId)],
    ) -> Result<(), Reason> {
        for agent in self.agents_at(context, path)? {
            let definition = self.definition(agent);
            let Some(&(_, index, arguments)) =
                choices.iter().find(|choice| choice.0 == self.instance.tree[agent].agent)
            else {
                let states: Vec<_> = definition.states.iter().map(|it| it.name.clone()).collect();
                let (agent, state) = (definition.name.clone(), state.to_owned());
                return Err(match &states[..] {
                    [] => Reason::NoStates { agent },
                    _ if states.contains(&state) => Reason::WrongStateArguments { agent, state },
                    _ => Reason::NoSuchState { agent, state, states },
                });
            };
            let slots = self.command_value(context, arguments)?;
            self.instance.tree[agent].extras_mut().goto = Some((index, slots));
        }
        Ok(())
    }
}

pub(super) fn dotted(path: &[PathStep]) -> String {
    path.iter().map(written).collect::<Vec<_>>().join(".")
}

/// A step's name, with its number if it has one.
pub(super) fn written(step: &PathStep) -> String {
    step.number.map_or_else(|| step.name.clone(), |number| format!("{}#{number}", step.name))
}

fn not_at_work(path: &[PathStep]) -> Reason {
    Reason::NotAtWork { path: dotted(path) }
}
