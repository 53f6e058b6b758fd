//! Snapshots of a whole run. A reload is a snapshot, restored in the new program.

mod placements;

use super::population::FIRST_CREATED;
use super::{Error, Options, Simulation};
use crate::TimedEvent;
use crate::judge::SavedJudge;
use crate::placing::{first_clash, names_ids};
use ease_core::Program;
use ease_core::{Address, Arguments, Message, SavedInstance, SnapshotKind, seal, unseal};
use ease_core::{Identity, Placed, WorldSettings};
use ease_ir::{Placement, Stored};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// A world's state. What version 1 lacks has a default.
#[derive(Serialize, Deserialize)]
struct SavedWorld {
    scenario: String,
    seed: u64,
    dt: f64,
    tick: u64,
    is_over: bool,
    #[serde(rename = "director")]
    frame: SavedInstance,
    /// By name, each with how many of its decisions a budget has cut short.
    placements: BTreeMap<String, (SavedInstance, u64)>,
    /// The placements' ids, and the first id that none has ever had. Only version 1 has none.
    ids: Option<(BTreeMap<String, u64>, u64)>,
    /// The names of the placements that have left the world.
    #[serde(default)]
    left: BTreeSet<String>,
    /// What the models have placed and is still there, in id order, and how many they have placed in all.
    #[serde(default)]
    created: Vec<SavedCreation>,
    #[serde(default)]
    created_count: u64,
    #[serde(default)]
    departed_inexact_decisions: u64,
    /// Messages on their way, by the tick in which they arrive.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    messages: BTreeMap<u64, Vec<Message>>,
    judge: SavedJudge,
    events: Vec<TimedEvent>,
    event_count: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    log_count: Option<u64>,
}

impl SavedWorld {
    /// The id that a placement will have if its name still means the same one.
    fn likely_id(&self, index: usize, name: &str) -> u64 {
        self.ids.as_ref().and_then(|ids| ids.0.get(name).copied()).unwrap_or(index as u64)
    }
}

#[derive(Serialize, Deserialize)]
struct SavedCreation {
    name: String,
    id: u64,
    key: u64,
    /// The id and the name that it has of its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    own_id: Option<Address>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    own_name: Option<String>,
    model: String,
    actor: Option<String>,
    state: SavedInstance,
}

impl Simulation {
    /// The state after the last tick. Where [`Self::try_snapshot`] fails, it is `{"error": "..."}`.
    pub fn snapshot(&self) -> Value {
        self.try_snapshot().unwrap_or_else(|error| serde_json::json!({"error": error.to_string()}))
    }

    /// The state after the last tick, unless that passes the limit on output or on memory.
    pub fn try_snapshot(&self) -> Result<Value, Error> {
        self.check_saving()?;
        Ok(seal(SnapshotKind::World, &self.save()))
    }

    /// Goes on from a snapshot, with its scenario and seed. Also gives what had to start again.
    pub fn restore(
        program: &Program,
        snapshot: &Value,
        options: &Options,
    ) -> Result<(Self, Vec<String>), Error> {
        Self::load(program, unseal(SnapshotKind::World, snapshot)?, options, Arguments::Followed)
    }

    /// Goes on in another version of the program, and gives what had to start again. On an error nothing changes.
    pub fn reload(&mut self, program: &Program) -> Result<Vec<String>, Error> {
        self.check_saving()?;
        let (reloaded, notes) =
            Self::load(program, self.save(), &self.options, Arguments::Current)?;
        *self = Self { host: std::mem::take(&mut self.host), ..reloaded };
        Ok(notes)
    }

