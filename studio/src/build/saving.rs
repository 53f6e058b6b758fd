//! Checks what an action would give, writes it, and has the run take it up.

use super::history::Way;
use super::steps::{self, Texts};
use super::{folder, replies, would_break};
use crate::protocol::{Action, Reply};
use crate::runner::{Origin, Runner};
use crate::sources;
use ease_check::{Checked, codes};
use ease_core::{Program, read_text};
use ease_run::{Error, Run, files};
use ease_syntax::Diagnostic;
use ease_syntax::edit::{self, Edit};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

impl Runner {
    pub(super) fn act(&mut self, action: Action, replies: &[Reply]) -> Result<(), Error> {
        self.note_typed_edits()?;
        let blueprint = self.builder.blueprint(&self.files)?;
        let action = replies::fill(blueprint, self.files.latest().ir(), action, replies)?;
        let texts = steps::apply(blueprint, &action.steps)?;
        let (texts, checked) = self.mended(texts)?;
        if let Some(error) = checked.diagnostics().iter().find(|it| it.is_error()) {
            let text = checked.sources().text(error.span.file.0);
            return Err(would_break(error, text));
        }
        let program = Program::from_checked(Arc::new(checked))?;
        self.try_start(&program)?;
        self.files.expected = Some(program);
        // A file that the program does not use may not be known yet.
        self.builder
            .history
            .record(None, texts.iter().map(|(name, it)| (name.clone(), it.0.clone())));
        let written = self.write(&texts);
        self.builder.history.record(Some(&action.title), self.on_disk(texts.into_keys()));
        self.take_up_built();
        written
    }

    pub(super) fn travel(&mut self, way: Way) -> Result<(), Error> {
        self.note_typed_edits()?;
        let history = &self.builder.history;
        let edit = history
            .next(way)
            .ok_or_else(|| Error::refused("there is nothing left to undo or redo"))?;
        let texts = edit.splices.iter().map(|(name, splice)| {
            let old = history.text(name)?;
            Some((name.clone(), (old.to_owned(), splice.apply(old)?)))
        });
        let texts = texts.collect::<Option<Texts>>().ok_or_else(super::blueprint::outdated)?;
        self.write(&texts)?;
        self.builder.history.went(way, texts.into_iter().map(|(name, it)| (name, it.1)));
        self.take_up_built();
        Ok(())
    }

    fn on_disk(&self, names: impl IntoIterator<Item = String>) -> Vec<(String, String)> {
        let text = |name: &str| read_text(&self.files.root().ok()?.with_file_name(name)).ok();
        names.into_iter().filter_map(|name| text(&name).map(|text| (name, text))).collect()
    }

    /// An edit that was made as text can be undone like any other.
    pub(super) fn note_typed_edits(&mut self) -> Result<(), Error> {
        let saved = self.files.saved();
        let names = sources::own(saved).map(|it| sources::name(saved, it));
        let texts =
            self.on_disk(BTreeSet::from_iter(names.chain(self.builder.history.names().cloned())));
        let is_news = |(name, text): &(String, String)| {
            sources::own_called(saved, name).is_some_and(|it| saved.sources().text(it) != text)
        };
        if texts.iter().any(is_news) {
            self.take_up_files(true);
        }
        // An edit that could not be taken back would stand in the way of all before it.
        let folder = folder::of(self.files.root()?);
        let is_ours = |it: &(String, String)| folder::lock(&folder, &folder.join(&it.0)).is_none();
        self.builder.history.record(None, texts.into_iter().filter(is_ours));
        Ok(())
    }

