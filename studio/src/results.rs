//! A scenario's expectations, measures and series, each with the expressions that plot it.

use crate::protocol::{Expectation, ExpectationVerdict, Measure};
use ease_core::Program;
use ease_ir::{self as ir, Type};
use ease_simulator::Simulation;
use ease_syntax::tree::MemberKind;

/// The text of a measure's or a series' value, with its unit.
fn expression(program: &Program, ir::Measure { span, unit, .. }: &ir::Measure) -> String {
    let definitions = program.checked().declarations(span.file).filter_map(|it| it.definition());
    let member = definitions.flat_map(|it| &it.members).find(|it| it.span.start == span.start);
    let Some(MemberKind::Measure { value, .. } | MemberKind::Series { value, .. }) =
        member.map(|it| &it.kind)
    else {
        return String::new();
    };
    let unit = unit.as_ref().map(|it| format!(" as {}", it.name)).unwrap_or_default();
    format!("{}{unit}", &program.checked().sources().text(span.file)[value.span.range()])
}

/// The quantities that the condition compares, and then the condition itself.
fn plots_of(program: &Program, expectation: &ir::Expectation) -> Vec<String> {
    let (ir, sources) = (program.ir(), program.checked().sources());
    let parts = expectation.involved.iter().map(|&it| ir.function(it));
    let parts = parts.filter(|it| matches!(ir.types.get(it.body.ty), Type::Number(_) | Type::Int));
    let parts = parts.map(|it| {
        it.unit.as_ref().map_or(it.name.clone(), |unit| format!("{} as {}", it.name, unit.name))
    });
    let ir::Span { file, start, end } = ir.function(expectation.condition).body.span;
    parts.chain([sources.text(file)[start as usize..end as usize].to_owned()]).collect()
}

pub fn expectations(world: &Simulation) -> Vec<Expectation> {
    let all = world.expectations_so_far().zip(&world.scenario().expectations);
    let all = all.map(|((text, result), written)| {
        let verdict = match result {
            None => ExpectationVerdict::Open,
            Some(result) if result.passed => ExpectationVerdict::Held,
            Some(_) => ExpectationVerdict::Broken,
        };
        let parts = result.iter().flat_map(|result| &result.involved);
        let detail =
            Vec::from_iter(parts.map(|it| format!("{} = {}", it.expression, it.text))).join("; ");
        let (tick, plots) = (result.map(|it| it.tick), plots_of(world.program(), written));
        Expectation { text, verdict, tick, detail, plots }
    });
    all.collect()
}

/// The measures, and then the series.
pub fn measures(world: &Simulation) -> Vec<Measure> {
    let (program, scenario) = (world.program(), world.scenario());
    let texts = world.measures().into_iter().map(|it| Some(it.text)).chain(std::iter::repeat(None));
    let all = scenario.measures.iter().chain(&scenario.series).zip(texts);
    all.map(|(it, text)| Measure { name: it.name.clone(), text, plot: expression(program, it) })
        .collect()
}
