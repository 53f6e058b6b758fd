//! What a command, a tuning, an edit and a restart each do to the run.
//!
//! Each works on a copy of the list of changes, which takes the list's place only if all goes well.

use crate::changes::{Changes, WAITING, What, listing};
use crate::runner::{Origin, Runner};
use crate::tunables;
use ease_core::Program;
use ease_run::past::ChangeId;
use ease_run::{Edition, Error, Input, Run};
use ease_simulator::Options;

impl Runner {
    /// The tick from which a change that is made now would hold.
    fn tick_to_change(&self) -> Result<u64, Error> {
        match &self.origin {
            Origin::Host(host) if host.has_gone => Err(Error::refused(
                "the host has gone, so its run can be questioned but not changed",
            )),
            Origin::Host(_) if !self.is_present() => Err(Error::refused(
                "this is the host's past; go to the present to change its actor",
            )),
            Origin::Host(_) => Ok(WAITING),
            _ => Ok(self.timeline.tick()),
        }
    }

    pub fn direct(&mut self, to: Vec<String>, command: String) -> Result<(), Error> {
        let tick = self.tick_to_change()?;
        if self.timeline.now.is_over() {
            return Err(Error::refused("the run is over; go back to an earlier tick"));
        }
        self.timeline
            .now
            .clone()
            .give(Input::Direct { to: to.clone(), command: command.clone() })?;
        let mut changes = self.changes.clone();
        changes.add(self.timeline.new_id(), tick, What::Command { to, command });
        self.put_in_force(changes, tick, false)
    }

    pub fn tune(&mut self, key: &str, value: Option<f64>) -> Result<(), Error> {
        let (tick, mut changes) = (self.tick_to_change()?, self.changes.clone());
        tunables::find(self.files.latest().checked(), key)?;
        if !changes.in_force(tick).0.is(self.files.latest()) {
            return Err(Error::refused(
                "this tick runs an older program; apply the saved one first",
            ));
        }
        let mut replaced = changes.remove(|it| it.tunes(key) && it.tick >= tick);
        replaced.retain(|it| it.tick > tick);
        if changes.in_force(tick).1.get(key) != value.as_ref() {
            let id = self.timeline.new_id();
            changes.add(id, tick, What::Tuning { key: key.to_owned(), value });
            if self.playback.is_playing {
                changes.join_gesture(id, key);
            }
        }
        self.change_program(changes, tick)?;
        self.tell("This tuning takes the place of a later one", &replaced);
        Ok(())
    }

    /// Writes a tuned number to its file. One that is not tuned is there already.
    pub fn keep(&mut self, key: &str) -> Result<(), Error> {
        let Some(&value) = self.shown_tuning().get(key) else { return Ok(()) };
        let (name, base, text) = self.files.with_value(key, value)?;
        self.save(&name, &base, &text)
    }

    pub fn save(&mut self, name: &str, base: &str, text: &str) -> Result<(), Error> {
        let saved = self.files.save(name, base, text);
        // After a refusal, the page needs the text that the disk holds now.
        self.take_up_files(true);
        saved
    }

    pub fn take_up_files(&mut self, is_forced: bool) {
        if !self.files.refresh(is_forced) {
            return;
        }
        self.revision += 1;
        let is_in_force = self.changes.in_force(WAITING).0.is(self.files.latest());
        self.refusal = match &self.origin {
            _ if is_in_force || self.files.problem.is_some() => None,
            Origin::Host(host) if host.has_gone => None,
            _ => self.apply_saved().err().map(|it| it.to_string()),
        };
        if let Origin::Host(host) = &self.origin {
            host.note_failed_reload(self.problem().is_some());
        }
    }

    /// Runs on from this tick with the saved files, and with the tunings that were to come later.
    pub fn apply_saved(&mut self) -> Result<(), Error> {
        let is_live = matches!(self.origin, Origin::Host(_));
        let tick = if is_live { WAITING } else { self.timeline.tick() };
        let (mut changes, saved) = (self.changes.clone(), self.files.latest().clone());
        let mut later = changes.remove(|it| matches!(it.what, What::Edit(_)) && it.tick >= tick);
        let (files, tuning) = changes.in_force(tick);
        if !files.is(&saved) {
            changes.add(self.timeline.new_id(), tick, What::Edit(saved.clone()));
        }
        // A number that has been edited goes as its file says.
        let edited = tunables::edited(self.changes.in_force(WAITING).0.checked(), saved.checked());
        later
            .extend(changes.remove(|it| it.tick >= tick && edited.iter().any(|key| it.tunes(key))));
        later.retain(|it| it.tick > tick);
        let ended = tuning.keys().filter(|key| edited.contains(*key));
        let ended =
            Vec::from_iter(ended.filter_map(|key| tunables::find(files.checked(), key).ok()));
        self.change_program(changes, tick).or_else(|error| self.start_renamed().ok_or(error))?;
        self.tell("The saved program holds from here on, in the place of", &later);
        if self.notice.is_none() && !ended.is_empty() {
            let names = Vec::from_iter(ended.iter().map(|it| it.label())).join(", ");
            self.notice = Some(format!("The file's own number now holds for {names}."));
        }
        self.refusal = None;
        Ok(())
    }

