//! An explanation, as `drive` gives it. `docs/why.md` describes each key.

use super::{AgentRole, AgentStatus, Manner, PlanVerdict, WhyNotVerdict};
use serde::Serialize;
use serde_json::Value;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Explanation {
    pub tick: u64,
    pub time: f64,
    /// In tree order, the actor first.
    pub agents: Vec<AgentView>,
    /// The body's sensors, memory and cells.
    pub body: Vec<CellView>,
    pub factories: Vec<FactoryView>,
    /// One for each group that a "why not?" asked about.
    pub why_not: Vec<WhyNot>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub paths: Vec<PredictedPath>,
    #[serde(skip)]
    pub surfaces: Vec<Surface>,
    /// For a viewer, the cells of the placement's model.
    #[serde(skip)]
    pub model: Vec<CellView>,
    /// For a viewer, the entities that the sensors hold.
    #[serde(skip)]
    pub entities: Vec<SensedEntity>,
    /// For a viewer, each agent of the definition that was asked about, by its path.
    #[serde(skip)]
    pub parts: Vec<(String, Vec<PartValue>)>,
    /// The value of the expression that was asked about, or what is wrong with it.
    #[serde(skip)]
    pub answer: Option<Result<Answer, String>>,
}

#[derive(Clone, Debug)]
pub struct Answer {
    pub text: String,
    /// Of an entity, or of the first entities in a list: `.health` or `[0].health`.
    pub fields: Vec<CellInput>,
    pub reading: Reading,
}

/// What a part of a formula comes to. A condition in a requirement comes to its margin.
#[derive(Clone, Debug)]
pub struct PartValue {
    pub span: ease_ir::Span,
    pub text: String,
    pub reading: Reading,
}

/// An entity that a command can name.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SensedEntity {
    /// Such as `self.traffic[0]`.
    pub expression: String,
    pub text: String,
    /// The type that the sensor declares, and those that it extends.
    pub types: Vec<String>,
}

/// For a viewer: what lies behind an agent's priority, and what the agent argues.
#[derive(Clone, Debug, Default)]
pub struct Workings {
    pub is_suspended_by_command: bool,
    /// The priority that a command has put in the place of the contract's.
    pub commanded_priority: Option<f64>,
    /// The formula of the contract's priority.
    pub contract_priority: Option<ease_ir::Span>,
    /// The agent's satisfactions and requirements, at the winning candidates.
    pub clauses: Vec<CellView>,
}

#[derive(Clone, Debug, Serialize)]
pub struct AgentView {
    #[serde(skip)]
    pub definition: ease_ir::AgentId,
    pub path: String,
    /// The path that reaches this agent alone, unless `path` does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exact_path: Option<String>,
    #[serde(skip)]
    pub workings: Workings,
    pub depth: usize,
    pub agent: String,
    pub kind: AgentRole,
    pub state: Option<String>,
    pub status: AgentStatus,
    pub reason: Option<String>,
    pub spawned: bool,
    pub organisational: f64,
    pub intrinsic: f64,
    pub relevance: f64,
    pub priority: f64,
    /// The agent's parameters, memory and cells, at the winning candidates.
    pub cells: Vec<CellView>,
    pub intention: bool,
    /// Only an intention that has a plan has a utility.
    pub utility: Option<f64>,
    /// Only a goal has plans, and only while it has not ended and its arguments can be worked out.
    pub plans: Vec<PlanView>,
    /// The other actor, for a proxy and for the agent that does the work.
    pub partner: Option<Value>,
    /// The tool that the agent's own `using` gave. The agents under it use that tool too.
    pub tool: Option<String>,
    pub motion: Option<MotionView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub leaving: Option<super::LeavingView>,
    /// Only for the agent that does an exit step.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit: Option<super::ExitView>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub holds: Vec<super::HoldView>,
    /// Which of a chain of goals this one is by now, if it stands for several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub round: Option<u64>,
}

/// A motion under way. Its times are in seconds.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct MotionView {
    /// The id of the motion's action.
    pub id: u64,
    pub elapsed: f64,
    /// None once the motion waits for the host's report.
    pub duration: Option<f64>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PlanView {
    pub name: String,
    pub verdict: PlanVerdict,
    pub utility: Option<f64>,
    /// Why the plan failed, or the `applies` that does not hold.
    pub reason: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct CellView {
    pub name: String,
    /// The value, in the author's unit.
    pub text: String,
    pub inputs: Vec<CellInput>,
    #[serde(skip)]
    pub reading: Reading,
    #[serde(skip)]
    pub formula: Option<ease_ir::Span>,
}

/// A sensor, parameter, candidate or cell that a cell reads.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct CellInput {
    /// The input as it is written, such as `other.position`.
    pub expression: String,
    pub text: String,
    /// If the input is a cell, that cell's full name, such as `self.moving` or `voyage.GoTo.off_course`.
    pub cell: Option<String>,
}

