//! A declaration as forms.

use super::actions::REPLY;
use super::blueprint::{Blueprint, on_one_line};
use super::nodes::{self, Container, Formula};
use super::outline::kind_of;
use super::parts::Parts;
use crate::protocol::{
    Action, Addition, Arrow, AskKind, Button, Entry, FormField, Machine, Place, Sheet, Spot, Topic,
};
use ease_check::Fitter;
use ease_syntax::tree::*;
use ease_syntax::{Span, line_column};

struct Former<'a> {
    blueprint: &'a Blueprint,
    parts: Parts<'a>,
    /// None where nothing can be changed.
    fitter: Option<Fitter<'a>>,
}

pub fn sheet(blueprint: &Blueprint, declaration: &Declaration) -> Sheet {
    let (span, file) = (declaration.span, blueprint.file_of(declaration.span));
    let fitter = file.lock.is_none().then(|| blueprint.survey.fitter(span.file));
    let mut former = Former { blueprint, parts: Parts::new(blueprint, span.file), fitter };
    Sheet {
        key: blueprint.key(declaration),
        place: Place { file: file.name.clone(), line: line_column(&file.text, span.start).line },
        lock: file.lock.clone(),
        entry: former.declaration(declaration),
        machine: Container::of(declaration).and_then(|it| machine(blueprint, it)),
    }
}

pub fn target_name(target: &Target) -> &str {
    match &target.kind {
        TargetKind::State(state) => &state.path.name().text,
        TargetKind::Done(_) => "done",
        TargetKind::Fail(_) | TargetKind::Error => "fail",
    }
}

fn machine(blueprint: &Blueprint, whole: Container) -> Option<Machine> {
    let states =
        Vec::from_iter(whole.states().map(|it| (it.name().text.clone(), blueprint.spot(it.span))));
    let transitions = whole.with_states().flat_map(|from| {
        from.members.iter().filter_map(move |member| {
            let MemberKind::When { condition, target, .. } = &member.kind else { return None };
            let (from, condition) = (
                from.state.map(|it| it.text.clone()),
                ease_check::in_words(&on_one_line(blueprint.text(condition.span))),
            );
            Some(Arrow {
                from,
                to: target_name(target).to_owned(),
                condition,
                at: blueprint.spot(member.span),
            })
        })
    });
    (!states.is_empty()).then(|| Machine { states, transitions: transitions.collect() })
}

/// A node's text, without the indentation of its first line.
pub fn dedented(blueprint: &Blueprint, span: Span) -> String {
    let before = &blueprint.file_of(span).text[..span.range().start];
    let line = before.rsplit(['\n', '\r']).next().unwrap_or_default();
    let indent = &line[..line.len() - line.trim_start().len()];
    Vec::from_iter(blueprint.text(span).lines().map(|it| it.strip_prefix(indent).unwrap_or(it)))
        .join("\n")
}

fn additions(container: Container) -> Vec<Addition> {
    use Addition::*;
    let own: &[_] = match container.definition.kind {
        DefinitionKind::Engineer => &[Clause, Transition, State],
        DefinitionKind::Manager | DefinitionKind::Actor => &[Contract, Step, Transition, State],
        DefinitionKind::Scenario if container.definition.extends.is_none() => {
            &[Placement, Drawing, Data, Expectation]
        }
        _ => &[],
    };
    own.iter()
        .copied()
        .filter(|&it| it != State || container.state.is_none())
        .chain([Other])
        .collect()
}

fn button(into: Spot, of: Addition) -> Button {
    let (label, doc) = match of {
        Addition::Contract => ("Contract", "Sets an agent to work, beside the others."),
        Addition::Step => ("Step", "Sets an agent to work once the step before it is done."),
        Addition::Clause => ("Wish or rule", "Says what should be decided, or what must not be."),
        Addition::State => {
            ("State", "A phase with contracts of its own. The first is where it starts.")
        }
        Addition::Transition => {
            ("Transition", "Goes to another state, or ends, when a condition holds.")
        }
        Addition::Placement => {
            ("Placement", "Puts something on the map, with an actor or without.")
        }
        Addition::Drawing => ("Drawing", "Draws a route, a region or a point on the map."),
        Addition::Data => ("Chart or tracks", "Loads a file from the project's folder."),
        Addition::Expectation => ("Expectation", "Says what must hold for the run to pass."),
        Addition::Other => ("More", "A named formula, a parameter, or any line that you type."),
    };
    Button { label: label.to_owned(), doc: doc.to_owned(), topic: Topic::Addition { into, of } }
}

