//! Puts what a hunt has found into the source.

use super::range::Range;
use crate::trials::{Attempt, with_argument, wrong_call};
use crate::{Error, files};
use ease_check::{Checked, Tunable, TunableKind};
use ease_ir::{Dimension, Type, significant};
use ease_syntax::edit::{Edit, Editor, List, apply_checked};
use ease_syntax::tree::{DeclarationKind, Expr, ExprKind};
use ease_syntax::{FileId, Span, lexemes, line_column, parse};
use std::collections::BTreeMap;
use std::path::Path;

/// Changes that are yet to be saved.
pub struct Draft<'a> {
    checked: &'a Checked,
    edits: BTreeMap<u32, Vec<Edit>>,
    /// The name and the text of each that is added to the root file.
    scenarios: Vec<(String, String)>,
}

fn text_at(checked: &Checked, span: Span) -> &str {
    &checked.sources().text(span.file.0)[span.range()]
}

fn place_of(checked: &Checked, span: Span) -> String {
    let sources = checked.sources();
    format!(
        "{}:{}",
        sources.name(span.file.0),
        line_column(sources.text(span.file.0), span.start).line
    )
}

fn is_literal(checked: &Checked, tunable: &Tunable, expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Int(_) | ExprKind::Number(_) | ExprKind::Quantity { .. } | ExprKind::Bool(_) => {
            true
        }
        ExprKind::Unary { operand, .. } => is_literal(checked, tunable, operand),
        ExprKind::Name(_) | ExprKind::Field { .. } => {
            checked.program().is_some_and(|it| matches!(it.types.get(tunable.ty), Type::Enum(_)))
        }
        _ => false,
    }
}

/// A constant gets its type from its value, so a whole Number must not read as an Int.
pub fn literal(checked: &Checked, tunable: &Tunable, value: &str) -> String {
    let is_number = checked
        .program()
        .is_some_and(|it| *it.types.get(tunable.ty) == Type::Number(Dimension::NONE));
    let needs_point =
        tunable.kind == TunableKind::Constant && is_number && value.parse::<i64>().is_ok();
    format!("{value}{}", if needs_point { ".0" } else { "" })
}

/// What the source says now.
pub fn present_text(checked: &Checked, tunable: &Tunable) -> String {
    match &tunable.written {
        Some(written) => {
            Vec::from_iter(text_at(checked, written.span).split_whitespace()).join(" ")
        }
        None if tunable.kind == TunableKind::Priority => "1".to_owned(),
        None => "none".to_owned(),
    }
}

/// What to write by hand, if a value has no literal of the author's own to go into.
pub fn advice(
    checked: &Checked,
    Range { name, tunable, .. }: &Range,
    value: &str,
) -> Option<String> {
    let place =
        place_of(checked, tunable.written.as_ref().map_or(tunable.declaration.span, |it| it.span));
    let (own, value) = (name.rsplit('.').next()?, literal(checked, tunable, value));
    let owner = match &tunable.declaration.kind {
        DeclarationKind::Definition(definition) => &*definition.name.text,
        _ => own,
    };
    let old = tunable.value.as_ref().and_then(|it| Some(f64::from_bits(*it.first()?)));
    let factor =
        value.parse::<f64>().ok().zip(old).map(|(new, old)| new / old).filter(|it| it.is_finite());
    let (how, line) = match (tunable.kind, tunable.is_std, &tunable.written) {
        (_, false, Some(written)) if is_literal(checked, tunable, written) => return None,
        (_, false, Some(_)) => {
            (format!("is a formula, which is left as it is; at {place}, it should come to"), value)
        }
        (TunableKind::Priority, false, None) => (
            format!("is not written; add this to the agent at {place}"),
            format!("priority = {value}"),
        ),
        (TunableKind::Parameter, ..) => (
            format!("has no default to change at {place}; give it this"),
            format!("{own}: {value}"),
        ),
        (TunableKind::Default, ..) => {
            ("is in `std`; give it where you use it".to_owned(), format!("{owner}({own}: {value})"))
        }
        (TunableKind::Priority, ..) if let Some(factor) = factor => (
            "is in `std`; a contract's priority multiplies it, so contract the agent like this"
                .to_owned(),
            format!("contract {owner}(...) priority {}", significant(factor, 6)),
        ),
        (kind, ..) => (
            format!(
                "is in `std`; copy what uses it from {place} into your project, and write this there"
            ),
            match kind {
                TunableKind::Constant => format!("const {own} = {value}"),
                TunableKind::Priority => format!("priority = {value}"),
                _ => format!("priority {value}"),
            },
        ),
    };
    Some(format!("`{name}` {how}:\n  {line}"))
}

