//! What can be varied from run to run, and the names that it goes by.

use crate::Checked;
use crate::definitions::{Scope, ScopeId};
use crate::items::{ItemId, Resolved};
use crate::modules::ROOT;
use crate::tables::Tables;
use crate::types::Ty;
use crate::value::Value;
use ease_ir::{AgentId, Slot, TypeId};
use ease_syntax::tree::{
    Declaration, DeclarationKind, Definition, DefinitionKind, Expr, ExprKind, Member, MemberKind,
};
use ease_syntax::{Span, closest};
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TunableKind {
    /// Of a scenario.
    Parameter,
    Constant,
    /// Of a parameter of an agent or a model.
    Default,
    /// An agent's own.
    Priority,
    ContractPriority,
}

#[derive(Clone)]
pub struct Tunable {
    pub kind: TunableKind,
    pub declaration: Arc<Declaration>,
    /// Where the source gives its value, if it does.
    pub written: Option<Expr>,
    pub ty: TypeId,
    /// That value, if it is known before the run and holds no list or text.
    pub value: Option<Vec<Slot>>,
    pub is_std: bool,
    pub(crate) checked_ty: Ty,
}

impl Tunable {
    /// What a setting replaces. An agent has a priority even if none is written, so that goes by its name.
    pub(crate) fn site(&self) -> Span {
        match (&self.declaration.kind, &self.written) {
            (DeclarationKind::Definition(agent), _) if self.kind == TunableKind::Priority => {
                agent.name.span
            }
            (_, written) => written.as_ref().map_or(self.declaration.span, |it| it.span),
        }
    }
}

/// The `priority` of each contract and step that has one, with its title.
fn contract_priorities<'a>(members: &'a [Member], found: &mut Vec<(&'a str, &'a Expr)>) {
    for member in members {
        match &member.kind {
            MemberKind::Contract(it) | MemberKind::Do(it) | MemberKind::ExitStep(it) => {
                found.extend(it.priority.iter().map(|value| (&*it.title().text, value)));
            }
            MemberKind::State { members, .. } => contract_priorities(members, found),
            _ => {}
        }
    }
}

impl Tables {
    fn tunable(
        &self,
        kind: TunableKind,
        declaration: &Arc<Declaration>,
        written: Option<&Expr>,
        (ty, value): (Ty, Option<&[Slot]>),
    ) -> Tunable {
        let is_plain = !self.program.types.has_handles(self.ir_type(ty));
        Tunable {
            kind,
            declaration: declaration.clone(),
            written: written.cloned(),
            ty: self.ir_type(ty),
            value: value.filter(|_| is_plain).map(Vec::from),
            is_std: self.module(declaration.span.file).is_std,
            checked_ty: ty,
        }
    }

    /// Those of one declaration, each with what follows the declaration's name in its own.
    fn tunables_in(&self, item: ItemId) -> Vec<(String, Tunable)> {
        let declaration = &self.items[item.0].declaration;
        match (&declaration.kind, self.resolution(item)) {
            (DeclarationKind::Const { value: written, .. }, Some(Resolved::Constant(value, _))) => {
                let (kind, value) = (TunableKind::Constant, (value.ty, value.slots()));
                vec![(String::new(), self.tunable(kind, declaration, Some(written), value))]
            }
            (DeclarationKind::Definition(definition), Some(&Resolved::Definition(scope)))
                if definition.kind != DefinitionKind::Scenario =>
            {
                self.tunables_of_agent(declaration, definition, self.scope(scope))
            }
            _ => Vec::new(),
        }
    }

    fn tunables_of_agent(
        &self,
        declaration: &Arc<Declaration>,
        definition: &Definition,
        scope: &Scope,
    ) -> Vec<(String, Tunable)> {
        let mut all = Vec::new();
        let mut add = |name, kind, written, value: (Ty, Option<&[Slot]>)| {
            all.push((name, self.tunable(kind, declaration, written, value)));
        };
        for (written, parameter) in definition.parameters.iter().zip(&scope.signature.parameters) {
            if let Some(default) = &parameter.default {
                let (name, value) =
                    (format!(".{}", parameter.name), (parameter.ty, default.slots()));
                add(name, TunableKind::Default, written.default.as_ref(), value);
            }
        }
        if matches!(definition.kind, DefinitionKind::Engineer | DefinitionKind::Manager) {
            let written = definition.members.iter().find_map(|member| match &member.kind {
                MemberKind::Priority(value) => Some(value),
                _ => None,
            });
            let value = [self.program.agents[AgentId(scope.index)].intrinsic_priority.to_bits()];
            add(".priority".to_owned(), TunableKind::Priority, written, (Ty::NUMBER, Some(&value)));
        }
        let mut contracts = Vec::new();
        contract_priorities(&definition.members, &mut contracts);
        for (title, written) in contracts {
            let value = match written.kind {
                ExprKind::Int(value) => Some([(value as f64).to_bits()]),
                ExprKind::Number(value) => Some([value.to_bits()]),
                _ => None,
            };
            let value = (Ty::NUMBER, value.as_ref().map(|it| &it[..]));
            add(format!(".{title}.priority"), TunableKind::ContractPriority, Some(written), value);
        }
        all
    }

