//! A program with a `series` added for each expression of its scenario that is plotted. What a
//! scenario reads of its placements is settled when it is checked, so this takes a new program.

use ease_check::Checked;
use ease_core::Program;
use ease_syntax::tree::{Declaration, DeclarationKind, DefinitionKind};
use std::sync::Arc;

pub(super) struct WithSeries {
    pub program: Program,
    /// Each expression, with the name of its series or with what is wrong with it.
    pub names: Vec<(String, Result<String, String>)>,
}

impl WithSeries {
    pub fn new<'a>(
        program: &Program,
        scenario: &str,
        expressions: impl Iterator<Item = &'a str>,
    ) -> Self {
        let (mut program, mut names) = (program.clone(), Vec::new());
        for expression in expressions {
            let name = format!("plotted___{}", names.len());
            let added = add(program.checked(), scenario, &format!("series {name} = {expression}"));
            names.push((expression.to_owned(), added.map(|it| program = it).map(|()| name)));
        }
        Self { program, names }
    }
}

/// An inherited measure may use names that only its own file sees, so each ancestor is tried too.
fn add(checked: &Checked, scenario: &str, member: &str) -> Result<Program, String> {
    let parent = |child: &&Declaration| {
        let DeclarationKind::Definition(child) = &child.kind else { return None };
        scenario_called(checked, &child.extends.as_ref()?.path.name().text)
    };
    let mut problem = None;
    for declaration in
        std::iter::successors(scenario_called(checked, scenario), parent).take(MOST_ANCESTORS)
    {
        let file = declaration.span.file.0;
        let (before, after) =
            checked.sources().text(file).split_at(declaration.span.end as usize - 1);
        let extended = checked.with_texts([(file, format!("{before}\n{member}\n{after}"))]);
        match extended.diagnostics().iter().find(|it| it.is_error()) {
            Some(error) => _ = problem.get_or_insert(error.message.clone()),
            None => return Program::from_checked(Arc::new(extended)).map_err(|it| it.to_string()),
        }
    }
    Err(problem.unwrap_or_else(|| format!("there is no scenario `{scenario}`")))
}

/// A scenario may extend its namesake in another module.
const MOST_ANCESTORS: usize = 8;

fn scenario_called<'a>(checked: &'a Checked, name: &str) -> Option<&'a Declaration> {
    let name = name.rsplit('.').next()?;
    let mut all = (0..checked.sources().len() as u32).flat_map(|file| checked.declarations(file));
    let found = all.find(|it| {
        it.definition()
            .is_some_and(|it| it.kind == DefinitionKind::Scenario && it.name.text == name)
    });
    Some(found?.tree)
}