    fn save(&self) -> SavedWorld {
        let program = &self.program;
        let (placed, created) = self.placed.split_at(self.lines.last().map_or(0, |line| line.end));
        let unused_id = self.space.unused_id.max(placed.len() as u64);
        let ids = placed.iter().map(|it| (it.line_name().to_owned(), it.identity.id)).collect();
        let left = placed
            .iter()
            .filter(|placed| placed.has_left)
            .map(|placed| placed.line_name().to_owned());
        let placed = placed.iter().map(|placed| {
            (
                placed.line_name().to_owned(),
                (placed.instance.save(program), placed.inexact_decisions),
            )
        });
        let inexact = created.iter().map(|placed| placed.inexact_decisions).sum::<u64>();
        let name = |agent| program.ir().agents[agent].name.clone();
        let created =
            created.iter().filter(|placed| !placed.has_left).map(|placed| SavedCreation {
                name: placed.line_name().to_owned(),
                id: placed.identity.id,
                key: placed.identity.key,
                own_id: placed.own_id().cloned(),
                own_name: placed.own_name().map(str::to_owned),
                model: name(program.ir().models[placed.model].agent),
                actor: placed.instance.actor().map(name),
                state: placed.instance.save(program),
            });
        SavedWorld {
            scenario: self.call.clone(),
            seed: self.options.seed,
            dt: self.dt,
            tick: self.tick,
            is_over: self.tick >= self.planned_ticks,
            frame: self.frame.instance.save(program),
            placements: placed.collect(),
            ids: Some((ids, unused_id)),
            left: left.collect(),
            created: created.collect(),
            created_count: self.created,
            departed_inexact_decisions: self.departed.inexact_decisions + inexact,
            messages: self
                .network
                .as_ref()
                .map(|network| network.under_way.clone())
                .unwrap_or_default(),
            judge: self.judge.save(program, &program.ir().scenarios[self.scenario]),
            events: self.events.to_vec(),
            event_count: self.event_count,
            log_count: Some(self.log_count).filter(|&count| count > 0),
        }
    }

    fn load(
        program: &Program,
        mut saved: SavedWorld,
        options: &Options,
        arguments: Arguments,
    ) -> Result<(Self, Vec<String>), Error> {
        let options = Options { seed: saved.seed, ..options.clone() };
        let numbering = |index, name: &str| saved.likely_id(index, name);
        let mut world = Self::numbered(program, &saved.scenario, &options, &numbering)?;
        let program = &world.program.clone();
        if world.dt != saved.dt {
            return Err(Error::Setup(
                "the scenario's `tick` cannot change in the middle of a run".to_owned(),
            ));
        }
        let mut notes = world.frame.instance.restore(program, &saved.frame, arguments)?;
        world.restore_placements(&mut saved, arguments, &mut notes)?;
        let settings =
            &world.options.settings((program, world.scenario), world.dt, world.space.wrap);
        let lines = program.ir().reachable_placements(&program.ir().scenarios[world.scenario]);
        for created in saved.created {
            let name = created.name.clone();
            let is_next = world.placed.last().is_none_or(|last| last.identity.id < created.id)
                && created.id >= FIRST_CREATED;
            match created.place(settings, &lines).filter(|_| is_next) {
                Some((placed, restarted)) => {
                    notes.extend(restarted.into_iter().map(|note| format!("{name}: {note}")));
                    world.placed.push(placed);
                }
                None => notes.push(format!("{name}: is gone")),
            }
        }
        if let Some(clash) = first_clash(&world.placed) {
            return Err(Error::Setup(clash));
        }
        world.list_names();
        if let Some(network) = &mut world.network {
            network.under_way = saved.messages;
        }
        world.created = saved.created_count.min(1 << 62);
        world.departed.inexact_decisions = saved.departed_inexact_decisions;
        notes.extend(saved.placements.keys().map(|name| format!("{name}: is gone")));
        let scenario = &program.ir().scenarios[world.scenario];
        let judged_anew = world.judge.restore(program, scenario, &saved.judge);
        notes.extend(judged_anew.into_iter().filter(|_| saved.tick > 0));
        world.tick = saved.tick.min(super::MOST_TICKS);
        world.awaited.retain(|it| !world.placed[it.1].is_running());
        world.let_in_arrivals();
        // A run that has been cut shorter than its past still takes a last tick, to settle its expectations.
        world.planned_ticks =
            if saved.is_over { world.tick } else { world.planned_ticks.max(world.tick + 1) };
        world.latest_events.clear();
        (world.events, world.event_count) = (saved.events.into(), saved.event_count.min(1 << 62));
        world.log_count = saved.log_count.unwrap_or(0).min(world.event_count);
        Ok((world, notes))
    }

