//! What happens in a tick, and the few such marks that the timeline has room to draw.

use crate::{Input, Moment, Run, Subject};
use ease_core::{Address, AgentChange, Event, EventKind, Message};
use serde::{Deserialize, Serialize};

/// The timeline is drawn in at most so many stretches, which is more than it has pixels.
const MOST_STRETCHES: u64 = 2048;

/// A tooltip has room for so many characters.
const LONGEST_DRAWN: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum MarkKind {
    Transition,
    Failure,
    Message,
    Direction,
    Expectation,
    Log,
}

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Mark {
    pub tick: u64,
    pub time: f64,
    pub kind: MarkKind,
    /// Empty if the mark is about no one placement.
    pub actor: String,
    /// Only a message has one.
    pub receiver: Option<String>,
    pub text: String,
}

impl Mark {
    fn new(Moment { tick, time }: Moment, kind: MarkKind, actor: &str, text: String) -> Self {
        Self { tick, time, kind, actor: actor.to_owned(), receiver: None, text }
    }

    fn of_change(moment: Moment, actor: &str, change: &AgentChange) -> Option<Self> {
        let (kind, text) = match change {
            AgentChange::Transition(text) => (MarkKind::Transition, text),
            AgentChange::Direction(text) => (MarkKind::Direction, text),
            AgentChange::Reached(..) => return None,
        };
        Some(Self::new(moment, kind, actor, text.clone()))
    }

    fn of_event(moment: Moment, actor: &str, Event { kind, agent, reason, .. }: &Event) -> Self {
        let text = if agent.is_empty() { reason.clone() } else { format!("{agent}: {reason}") };
        match kind {
            EventKind::Log => Self::new(moment, MarkKind::Log, actor, text),
            EventKind::Refusal => {
                Self::new(moment, MarkKind::Failure, actor, format!("refused: {text}"))
            }
            _ => Self::new(moment, MarkKind::Failure, actor, text),
        }
    }

    fn of_message(moment: Moment, message: &Message, [from, to]: [String; 2], note: &str) -> Self {
        let text = format!("{} to {to}{note}: {}", message.performative, *message.content);
        Self { receiver: Some(to), ..Self::new(moment, MarkKind::Message, &from, text) }
    }
}

/// The first mark of each kind in each stretch of the timeline, in order. The log has all of them.
#[derive(Default)]
pub struct Marks {
    drawn: Vec<Mark>,
    /// A stretch has two to the power of this many ticks.
    doublings: u32,
}

impl Marks {
    pub fn drawn(&self) -> &[Mark] {
        &self.drawn
    }

    pub(super) fn add(&mut self, mark: &Mark) {
        let first = self.drawn.first().map_or(mark.tick, |it| it.tick);
        while (mark.tick - first) >> self.doublings >= MOST_STRETCHES {
            self.doublings += 1;
            std::mem::take(&mut self.drawn).iter().for_each(|mark| self.add_if_first(mark));
        }
        self.add_if_first(mark);
    }

    fn add_if_first(&mut self, mark: &Mark) {
        let stretch = |mark: &Mark| mark.tick >> self.doublings;
        let mut near = self.drawn.iter().rev().take_while(|it| stretch(it) == stretch(mark));
        if near.all(|it| it.kind != mark.kind) {
            let more = mark.text.chars().nth(LONGEST_DRAWN).map_or("", |_| "…");
            let text = format!("{:.LONGEST_DRAWN$}{more}", mark.text);
            self.drawn.push(Mark { text, ..mark.clone() });
        }
    }

    pub(super) fn keep(&mut self, ticks: impl std::ops::RangeBounds<u64>) {
        self.drawn.retain(|mark| ticks.contains(&mark.tick));
    }
}

/// A host's actor goes by its name, and the others by their ids.
fn hosted_message(run: &Run, moment: Moment, message: &Message, is_sent: bool) -> Mark {
    let other = if is_sent { &message.receiver } else { &message.sender };
    let mut ends = [run.name().to_owned(), format!("actor {other}")];
    ends.rotate_left(usize::from(!is_sent));
    Mark::of_message(moment, message, ends, "")
}

pub(super) fn of_host_input(run: &Run, input: &Input) -> Option<Mark> {
    let text = match input {
        Input::Reset => "the host has reset the actor, whose own ticks count from 0 again",
        Input::Restore(_) => "the host has restored a snapshot, with the ticks that it had counted",
        Input::Message(message) => {
            let message = Message::deserialize(&**message).ok()?;
            return Some(hosted_message(run, run.moment(), &message, false));
        }
        _ => return None,
    };
    Some(Mark::new(run.moment(), MarkKind::Direction, run.name(), text.to_owned()))
}

/// Runs a tick, and adds all that happened in it to `marks`.
pub(super) fn step(run: &mut Run, marks: &mut Vec<Mark>) -> Result<(), crate::Error> {
    let take_changes = |run: &mut Run| match run.subject_mut() {
        Subject::Hosted(hosted) => hosted.actor.take_changes(),
        Subject::World(_) => Vec::new(),
    };
    // The first call starts the list.
    take_changes(run);
    let (moment, stepped) = (run.moment(), run.step());
    if run.moment() == moment {
        return stepped;
    }
    let (changes, name) = (take_changes(run), run.name());
    marks.extend(changes.iter().filter_map(|it| Mark::of_change(moment, name, it)));
    if let Some(actor) = run.actor() {
        marks.extend(actor.events().iter().map(|it| Mark::of_event(moment, name, it)));
        marks
            .extend(actor.instance().sent().iter().map(|it| hosted_message(run, moment, it, true)));
    }
    let Some(world) = run.world() else { return stepped };
    let changes = world.latest_changes().iter();
    marks.extend(changes.filter_map(|(actor, it)| Mark::of_change(moment, actor, it)));
    let events = world.latest_events().iter();
    marks.extend(events.map(|it| Mark::of_event(moment, &it.placement, &it.event)));
    let name =
        |it: &Address| world.name_of(it.slot()).map_or_else(|| format!("actor {it}"), String::from);
    marks.extend(world.messages().iter().map(|sent| {
        let ends = [&sent.message.sender, &sent.message.receiver].map(name);
        Mark::of_message(moment, &sent.message, ends, if sent.is_lost { " (lost)" } else { "" })
    }));
    marks.extend(world.just_broken().map(|it| {
        Mark::new(
            moment,
            MarkKind::Expectation,
            "",
            format!("broken: {} {}", it.mode, it.condition),
        )
    }));
    stepped
}
