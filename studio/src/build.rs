//! The Build view: a program as forms, and the edits that they stand for.
//!
//! The text is the only truth. Each request reads a `Blueprint` of the saved files, and each action
//! is an edit of their text that is checked whole before it is written.

mod actions;
mod blueprint;
pub mod folder;
mod history;
mod hunts;
mod menus;
mod nodes;
mod outline;
mod parts;
mod replies;
mod saving;
mod shapes;
mod sheet;
mod steps;

use crate::program_files::ProgramFiles;
use crate::protocol::{Answer, BuildRequest, Key, LiveAgent, LiveValue, Topic, Workbench};
use crate::runner::Runner;
use crate::sources;
use blueprint::Blueprint;
use ease_core::PartValue;
use ease_run::Error;
use ease_syntax::tree::{DeclarationKind, DefinitionKind};
use ease_syntax::{Diagnostic, Span};
use history::{History, Way};
use hunts::Hunt;

#[derive(Default)]
pub struct Builder {
    blueprint: Option<Blueprint>,
    history: History,
    hunt: Option<Hunt>,
}

fn with_help(diagnostic: &Diagnostic) -> String {
    [std::slice::from_ref(&diagnostic.message), &diagnostic.help].concat().join("; ")
}

/// `text` is that of the file with the error.
fn would_break(error: &Diagnostic, text: &str) -> Error {
    let reason = with_help(error);
    let number = ease_syntax::line_column(text, error.span.start).line as usize;
    let line = text.lines().nth(number - 1).unwrap_or_default().trim();
    Error::refused(format!(
        "That would break the program, so nothing has changed. In `{line:.120}`: {reason}"
    ))
}

impl Builder {
    fn blueprint(&mut self, files: &ProgramFiles) -> Result<&Blueprint, Error> {
        let current = match self.blueprint.take() {
            Some(known) if known.is_of(files.saved()) => known,
            last => Blueprint::new(files, last)?,
        };
        Ok(self.blueprint.insert(current))
    }
}

impl Runner {
    /// `None` stands for the status.
    pub fn build(&mut self, request: BuildRequest) -> Result<Option<Answer>, Error> {
        match request {
            BuildRequest::Workbench { shown } => {
                return Ok(Some(Answer::Workbench(Box::new(self.workbench(shown)?))));
            }
            BuildRequest::Menu { topic } => {
                let is_addition = matches!(topic, Topic::Addition { .. });
                if let Some(old) =
                    self.builder.blueprint.take_if(|it| is_addition && it.has_old_library())
                {
                    self.builder.blueprint = Some(Blueprint::new(&self.files, Some(old))?);
                    self.revision += 1;
                }
                return Ok(Some(Answer::Menu(menus::menu(
                    self.builder.blueprint(&self.files)?,
                    &topic,
                )?)));
            }
            BuildRequest::Values { key, actor } => {
                return Ok(Some(Answer::Values(self.values(&key, actor)?)));
            }
            BuildRequest::Hunts => {
                self.builder.blueprint(&self.files)?;
                let (Builder { blueprint, hunt, .. }, call) =
                    (&mut self.builder, self.timeline.now.call());
                let view = blueprint
                    .as_ref()
                    .map(|it| hunts::view(it, self.files.latest(), call, hunt.as_mut()));
                return Ok(view.map(Answer::Hunts));
            }
            BuildRequest::Act { action, replies } => self.act(action, &replies)?,
            BuildRequest::Undo => self.travel(Way::Back)?,
            BuildRequest::Redo => self.travel(Way::Forth)?,
            BuildRequest::StartHunt { plan } => {
                let now = &self.timeline.now;
                now.world()
                    .ok_or_else(|| Error::refused("an actor that has a host has no scenario"))?;
                let (program, call) = (self.files.latest().clone(), now.call().to_owned());
                self.builder.hunt = Some(Hunt::start(program, call, now.options().clone(), plan));
            }
            BuildRequest::StopHunt => self.builder.hunt.iter().for_each(Hunt::stop),
        }
        Ok(None)
    }

    fn workbench(&mut self, shown: Option<Key>) -> Result<Workbench, Error> {
        self.note_typed_edits()?;
        let [undo, redo] = [Way::Back, Way::Forth]
            .map(|way| self.builder.history.next(way).map(|it| it.title.clone()));
        let blueprint = self.builder.blueprint(&self.files)?;
        let (items, groups) = outline::outline(blueprint);
        let first = groups.first().map(|it| &items[it.1[0]].key);
        let shown = shown.iter().chain(first).find_map(|it| blueprint.find(it));
        let is_on_map = |it: &&ease_syntax::tree::Declaration| match &it.kind {
            _ if shown.is_some_and(|shown| shown.span == it.span) => true,
            DeclarationKind::Definition(definition)
                if definition.kind == DefinitionKind::Scenario =>
            {
                let shows_another = shown
                    .and_then(nodes::definition)
                    .is_some_and(|it| it.kind == DefinitionKind::Scenario);
                definition.name.text == self.timeline.now.name() && !shows_another
            }
            DeclarationKind::Definition(definition) => {
                definition.kind != DefinitionKind::Model && definition.kind != DefinitionKind::Test
            }
            kind => matches!(kind, DeclarationKind::Const { .. }),
        };
        let shapes = shapes::shapes(blueprint, blueprint.declarations().filter(is_on_map));
        Ok(Workbench {
            sheet: shown.map(|it| sheet::sheet(blueprint, it)),
            items,
            groups,
            shapes,
            undo,
            redo,
        })
    }

    /// There are none while the run is of another text than the saved one.
    fn values(&mut self, key: &Key, actor: Option<String>) -> Result<Vec<LiveAgent>, Error> {
        let (blueprint, program) =
            (self.builder.blueprint(&self.files)?, self.timeline.now.program().clone());
        let (checked, now) = (program.checked(), &mut self.timeline.now);
        let Some(((id, known), file)) =
            blueprint.file(&key.file).zip(sources::own_called(checked, &key.file))
        else {
            return Ok(Vec::new());
        };
        let mut declarations =
            checked.declarations(file).filter(|_| known.text == checked.sources().text(file));
        let declared =
            declarations.find(|it| it.definition().is_some_and(|it| it.name.text == key.name));
        let agents = match (declared.map(|it| it.agent()), actor, now.world()) {
            (Some(Some(agent)), Some(actor), _) => now.parts(&actor, agent).unwrap_or_default(),
            (Some(None), _, Some(world)) if now.name() == key.name => {
                vec![(String::new(), world.parts())]
            }
            _ => Vec::new(),
        };
        let mut fitter = blueprint.survey.fitter(id);
        let mut live = |PartValue { span, text, reading }: PartValue| {
            let span = Some(Span::new(id, span.start, span.end)).filter(|_| span.file == file)?;
            let is_condition = fitter.move_to(span) && fitter.type_name()? == "Bool";
            let number = <[f64; 1]>::try_from(reading.numbers).ok().map(|it| it[0]);
            // In a requirement, a condition comes to its margin.
            let text = match number {
                Some(margin) if is_condition => (margin > 0.0).to_string(),
                _ => text,
            };
            let number = number.map(|it| (it * reading.scale, reading.unit, reading.scale));
            Some(LiveValue { at: blueprint.spot(span), text, number })
        };
        let agents = agents.into_iter().map(|(path, parts)| LiveAgent {
            path,
            values: parts.into_iter().filter_map(&mut live).collect(),
        });
        Ok(agents.collect())
    }
}
