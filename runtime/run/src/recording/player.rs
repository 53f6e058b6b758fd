//! Plays a recording again, from any tick, and checks each decision against it.

use super::difference::{self, Difference, Side};
use super::format::{self, Entry, Header, TickLine};
use super::reader::{Index, Keyframe, Place, Reader};
use super::sources::has_same_std;
use crate::past::{Script, Timeline};
use crate::{Ask, Error, Input, Moment, Run, Subject};
use ease_core::{Explanation, Program};
use ease_ir::BodyId;
use serde_json::{Map, Value};
use std::path::Path;

/// Stands between two ticks. After an error, seek before playing on.
pub struct Player {
    reader: Reader,
    header: Header,
    index: Index,
    /// The recorded program in force, and the reload that it came from.
    recorded: Program,
    reload: Option<Place>,
    /// Stands in for every recorded program.
    substitute: Option<Program>,
    run: Run,
    /// The number of the next tick, and its line once that has been read.
    tick: u64,
    upcoming: Option<Box<TickLine>>,
    /// False after an error, when the run may be anywhere.
    is_in_step: bool,
    ticks_played: u64,
    commands_given: u64,
}

impl Player {
    /// Stands before the first tick.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let (reader, header, index) = Reader::open(path)?;
        let recorded = header.sources.compile()?;
        Ok(Self {
            run: header.run(&recorded, header.start, header.snapshot.as_ref())?,
            tick: header.start.tick,
            reader,
            header,
            index,
            recorded,
            reload: None,
            substitute: None,
            upcoming: None,
            is_in_step: true,
            ticks_played: 0,
            commands_given: 0,
        })
    }

    /// Plays the same inputs and commands to another program, from the start and with no reloads.
    pub fn with_program(mut self, program: &Program) -> Result<Self, Error> {
        self.substitute = Some(program.clone());
        self.index.keyframes.clear();
        self.rewind(None)?;
        Ok(self)
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The program that is being played, which a recorded reload changes.
    pub fn program(&self) -> &Program {
        self.substitute.as_ref().unwrap_or(&self.recorded)
    }

    /// The run as it stands.
    pub fn subject(&self) -> &Subject {
        &self.run
    }

    /// The last whole tick, if there is any.
    pub fn last(&self) -> Option<Moment> {
        self.index.last
    }

    /// False if the recording was cut short.
    pub fn is_whole(&self) -> bool {
        self.index.is_whole
    }

    pub fn reloads(&self) -> u64 {
        self.index.reloads
    }

    /// Since it was opened, with those that seeking took.
    pub fn ticks_played(&self) -> u64 {
        self.ticks_played
    }

    /// Those from outside the scenario, in the ticks played.
    pub fn commands_given(&self) -> u64 {
        self.commands_given
    }

    /// Stands before this tick, and gives its moment; `None` past the end.
    pub fn seek_tick(&mut self, tick: u64) -> Result<Option<Moment>, Error> {
        self.seek(|moment| moment.tick >= tick)
    }

    /// Stands before the first tick whose time is not before `seconds`; `None` if there is none.
    pub fn seek_time(&mut self, seconds: f64) -> Result<Option<Moment>, Error> {
        let is_due = |moment: Moment| (moment.time * 1e9).round() >= (seconds * 1e9).round();
        self.seek(is_due)
    }

    /// Plays the next tick and gives its moment, or `None` at the end.
    pub fn step(&mut self) -> Result<Option<Moment>, Error> {
        Ok(self.play(None)?.map(|(moment, _)| moment))
    }

    /// Plays the next tick, and says why one actor decided as it did; `None` at the end.
    pub fn step_inquiring<'a>(
        &mut self,
        name: &str,
        query: impl Into<ease_core::Query<'a>>,
    ) -> Result<Option<Explanation>, Error> {
        if let (None, &[only]) = (self.run.world(), &self.run.actors()[..])
            && name != only
        {
            let text = format!("there is no actor called `{name}`; there is `{only}`");
            return Err(Error::Refused(text));
        }
        Ok(self
            .play(Some(Ask { actor: name, query: query.into() }))?
            .and_then(|(_, explanation)| explanation))
    }

    /// Why playing it may not give what was recorded.
    pub fn suspect(&self) -> Option<String> {
        let (then, now) = (&self.header.ease, env!("CARGO_PKG_VERSION"));
        let is_same_std = match &self.substitute {
            Some(substitute) => has_same_std(&self.recorded, substitute),
            None => self.reload.is_some() || self.header.sources.std_is_known(&self.recorded),
        };
        match is_same_std {
            false => Some(format!("`std` has changed since ease {then} made the recording")),
            true => {
                (then != now).then(|| format!("ease {then} made the recording, and this is {now}"))
            }
        }
    }

    /// The whole of a recording that has only been opened, as a past that can be changed.
    pub fn into_timeline(mut self) -> Result<Timeline, Error> {
        let last = self.last().ok_or_else(|| Error::refused("the recording has no whole tick"))?;
        let mut script = Script::starting_with(&self.run);
        while let Some(entry) = self.reader.entry()? {
            match entry {
                Entry::Tick(tick) => {
                    let inputs = tick.inputs.iter().flat_map(|it| it.inputs());
                    inputs.for_each(|(_, input)| script.add(self.tick, input));
                    self.tick += 1;
                }
                Entry::Input(input) => script.add(self.tick, input),
                Entry::Direct { to, command } => {
                    script.add(self.tick, Input::Direct { to, command })
                }
                Entry::Reload(sources) => script.add(self.tick, Input::reload(&sources.compile()?)),
                Entry::Keyframe(_) | Entry::Snapshot(_) | Entry::End {} => {}
            }
        }
        // A world can be shown after its last tick; of a host's actor, no later sensors are known.
        let end = last.tick + u64::from(self.run.world().is_some());
        Ok(Timeline::new(self.run, script, Some(end)))
    }

    fn seek(&mut self, is_due: impl Fn(Moment) -> bool) -> Result<Option<Moment>, Error> {
        let keyframes = &self.index.keyframes;
        let keyframe =
            keyframes[..keyframes.partition_point(|it| !is_due(it.moment))].last().copied();
        let is_on_the_way = self.is_in_step
            && keyframe.is_none_or(|keyframe| keyframe.moment.tick <= self.tick)
            && self.peek()?.is_some_and(|next| !is_due(next));
        if !is_on_the_way {
            self.rewind(keyframe)?;
        }
        loop {
            match self.peek()? {
                Some(next) if !is_due(next) => self.step()?,
                next => return Ok(next),
            };
        }
    }

    /// Goes to a keyframe, or to the start.
    fn rewind(&mut self, keyframe: Option<Keyframe>) -> Result<(), Error> {
        (self.is_in_step, self.upcoming) = (false, None);
        let reload = keyframe.and_then(|keyframe| keyframe.reload);
        if reload != self.reload {
            let sources = reload.map(|place| self.reader.sources_at(place)).transpose()?;
            self.recorded = sources.as_ref().unwrap_or(&self.header.sources).compile()?;
            self.reload = reload;
        }
        self.reader.go_to(keyframe.map_or(self.index.first, |keyframe| keyframe.place))?;
        let state = match keyframe.map(|_| self.reader.entry()).transpose()? {
            Some(Some(Entry::Snapshot(state))) => Some(state),
            Some(_) => return Err(self.reader.damaged("a keyframe's snapshot is missing").into()),
            None => self.header.snapshot.clone(),
        };
        let start = keyframe.map_or(self.header.start, |keyframe| keyframe.moment);
        self.run = self.header.run(self.program(), start, state.as_ref())?;
        if let (Some(substitute), Some(_)) = (&self.substitute, state) {
            // A snapshot brings its own arguments, and a reload takes those of the source.
            self.run.give(Input::reload(substitute))?;
        }
        self.tick = start.tick;
        self.is_in_step = true;
        Ok(())
    }

    /// Takes in all that came before the next tick, and gives that tick's moment.
    fn peek(&mut self) -> Result<Option<Moment>, Error> {
        let was_in_step = std::mem::replace(&mut self.is_in_step, false);
        let mut refusal = None;
        while self.upcoming.is_none() {
            match self.reader.entry()? {
                Some(Entry::Tick(tick)) if tick.number == self.tick => self.upcoming = Some(tick),
                Some(Entry::Tick(_)) => {
                    return Err(self
                        .reader
                        .damaged(format!("tick {} should be here", self.tick))
                        .into());
                }
                Some(Entry::Input(input)) => refusal = refusal.or(self.give(input)),
                Some(Entry::Direct { to, command }) => {
                    refusal = refusal.or(self.give(Input::Direct { to, command }));
                }
                Some(Entry::Reload(sources)) => {
                    (self.recorded, self.reload) = (sources.compile()?, Some(self.reader.place()));
                    if self.substitute.is_none() {
                        self.run.give(Input::reload(&self.recorded))?;
                    }
                }
                Some(Entry::Keyframe(_) | Entry::Snapshot(_) | Entry::End {}) => {}
                None => break,
            }
        }
        let next = self.upcoming.as_ref().map(|tick| tick.moment());
        if let Some((moment, refusal)) = next.zip(refusal) {
            return Err(self.differs(moment, vec![refusal]));
        }
        self.is_in_step = was_in_step;
        Ok(next)
    }

    /// Gives an input that has a line of its own, and says if it is refused.
    fn give(&mut self, input: Input) -> Option<String> {
        let is_command = matches!(input, Input::Direct { .. });
        self.commands_given += u64::from(is_command);
        let what = if is_command { "a command" } else { "the host's input" };
        self.run.give(input).err().map(|error| format!("{what} would be refused: {error}"))
    }

    fn play(&mut self, ask: Option<Ask>) -> Result<Option<(Moment, Option<Explanation>)>, Error> {
        self.peek()?;
        let Some(tick) = self.upcoming.take() else { return Ok(None) };
        let was_in_step = std::mem::replace(&mut self.is_in_step, false);
        let (moment, inputs) = (tick.moment(), tick.inputs);
        if self.run.is_over() {
            return Err(self.differs(moment, vec!["the run would be over".to_owned()]));
        }
        if let Some(world) = self.run.world().filter(|world| world.time() != moment.time) {
            let line = format!("the tick would come at {} s", world.time());
            return Err(self.differs(moment, vec![line]));
        }
        if let Some(Err(error)) = inputs.as_ref().map(|inputs| self.run.give_all(inputs)) {
            let line = format!("the host's line would be refused: {error}");
            return Err(self.differs(moment, vec![line]));
        }
        let explanation = self.run.step_asking(ask)?;
        self.tick += 1;
        self.ticks_played += 1;
        self.commands_given += inputs.map_or(0, |inputs| inputs.direct.len() as u64);
        let decisions = format::decisions(&self.run);
        if decisions != tick.decisions {
            return Err(self.differs(moment, self.describe(&tick.decisions, &decisions)));
        }
        self.is_in_step = was_in_step;
        Ok(Some((moment, explanation)))
    }

    fn describe(&self, old: &Map<String, Value>, new: &Map<String, Value>) -> Vec<String> {
        let names = old.keys().chain(new.keys().filter(|&name| !old.contains_key(name)));
        let lines = names.filter(|&name| old.get(name) != new.get(name)).flat_map(|name| {
            let program = self.program();
            let body = self.body_of(name).map(|body| &program.ir().bodies[body]);
            let mut bodies = self.recorded.ir().bodies.iter().map(|(_, body)| body);
            let old = Side {
                decision: old.get(name).unwrap_or(&Value::Null),
                program: &self.recorded,
                body: body.and_then(|body| bodies.find(|old| old.name == body.name)),
            };
            let new = Side { decision: new.get(name).unwrap_or(&Value::Null), program, body };
            difference::describe(name, &old, &new)
        });
        lines.collect()
    }

    fn body_of(&self, name: &str) -> Option<BodyId> {
        match &*self.run {
            Subject::World(world) => world.body_of(name),
            Subject::Hosted(hosted) => hosted.actor.instance().body_id(),
        }
    }

    fn differs(&self, moment: Moment, lines: Vec<String>) -> Error {
        Error::Differs(Box::new(Difference { moment, lines, suspect: self.suspect() }))
    }
}
