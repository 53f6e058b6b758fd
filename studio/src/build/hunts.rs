//! A search for a failure, or a tuning, that goes on beside the run.

use super::blueprint::{Blueprint, on_one_line};
use super::nodes;
use crate::protocol::{self, Action, Find, HuntPlan, Hunts, Variable};
use crate::sources;
use ease_check::{Checked, Tunable, TunableKind};
use ease_core::Program;
use ease_ir::significant;
use ease_run::Error;
use ease_run::hunt::{self, Aim, Means, Stage};
use ease_run::trials::with_argument;
use ease_simulator::Options;
use ease_syntax::{FileId, Span};
use serde_json::Value;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

/// A tuning judges each set of values on so many seeds, as `ease tune` does.
const SEEDS: u64 = 5;

/// The report for a person, and the same as data.
type Outcome = (String, Value);

pub struct Hunt {
    call: String,
    is_tuning: bool,
    stage: Arc<Mutex<Stage>>,
    stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<Outcome>>,
    outcome: Outcome,
}

impl Drop for Hunt {
    fn drop(&mut self) {
        self.stop();
    }
}

fn run(program: &Program, call: String, plan: HuntPlan, means: Means) -> Result<Outcome, Error> {
    let ranges =
        plan.ranges.iter().map(|(name, low, high)| format!("{name} = {low} ..= {high}")).collect();
    let (aim, runs) = (plan.aim.map(|(measure, is_up)| Aim { measure, is_up }), plan.runs);
    let report = |text: String, remarks: &[String]| [&[text], remarks].concat().join("\n");
    Ok(if plan.is_tuning {
        let tune = hunt::Tune {
            calls: vec![call],
            ranges,
            aim,
            runs,
            seeds: SEEDS,
            threats: Vec::new(),
            writes: false,
        };
        let tuned = tune.hunt(program, means)?;
        (report(tuned.for_person(), &tuned.remarks), tuned.as_json())
    } else {
        let findings = hunt::Falsify { call, ranges, aim, runs, finds_all: false, adds: false }
            .hunt(program, means)?;
        (report(findings.for_person(), &findings.remarks), findings.as_json())
    })
}

impl Hunt {
    pub fn start(program: Program, call: String, options: Options, plan: HuntPlan) -> Self {
        let (stage, stop) = (Arc::<Mutex<Stage>>::default(), Arc::<AtomicBool>::default());
        let (is_tuning, shared) = (plan.is_tuning, (call.clone(), stage.clone(), stop.clone()));
        let thread = std::thread::spawn(move || {
            let ((call, stage, stop), mut threads) = (shared, hunt::on_threads(0));
            let mut executor: Box<hunt::Executor> =
                Box::new(move |runner, attempts, options, take| {
                    threads(
                        runner,
                        attempts,
                        options,
                        &mut |row| match stop.load(Ordering::Relaxed) {
                            true => Err(Error::refused("It was stopped before it had finished.")),
                            false => take(row),
                        },
                    )
                });
            let mut progress = |now| _ = stage.lock().map(|mut it| *it = now);
            let means =
                Means { options, output: None, executor: &mut *executor, progress: &mut progress };
            run(&program, call, plan, means)
                .unwrap_or_else(|error| (error.to_string(), Value::Null))
        });
        Self { call, is_tuning, stage, stop, thread: Some(thread), outcome: Outcome::default() }
    }

    pub fn stop(&self) {
        self.stop.store(true, Ordering::Relaxed);
    }

    fn view(&mut self, blueprint: &Blueprint, checked: &Checked) -> protocol::Hunt {
        if let Some(thread) = self.thread.take_if(|it| it.is_finished()) {
            self.outcome =
                thread.join().unwrap_or_else(|_| ("It has broken down.".to_owned(), Value::Null));
        }
        let stage = self.thread.as_ref().and(self.stage.lock().ok().map(|it| *it));
        protocol::Hunt {
            title: format!(
                "{} {}",
                if self.is_tuning { "Tuning of" } else { "Search in" },
                self.call
            ),
            progress: stage.map(|it| (it.name.to_owned(), it.runs, it.most_runs)),
            report: self.outcome.0.clone(),
            finds: if self.is_tuning {
                self.tuned(blueprint, checked)
            } else {
                self.failures(blueprint, checked)
            },
        }
    }