impl Former<'_> {
    fn entry(&self, span: Span, kind: &str, title: String, doc: &Doc) -> Entry {
        let remarks =
            self.blueprint.file_of(span).remarks.iter().filter(|it| nodes::holds(span, it.0));
        Entry {
            at: self.blueprint.spot(span),
            kind: kind.to_owned(),
            title,
            doc: doc.clone(),
            opens: None,
            text: None,
            fields: Vec::new(),
            priority: None,
            entries: Vec::new(),
            additions: Vec::new(),
            remarks: remarks.map(|it| it.1.clone()).collect(),
        }
    }

    fn field(&mut self, label: &str, expr: &Expr) -> FormField {
        let part = Some(self.parts.part(expr, None));
        FormField { label: label.to_owned(), doc: None, part, default: None, toggle: None }
    }

    fn declaration(&mut self, declaration: &Declaration) -> Entry {
        let (blueprint, span) = (self.blueprint, declaration.span);
        let mut entry = self.entry(
            span,
            kind_of(declaration),
            blueprint.key(declaration).name,
            &declaration.doc,
        );
        match (&declaration.kind, Container::of(declaration)) {
            (DeclarationKind::Const { value, .. }, _) if self.fitter.is_some() => {
                entry.fields.push(self.field("", value));
                if super::menus::uses::on_the_map(blueprint, declaration).is_some() {
                    let (label, doc) =
                        ("Use it".to_owned(), "Gives it to an agent or a model.".to_owned());
                    entry.additions.push(Button {
                        label,
                        doc,
                        topic: Topic::Uses { at: blueprint.spot(span) },
                    });
                    let unused = "Nothing uses it yet, so it has no effect on the run.".to_owned();
                    entry.remarks.extend(Some(unused).filter(|_| blueprint.is_unused(declaration)));
                }
            }
            (_, Some(container)) if self.fitter.is_some() => {
                let definition = container.definition;
                entry.title +=
                    &definition.body.as_ref().map(|it| format!(" for {it}")).unwrap_or_default();
                if let Some(parent) = &definition.extends {
                    entry.title += &format!(" extends {}", parent.path);
                    (entry.fields, entry.opens) = (
                        self.arguments(parent),
                        blueprint.meant_by(parent.path.name().span).map(|it| blueprint.key(it)),
                    );
                }
                entry.entries = definition.parameters.iter().map(|it| self.parameter(it)).collect();
                self.fill(&mut entry, container);
                // An agent's own priority stands at its top, whether it is written or not.
                let written = entry.entries.iter().position(|it| it.kind == "priority");
                if let Some(index) = written.filter(|&it| entry.entries[it].priority.is_some()) {
                    let line = entry.entries.remove(index);
                    entry.priority = line.priority;
                    entry.remarks.extend(line.remarks);
                } else if written.is_none()
                    && matches!(definition.kind, DefinitionKind::Engineer | DefinitionKind::Manager)
                {
                    entry.priority =
                        Some(slider(1.0, blueprint.add(span, format!("priority = {REPLY}"))));
                }
            }
            _ => entry.text = Some(dedented(blueprint, span)),
        }
        entry
    }

    fn parameter(&mut self, parameter: &Parameter) -> Entry {
        let title = format!("{}: {}", parameter.name.text, self.blueprint.text(parameter.ty.span));
        let fields = parameter.default.iter().map(|it| self.field("default", it)).collect();
        Entry { fields, ..self.entry(parameter.span, "parameter", title, &parameter.doc) }
    }

    /// Gives the entry of a definition or a state its members.
    fn fill(&mut self, entry: &mut Entry, container: Container) {
        entry.entries.extend(container.members.iter().map(|it| self.member(it, container)));
        let into = self.blueprint.spot(container.span);
        entry.additions =
            additions(container).into_iter().map(|it| button(into.clone(), it)).collect();
        let is_own = |at| entry.entries.iter().all(|it| !(it.at.start..it.at.end).contains(&at));
        let remarks = self.blueprint.file_of(container.span).remarks.iter();
        entry.remarks = remarks
            .filter(|it| nodes::holds(container.span, it.0) && is_own(it.0))
            .map(|it| it.1.clone())
            .collect();
    }

    fn member(&mut self, member: &Member, owner: Container) -> Entry {
        let blueprint = self.blueprint;
        let mut entry =
            self.entry(member.span, &member.keyword.text, self.title(member), &member.doc);
        let Some(formulas) = nodes::formulas(member) else {
            return Entry {
                title: String::new(),
                text: Some(dedented(blueprint, member.span)),
                ..entry
            };
        };
        if let Some(state) = owner.states().find(|it| it.span == member.span) {
            self.fill(&mut entry, state);
        }
        let called = nodes::invocations(member);
        entry.opens = called
            .first()
            .and_then(|it| blueprint.meant_by(it.path.name().span))
            .map(|it| blueprint.key(it));
        entry.fields = called.iter().flat_map(|it| self.arguments(it)).collect();
        for formula in formulas {
            let is_priority = formula.modifier == Some("priority")
                || matches!(member.kind, MemberKind::Priority(_));
            match nodes::amount(formula.expr).filter(|_| is_priority) {
                Some((value, _)) => {
                    entry.priority =
                        Some(slider(value, blueprint.replace(formula.expr.span, REPLY)))
                }
                None => entry.fields.push(FormField {
                    toggle: self.removal(&formula),
                    ..self.field(&formula.label, formula.expr)
                }),
            }
        }
        let is_agent = entry.opens.is_some()
            && nodes::contract(member).is_some_and(|it| it.priority.is_none());
        if is_agent {
            entry.priority = Some(slider(
                1.0,
                blueprint.replace(called[0].span.after(), format!(" priority {REPLY}")),
            ));
        }
        entry
    }

    fn title(&self, member: &Member) -> String {
        let named = |name: &Option<Name>| {
            name.as_ref().map(|it| format!("{} = ", it.text)).unwrap_or_default()
        };
        let up_to = |value: &Expr| {
            let between =
                Span { start: member.keyword.span.end, end: value.span.start, ..member.span };
            on_one_line(self.blueprint.text(between)).trim_end_matches([' ', '=']).to_owned()
        };
        match &member.kind {
            MemberKind::State { name, .. } | MemberKind::Var { name, .. } => name.text.clone(),
            MemberKind::When { target, .. } => format!("→ {}", target_name(target)),
            MemberKind::Place(it) => {
                let actor =
                    it.actor.as_ref().map(|it| format!("{} in ", it.path)).unwrap_or_default();
                format!("{}{actor}{}", named(&it.name), it.model.path)
            }
            _ => {
                match (nodes::contract(member), nodes::formulas(member).unwrap_or_default().first())
                {
                    (Some(it), _) => {
                        named(&it.name)
                            + &it.agent().map(|it| it.path.to_string()).unwrap_or_default()
                    }
                    (None, first) => first.map(|it| up_to(it.expr)).unwrap_or_default(),
                }
            }
        }
    }

    /// Takes a modifier out, from its word to the end of its value.
    fn removal(&self, Formula { expr, modifier, .. }: &Formula) -> Option<Action> {
        let before = &self.blueprint.file_of(expr.span).text[..expr.span.range().start];
        let line = before.rfind(['\n', '\r']).map_or(0, |it| it + 1);
        let words = ease_syntax::lexemes(&before[line..]);
        let word = words.iter().rfind(|it| Some(it.text(&before[line..])) == *modifier)?;
        let kept = before[..line + word.range.start].trim_end();
        // A comment that ends the line above must not swallow what follows.
        let has_comment = kept.rsplit(['\n', '\r']).next().is_some_and(|it| it.contains("//"));
        let span = Span {
            start: if has_comment { line + word.range.start } else { kept.len() } as u32,
            ..expr.span
        };
        Some(Action::new(format!("Remove `{}`", (*modifier)?), [self.blueprint.replace(span, "")]))
    }

    /// A field for each parameter of what is called, whether it is given or not.
    fn arguments(&mut self, called: &Invocation) -> Vec<FormField> {
        let (blueprint, name, arguments) =
            (self.blueprint, called.path.name().span, &called.arguments);
        let (parameters, mut fields) = (blueprint.parameters_of(name), Vec::new());
        let given =
            |(index, it): (usize, &Parameter)| nodes::argument_for(arguments, index, &it.name.text);
        for (index, parameter) in parameters.iter().enumerate() {
            let label = &parameter.name.text;
            let default = parameter.default.as_ref().map(|it| on_one_line(blueprint.text(it.span)));
            let (part, toggle) = match given((index, parameter)) {
                Some(argument) => {
                    let is_free = argument.name.is_some()
                        || arguments[index + 1..].iter().all(|it| it.name.is_some());
                    let reset = Action::new(
                        format!("Use the default of `{label}`"),
                        [blueprint.remove(argument.span)],
                    );
                    (
                        Some(self.parts.part(&argument.value, None)),
                        Some(reset).filter(|_| is_free && default.is_some()),
                    )
                }
                None => (None, self.giving(called, label, default.as_deref().unwrap_or_default())),
            };
            fields.push(FormField {
                label: label.clone(),
                doc: parameter.doc.clone(),
                part,
                default,
                toggle,
            });
        }
        let known =
            Vec::from_iter(parameters.iter().enumerate().filter_map(given).map(|it| it.span));
        let others = arguments.iter().filter(|it| !known.contains(&it.span));
        fields.extend(
            others.map(|it| self.field(it.name.as_ref().map_or("", |it| &it.text), &it.value)),
        );
        fields
    }

    fn giving(&mut self, called: &Invocation, name: &str, default: &str) -> Option<Action> {
        let (blueprint, fitter) = (self.blueprint, self.fitter.as_mut()?);
        let value = fitter.first_argument(
            blueprint.survey.declared_at(called.path.name().span)?,
            name,
            default,
        )?;
        let step =
            blueprint.insert(called.span, called.arguments.len(), format!("{name}: {value}"));
        Some(Action::new(
            format!("Set `{name}`"),
            blueprint.importing(step, called.span, fitter.take_imports()),
        ))
    }
}

fn slider(value: f64, step: crate::protocol::Step) -> (f64, Action) {
    (
        value,
        Action::new(format!("Set a priority to {REPLY}"), [step])
            .asking(AskKind::Number, "Priority"),
    )
}
