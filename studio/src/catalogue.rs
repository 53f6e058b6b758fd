//! What the page's forms and its editor need to know of a program.

use crate::protocol::{CallParameter, Callable, Callables, Diagnostic, Severity};
use ease_check::{Checked, PRELUDE};
use ease_core::Program;
use ease_syntax::LineIndex;
use ease_syntax::tree::{Definition, DefinitionKind};
use std::collections::BTreeMap;

pub fn diagnostics(checked: &Checked) -> Vec<Diagnostic> {
    let sources = checked.sources();
    let lines: Vec<_> =
        (0..sources.len() as u32).map(|file| LineIndex::new(sources.text(file))).collect();
    let all = checked.diagnostics().iter().map(|found| {
        // The page has no data files, so a mistake in one is shown at its `load`.
        let (span, message) = match found.labels.first() {
            Some(load) if sources.is_excerpt(found.span.file.0) => {
                let data = found.span.file.0;
                let at = lines[data as usize].line_column(found.span.start);
                (
                    load.span,
                    format!("{}:{}:{}: {}", sources.name(data), at.line, at.column, found.message),
                )
            }
            _ => (found.span, found.message.clone()),
        };
        let file = span.file.0;
        let place = |offset: u32| {
            let at = lines[file as usize].line_column(offset);
            let before =
                sources.text(file).get(..offset as usize).unwrap_or_default().chars().rev();
            (at.line, before.take(at.column as usize - 1).map(char::len_utf16).sum::<usize>())
        };
        Diagnostic {
            file: crate::sources::name(checked, file),
            from: place(span.start),
            to: place(span.end),
            severity: if found.is_error() { Severity::Error } else { Severity::Warning },
            code: found.code.to_owned(),
            message,
            help: (!found.help.is_empty()).then(|| found.help.join("; ")),
        }
    });
    all.collect()
}

/// For each body, the agents that can be spawned in it and the orders that it takes.
pub fn callables(program: &Program) -> BTreeMap<String, Callables> {
    let (checked, ir) = (program.checked(), program.ir());
    // The prelude's goals only stand for intentions.
    let files = (0..checked.sources().len() as u32).filter(|&file| file != PRELUDE.0);
    let definitions: Vec<_> = (files.flat_map(|file| checked.declarations(file)))
        .filter_map(|declared| Some((declared, declared.definition()?)))
        .map(|(declared, definition)| {
            let text = checked.sources().text(declared.tree.span.file.0);
            (declared, definition, describe(text, definition, declared.tree.doc.as_deref()))
        })
        .collect();
    let bodies = ir.bodies.iter().map(|(id, body)| {
        let agents = definitions.iter().filter(|(declared, definition, _)| {
            declared.agent().is_some_and(|agent| {
                checked.spawnable(id, &definition.name.text, None) == Some(agent)
            })
        });
        let orders = definitions.iter().filter(|(declared, definition, _)| {
            definition.kind == DefinitionKind::Order && ir.is_within(Some(id), declared.body())
        });
        let (agents, orders): (Vec<_>, Vec<_>) =
            (agents.map(|it| it.2.clone()).collect(), orders.map(|it| it.2.clone()).collect());
        (body.name.clone(), Callables { agents, orders })
    });
    bodies.collect()
}

fn describe(text: &str, definition: &Definition, doc: Option<&str>) -> Callable {
    let parameters = definition.parameters.iter().map(|it| CallParameter {
        name: it.name.text.clone(),
        ty: text[it.ty.span.range()].to_owned(),
        default: it.default.as_ref().map(|default| text[default.span.range()].to_owned()),
    });
    Callable {
        name: definition.name.text.clone(),
        doc: doc.unwrap_or_default().to_owned(),
        phrase: definition.phrases.first().map(|phrase| phrase.text.clone()),
        parameters: parameters.collect(),
    }
}
