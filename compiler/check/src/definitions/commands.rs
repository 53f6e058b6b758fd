//! Commands to a running actor, wherever they come from.

use super::{AGENTS, ScopeId, outside_states};
use crate::builder::{FunctionBuilder, Role};
use crate::checker::{Checker, names};
use crate::codes;
use crate::index::{SymbolId, SymbolKind};
use crate::items::{ItemId, Resolved};
use crate::types::Ty;
use crate::value::{Value, ir_span};
use ease_ir::{self as ir, AgentId, FunctionId, OrderId};
use ease_syntax::tree::*;
use std::collections::{HashMap, HashSet};

/// Where a command is checked.
pub struct CommandScope {
    /// An order, or the body of the actors that get the command.
    pub scope: ScopeId,
    /// The parameters of each of the command's functions.
    pub given: Vec<(String, Ty, Option<SymbolId>)>,
}

/// What the commands in the source name.
#[derive(Default)]
pub struct CommandTargets {
    pub agents: HashSet<AgentId>,
    pub states: HashSet<(AgentId, usize)>,
    spawned: HashSet<String>,
    pub(super) contracts: Vec<Name>,
}

impl Checker {
    pub fn command(&mut self, within: &CommandScope, command: &Command) -> Option<ir::Command> {
        let path = command.path().iter().map(|step| self.path_step(within, step)).collect();
        let kind = match &command.kind {
            CommandKind::Spawn(spawn) => ir::CommandKind::Spawn(self.spawn(within, spawn, path)?),
            CommandKind::Kill(_) => ir::CommandKind::Kill(path),
            CommandKind::Suspend(_) => ir::CommandKind::Suspend(path),
            CommandKind::Resume(_) => ir::CommandKind::Resume(path),
            CommandKind::Priority(_, value) => {
                ir::CommandKind::Priority(path, self.command_setting(within, value, Ty::NUMBER))
            }
            CommandKind::Goto(_, state) => {
                let choices = self.states_called(within, state);
                ir::CommandKind::Goto { path, state: state.path.to_string(), choices }
            }
            CommandKind::Order(call) => {
                let order = self.definition_at(&call.path, "order", &[DefinitionKind::Order]);
                self.give_order(within, order, &call.arguments, call.span)?
            }
            CommandKind::Say(phrase) => {
                let order = self.order_saying(within.scope, phrase)?;
                self.give_order(within, Some(order), &[], phrase.span)?
            }
        };
        Some(ir::Command { kind, span: ir_span(command.span) })
    }

    fn command_function(
        &mut self,
        within: &CommandScope,
        body: impl FnOnce(&mut Self) -> Value,
    ) -> FunctionId {
        let enclosing = outside_states(within.scope);
        let builder = FunctionBuilder::new(enclosing, Role::Plain)
            .drawing(self.draw_site(enclosing, "command"));
        let function = self.function("command", builder, |checker| {
            for (name, ty, symbol) in &within.given {
                checker.bind_parameter(name, *ty, *symbol);
            }
            body(checker)
        });
        function.id
    }

    fn command_setting(&mut self, within: &CommandScope, value: &Expr, ty: Ty) -> FunctionId {
        self.command_function(within, |checker| checker.check(value, ty))
    }

    /// The arguments of an agent or an order, which must suit the director's body.
    fn command_arguments(
        &mut self,
        within: &CommandScope,
        callee: Option<ScopeId>,
        arguments: &[Argument],
        span: ease_syntax::Span,
    ) -> FunctionId {
        callee.inspect(|&callee| _ = self.check_body_fits(callee, within.scope, span));
        let signature = callee.map(|callee| self.scope(callee).signature.clone());
        self.command_function(within, |checker| {
            checker.argument_tuple(signature.as_deref(), arguments, span)
        })
    }

    fn give_order(
        &mut self,
        within: &CommandScope,
        order: Option<ScopeId>,
        arguments: &[Argument],
        span: ease_syntax::Span,
    ) -> Option<ir::CommandKind> {
        let arguments = self.command_arguments(within, order, arguments, span);
        Some(ir::CommandKind::Order(OrderId(self.scope(order?).index), arguments))
    }

    fn path_step(&mut self, within: &CommandScope, step: &Indexed) -> ir::PathStep {
        self.command_targets.contracts.push(step.name.clone());
        let element = step.index.as_ref().map(|index| {
            self.command_function(within, |checker| {
                let value = checker.lower(index, None);
                checker.id_of(value)
            })
        });
        ir::PathStep { name: step.name.text.clone(), number: step.number, element }
    }

    pub(super) fn note_spawn(&mut self, spawn: &Spawn) {
        self.command_targets.spawned.extend(spawn.name.as_ref().map(|name| name.text.clone()));
    }

    fn spawn(
        &mut self,
        within: &CommandScope,
        spawn: &Spawn,
        under: ir::Path,
    ) -> Option<ir::Spawn> {
        let (call, name) = (&spawn.agent, spawn.name.as_ref().map(|name| name.text.clone()));
        self.note_spawn(spawn);
        let agent = self.contractable_agent(&call.path);
        let arguments = self.command_arguments(within, agent, &call.arguments, call.span);
        let [priority, duration] = [(&spawn.priority, Ty::NUMBER), (&spawn.duration, Ty::TIME)]
            .map(|(value, ty)| Some(self.command_setting(within, value.as_ref()?, ty)));
        let agent = AgentId(self.scope(agent?).index);
        self.command_targets.agents.insert(agent);
        Some(ir::Spawn { name, agent, arguments, priority, under, duration })
    }

