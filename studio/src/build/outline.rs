//! The forest: who contracts whom, before anything runs.

use super::blueprint::{Blueprint, on_one_line};
use super::nodes::{self, Container};
use crate::protocol::{Branch, Item};
use ease_syntax::Span;
use ease_syntax::tree::*;
use std::collections::{HashMap, HashSet};

pub fn kind_of(declaration: &Declaration) -> &'static str {
    match &declaration.kind {
        DeclarationKind::Definition(definition) => definition.kind.keyword(),
        DeclarationKind::Const { .. } => "constant",
        DeclarationKind::Function(_) | DeclarationKind::Extern(_) => "function",
        DeclarationKind::Record(record) if record.is_entity => "entity",
        DeclarationKind::Record(_) => "record",
        DeclarationKind::Enum(_) => "enum",
        DeclarationKind::Unit { .. } => "unit",
        DeclarationKind::Alias { .. } => "type",
        _ => "declaration",
    }
}

/// Lists the program's own declarations, and then each other that they lead to.
struct Outliner<'a> {
    blueprint: &'a Blueprint,
    listed: Vec<&'a Declaration>,
    indices: HashMap<Span, usize>,
    contracted: HashSet<usize>,
}

impl<'a> Outliner<'a> {
    fn index_of(&mut self, declaration: &'a Declaration) -> usize {
        *self.indices.entry(declaration.span).or_insert_with(|| {
            self.listed.push(declaration);
            self.listed.len() - 1
        })
    }

    fn branch(
        &mut self,
        title: String,
        kind: &str,
        at: Span,
        worker: Option<&'a Declaration>,
    ) -> Branch {
        let item = worker.map(|it| self.index_of(it));
        self.contracted.extend(item);
        Branch {
            title,
            kind: kind.to_owned(),
            detail: String::new(),
            at: self.blueprint.spot(at),
            item,
            branches: Vec::new(),
        }
    }

    fn branches(&mut self, container: Container<'a>) -> Vec<Branch> {
        let (blueprint, mut all) = (self.blueprint, Vec::new());
        for member in container.members {
            let (name, each, called) = match (&member.kind, nodes::contract(member)) {
                (MemberKind::Place(it), _) => {
                    (&it.name, &it.for_each, vec![it.actor.as_ref().unwrap_or(&it.model)])
                }
                (_, Some(it)) => {
                    (&it.name, &it.for_each, it.agent().into_iter().chain(&it.others).collect())
                }
                _ => {
                    let state = container.states().find(|it| it.span == member.span);
                    all.extend(state.map(|state| Branch {
                        branches: self.branches(state),
                        ..self.branch(state.name().text.clone(), "state", state.span, None)
                    }));
                    continue;
                }
            };
            for Invocation { path, .. } in called {
                let title = name.as_ref().map(|it| format!("{} = ", it.text)).unwrap_or_default()
                    + &path.name().text;
                let kind = if matches!(member.kind, MemberKind::Do(_) | MemberKind::ExitStep(_)) {
                    "step"
                } else {
                    &member.keyword.text
                };
                let detail = each
                    .as_ref()
                    .map(|it| on_one_line(blueprint.text(it.span)))
                    .unwrap_or_default();
                all.push(Branch {
                    detail,
                    ..self.branch(title, kind, member.span, blueprint.meant_by(path.name().span))
                });
            }
        }
        all
    }

    fn plans(&mut self, goal: &Declaration) -> Vec<Branch> {
        let blueprint = self.blueprint;
        let achieves = |it: &&Declaration| {
            let named = nodes::definition(it)
                .and_then(|it| blueprint.meant_by(it.goal.as_ref()?.name().span));
            blueprint.file_of(it.span).is_used && named.is_some_and(|it| it.span == goal.span)
        };
        let plans = blueprint.declarations().filter(achieves);
        plans
            .map(|plan| self.branch(blueprint.key(plan).name, "plan", plan.span, Some(plan)))
            .collect()
    }
}

/// The items, and the headings over those of them that stand at the top.
pub fn outline(blueprint: &Blueprint) -> (Vec<Item>, Vec<(String, Vec<usize>)>) {
    let mut outliner = Outliner {
        blueprint,
        listed: Vec::new(),
        indices: HashMap::new(),
        contracted: HashSet::new(),
    };
    let is_own = |it: &&Declaration| {
        blueprint.file_of(it.span).is_used && !blueprint.file_of(it.span).is_std
    };
    blueprint.declarations().filter(is_own).for_each(|it| _ = outliner.index_of(it));
    let (own, mut items) = (outliner.listed.len(), Vec::new());
    while let Some(&declaration) = outliner.listed.get(items.len()) {
        let branches = match (Container::of(declaration), kind_of(declaration)) {
            (Some(container), _) => outliner.branches(container),
            (None, "goal") => outliner.plans(declaration),
            _ => Vec::new(),
        };
        items.push(Item {
            key: blueprint.key(declaration),
            kind: kind_of(declaration).to_owned(),
            at: blueprint.spot(declaration.span),
            is_writable: blueprint.file_of(declaration.span).lock.is_none(),
            branches,
        });
    }
    let heading = |index: usize| match &*items[index].kind {
        "actor" => "Actors",
        "engineer" | "manager" | "goal" if outliner.contracted.contains(&index) => "",
        "engineer" | "manager" | "goal" => "Not contracted",
        "scenario" => "Scenarios",
        "constant" => "Constants",
        _ => "Other declarations",
    };
    let groups = ["Actors", "Not contracted", "Scenarios", "Constants", "Other declarations"]
        .map(|name| (name.to_owned(), Vec::from_iter((0..own).filter(|&it| heading(it) == name))));
    (items, groups.into_iter().filter(|it| !it.1.is_empty()).collect())
}