    /// Brings forward to this tick every edit and tuning that comes later.
    pub fn apply_from_here(&mut self) -> Result<(), Error> {
        let (tick, mut changes) = (self.tick_to_change()?, self.changes.clone());
        self.gather_at(tick, &mut changes);
        self.change_program(changes, tick)?;
        self.refusal = None;
        Ok(())
    }

    fn gather_at(&mut self, tick: u64, changes: &mut Changes) {
        let (saved, (files, mut tuning)) = (self.files.latest().clone(), changes.in_force(WAITING));
        let edited = tunables::edited(files.checked(), saved.checked());
        tuning.retain(|key, _| !edited.contains(key));
        changes.remove(|it| !it.is_command() && it.tick >= tick);
        if !changes.in_force(tick).0.is(&saved) {
            changes.add(self.timeline.new_id(), tick, What::Edit(saved));
        }
        let before = changes.in_force(tick).1;
        let keys = std::collections::BTreeSet::from_iter(tuning.keys().chain(before.keys()));
        for key in keys.into_iter().filter(|key| before.get(*key) != tuning.get(*key)) {
            let what = What::Tuning { key: key.clone(), value: tuning.get(key).copied() };
            changes.add(self.timeline.new_id(), tick, what);
        }
    }

    /// Runs the saved files with the latest tuning from the first tick, and comes back to this time.
    pub fn apply_from_start(&mut self) -> Result<(), Error> {
        self.rerun(self.changes.clone())
    }

    fn rerun(&mut self, mut changes: Changes) -> Result<(), Error> {
        if !matches!(self.origin, Origin::Scenario) {
            return Err(Error::refused("only a scenario can be started again"));
        }
        let (time, now) = (self.timeline.now.moment().time, &self.timeline.now);
        let (call, options) = (now.call().to_owned(), now.options().clone());
        self.gather_at(0, &mut changes);
        self.start_with(changes, &call, &options)?;
        self.seek((time / self.timeline.now.dt()).round() as u64);
        Ok(())
    }

    /// Starts a scenario of the saved files, with the latest tuning and no commands.
    pub fn start(&mut self, call: &str, seed: u64) -> Result<(), Error> {
        if self.timeline.now.world().is_none() {
            return Err(Error::refused("an actor that has a host has no scenario"));
        }
        let (mut changes, options) =
            (self.changes.clone(), Options { seed, ..self.timeline.now.options().clone() });
        let dropped = changes.remove(|it| it.is_command());
        self.gather_at(0, &mut changes);
        self.start_with(changes, call, &options)?;
        self.playback.pause();
        self.tell("The new run has none of the earlier commands", &dropped);
        Ok(())
    }

    /// If the saved files no longer have the running scenario, starts the one that has come instead.
    pub fn start_renamed(&mut self) -> Option<()> {
        let names = |it: &Program| {
            Vec::from_iter(
                it.checked().scenarios().iter().map(|&id| it.ir().scenarios[id].name.clone()),
            )
        };
        let (old, new) = (names(self.timeline.now.program()), names(self.files.latest()));
        let gone = Some(self.timeline.now.name().to_owned())
            .filter(|it| old.contains(it) && !new.contains(it))?;
        let heir = new.iter().find(|it| !old.contains(it)).or(new.first())?;
        let (call, seed) =
            (self.timeline.now.call().replacen(&gone, heir, 1), self.timeline.now.options().seed);
        self.start(&call, seed).or_else(|_| self.start(heir, seed)).ok()?;
        let commands = self.notice.take().unwrap_or_default();
        self.notice = Some(format!(
            "There is no scenario {gone} any more, so {heir} has been started. {commands}"
        ));
        Some(())
    }

    fn start_with(
        &mut self,
        mut changes: Changes,
        call: &str,
        options: &Options,
    ) -> Result<(), Error> {
        changes.base = changes.in_force(0).0;
        changes.remove(|it| it.tick == 0 && matches!(it.what, What::Edit(_)));
        let mut inputs = changes.inputs()?;
        let mut tuned = inputs.extract_if(.., |it| it.0 == 0 && matches!(it.2, Input::Reload(_)));
        let Edition { program, tuning } = match tuned.next() {
            Some((.., Input::Reload(edition))) => edition,
            _ => Edition { program: changes.base.clone(), tuning: Default::default() },
        };
        drop(tuned);
        let run = Run::scenario(&program, call, options)?.with_tuning(tuning);
        // A change keeps its time when the length of a tick is another.
        let ratio = self.timeline.now.dt() / run.dt();
        let ticks = changes
            .all
            .iter_mut()
            .map(|it| &mut it.tick)
            .chain(inputs.iter_mut().map(|it| &mut it.0));
        ticks.for_each(|tick| *tick = (*tick as f64 * ratio).round() as u64);
        self.begin(run, inputs);
        (self.changes, self.notice) = (changes, None);
        self.refusal.take_if(|_| self.changes.in_force(WAITING).0.is(self.files.latest()));
        Ok(())
    }