    /// Checks the texts, and makes the fixes that go with an edit: an `origin` that it needs comes,
    /// and a `use` that it has left idle goes.
    fn mended(&self, mut texts: Texts) -> Result<(Texts, Checked), Error> {
        let check = |texts: &Texts| {
            self.files.check_with(texts.iter().map(|(name, it)| (&**name, &*it.1)).collect())
        };
        let was_there =
            |message: &str| self.files.saved().diagnostics().iter().any(|it| it.message == message);
        let mut checked = check(&texts)?;
        for code in [codes::NO_ORIGIN, codes::UNUSED_IMPORT] {
            // A `use` that has just been typed is meant.
            let is_typed = |it: &Diagnostic| {
                let file = it.span.file.0;
                let old = texts.get(&sources::name(&checked, file)).map(|it| &it.0);
                let written = &checked.sources().text(file)[it.span.range()];
                code == codes::UNUSED_IMPORT && old.is_some_and(|old| !old.contains(written))
            };
            let due = checked.diagnostics().iter().filter(|it| it.code == code);
            let due = due.filter(|it| !was_there(&it.message) && !is_typed(it));
            let mut by_file = BTreeMap::<u32, Vec<&Edit>>::new();
            for edit in due.filter_map(|it| it.fixes.first()).flat_map(|it| &it.edits) {
                by_file.entry(edit.0.file.0).or_default().push(edit);
            }
            if by_file.is_empty() {
                continue;
            }
            for (file, edits) in by_file {
                let (name, text) = (sources::name(&checked, file), checked.sources().text(file));
                texts.entry(name).or_insert((text.to_owned(), String::new())).1 =
                    edit::apply(text, edits);
            }
            texts = steps::tidied(texts)?;
            checked = check(&texts)?;
        }
        Ok((texts, checked))
    }

    /// Some mistakes show only when a scenario is set up, such as a tick of no length.
    fn try_start(&self, program: &Program) -> Result<(), Error> {
        let (Origin::Scenario, now) = (&self.origin, &self.timeline.now) else { return Ok(()) };
        let scenarios = Vec::from_iter(
            program.checked().scenarios().into_iter().map(|it| &program.ir().scenarios[it].name),
        );
        if program.checked().scenario_of(now.name()).is_err() {
            return scenarios
                .first()
                .map(drop)
                .ok_or_else(|| Error::refused("the studio needs a scenario to run"));
        }
        let started = Run::scenario(program, now.call(), now.options())
            .or_else(|_| Run::scenario(program, now.name(), now.options()));
        started.map(drop).map_err(|error| {
            Error::refused(format!("{} would no longer start: {error}", now.name()))
        })
    }

    /// Writes no file unless all of them can be written, and still hold what was read.
    fn write(&self, texts: &Texts) -> Result<(), Error> {
        let folder = folder::of(self.files.root()?);
        let changed = || texts.iter().filter(|(_, (old, new))| old != new);
        for (name, (old, _)) in changed() {
            let is_changed = || read_text(&folder.join(name)).ok().as_ref() != Some(old);
            let lock = folder::lock(&folder, &folder.join(name))
                .or_else(|| is_changed().then(|| "it has changed on disk meanwhile".to_owned()));
            lock.map_or(Ok(()), |lock| {
                Err(Error::refused(format!("`{name}` cannot be changed: {lock}")))
            })?;
        }
        changed().try_for_each(|(name, (old, new))| files::save(&folder.join(name), old, new))
    }

    /// What is built holds from the start, so a scenario is run again up to the time that is shown.
    fn take_up_built(&mut self) {
        if !matches!(self.origin, Origin::Scenario) {
            return self.take_up_files(true);
        }
        self.files.refresh(true);
        self.revision += 1;
        if self.files.problem.is_none() {
            let (call, name, seed) = (
                self.timeline.now.call().to_owned(),
                self.timeline.now.name().to_owned(),
                self.timeline.now.options().seed,
            );
            let was_playing = self.playback.is_playing;
            let started =
                self.apply_from_start().or_else(|error| self.start_renamed().ok_or(error));
            self.refusal = started
                .or_else(|error| {
                    self.start(&name, seed).map_err(|_| error)?;
                    self.notice = Some(format!(
                        "{call} no longer fits the program, so {name} has been started."
                    ));
                    Ok::<_, Error>(())
                })
                .err()
                .map(|it| it.to_string());
            if was_playing && self.playback.target.is_none() {
                self.play();
            }
        }
    }
}
