//! The numbers in a file that a slider can move: constants, priorities and agents' defaults.

use crate::protocol::{LiteralKind, Tunable};
use crate::sources;
use ease_check::Checked;
use ease_core::Program;
use ease_ir::TypeId;
use ease_run::{Edition, Error, Tuning};
use ease_syntax::Span;
use ease_syntax::edit::{self, Edit};
use ease_syntax::tree::*;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub struct Literal {
    /// The key is made of names, so that it outlasts edits elsewhere.
    pub key: String,
    owner: String,
    name: String,
    kind: LiteralKind,
    pub unit: String,
    pub saved: f64,
    whole: bool,
    /// The span of the number, without its unit.
    pub span: Span,
    /// Whether the number, without a point, would be taken for an `Int`.
    needs_point: bool,
}

impl Literal {
    pub fn label(&self) -> String {
        format!("{} {}", self.owner, self.name).trim().to_owned()
    }

    /// What tuning it does. With no value, it goes back to its file's.
    pub fn describe(&self, value: Option<f64>) -> String {
        let how = if value.is_some() { "to" } else { "back to" };
        format!("{} {how} {} {}", self.label(), value.unwrap_or(self.saved), self.unit)
            .trim()
            .to_owned()
    }

    /// The edit that gives the literal a new value.
    pub fn edit(&self, value: f64) -> Result<Edit, String> {
        if self.whole && value.fract() != 0.0 {
            return Err(format!("`{}` is a whole number", self.name));
        }
        let is_plain =
            value.abs() < 1e15 && (value == 0.0 || value.abs() >= 1e-6) && !self.needs_point;
        Ok((self.span, if is_plain { format!("{}", value + 0.0) } else { format!("{value:?}") }))
    }
}

pub fn all(checked: &Checked) -> impl Iterator<Item = Literal> {
    sources::own(checked).flat_map(|file| literals(checked, file))
}

pub fn find(checked: &Checked, key: &str) -> Result<Literal, Error> {
    all(checked)
        .find(|it| it.key == key)
        .ok_or_else(|| Error::refused("the source no longer has that number"))
}

/// Those that the run's `call` sets are left out, since a slider could not move them.
pub fn sliders(checked: &Checked, tuning: &Tuning, call: &str) -> Vec<Tunable> {
    let (_, settings) = checked.split_call(call).unwrap_or_default();
    let set = Vec::from_iter(settings.iter().flat_map(|it| &it.tunable.written).map(|it| it.span));
    let is_set = |literal: Span| {
        set.iter().any(|it| it.file == literal.file && it.range().contains(&literal.range().start))
    };
    let slider = |Literal { key, owner, name, kind, unit, saved, whole, span, .. }| {
        let (value, place) =
            (*tuning.get(&key).unwrap_or(&saved), sources::place(checked, span.file.0, span.start));
        Tunable { key, owner, name, kind, unit, value, saved, whole, place }
    };
    all(checked).filter(|it| !is_set(it.span)).map(slider).collect()
}

/// The keys of the literals that `new` lacks, or has with another value or unit.
pub fn edited(old: &Checked, new: &Checked) -> BTreeSet<String> {
    let new = BTreeMap::from_iter(all(new).map(|it| (it.key, (it.saved, it.unit))));
    all(old)
        .filter(|it| new.get(&it.key) != Some(&(it.saved, it.unit.clone())))
        .map(|it| it.key)
        .collect()
}

pub fn edition(files: &Program, tuning: &Tuning) -> Result<Edition, Error> {
    let (checked, mut texts) = (files.checked(), Vec::new());
    for file in sources::own(checked).filter(|_| !tuning.is_empty()) {
        let tuned = |literal: &Literal| Some(literal.edit(*tuning.get(&literal.key)?));
        let edits: Result<Vec<_>, _> = literals(checked, file).iter().filter_map(tuned).collect();
        texts.push((
            file,
            edit::apply(checked.sources().text(file), &edits.map_err(Error::refused)?),
        ));
    }
    let program = match texts.is_empty() {
        true => files.clone(),
        false => Program::from_checked(Arc::new(checked.with_texts(texts)))?,
    };
    Ok(Edition { program, tuning: tuning.clone() })
}

