//! An explanation as the page gets it: with charts, state machines and places in the source.

use super::Place;
use ease_core::{
    AgentRole, AgentStatus, CellView, Chart, FactoryView, MotionView, PlanView, PredictedPath,
    SensedEntity, Surface, WhyNot,
};
use serde::Serialize;
use serde_json::Value;

/// docs/why.md describes the keys that this shares with an explanation.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Inspection {
    pub tick: u64,
    pub agents: Vec<Agent>,
    pub body: Vec<Cell>,
    pub model: Vec<Cell>,
    pub factories: Vec<Factory>,
    pub why_not: Vec<WhyNot>,
    pub paths: Vec<PredictedPath>,
    /// One for each pair of factories that are decided together.
    pub surfaces: Vec<Surface>,
    /// The corners of each shape that the actor's sensors cover in this tick. A point has one corner.
    pub sensors: Vec<Vec<[f64; 2]>>,
    pub entities: Vec<SensedEntity>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Agent {
    /// No other agent that can be directed has it, and it stays the same. The actor's is empty.
    pub path: String,
    /// The path by which a command reaches this agent alone.
    pub exact_path: String,
    pub is_suspended_by_command: bool,
    /// The priority that a command has put in the place of the contract's.
    pub commanded_priority: Option<f64>,
    pub contract_priority: Option<Formula>,
    pub intrinsic_priority: Option<Formula>,
    /// The satisfactions and the requirements, at the winning candidates.
    pub clauses: Vec<Cell>,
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
    pub cells: Vec<Cell>,
    pub intention: bool,
    pub utility: Option<f64>,
    pub plans: Vec<PlanView>,
    #[cfg_attr(feature = "typescript", ts(type = "number | string | null"))]
    pub partner: Option<Value>,
    pub tool: Option<String>,
    pub motion: Option<MotionView>,
    pub leaving: Option<ease_core::LeavingView>,
    pub exit: Option<ease_core::ExitView>,
    pub holds: Vec<ease_core::HoldView>,
    pub round: Option<u64>,
    pub place: Place,
    /// The agent starts in the first.
    pub states: Vec<String>,
    pub transitions: Vec<Transition>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Transition {
    /// A transition that holds in every state has none.
    pub from: Option<String>,
    /// A state, `done` or `fail`.
    pub to: String,
    pub condition: String,
    pub place: Place,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Cell {
    #[serde(flatten)]
    pub view: CellView,
    /// Whether the cell can be plotted.
    pub has_numbers: bool,
    /// A sensor, a parameter or a var has no formula.
    pub source: Option<Formula>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Formula {
    #[serde(flatten)]
    pub place: Place,
    pub text: String,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Factory {
    #[serde(flatten)]
    pub view: FactoryView,
    /// Only a negotiated factory with a score has a chart.
    pub chart: Option<Chart>,
}
