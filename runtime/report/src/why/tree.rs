//! The agent tree, with states and priorities.

use super::wording::{SHOWN_ROWS, number};
use crate::text::{clock, table};
use ease_core::{AgentRole, AgentStatus, AgentView, HoldView, LeavingView, MotionView};

pub fn lines(agents: &[AgentView]) -> Vec<String> {
    let heading = ["agent", "state", "priority", "= organisational x intrinsic x relevance"];
    let mut rows = vec![heading.map(str::to_owned).to_vec()];
    add_siblings(agents, &mut rows);
    table(&rows)
}

/// `agents` are siblings, each followed by all that work under it.
fn add_siblings(agents: &[AgentView], rows: &mut Vec<Vec<String>>) {
    let Some(depth) = agents.first().map(|first| first.depth) else { return };
    let families: Vec<&[AgentView]> = agents.chunk_by(|_, next| next.depth > depth).collect();
    for alike in families.chunk_by(|a, b| a[0].agent == b[0].agent) {
        // Of a long list, the failed and the blocked matter most, and then the highest priorities.
        let weight = |index: usize| {
            let agent = &alike[index][0];
            (
                matches!(agent.status, AgentStatus::Failed | AgentStatus::Blocked),
                agent.priority.to_bits(),
            )
        };
        let mut shown: Vec<usize> = (0..alike.len()).collect();
        shown.sort_by_key(|&index| std::cmp::Reverse(weight(index)));
        let hidden =
            shown.split_off(if alike.len() > SHOWN_ROWS { SHOWN_ROWS - 1 } else { alike.len() });
        shown.sort_unstable();
        for family in shown.into_iter().map(|index| alike[index]) {
            rows.push(row(&family[0]));
            add_siblings(&family[1..], rows);
        }
        if let Some(most) = hidden.iter().map(|&index| alike[index][0].priority).reduce(f64::max) {
            let (indent, count, name) = ("  ".repeat(depth), hidden.len(), &alike[0][0].agent);
            rows.push(vec![format!(
                "{indent}and {count} more of {name}, with priority up to {}",
                number(most)
            )]);
        }
    }
}

fn row(agent: &AgentView) -> Vec<String> {
    let name = match agent.exact_path.as_ref().unwrap_or(&agent.path).as_str() {
        "" => agent.agent.clone(),
        path if names_its_agent(&agent.path, &agent.agent) => path.to_owned(),
        path => format!("{path} ({})", agent.agent),
    };
    let is_at_work = agent.status.is_at_work();
    let state =
        agent.state.as_deref().filter(|_| is_at_work || agent.status == AgentStatus::Suspended);
    let status = (agent.status != AgentStatus::Working).then(|| agent.status.to_string());
    let origin = match &agent.partner {
        Some(partner) if agent.kind == AgentRole::Proxy => Some(format!("by actor {partner}")),
        Some(partner) => Some(format!("for actor {partner}")),
        None => agent.spawned.then(|| "spawned".to_owned()),
    };
    let tool = agent.tool.as_ref().map(|tool| format!("using {tool}"));
    let motion = agent.motion.as_ref().map(progress);
    let state = match &agent.leaving {
        Some(leaving) => Some(way_out(leaving)),
        None => state.map(str::to_owned),
    };
    let round = agent.round.map(|round| format!("round {round}"));
    let exit = agent
        .exit
        .as_ref()
        .map(|exit| format!("on exit, {} of at most {}", clock(exit.elapsed), clock(exit.timeout)));
    let notes = [state, status, origin, tool, round, exit, motion].into_iter().flatten();
    let notes: Vec<String> = notes.chain(agent.holds.iter().map(hold)).collect();
    let mut row = vec!["  ".repeat(agent.depth) + &name, notes.join(", ")];
    if is_at_work {
        let factors = [agent.organisational, agent.intrinsic, agent.relevance].map(number);
        row.extend([number(agent.priority), format!("= {}", factors.join(" x "))]);
    } else if let Some(reason) = &agent.reason {
        row.extend([String::new(), reason.clone()]);
    }
    row
}

fn way_out(LeavingView { from, to }: &LeavingView) -> String {
    match from {
        Some(from) => format!("leaving {from} -> {to}"),
        None => format!("leaving -> {to}"),
    }
}

fn hold(hold: &HoldView) -> String {
    let wanted =
        hold.duration.map(|time| format!(" of {}", clock(time.max(0.0)))).unwrap_or_default();
    format!("`{}` for {}{wanted}", hold.condition, clock(hold.elapsed))
}

fn progress(motion: &MotionView) -> String {
    let (id, elapsed) = (motion.id, clock(motion.elapsed));
    match motion.duration {
        Some(duration) => format!("action {id}, {elapsed} of {}", clock(duration)),
        None => format!("action {id}, {elapsed}, until the host reports"),
    }
}

/// Whether a path such as `lookout.KeepClear[7]` ends with the agent's own name.
fn names_its_agent(path: &str, agent: &str) -> bool {
    let path =
        if path.ends_with(']') { path.rsplit_once('[').map_or(path, |it| it.0) } else { path };
    path.rsplit('.').next() == Some(agent)
}