/// The literals of one file, in the order of its text.
fn literals(checked: &Checked, file: u32) -> Vec<Literal> {
    let (module, text) = (checked.module_path(file), checked.sources().text(file));
    let mut search =
        Search { module, text, owner: "", found: Vec::new(), namesakes: BTreeMap::new() };
    let is_int = |ty| ty == Some(TypeId::INT);
    for declared in checked.declarations(file) {
        match &declared.tree.kind {
            DeclarationKind::Const { name, ty, value } => {
                search.owner = "";
                let is_int = ty.as_ref().map(|_| is_int(declared.constant_type()));
                search.add(LiteralKind::Constant, &name.text, value, is_int);
            }
            DeclarationKind::Definition(definition)
                if !matches!(definition.kind, DefinitionKind::Scenario | DefinitionKind::Test) =>
            {
                search.owner = &definition.name.text;
                for (Parameter { name, default, .. }, ty) in declared.parameters() {
                    if let Some(default) = default {
                        search.add(LiteralKind::Default, &name.text, default, Some(is_int(ty)));
                    }
                }
                search.members(&definition.members);
            }
            _ => {}
        }
    }
    search.found
}

struct Search<'a> {
    module: &'a str,
    text: &'a str,
    owner: &'a str,
    found: Vec<Literal>,
    namesakes: BTreeMap<String, u32>,
}

impl Search<'_> {
    fn members(&mut self, members: &[Member]) {
        for member in members {
            match &member.kind {
                MemberKind::Priority(value) => {
                    self.add(LiteralKind::Priority, "priority", value, Some(false))
                }
                MemberKind::Contract(contract)
                | MemberKind::Do(contract)
                | MemberKind::ExitStep(contract) => {
                    let name = format!("priority of {}", contract.title().text);
                    contract
                        .priority
                        .iter()
                        .for_each(|it| self.add(LiteralKind::Priority, &name, it, Some(false)));
                }
                MemberKind::State { members, .. } => self.members(members),
                _ => {}
            }
        }
    }

    /// `is_int` is none if the literal alone gives the type.
    fn add(&mut self, kind: LiteralKind, name: &str, value: &Expr, is_int: Option<bool>) {
        let (sign, literal) = match &value.kind {
            ExprKind::Unary { op: UnaryOp::Negate, operand } => (-1.0, &**operand),
            _ => (1.0, value),
        };
        let (number, unit) = match &literal.kind {
            ExprKind::Int(number) => (*number as f64, None),
            ExprKind::Number(number) => (*number, None),
            ExprKind::Quantity { value, unit } => (*value, Some(unit.span.range())),
            _ => return,
        };
        let (start, end) =
            (value.span.range().start, unit.as_ref().map_or(value.span.range().end, |it| it.start));
        let key = format!("{}:{}.{name}", self.module, self.owner);
        let namesakes =
            self.namesakes.entry(key.clone()).and_modify(|count| *count += 1).or_default();
        self.found.push(Literal {
            key: if *namesakes == 0 { key } else { format!("{key}#{namesakes}") },
            owner: self.owner.to_owned(),
            name: name.to_owned(),
            kind,
            unit: unit.map_or("", |it| &self.text[it]).to_owned(),
            saved: sign * number,
            whole: is_int.unwrap_or(matches!(literal.kind, ExprKind::Int(_))),
            span: Span {
                end: (start + self.text[start..end].trim_end().len()) as u32,
                ..value.span
            },
            needs_point: is_int.is_none() && matches!(literal.kind, ExprKind::Number(_)),
        });
    }
}
