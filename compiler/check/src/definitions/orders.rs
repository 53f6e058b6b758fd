//! Orders, their spoken phrases, and the commands that a scenario gives.

use super::commands::CommandScope;
use super::members::Binding;
use super::{ScopeId, outside_states};
use crate::builder::{Dependency, FunctionBuilder, Role};
use crate::checker::Checker;
use crate::codes;
use crate::index::SymbolKind;
use crate::tables::Tables;
use crate::types::{Ty, TyKind};
use ease_ir as ir;
use ease_syntax::tree::{DeclarationKind, Definition, Direct, Indexed, MemberKind, Phrase};
use ease_syntax::{Diagnostic, closest};

/// The body that it runs in, the index of its placement, and its place in that one's list.
type PlacedActor = (ScopeId, (usize, Option<ir::FunctionId>));

pub(super) type Teams = Vec<(crate::index::SymbolId, Vec<PlacedActor>)>;

/// A phrase as it is compared: its words, in small letters.
pub fn normalised_phrase(text: &str) -> String {
    let words = text.split(|it: char| it.is_whitespace() || ",.!?;:\"“”".contains(it));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ").to_lowercase()
}

impl Tables {
    /// Every order's phrases.
    pub fn phrases(&self) -> impl Iterator<Item = &str> {
        let definitions = self.items.iter().filter_map(|item| match &item.declaration.kind {
            DeclarationKind::Definition(definition) => Some(definition),
            _ => None,
        });
        definitions.flat_map(|it| &it.phrases).map(|it| it.text.as_str())
    }
}

impl Checker {
    pub(super) fn lower_order(&mut self, id: ScopeId, definition: &Definition) {
        let signature = self.scope(id).signature.clone();
        let given = signature.parameters.iter().map(|it| (it.name.clone(), it.ty, it.symbol));
        let within = CommandScope { scope: id, given: given.collect() };
        let members = self.scope(id).members.clone();
        let commands = members.iter().filter_map(|(_, member)| match &member.kind {
            MemberKind::Command(command) => self.command(&within, command),
            _ => None,
        });
        let order = ir::Order { name: definition.name.text.clone(), commands: commands.collect() };
        self.scope_mut(id).index = self.tables.program.orders.push(order).0;
        let bare = signature.parameters.iter().find(|it| it.default.is_none());
        for phrase in &definition.phrases {
            if normalised_phrase(&phrase.text).is_empty() {
                self.error(codes::BAD_PHRASE, phrase.span, "a phrase needs at least one word");
            } else if let Some(bare) = bare {
                let message =
                    format!("a spoken order has no arguments, so `{}` needs a default", bare.name);
                return self.error(codes::BAD_PHRASE, phrase.span, message);
            }
        }
    }

    /// Of the orders with this phrase, the one for the nearest body; the author's own before `std`'s.
    pub(super) fn order_saying(&mut self, within: ScopeId, phrase: &Phrase) -> Option<ScopeId> {
        let words = normalised_phrase(&phrase.text);
        let mut orders =
            self.scopes_of(self.tables.orders_by_phrase.get(&words).cloned(), phrase.span);
        let bodies: Vec<_> = self
            .scope(within)
            .body
            .into_iter()
            .flat_map(|it| self.lineage(it))
            .map(Some)
            .chain([None])
            .collect();
        let distance = |&order: &ScopeId| {
            let order = self.scope(order);
            let body = bodies.iter().position(|&body| body == order.body);
            (body.unwrap_or(usize::MAX), self.module(order.name_span.file).is_std)
        };
        orders.sort_by_key(distance);
        let diagnostic = match orders[..] {
            [one, other, ..] if distance(&one) == distance(&other) => {
                let (one, other) = (&self.scope(one).name, &self.scope(other).name);
                let message = format!("both `{one}` and `{other}` say {words:?}");
                Diagnostic::error(codes::BAD_PHRASE, phrase.span, message)
                    .with_help(format!("name the one that you mean, as in `order {one}`"))
            }
            [order, ..] => return Some(order),
            [] => {
                let message = format!("no order says {words:?}");
                let likely = closest(&words, self.phrases()).map(|it| format!("{it:?}"));
                Diagnostic::error(codes::BAD_PHRASE, phrase.span, message)
                    .with_suggestion(likely.as_deref())
            }
        };
        self.report(diagnostic);
        None
    }

