//! A live host, as the studio's thread sees it: the changes that wait for it, and what it has taken.

use crate::changes::{Changes, WAITING, What};
use crate::runner::{Origin, Runner};
use ease_run::past::ChangeId;
use ease_run::{Error, Input};
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// What the host's thread takes before its next tick.
#[derive(Default)]
pub struct Tray {
    /// Each input, with the changes that it stands for.
    pub inputs: VecDeque<(Vec<ChangeId>, Input<'static>)>,
    /// The changes that it has taken since its last tick.
    pub taken: Vec<Taken>,
    pub has_failed_reload: bool,
}

pub struct Taken {
    pub changes: Vec<ChangeId>,
    pub command: Option<String>,
    pub refusal: Option<String>,
}

#[derive(Clone, Default)]
pub struct SharedTray(Arc<Mutex<Tray>>);

impl SharedTray {
    pub fn lock(&self) -> MutexGuard<'_, Tray> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct Host {
    pub tray: SharedTray,
    pub has_gone: bool,
    /// The changes that have been put on the tray, of which no tick has told yet.
    offered: Mutex<Vec<ChangeId>>,
}

impl Host {
    pub fn new(tray: SharedTray) -> Self {
        Self { tray, has_gone: false, offered: Mutex::default() }
    }

    /// Puts the changes that wait on the tray, in the place of those that are there.
    pub fn offer(&self, changes: &mut Changes) -> Result<(), Error> {
        let inputs = changes.inputs()?.into_iter().filter(|it| it.0 == WAITING);
        let (mut tray, mut offered) =
            (self.tray.lock(), self.offered.lock().unwrap_or_else(PoisonError::into_inner));
        let withdrawn = Vec::from_iter(tray.inputs.drain(..).flat_map(|it| it.0));
        offered.retain(|id| !withdrawn.contains(id));
        let fresh = Vec::from_iter(
            changes.all.iter().filter(|it| it.tick == WAITING && !offered.contains(&it.id)),
        );
        for (_, id, input) in inputs {
            let is_reload = matches!(input, Input::Reload(_));
            let ids =
                fresh.iter().filter(|it| if is_reload { !it.is_command() } else { it.id == id });
            let ids = Vec::from_iter(ids.map(|it| it.id));
            if !ids.is_empty() {
                offered.extend(&ids);
                tray.inputs.push_back((ids, input));
            }
        }
        Ok(())
    }

    pub fn note_failed_reload(&self, has_failed: bool) {
        self.tray.lock().has_failed_reload = has_failed;
    }
}

impl Runner {
    /// Adds one of the host's ticks to the past.
    pub fn follow(&mut self, inputs: Vec<Input<'static>>, taken: Vec<Taken>) {
        let reloads = inputs.iter().filter_map(|it| {
            if let Input::Reload(it) = it { Some(it.program.clone()) } else { None }
        });
        let own_reloads = taken.iter().filter(|it| it.command.is_none() && it.refusal.is_none());
        let of_host = reloads.skip(own_reloads.count()).last();
        let tick = self.timeline.follow(inputs);
        self.revision += u64::from(!taken.is_empty() || of_host.is_some());
        for Taken { changes, refusal, .. } in taken {
            if let Origin::Host(host) = &self.origin {
                host.offered
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .retain(|it| !changes.contains(it));
            }
            for change in self.changes.all.iter_mut().filter(|it| changes.contains(&it.id)) {
                (change.tick, change.refusal) = (tick, refusal.clone());
            }
            self.changes.all.sort_by_key(|it| it.tick);
            self.notice = refusal
                .map(|it| format!("The host's actor refused a change: {it}"))
                .or(self.notice.take());
        }
        if let Some(program) = of_host {
            for key in self.changes.in_force(tick).1.into_keys() {
                self.changes.add(self.timeline.new_id(), tick, What::Tuning { key, value: None });
            }
            self.changes.add(self.timeline.new_id(), tick, What::Edit(program));
        }
    }

    pub fn part_from_host(&mut self) {
        let Origin::Host(host) = &mut self.origin else { return };
        host.has_gone = true;
        for change in self.changes.all.iter_mut().filter(|it| it.tick == WAITING) {
            change.refusal = Some("the host went before it could take this".to_owned());
        }
        self.revision += 1;
    }
}