/// A factory's value, for a host and for a person.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Choice {
    pub factory: String,
    #[cfg_attr(feature = "typescript", ts(type = "unknown"))]
    pub value: Value,
    pub text: String,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct FactoryView {
    pub name: String,
    pub how: Manner,
    #[cfg_attr(feature = "typescript", ts(type = "unknown"))]
    pub winner: Value,
    pub text: String,
    /// The factories that were decided with this one, itself included.
    pub group: Vec<String>,
    pub score: Option<f64>,
    pub alternative: Option<Alternative>,
    pub engineers: Vec<Contribution>,
    /// In the order in which they were applied.
    pub requirements: Vec<Removal>,
    pub curve: Option<Curve>,
    #[serde(skip)]
    pub reading: Reading,
    #[serde(skip)]
    pub chart: Option<Chart>,
}

/// The score over one factory's candidates, with the rest of its group at their best for each.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Curve {
    pub first: String,
    pub last: String,
    pub candidates: usize,
    /// For each candidate, or for equal runs of them, the best score; none where all are removed.
    pub scores: Vec<Option<f64>>,
    /// The winner's place among the `scores`.
    pub winner_index: usize,
    /// Of a list, the winner and then the best of the other elements.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub best: Vec<ElementScore>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ElementScore {
    pub value: Value,
    pub text: String,
    /// None if the element is removed.
    pub score: Option<f64>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Alternative {
    pub choices: Vec<Choice>,
    pub score: f64,
    /// The engineers that the alternative suits less than the winner does, and those that it suits more; the most first.
    pub worse_for: Vec<Stake>,
    pub better_for: Vec<Stake>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Stake {
    pub agent: String,
    /// The difference in the engineer's part of the score, always above 0.
    pub by: f64,
}

/// One engineer's part in a decision.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Contribution {
    pub agent: String,
    pub priority: f64,
    /// The mean of the engineer's satisfactions in the group, at the winner; none for a summed factory.
    pub satisfaction: Option<f64>,
    /// The engineer's part of the winner's score, or of the summed sizes of the weighted proposals.
    pub share: f64,
    pub proposal: Option<String>,
}

/// One requirement's part in a decision.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Removal {
    pub agent: String,
    /// The requirement as it is written.
    pub clause: String,
    pub file: String,
    pub line: u32,
    pub priority: f64,
    pub relaxed: bool,
    /// Combinations that this requirement took away from those that the earlier requirements had left.
    pub removed: usize,
    /// What the requirement removed of one factory's candidates, with the others as they were chosen or asked for.
    pub ranges: Vec<CandidateRange>,
}

/// Neighbouring candidates, both ends included. With `wrap`, they may go round the end.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct CandidateRange {
    pub factory: String,
    pub first: String,
    pub last: String,
}

/// Why some values of one group's factories were not chosen.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct WhyNot {
    pub asked: Vec<Choice>,
    pub verdict: WhyNotVerdict,
    /// The requirements that removed combinations with those values.
    pub removed_by: Vec<Removal>,
    /// The best combination with those values that is left.
    pub best: Option<Alternative>,
}

/// Where a clause predicts that a model would go, at one combination of candidates.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PredictedPath {
    /// Whether the combination is one that a "why not?" asked about, and not the winner.
    pub asked: bool,
    pub choices: Vec<Choice>,
    /// The first engineer that predicts it.
    pub agent: String,
    pub model: String,
    pub points: Vec<Waypoint>,
}

/// A predicted position in metres, and the seconds from now.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Waypoint {
    pub time: f64,
    pub position: Vec<f64>,
    pub text: String,
}

/// A value as numbers to plot, if it has any.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    pub numbers: Vec<f64>,
    pub unit: String,
    /// The unit's size in SI.
    pub scale: f64,
}

/// How an even sample of a factory's candidates fare, or the best of a list, with the rest of its
/// group at their best for each.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Chart {
    /// Each candidate as it would be written in a "why not?".
    pub candidates: Vec<String>,
    /// Each candidate in radians, if the factory is an angle that wraps.
    pub headings: Option<Vec<f64>>,
    /// If the factory is over a list, each candidate's total as the parts of the factory's `engineers`.
    pub bars: Option<Vec<Vec<f64>>>,
    pub winner: usize,
    pub total: Vec<f64>,
    /// For each candidate that is removed, an index of the factory's `requirements`.
    pub removed_by: Vec<Option<usize>>,
    /// A row of satisfactions for each of the factory's `engineers`.
    pub satisfactions: Vec<Vec<f64>>,
}

/// The best score for each pair of the candidates in two charts; none where all are removed.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Surface {
    pub across: String,
    pub up: String,
    /// A row for each candidate of `up`.
    pub scores: Vec<Vec<Option<f64>>>,
}