/// Refuses a call that no scenario could stand for.
pub fn expect_addable(checked: &Checked, call: &str) -> Result<(), Error> {
    let (_, settings) = checked.split_call(call).map_err(wrong_call)?;
    settings.first().map_or(Ok(()), |setting| {
        Err(Error::refused(format!(
            "a failure cannot be added as a scenario, since a scenario cannot set `{}`; \
             make that a parameter, or add nothing",
            setting.name
        )))
    })
}

/// For a scenario that repeats a failure: the start of its name, and the call that it extends.
pub fn extension(checked: &Checked, call: &str, seed: u64) -> Result<(String, String), Error> {
    expect_addable(checked, call)?;
    let id = checked.scenario_of(call).map_err(wrong_call)?;
    let parent = &checked.program().expect("it has a scenario").scenarios[id];
    if seed != 0 && parent.parameters.iter().any(|it| it.name == "seed") {
        return Err(Error::refused(
            "the failure is not added, since it needs a seed, and the scenario has a parameter of that name",
        ));
    }
    let call = match seed {
        0 => call.to_owned(),
        _ => with_argument(call, "seed", &seed.wrapping_add(parent.seed).to_string()),
    };
    Ok((format!("{}Failure", parent.name), call))
}

impl<'a> Draft<'a> {
    pub fn new(checked: &'a Checked) -> Self {
        Self { checked, edits: BTreeMap::new(), scenarios: Vec::new() }
    }

    /// Gives what is written and where, unless it has been set already.
    pub fn set(&mut self, tunable: &Tunable, value: &str) -> Option<(String, String)> {
        let span = tunable.written.as_ref()?.span;
        let edits = self.edits.entry(span.file.0).or_default();
        edits.iter().all(|it| it.0 != span).then(|| {
            let literal = literal(self.checked, tunable, value);
            edits.push((span, literal.clone()));
            (literal, place_of(self.checked, span))
        })
    }

    /// Gives the new scenario's name.
    pub fn add_scenario(&mut self, Attempt { call, seed }: &Attempt) -> Result<String, Error> {
        let (checked, root) = (self.checked, self.checked.sources().text(0));
        let (stem, call) = extension(checked, call, *seed)?;
        let words = Vec::from_iter(lexemes(root).into_iter().map(|it| it.text(root)));
        let mut names = (1..).map(|number| format!("{stem}{number}"));
        let is_free = |name: &String| {
            !words.contains(&&**name) && self.scenarios.iter().all(|it| it.0 != *name)
        };
        let name = names.find(is_free).expect("there is no end of names");
        self.scenarios.push((name.clone(), format!("scenario {name} extends {call} {{}}")));
        Ok(name)
    }

    pub fn save(mut self) -> Result<(), Error> {
        let sources = self.checked.sources();
        if !self.scenarios.is_empty() {
            let list = List::declarations(&parse(FileId(0), sources.text(0)).module);
            let code = Vec::from_iter(self.scenarios.iter().map(|it| &*it.1)).join("\n\n");
            let added =
                Editor::new(FileId(0), sources.text(0)).insert(&list, list.items().len(), &code);
            self.edits.entry(0).or_default().extend(added);
        }
        self.edits.iter().try_for_each(|(&file, edits)| {
            let (name, base) = (sources.name(file), sources.text(file));
            let text = apply_checked(base, edits).map_err(|errors| {
                Error::refused(format!("`{name}` is not saved: {}", errors[0].message))
            })?;
            files::save(Path::new(name), base, &text)
        })
    }
}
