//! Answers the page's requests.

use crate::changes::{Change, WAITING};
use crate::protocol::{Answer, Frame, History, Placement, Program, Request, RunKind, Status};
use crate::runner::{Origin, Runner};
use crate::{catalogue, inspection, results, sources, tunables};
use ease_core::{Depth, SceneRegion};
use ease_run::{Error, Subject};

/// The ruler of a host whose ticks differ in length is drawn through so many.
const CLOCK_POINTS: usize = 1000;

impl Runner {
    pub fn answer(&mut self, request: Request) -> Result<Answer, Error> {
        match request {
            Request::Frame { is_building } => {
                return Ok(Answer::Frame(Box::new(self.frame(is_building)?)));
            }
            Request::Program => return Ok(Answer::Program(self.program())),
            Request::Placements => return Ok(Answer::Placements(self.placements())),
            Request::Regions { keys } => return Ok(Answer::Regions(self.regions(keys))),
            Request::History { selected } => return Ok(Answer::History(self.history(selected))),
            Request::Events { filter, start } => {
                self.preview();
                let tick = self.timeline.tick();
                return Ok(Answer::Events(
                    self.timeline.log.page(filter, start, tick).map_err(Error::refused)?,
                ));
            }
            Request::Inspect { actor, instead } => return self.inspect(&actor, instead.as_deref()),
            Request::Check { file, text } => {
                let checked = self.files.check_draft(&file, &text)?;
                return Ok(Answer::Check(catalogue::diagnostics(&checked)));
            }
            Request::Draft { file, draft, seen } => {
                self.files.path_of(&file)?;
                return Ok(Answer::Draft(self.files.drafts.set(&file, draft, seen)?));
            }
            Request::Build(request) => {
                if let Some(answer) = self.build(request)? {
                    return Ok(answer);
                }
            }
            Request::Welcome => return Ok(Answer::Welcome(None)),
            Request::Open { .. } => return Err(Error::refused("a program is open already")),
            Request::Play => self.play(),
            Request::Pause => self.playback.pause(),
            Request::Speed { speed } => self.playback.set_speed(speed)?,
            Request::Seek { tick } => {
                // A host's latest tick is run only in a preview, and its events must not be missed.
                (self.timeline.tick() == self.timeline.last()).then(|| self.preview());
                self.notice = None;
                self.seek(tick);
            }
            Request::Present => self.go_to_present()?,
            Request::PauseOn(stops) => self.playback.pause_on(stops, &mut self.timeline.now)?,
            Request::Start { call, seed } => {
                let refusal =
                    |_| Error::refused(format!("a seed is a whole number from 0 to {}", u64::MAX));
                self.start(&call, seed.trim().parse().map_err(refusal)?)?;
            }
            Request::Recording => self.return_to_recording()?,
            Request::Plot { plotted } => self.timeline.plot(plotted)?,
            Request::Direct { to, command } => self.direct(to, command)?,
            Request::Tune { key, value } => self.tune(&key, value)?,
            Request::Save { file, base, text } => self.save(&file, &base, &text)?,
            Request::ApplyFromHere => self.apply_from_here()?,
            Request::ApplyFromStart => self.apply_from_start()?,
            Request::TakeBack { id } => self.take_back(id)?,
            Request::Keep { key } => self.keep(&key)?,
        }
        Ok(Answer::Status(self.status()))
    }

    pub fn status(&mut self) -> Status {
        let (revision, problems) = (self.revision(), self.problems());
        let (timeline, playback, now) = (&self.timeline, &self.playback, &self.timeline.now);
        let is_later = |it: &Change| !it.is_command() && it.tick > timeline.tick();
        Status {
            revision,
            placements_revision: self.runs << 40 | now.world().map_or(0, |world| world.turnover()),
            tick: timeline.tick(),
            time: now.moment().time,
            first: timeline.first(),
            last: timeline.last(),
            reached: timeline.reached.min(timeline.last()),
            dt: now.dt(),
            playing: playback.is_playing,
            speed: playback.speed,
            seeking: playback.target,
            outdated: !matches!(self.origin, Origin::Host(_))
                && self.changes.all.iter().any(is_later),
            present: self.is_present(),
            own_tick: now.actor().map(|it| it.ticks()).filter(|&it| it != timeline.tick()),
            notice: self.notice.clone(),
            problems,
            stops: playback.stops.clone(),
        }
    }

    fn problems(&mut self) -> Vec<String> {
        let condition = self.playback.condition_problem(&mut self.timeline.now);
        let flaws = self.flaws.iter().filter(|_| matches!(self.origin, Origin::Recording));
        let problems = [
            self.problem().map(|it| format!("Not reloaded, so the old program runs on: {it}")),
            self.timeline
                .now
                .world()
                .and_then(|it| it.error())
                .map(|it| format!("The run was broken off: {it}")),
            condition.map(|it| format!("The run cannot pause on its condition now: {it}")),
            self.files.drafts.problem.clone(),
        ];
        problems
            .into_iter()
            .flatten()
            .chain(flaws.map(|it| format!("About the recording: {it}.")))
            .collect()
    }