    /// `at time direct targets: command`, or `every`. Actors of different bodies each get a command of their own.
    pub(super) fn direct(
        &mut self,
        scenario: ScopeId,
        direct: &Direct,
        placements: &[ir::Placement],
        teams: &Teams,
    ) -> Vec<ir::Direct> {
        let builder = || FunctionBuilder::new(outside_states(scenario), Role::Timing);
        let is_repeated = direct.is_repeated;
        let at = self.function("at", builder(), |checker| {
            let time = checker.check(&direct.at, Ty::TIME);
            let is_period = |time: f64| time > 0.0 && time.is_finite();
            if is_repeated && !time.is_error() && time.as_number().is_some_and(|it| !is_period(it))
            {
                let message = "the time after `every` must be finite and above zero";
                checker.error(codes::BAD_TIME, direct.at.span, message);
            }
            time
        });
        let targets =
            self.actors(scenario, &direct.targets, placements, teams, "takes no commands");

        let mut members: Vec<_> = (direct.command.values().flat_map(|value| value.names()))
            .filter_map(|name| self.scope(scenario).names.get(&name.text).copied())
            .collect();
        members.sort_by_key(|member| member.0);
        members.dedup();
        if members.iter().filter(|&&member| !self.is_known_at_start(member, direct)).count() > 0 {
            return Vec::new();
        }
        let mut given = Vec::new();
        let captured = self.function("direct", builder(), |checker| {
            let values: Vec<_> =
                members.iter().map(|&member| checker.read_member(member)).collect();
            given.extend(members.iter().zip(&values).map(|(member, value)| {
                let symbol = checker.tables.members[member.0].symbol;
                (checker.symbol(symbol).name.clone(), value.ty, Some(symbol))
            }));
            checker.tuple(values, direct.command.span)
        });

        let directs = targets.chunk_by(|a, b| a.0 == b.0).filter_map(|alike| {
            let within = CommandScope { scope: alike[0].0, given: given.clone() };
            let command = self.command(&within, &direct.command)?;
            let targets = alike.iter().map(|it| it.1).collect();
            Some(ir::Direct { at: at.id, is_repeated, targets, captured: captured.id, command })
        });
        directs.collect()
    }

    /// Whether a scenario's member can be handed to a command. If not, that is reported.
    fn is_known_at_start(&mut self, member: super::MemberId, direct: &Direct) -> bool {
        let symbol = self.tables.members[member.0].symbol;
        let is_known = match self.binding(member, direct.command.span) {
            Some(Binding::Cell(cell)) => {
                cell.dependencies.iter().all(|&dependency| dependency == Dependency::Frame)
            }
            Some(Binding::Slot(..)) => self.symbol(symbol).kind == SymbolKind::Parameter,
            _ => false,
        };
        let text = self.symbol(symbol).name.clone();
        let mut names = direct.command.values().flat_map(|value| value.names());
        if let Some(name) = names.find(|name| !is_known && name.text == text) {
            let message = format!("the actor works a command out, and it cannot see `{text}`");
            let help = "use its own senses, as in `self.traffic[0]`, the scenario's parameters, and cells that read no placement";
            self.error_with_help(codes::READ_BEFORE_START, name.span, message, help);
        }
        is_known
    }

    /// The actors that some placements and teams come to. `refusal` says what a mere model lacks.
    pub(super) fn actors(
        &mut self,
        scenario: ScopeId,
        written: &[Indexed],
        placements: &[ir::Placement],
        teams: &Teams,
        refusal: &str,
    ) -> Vec<PlacedActor> {
        let mut actors = Vec::new();
        for it in written {
            match teams
                .iter()
                .find(|team| self.symbol(team.0).name == it.name.text && it.index.is_none())
            {
                Some((symbol, members)) => {
                    self.refer(&it.name, *symbol);
                    actors.extend(members);
                }
                None => actors.extend(self.target_actor(scenario, it, placements, refusal)),
            }
        }
        actors
    }

    fn target_actor(
        &mut self,
        scenario: ScopeId,
        Indexed { name, index, span, .. }: &Indexed,
        placements: &[ir::Placement],
        refusal: &str,
    ) -> Option<PlacedActor> {
        let names = |it: &ir::Placement| it.named.as_ref().is_some_and(|it| it.0 == name.text);
        let scope = self.scope(scenario);
        let member = scope.names.get(&name.text).copied().filter(|it| {
            self.symbol(self.tables.members[it.0].symbol).kind == SymbolKind::Placement
        });
        let Some(member) = member else {
            if !self.may_have(scenario, &name.text) {
                let message = format!("`{}` places no actor called `{}`", scope.name, name.text);
                let known = || {
                    placements
                        .iter()
                        .filter(|it| it.actor.is_some())
                        .filter_map(|it| Some(it.named.as_ref()?.0.as_str()))
                };
                self.report(self.not_among(codes::UNKNOWN_NAME, name, message, known));
            }
            return None;
        };
        self.refer(name, self.tables.members[member.0].symbol);
        let (ty, _) = self.member_type(member, name.span);
        let TyKind::View(view) = self.kind(self.leaf(ty)) else { return None };
        let (model, actor) =
            (self.tables.views[view.0 as usize].model, self.tables.views[view.0 as usize].actor);
        if actor.is_none() {
            let message = format!("`{}` is only a model, so it {refusal}", name.text);
            self.error_with_help(
                codes::NOT_ONE_AGENT,
                name.span,
                message,
                "give it an actor, as in `place Actor in Model`",
            );
            return None;
        }
        if index.is_some() && self.leaf(ty) == ty {
            self.error(
                codes::WRONG_OPERAND,
                *span,
                format!("`{}` is one actor, not a list", name.text),
            );
        }
        let builder = FunctionBuilder::new(outside_states(scenario), Role::Timing);
        let index = index.as_ref().map(|index| {
            self.function("direct", builder, |checker| checker.check(index, Ty::INT)).id
        });
        Some((self.scope(model).body?, (placements.iter().position(names)?, index)))
    }
}