    fn failures(&self, blueprint: &Blueprint, checked: &Checked) -> Vec<Find> {
        let lists = [("failures", "A failure"), ("misses", "The nearest miss")];
        let all = lists.into_iter().flat_map(|(list, kind)| {
            self.outcome.1[list].as_array().into_iter().flatten().map(move |it| (kind, it))
        });
        let finds = all.filter_map(|(kind, found)| {
            let (call, seed) = (found["call"].as_str()?, found["seed"].as_u64()?);
            let keep = as_scenario(blueprint, checked, call, seed);
            let mut expectations = found["report"]["expectations"].as_array().into_iter().flatten();
            let broken = expectations.find(|it| it["passed"] == false);
            let about = found["of"].as_str().or(broken.and_then(|it| it["condition"].as_str()));
            Some(Find {
                kind: about.map_or(kind.to_owned(), |it| format!("{kind} of `{it}`")),
                call: call.to_owned(),
                seed: seed.to_string(),
                tick: broken.and_then(|it| it["tick"].as_u64()),
                keep,
            })
        });
        finds.collect()
    }

    fn tuned(&self, blueprint: &Blueprint, checked: &Checked) -> Vec<Find> {
        let Some(values) = self.outcome.1["values"].as_object() else { return Vec::new() };
        let values = Vec::from_iter(
            values.iter().filter_map(|(name, it)| Some((name, it["after"].as_str()?))),
        );
        let call = values
            .iter()
            .fold(self.call.clone(), |call, (name, value)| with_argument(&call, name, value));
        let steps = values.iter().map(|(name, value)| {
            let tunable = checked.tunable(&self.call, name).ok()?;
            Some(blueprint.replace(
                written(blueprint, checked, &tunable)?,
                hunt::literal(checked, &tunable, value),
            ))
        });
        let keep = steps
            .collect::<Option<Vec<_>>>()
            .map(|steps| Action::new("Write the tuned values", steps));
        vec![Find {
            kind: "The best values".to_owned(),
            call,
            seed: "0".to_owned(),
            tick: None,
            keep,
        }]
    }
}

/// Where a value is written out, in a file that may be changed.
fn written(blueprint: &Blueprint, checked: &Checked, tunable: &Tunable) -> Option<Span> {
    let span = tunable.written.as_ref().filter(|it| nodes::amount(it).is_some())?.span;
    let (file, known) = blueprint.file(&sources::name(checked, span.file.0))?;
    (known.lock.is_none() && known.text == checked.sources().text(span.file.0))
        .then_some(Span { file, ..span })
}

fn as_scenario(blueprint: &Blueprint, checked: &Checked, call: &str, seed: u64) -> Option<Action> {
    let (stem, call) = hunt::extension(checked, call, seed).ok()?;
    let end = Span::new(FileId(0), 0, 0);
    let step =
        blueprint.declare(end, format!("scenario {} extends {call} {{}}", super::actions::REPLY));
    Some(Action::new("Keep it as a scenario", [step]).named(blueprint.free_name(&stem, end)))
}

fn variable(
    blueprint: &Blueprint,
    checked: &Checked,
    (name, tunable): (String, Tunable),
) -> Option<Variable> {
    let span = written(blueprint, checked, &tunable)?;
    let (number, unit) = nodes::amount(tunable.written.as_ref()?)?;
    let unit =
        unit.map(|it| blueprint.text(Span { file: span.file, ..it.span })).unwrap_or_default();
    let is_whole = *checked.program()?.types.get(tunable.ty) == ease_ir::Type::Int;
    let show = |value: f64| {
        format!("{} {unit}", significant(if is_whole { value.round() } else { value }, 4))
            .trim_end()
            .to_owned()
    };
    let [low, high] = match blueprint.survey.fitter_at(span).and_then(|mut it| it.typical()) {
        _ if unit == "deg" => [show(number - 30.0), show(number + 30.0)],
        Some(typical) if number == 0.0 => [format!("-{typical}"), typical],
        _ => [show((number / 2.0).min(number * 2.0)), show((number / 2.0).max(number * 2.0))],
    };
    Some(Variable {
        name,
        value: on_one_line(blueprint.text(span)),
        is_parameter: tunable.kind == TunableKind::Parameter,
        low,
        high,
    })
}

pub fn view(
    blueprint: &Blueprint,
    program: &Program,
    call: &str,
    latest: Option<&mut Hunt>,
) -> Hunts {
    let checked = program.checked();
    let tunables = checked.tunables(call).unwrap_or_default().into_iter();
    let measures =
        checked.scenario_of(call).into_iter().flat_map(|it| &program.ir().scenarios[it].measures);
    Hunts {
        variables: tunables.filter_map(|it| variable(blueprint, checked, it)).collect(),
        measures: measures.map(|it| it.name.clone()).collect(),
        latest: latest.map(|it| it.view(blueprint, checked)),
    }
}