    /// The choices of a `goto`. Only the running tree knows which agent is meant, so the arguments
    /// are checked for every agent that has a state of this name.
    fn states_called(
        &mut self,
        within: &CommandScope,
        call: &Invocation,
    ) -> Vec<(AgentId, usize, FunctionId)> {
        let name = Name { text: call.path.to_string(), span: call.path.span };
        let (mut choices, mut errors) = (Vec::new(), None);
        for agent in self.scopes_of(self.tables.agents_by_state.get(&name.text).cloned(), name.span)
        {
            let Some(&state) = self.scope(agent).states_by_name.get(&name.text) else { continue };
            let super::State { signature, symbol, .. } = self.scope(agent).states[state].clone();
            let (reported, failures) = (self.diagnostics.reported.len(), self.diagnostics.failures);
            self.refer(&name, symbol);
            let arguments = self.command_function(within, |checker| {
                checker.argument_tuple(Some(&signature), &call.arguments, call.span)
            });
            if std::mem::replace(&mut self.diagnostics.failures, failures) == failures {
                choices.push((AgentId(self.scope(agent).index), state, arguments));
            } else {
                let (own, others): (Vec<_>, _) = (self.diagnostics.reported.drain(reported..))
                    .partition(|it| {
                        call.span.to(it.span) == call.span && it.span.file == call.span.file
                    });
                self.diagnostics.reported.extend::<Vec<_>>(others);
                errors.get_or_insert(own);
            }
        }
        self.command_targets.states.extend(choices.iter().map(|&(agent, state, _)| (agent, state)));
        match errors {
            _ if !choices.is_empty() => {}
            Some(errors) => errors.into_iter().for_each(|it| self.report(it)),
            None => {
                let message = format!("no agent has a state called `{}`", name.text);
                let known =
                    || self.tables.scopes.iter().flat_map(|scope| names(&scope.states_by_name));
                self.report(self.misspelt(codes::UNKNOWN_STATE, &name, message, known));
            }
        }
        choices
    }

    /// Notes the states and phrases by which a command can reach a definition.
    pub fn index_for_commands(&mut self, item: ItemId, definition: &Definition) {
        let add = |table: &mut ir::LayeredMap<String, Vec<ItemId>>, key| {
            let items = table.get_or_insert(key, Vec::new());
            if items.last() != Some(&item) {
                items.push(item);
            }
        };
        for member in &definition.members {
            if let MemberKind::State { name, .. } = &member.kind {
                add(&mut self.tables.agents_by_state, name.text.clone());
            }
        }
        for phrase in definition.phrases.iter().filter(|_| definition.kind == DefinitionKind::Order)
        {
            add(&mut self.tables.orders_by_phrase, super::normalised_phrase(&phrase.text));
        }
    }

    /// The scopes of some definitions, which are lowered if they have not been.
    pub(super) fn scopes_of(
        &mut self,
        items: Option<Vec<ItemId>>,
        used_at: ease_syntax::Span,
    ) -> Vec<ScopeId> {
        let scope = |item| match self.resolve(item, used_at) {
            Resolved::Definition(scope) => Some(scope),
            _ => None,
        };
        items.into_iter().flatten().filter_map(scope).collect()
    }

    /// Reports each name in a command's path that no agent or contract has. Which agent a path
    /// reaches is known only in the run.
    pub fn check_command_paths(&mut self) {
        let written = std::mem::take(&mut self.command_targets.contracts);
        if written.is_empty() {
            return;
        }
        let spawned = self.command_targets.spawned.iter().map(|name| (name.clone(), Vec::new()));
        let mut known: HashMap<String, Vec<(ScopeId, usize)>> = spawned.collect();
        for (id, scope) in self
            .tables
            .scopes
            .iter()
            .enumerate()
            .filter(|it| AGENTS.contains(&it.1.kind) || it.1.kind == DefinitionKind::Goal)
        {
            known.entry(scope.name.clone()).or_default();
            for (name, jobs) in &scope.jobs_by_name {
                known
                    .entry(name.clone())
                    .or_default()
                    .extend(jobs.iter().map(|&job| (ScopeId(id), job)));
            }
        }
        let is_uncertain =
            self.tables.scopes.iter().any(|it| it.has_lost_member || !it.broken.is_empty())
                || (0..self.tables.items.len())
                    .any(|item| self.item_kind(ItemId(item)) == SymbolKind::Broken);
        for name in written {
            match known.get(&name.text).map(Vec::as_slice) {
                Some(&[(agent, job)]) => self.mention_job(agent, job, &name),
                None if !is_uncertain && !self.may_be_lost(&name) => {
                    let message = format!("no agent has a contract called `{}`", name.text);
                    self.report(
                        self.misspelt(codes::UNKNOWN_CONTRACT, &name, message, || names(&known)),
                    );
                }
                _ => {}
            }
        }
    }
}
