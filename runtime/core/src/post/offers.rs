//! Whether an actor takes on what it is asked: its managers' `accept`s and `offer`s.

use super::serving::MOST_ASSIGNMENTS;
use crate::session::Session;
use crate::state::direction::Direction;
use crate::state::message::{Channel, Content, Message, Performative, because};
use crate::state::node::{Extras, NodeId, Spawning, Steering};
use crate::values::json;
use ease_ir::*;
use serde_json::json;
use std::collections::BTreeMap;

/// Commands from other actors that are considered in one tick.
const MOST_COMMANDS: usize = 256;

/// A request, a call for proposals or an award, which waits for a manager's turn: only then are that
/// one's live arguments there.
pub(crate) struct Request {
    pub(super) channel: Channel,
    performative: Performative,
    content: Content,
    direction: Option<Direction>,
    /// Why it is refused if no manager takes it.
    refusal: &'static str,
}

impl Request {
    fn is_served_by(&self, ir: &Program, offer: &Offer) -> bool {
        let is_tender = self.performative != Performative::Request;
        let command = self.direction.as_ref().map(|direction| &direction.command.kind);
        offer.cost.is_some() == is_tender
            && match (&offer.service, command) {
                (Service::Agent(agent, _), None) => self.content["task"] == ir.agents[*agent].name,
                (Service::Order(accepted), Some(CommandKind::Order(given, _))) => accepted == given,
                (Service::Commands(under), Some(command)) => {
                    let path = command.path();
                    path.len() >= under.len()
                        && under.iter().zip(path).all(|(name, step)| *name == step.name)
                }
                _ => false,
            }
    }
}

impl<'a> Session<'a> {
    pub(super) fn queue_request(&mut self, message: &Message) -> Result<(), String> {
        let (content, requests) = (message.content.clone(), &self.work.requests);
        if requests.iter().any(|request| {
            request.channel.carries(message) && request.performative == message.performative
        }) {
            return Ok(());
        }
        let direction = match (content["command"].as_str(), content["task"].is_string()) {
            (Some(_), _)
                if requests.iter().filter(|it| it.direction.is_some()).count() == MOST_COMMANDS =>
            {
                self.instance.say(
                    &message.reply_channel(),
                    Performative::Refuse,
                    because("it has too many commands at once"),
                );
                return Ok(());
            }
            (Some(text), _) => Some(
                Direction::check(self.program, self.instance.body, text)
                    .map_err(|error| error.to_string())?,
            ),
            (None, true) => None,
            (None, false) => return Err("its content needs a `task` or a `command`".to_owned()),
        };
        if let Some(key) = ["priority", "timeout"]
            .into_iter()
            .find(|&key| !content[key].is_null() && !content[key].is_number())
        {
            return Err(format!("its `{key}` must be a number"));
        }
        let refusal = "it does not take such work";
        self.work.requests.push(Request {
            channel: message.reply_channel(),
            performative: message.performative,
            content,
            direction,
            refusal,
        });
        Ok(())
    }

    /// Lets a manager take the requests that its current offers serve.
    pub(crate) fn consider_requests(&mut self, manager: NodeId) -> Result<(), Fault> {
        let (mut requests, mut outcome) = (std::mem::take(&mut self.work.requests), Ok(()));
        requests.retain_mut(|request| {
            !self.definition(manager).offers.iter().any(|offer| {
                self.instance.tree[manager].is_in(offer.state)
                    && request.is_served_by(self.ir, &offer.item)
                    && self.consider(manager, &offer.item, request).unwrap_or_else(|fault| {
                        outcome = Err(fault);
                        false
                    })
            })
        });
        self.work.requests = requests;
        outcome
    }