    pub fn take_back(&mut self, entry: ChangeId) -> Result<(), Error> {
        let mut changes = self.changes.clone();
        let taken = changes.remove_entry(entry);
        let (Some(first), Some(last)) = (taken.first(), taken.last()) else { return Ok(()) };
        match (&self.origin, &last.what) {
            (Origin::Host(_), _) if last.refusal.is_some() => self.changes = changes,
            (Origin::Host(_), _) if first.tick == WAITING => {
                self.put_in_force(changes, WAITING, false)?
            }
            (Origin::Host(_), What::Tuning { key, .. }) => self.tune(key, None)?,
            (Origin::Host(_), _) => {
                return Err(Error::refused("the host's actor has already taken it"));
            }
            _ => {
                let time = self.timeline.now.moment().time;
                self.put_in_force(changes, first.tick, !last.is_command())?;
                let shown = (time / self.timeline.now.dt()).round() as u64;
                self.seek(if self.timeline.now.world().is_some() {
                    shown
                } else {
                    self.timeline.tick()
                });
            }
        }
        self.revision += 1;
        Ok(())
    }

    /// Like [`Self::put_in_force`], for changes that give the tick shown another program.
    fn change_program(&mut self, mut changes: Changes, tick: u64) -> Result<(), Error> {
        let is_scenario = matches!(self.origin, Origin::Scenario);
        let reload = changes
            .inputs()?
            .into_iter()
            .find(|it| it.0 == tick && matches!(it.2, Input::Reload(_)));
        if let Some((.., reload @ Input::Reload(_))) = reload.filter(|_| !is_scenario || tick > 0) {
            match self.timeline.now.clone().give(reload.clone()) {
                Ok(_) => {}
                Err(error) if !is_scenario => return Err(error),
                Err(error) => {
                    self.rerun(changes).map_err(|_| Error::refused(&error))?;
                    self.notice =
                        Some(format!("The run has started again with this change, since {error}."));
                    return Ok(());
                }
            }
            let needs_start = is_scenario && self.changes_the_start(reload, tick);
            let last = changes.all.iter_mut().rfind(|it| it.tick == tick && !it.is_command());
            last.into_iter().for_each(|it| it.needs_start = needs_start);
        }
        self.put_in_force(changes, tick, true)
    }

    /// Whether a fresh run of a program differs from a fresh one of the last that is then reloaded.
    fn changes_the_start(&self, reload: Input, tick: u64) -> bool {
        let (Input::Reload(Edition { program, .. }), now) = (&reload, &self.timeline.now) else {
            return false;
        };
        let differs = || {
            let mut reloaded = self.timeline.start().clone();
            reloaded.give(reload.clone())?;
            Ok::<_, Error>(
                reloaded.snapshot()?
                    != Run::scenario(program, now.call(), now.options())?.snapshot()?,
            )
        };
        now.end().is_some_and(|end| tick >= end) || differs().unwrap_or(false)
    }

    /// The changes are as they were before `tick`. The run then stands at that tick, or at an earlier.
    fn put_in_force(
        &mut self,
        mut changes: Changes,
        tick: u64,
        is_of_program: bool,
    ) -> Result<(), Error> {
        match &self.origin {
            Origin::Scenario if tick == 0 && is_of_program => {
                let now = &self.timeline.now;
                let (call, options) = (now.call().to_owned(), now.options().clone());
                return self.start_with(changes, &call, &options);
            }
            Origin::Scenario => {
                let mut inputs = changes.inputs()?;
                // The start has these already.
                inputs.retain(|it| it.0 > 0 || !matches!(it.2, Input::Reload(_)));
                self.timeline.set_changes(inputs, tick);
            }
            Origin::Recording => self.timeline.set_changes(changes.inputs()?, tick),
            Origin::Host(host) => host.offer(&mut changes)?,
        }
        (self.changes, self.notice, self.playback.target) = (changes, None, None);
        self.revision += 1;
        Ok(())
    }

    /// No change goes without a word.
    fn tell(&mut self, lead: &str, gone: &[crate::changes::Change]) {
        if !gone.is_empty() {
            self.notice = Some(format!("{lead}: {}.", listing(gone)));
        }
    }
}