    pub(crate) fn scenario_parameter(&self, scenario: ScopeId, name: &str) -> Option<Tunable> {
        let scope = self.scope(scenario);
        let parameter = scope.signature.get(name)?;
        let position = scope.signature.parameters.iter().position(|it| it.name == name)?;
        let mut lineage = std::iter::successors(Some(scope), |it| Some(self.scope(it.parent?)));
        let written = lineage.find_map(|scope| {
            let DeclarationKind::Definition(definition) = &scope.declaration.kind else {
                return None;
            };
            let Some(call) = &definition.extends else {
                return definition.parameters.get(position)?.default.as_ref();
            };
            let mut arguments = call.arguments.iter().enumerate();
            let given = arguments.find(|(index, it)| {
                it.name.as_ref().map_or(*index == position, |it| it.text == name)
            });
            Some(&given?.1.value)
        });
        let value = (parameter.ty, parameter.default.as_ref().and_then(Value::slots));
        Some(self.tunable(TunableKind::Parameter, &scope.declaration, written, value))
    }

    /// What a name such as `GAP` or `sea.Colregs.priority` means: the root file's before another
    /// module's, and that before `std`'s. It is an error if it means several.
    pub(crate) fn find_tunable(&self, name: &str) -> Result<Option<Tunable>, String> {
        let mut found = Vec::new();
        for (id, item) in self.items.iter().enumerate() {
            let (title, file) = (&self.symbol(item.symbol).name, item.declaration.span.file);
            if !name.split('.').any(|part| part == title) {
                continue;
            }
            for (rest, tunable) in self.tunables_in(ItemId(id)) {
                let (own, module) = (format!(".{title}{rest}"), &self.module(file).path);
                let (whole, wanted) = (format!(".{module}{own}"), format!(".{name}"));
                if whole.ends_with(&wanted) && wanted.len() >= own.len() {
                    found.push(((tunable.is_std, file != ROOT), whole, tunable));
                }
            }
        }
        let nearest = found.iter().map(|it| it.0).min();
        found.retain(|it| Some(it.0) == nearest);
        match &found[..] {
            [first, second, ..] if first.1 == second.1 => {
                Err(format!("`{name}` means several things; give each contract a name of its own"))
            }
            [_, _, ..] => {
                let names = crate::checker::listing(found.iter().map(|it| &it.1[1..]));
                Err(format!("`{name}` means several things: {names}"))
            }
            _ => Ok(found.pop().map(|it| it.2)),
        }
    }

    pub(crate) fn no_such_tunable(&self, scenario: ScopeId, name: &str) -> String {
        let scope = self.scope(scenario);
        let mut known = Vec::from_iter(scope.signature.parameters.iter().map(|it| it.name.clone()));
        for (id, item) in self.items.iter().enumerate() {
            let own = self.tunables_in(ItemId(id)).into_iter();
            known.extend(own.map(|(rest, _)| format!("{}{rest}", self.symbol(item.symbol).name)));
        }
        let known = || known.iter().map(String::as_str);
        let of_agent =
            || known().find(|it| it.strip_suffix(name).is_some_and(|it| it.ends_with('.')));
        let help =
            closest(name, known()).or_else(of_agent).map(|it| format!("; did you mean `{it}`?"));
        format!(
            "`{name:.200}` is not a parameter of `{}`, a constant, or an agent's priority or default{}",
            scope.name,
            help.unwrap_or_default()
        )
    }
}

impl Checked {
    /// All that a call of a scenario can set outside `std`, each with its name: first the
    /// scenario's parameters.
    pub fn tunables(&self, call: &str) -> Result<Vec<(String, Tunable)>, String> {
        let (scenario, tables) = (self.scenario_called(call)?, &self.tables);
        let parameters = tables.scope(scenario).signature.parameters.iter();
        let parameters = parameters.filter_map(|it| {
            Some((it.name.clone(), tables.scenario_parameter(scenario, &it.name)?))
        });
        let others = tables.items.iter().enumerate().flat_map(|(id, item)| {
            let own = tables.tunables_in(ItemId(id)).into_iter().filter(|it| !it.1.is_std);
            own.map(|(rest, it)| (format!("{}{rest}", tables.symbol(item.symbol).name), it))
        });
        Ok(parameters.chain(others).collect())
    }

    /// What an argument of this name would set in a call of a scenario.
    pub fn tunable(&self, call: &str, name: &str) -> Result<Tunable, String> {
        let scenario = self.scenario_called(call)?;
        let found = match self.tables.scenario_parameter(scenario, name) {
            None => self.tables.find_tunable(name)?,
            parameter => parameter,
        };
        found.ok_or_else(|| self.tables.no_such_tunable(scenario, name))
    }
}