    /// Takes the scenario's own placements out of `saved`.
    fn restore_placements(
        &mut self,
        saved: &mut SavedWorld,
        arguments: Arguments,
        notes: &mut Vec<String>,
    ) -> Result<(), Error> {
        let former = placements::former_names(&self.program, &saved.placements, &self.placed);
        let is_same = former.len() == saved.placements.len()
            && former
                .iter()
                .zip(&self.placed)
                .all(|(name, it)| name.as_deref() == Some(it.line_name()));
        let ids = match &saved.ids {
            Some((ids, unused)) => self.keep_ids(&former, ids, *unused),
            None => Vec::from_iter(0..former.len() as u64),
        };
        let is_likely =
            |(index, it): (usize, &Placed)| saved.likely_id(index, it.line_name()) == ids[index];
        if !self.placed.iter().enumerate().all(is_likely)
            && names_ids(self.program.ir(), &self.program.ir().scenarios[self.scenario])
        {
            // The arguments must name the ids that the placements turn out to have.
            let again = Self::numbered(&self.program, &self.call, &self.options, &|it, _| ids[it])?;
            (self.placed, self.usage) = (again.placed, again.usage);
        }
        if saved.ids.is_none() && !is_same && saved.placements.len() > 1 {
            let doubt = "the snapshot has no ids, so what one placement knew of another may pass to a third";
            notes.push(doubt.to_owned());
        }
        let program = &self.program;
        let settings = &self.options.settings((program, self.scenario), self.dt, self.space.wrap);
        let is_numbered = Vec::from_iter(self.placed.iter().map(|it| it.own_id().is_none()));
        let renumbered = |id: u64| match is_numbered.get(id as usize) {
            Some(true) => ids[id as usize],
            _ => id,
        };
        let late =
            BTreeSet::from_iter(self.awaited.iter().filter(|it| it.0 > saved.tick).map(|it| it.1));
        for (placed, former) in self.placed.iter_mut().zip(former) {
            let is_late = late.contains(&(placed.identity.id as usize));
            let name = placed.line_name().to_owned();
            placed.instance.renumber(renumbered);
            placed.identity.id = ids[placed.identity.id as usize];
            let fresh = placed.instance.clone();
            let restored = former.and_then(|former| {
                let (mut state, inexact) = saved.placements.remove(&former)?;
                if former != name {
                    // The one that has its old name would draw the same numbers.
                    state.draw_as(&fresh.save(program));
                }
                let restarted = placed.instance.restore(program, &state, arguments).ok()?;
                placed.has_left = saved.left.contains(&former);
                placed.inexact_decisions = inexact.min(super::MOST_TICKS);
                Some(restarted)
            });
            if restored.is_some() && placed.instance.ticks() == 0 && is_late {
                // It has not arrived yet, so it starts as the source now says.
                placed.instance = fresh;
                placed.start(settings).map_err(|fault| Error::from_fault(program, fault))?;
            } else if let Some(restarted) = restored {
                placed.set_awaited(settings, false);
                notes.extend(restarted.into_iter().map(|note| format!("{name}: {note}")));
                placed.resume(settings);
            } else {
                // The model starts again, since its first values may read its new id.
                placed.instance = fresh;
                placed.start(settings).map_err(|fault| Error::from_fault(program, fault))?;
                notes.push(format!("{name}: is placed anew"));
            }
        }
        Ok(())
    }

    /// An id for each placement. Others know it by its id, so it keeps that, and a new one gets one that is new.
    fn keep_ids(
        &mut self,
        former: &[Option<String>],
        ids: &BTreeMap<String, u64>,
        unused: u64,
    ) -> Vec<u64> {
        let mut taken = BTreeSet::new();
        let kept = Vec::from_iter(former.iter().map(|name| {
            ids.get(name.as_ref()?).copied().filter(|&id| id < FIRST_CREATED && taken.insert(id))
        }));
        let unused = unused.min(FIRST_CREATED);
        let mut free = (unused..FIRST_CREATED).chain(0..unused).filter(|id| !taken.contains(id));
        let ids = Vec::from_iter(kept.into_iter().filter_map(|id| id.or_else(|| free.next())));
        self.space.unused_id = ids.iter().map(|id| id + 1).fold(unused, u64::max);
        ids
    }
}

impl SavedCreation {
    /// `None` if no model places its like any more. Also gives what had to start again.
    fn place(
        self,
        settings: &WorldSettings,
        lines: &[&Placement],
    ) -> Option<(Placed, Vec<String>)> {
        let ir = settings.program.ir();
        let line = lines.iter().find(|line| {
            line.named.is_none()
                && ir.agents[ir.models[line.model.0].agent].name == self.model
                && line.actor.map(|(actor, _)| &ir.agents[actor].name) == self.actor.as_ref()
        })?;
        let identity = Identity { name: self.name, id: self.id, key: self.key };
        let mut placed = Placed::new(settings, identity, line, [&Stored::default(); 2]);
        self.own_id.into_iter().for_each(|id| placed.set_own_id(id));
        self.own_name.into_iter().for_each(|name| placed.rename(name));
        let restarted =
            placed.instance.restore(settings.program, &self.state, Arguments::Captured).ok()?;
        placed.resume(settings);
        Some((placed, restarted))
    }
}