    fn frame(&mut self, is_building: bool) -> Result<Frame, Error> {
        let (mut scene, fault) = self.timeline.now.scene()?;
        if is_building {
            SceneRegion::add_named(self.timeline.now.program().ir(), &mut scene.regions);
        }
        let (wrap, mut status) =
            (self.timeline.now.world().and_then(|it| it.wrap()), self.status());
        status.problems.extend(fault);
        Ok(Frame { status, wrap, scene })
    }

    fn program(&mut self) -> Program {
        let revision = self.revision();
        let (now, saved, latest) = (&self.timeline.now, self.files.saved(), self.files.latest());
        let scenarios =
            latest.checked().scenarios().into_iter().map(|id| &latest.ir().scenarios[id].name);
        Program {
            revision,
            kind: match &self.origin {
                Origin::Scenario => RunKind::Scenario,
                Origin::Recording => RunKind::Recording,
                Origin::Host(host) if host.has_gone => RunKind::Ended,
                Origin::Host(_) => RunKind::Hosted,
            },
            title: sources::name(saved, 0),
            call: now.call().to_owned(),
            seed: now.options().seed.to_string(),
            has_recording: self.set_aside.is_some(),
            origin: now.program().ir().origin.map(|it| it.origin()),
            scenarios: scenarios.filter(|_| now.world().is_some()).cloned().collect(),
            teams: now.world().into_iter().flat_map(|it| it.teams()).map(String::from).collect(),
            files: self.files.all(),
            diagnostics: catalogue::diagnostics(saved),
            tunables: tunables::sliders(latest.checked(), &self.shown_tuning(), now.call()),
            bodies: catalogue::callables(now.program()),
        }
    }

    fn placements(&self) -> Vec<Placement> {
        let (now, ir) = (&self.timeline.now, self.timeline.now.program().ir());
        let placement = |id, name: &str, model: &str, actor: Option<ease_ir::AgentId>| Placement {
            id,
            name: name.to_owned(),
            model: model.to_owned(),
            actor: actor.map(|actor| ir.agents[actor].name.clone()),
            body: actor.and_then(|actor| Some(ir.bodies[ir.agents[actor].body?].name.clone())),
        };
        match &**now {
            Subject::World(world) => {
                world.members().map(|it| placement(it.id, it.name, it.model, it.actor)).collect()
            }
            Subject::Hosted(hosted) => {
                vec![placement(0, now.name(), "", hosted.actor.instance().actor())]
            }
        }
    }

    fn regions(&self, mut keys: Vec<String>) -> Vec<SceneRegion> {
        keys.sort();
        keys.dedup();
        let ir = self.timeline.now.program().ir();
        keys.into_iter().filter_map(|key| SceneRegion::whole(ir, key)).collect()
    }

    /// The run after the tick shown, unless it is about to get there anyway.
    fn preview(&mut self) -> Option<ease_run::Run> {
        let is_still =
            self.playback.wait().is_none() || self.timeline.tick() >= self.timeline.last();
        is_still.then(|| self.timeline.preview())?
    }

    fn history(&mut self, selected: Option<u64>) -> History {
        let (after, plots) = (self.preview(), self.timeline.plots.drawn(&self.timeline.now));
        let (timeline, now) = (&self.timeline, &self.timeline.now);
        let world = after.as_ref().unwrap_or(now).world();
        let mut ids = now.world().map_or(vec![0], |it| it.members().map(|it| it.id).collect());
        ids.sort_unstable();
        let (tracks, hidden_tracks) = timeline.tracks.to_draw(&ids, selected);
        // A host has said what came of each change, and a scenario's start has its first tuning built in.
        let outcome = |change: &Change| match self.origin {
            Origin::Host(_) => Some(Ok(Vec::new())),
            Origin::Scenario if change.tick == 0 && !change.is_command() => Some(Ok(Vec::new())),
            _ => timeline.outcome(change.id).cloned(),
        };
        History {
            marks: timeline.marks.drawn().to_vec(),
            clock: timeline.clock().outline(timeline.first(), timeline.last(), CLOCK_POINTS),
            tracks,
            hidden_tracks,
            former_tracks: timeline.former_tracks.to_draw(&ids, selected).0,
            plots,
            is_filling_plots: timeline.has_plots_to_fill(),
            changes: self.changes.listed(outcome),
            ends_with_saved: self.problem().is_none()
                && sources::are_same(
                    self.changes.in_force(WAITING).0.checked(),
                    self.files.saved(),
                ),
            expectations: world.map(results::expectations).unwrap_or_default(),
            measures: world.map(results::measures).unwrap_or_default(),
        }
    }

    fn inspect(&mut self, actor: &str, instead: Option<&str>) -> Result<Answer, Error> {
        let (mut explanation, sensors) =
            self.timeline.now.foresee(actor, instead, Depth::Charts)?;
        // The page knows placements by their numbers.
        for partner in explanation.agents.iter_mut().filter_map(|it| it.partner.as_mut()) {
            if let Some(number) = self.timeline.now.world().and_then(|it| it.number_of(partner)) {
                *partner = number.into();
            }
        }
        let program = self.timeline.now.program().clone();
        let inspect = move || inspection::inspect(&program, explanation, sensors);
        Ok(Answer::Inspect(Box::new(inspect)))
    }
}
