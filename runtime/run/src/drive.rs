//! The protocol of `ease drive`: a host's line of JSON, and its reply.

mod line;

pub use line::read_line;

use crate::{Ask, Error, Run, TickInput, TickOutput, Ticked};
use ease_core::{Action, Event, Explanation};
use serde::Serialize;
use serde_json::{Map, Value, json};
use std::fmt;

const KEYS: [&str; 12] = [
    "dt", "reset", "sensors", "direct", "explain", "why_not", "snapshot", "restore", "id", "team",
    "messages", "reports",
];

/// A line whose keys and their types are good.
struct Request {
    input: TickInput,
    explain: bool,
    why_not: Option<String>,
    snapshot: bool,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Reply {
    Tick(Box<TickReply>),
    Refusal {
        error: String,
        #[serde(flatten)]
        reload: ReloadReply,
    },
}

/// One line of JSON, without its line break.
impl fmt::Display for Reply {
    fn fmt(&self, to: &mut fmt::Formatter) -> fmt::Result {
        to.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}

#[derive(Serialize)]
pub struct TickReply {
    tick: u64,
    outputs: Value,
    actions: Vec<Action>,
    events: Vec<Event>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    abandoned: Vec<u64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    messages: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    exact: Option<bool>,
    /// What a restore in this line had to start again.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    restarted: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    explanation: Option<Explanation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    snapshot: Option<Value>,
    #[serde(flatten)]
    reload: ReloadReply,
}

/// How a change of the source since the last line went.
#[derive(Default, Serialize)]
pub struct ReloadReply {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reloaded: Option<bool>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub restarted: Vec<String>,
}

/// Answers one line. A bad line is refused in the reply, and changes nothing; an error is an observer's.
pub fn answer(run: &mut Run, line: &[u8], reload: ReloadReply) -> Result<Reply, Error> {
    let reload = Some(run.catch_up()).filter(|it| it.reloaded.is_some()).unwrap_or(reload);
    let refusal = |error: Error, reload| Reply::Refusal { error: error.to_string(), reload };
    let keys = line::parse(line, run.program().ir().limits).map_err(Error::Refused);
    let request = match keys.and_then(|keys| Request::new(keys, run.dt())) {
        Ok(request) => request,
        Err(error) => return Ok(refusal(error, reload)),
    };
    let ask =
        request.explain.then_some(Ask { actor: "", query: request.why_not.as_deref().into() });
    Ok(match run.tick(&request.input, ask, request.snapshot)? {
        Ok(ticked) => Reply::Tick(Box::new(TickReply::new(run, &request, ticked, reload))),
        Err(error) => refusal(error, reload),
    })
}

impl TickReply {
    fn new(run: &Run, request: &Request, ticked: Ticked, mut reload: ReloadReply) -> Self {
        let actor = run.hosted_actor();
        let TickOutput { outputs, actions, abandoned, events, messages, exact } =
            TickOutput::of(actor);
        let snapshot = ticked.snapshot.map(|mut snapshot| {
            // A line that leaves `dt` out must mean the same after a restore.
            snapshot["dt"] = json!(request.input.dt);
            snapshot
        });
        // A restore has replaced the state that the reload carried over.
        if !ticked.restarted.is_empty() {
            reload.restarted.clear();
        }
        Self {
            tick: actor.ticks() - 1,
            outputs,
            actions,
            events,
            abandoned,
            messages,
            exact: run.options().budget.map(|_| exact),
            restarted: ticked.restarted,
            explanation: ticked.explanation,
            snapshot,
            reload,
        }
    }
}

impl Request {
    /// `dt` is that of the line before.
    fn new(mut keys: Map<String, Value>, dt: f64) -> Result<Self, Error> {
        if let Some(key) = keys.keys().find(|key| !KEYS.contains(&key.as_str())) {
            let hint = match ease_syntax::closest(key, KEYS) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => format!("the keys are `{}`", KEYS.join("`, `")),
            };
            return Err(Error::key(
                format!("{key:.60}"),
                format!("a line has no such key; {hint}"),
            ));
        }
        let restore = keys.remove("restore");
        let dt = restore.as_ref().and_then(|snapshot| snapshot["dt"].as_f64()).unwrap_or(dt);
        let dt = take(&mut keys, "dt", "a number of seconds")?.unwrap_or(dt);
        ease_core::check_dt(dt)?;
        let direct = take(&mut keys, "direct", r#"a list of texts, such as ["kill voyage"]"#)?;
        let messages = take(&mut keys, "messages", "a list of messages")?;
        let reports: Option<Vec<Value>> = take(&mut keys, "reports", "a list of reports")?;
        let why_not = take(&mut keys, "why_not", r#"text, such as "heading = 90 deg""#)?;
        let mut flag =
            |key| Ok::<_, Error>(take(&mut keys, key, "true or false")?.unwrap_or(false));
        let (reset, explain, snapshot) = (flag("reset")?, flag("explain")?, flag("snapshot")?);
        let reports = reports.into_iter().flatten().enumerate().map(|(index, report)| {
            report.try_into().map_err(|problem| Error::key(format!("reports[{index}]"), problem))
        });
        let input = TickInput {
            restore,
            id: keys.remove("id"),
            team: keys.remove("team"),
            sensors: Some(keys.remove("sensors").unwrap_or_else(|| json!({}))),
            reports: reports.collect::<Result<_, _>>()?,
            reset,
            direct: direct.unwrap_or_default(),
            messages: messages.unwrap_or_default(),
            dt,
        };
        Ok(Self { input, explain: explain || why_not.is_some(), why_not, snapshot })
    }
}

fn take<T: serde::de::DeserializeOwned>(
    keys: &mut Map<String, Value>,
    key: &str,
    expected: &str,
) -> Result<Option<T>, Error> {
    let value = keys.remove(key).map(serde_json::from_value).transpose();
    value.map_err(|_| Error::key(key, format!("expected {expected}")))
}