    /// Whether the request has been answered.
    fn consider(
        &mut self,
        manager: NodeId,
        offer: &Offer,
        request: &mut Request,
    ) -> Result<bool, Fault> {
        let mut arguments = Vec::new();
        if let Service::Agent(agent, defaults) = &offer.service {
            let (given, parameters) =
                (request.content.get("arguments"), &self.ir.agents[*agent].parameters);
            match json::read_content(
                (&self.ir.types, &mut self.instance.heap),
                parameters,
                defaults,
                given.unwrap_or(&json!({})),
            ) {
                Ok(slots) => arguments = slots,
                Err(problem) => {
                    self.instance.say(
                        &request.channel,
                        Performative::NotUnderstood,
                        because(problem),
                    );
                    return Ok(true);
                }
            }
        }
        let asker = request.channel.partner.store(&mut self.instance.heap);
        let given = [&arguments[..], &asker].concat();
        let setting = |session: &mut Self, function: Option<FunctionId>| {
            function.map(|function| session.slot_with(manager, function, &given)).transpose()
        };
        if setting(self, offer.condition)? == Some(0) {
            request.refusal = "it is not free for that now";
            return Ok(false);
        }
        let limit = setting(self, offer.limit)?;
        let is_full = self
            .instance
            .post()
            .assignments
            .iter()
            .filter(|assignment| assignment.is_open())
            .count()
            >= MOST_ASSIGNMENTS;
        if is_full
            || limit
                .is_some_and(|limit| self.assignments_served(manager, offer) as i64 >= limit as i64)
        {
            request.refusal = "it has all the work that it takes";
            return Ok(false);
        }
        if request.performative == Performative::Cfp {
            let cost =
                setting(self, offer.cost)?.map(f64::from_bits).filter(|cost| cost.is_finite());
            request.refusal = "it can name no cost";
            return Ok(cost
                .map(|cost| {
                    self.instance.say(
                        &request.channel,
                        Performative::Propose,
                        json!({"cost": cost}),
                    )
                })
                .is_some());
        }
        // `max` turns a NaN into 0.
        let ceiling = setting(self, offer.ceiling)?
            .map_or(f64::MAX, |ceiling| f64::from_bits(ceiling).max(0.0))
            .min(f64::MAX);
        self.take_on(manager, offer, request, (&arguments, ceiling));
        Ok(true)
    }

    fn assignments_served(&self, manager: NodeId, offer: &Offer) -> usize {
        let tree = &self.instance.tree;
        let spawned = tree[manager].spawned().iter().map(|&agent| &tree[agent]);
        let assignments =
            spawned.filter(|node| node.extras().conversation.is_some() && !node.has_ended());
        assignments
            .filter(|node| matches!(offer.service, Service::Agent(agent, _) if agent == node.agent))
            .count()
    }

    fn take_on(
        &mut self,
        manager: NodeId,
        offer: &Offer,
        request: &Request,
        (arguments, ceiling): (&[Slot], f64),
    ) {
        let timeout = self.patience(request.content["timeout"].as_f64());
        let index = self.instance.add_assignment(request.channel.clone(), timeout);
        let (assignment, priority) = (
            &mut self.instance.post().assignments[index],
            request.content["priority"].as_f64().unwrap_or(1.0),
        );
        (assignment.ceiling, assignment.asked) = (ceiling, (priority, false));
        assignment.is_client_quiet = request.content["timeout"].is_null();
        assignment.wants_value = request.content[super::answers::WANTS_VALUE] == true;
        assignment.command = request.content["command"].as_str().map(str::to_owned);
        let conversation = Some(assignment.number);
        if request.performative == Performative::Request {
            self.instance.say(&request.channel, Performative::Agree, json!({}));
        }
        let Service::Agent(agent, _) = offer.service else { return };
        let name = self.ir.agents[agent].name.clone();
        let draw_key =
            random::mix(random::key_of(&name), self.instance.tree[manager].spawned().len() as u64);
        let steering = Steering { priority: Some(priority.min(ceiling)), ..Steering::default() };
        let extras = Extras {
            steering,
            spawning: Some(Spawning::new(name, None)),
            conversation,
            ..Extras::default()
        };
        let node = self.instance.add_spawned(self.ir, manager, agent, extras);
        self.instance.tree[node].draw_key = draw_key;
        arguments.clone_into(&mut self.work.result);
        self.store_result(node, agent_frame::HEADER);
    }

    /// The defaults of the parameters of an agent that works for another actor.
    pub(super) fn offered_defaults(&self, node: NodeId) -> &'a [Option<Vec<Slot>>] {
        let offers = self.instance.tree[node]
            .parent
            .into_iter()
            .flat_map(|(manager, _)| &self.definition(manager).offers);
        let mut defaults = offers.filter_map(|offer| match &offer.item.service {
            Service::Agent(agent, defaults) if *agent == self.instance.tree[node].agent => {
                Some(&defaults[..])
            }
            _ => None,
        });
        defaults.next().unwrap_or_default()
    }

    pub(super) fn refuse_requests(&mut self) {
        let mut reasons = BTreeMap::new();
        for Request { channel, performative, content, refusal, .. } in
            std::mem::take(&mut self.work.requests)
        {
            let (performative, answer) = match performative {
                Performative::Cfp => {
                    let reason =
                        reasons.entry(refusal).or_insert_with(|| Content::from(because(refusal)));
                    self.instance.say(&channel, Performative::Refuse, reason.clone());
                    continue;
                }
                // FIPA has no refusal of an award.
                Performative::AcceptProposal => {
                    (Performative::Failure, json!({"reason": refusal, "declined": true}))
                }
                _ => (Performative::Refuse, because(refusal)),
            };
            let index =
                self.instance.add_assignment(channel, self.patience(content["timeout"].as_f64()));
            self.instance.conclude(index, performative, answer);
        }
    }
}
