//! Bodies: their sensors and actions, and what one takes over from another.

use super::members::Binding;
use super::{Member, MemberId, ScopeId, outside_states};
use crate::builder::{Enclosing, FunctionBuilder};
use crate::checker::{Checker, Lazy, names};
use crate::codes;
use crate::index::SymbolKind;
use crate::items::ANCESTORS;
use crate::tables::Tables;
use crate::types::{Ty, TyKind};
use ease_ir::{self as ir, BodyId};
use ease_syntax::tree::{self, DefinitionKind, Doc, Invocation, MemberKind, Name, Path};
use ease_syntax::{Diagnostic, Span};
use std::sync::Arc;

/// The cells and vars that released bodies of `std` have gained. A body that extends one may have
/// had a member of such a name before, and keeps it.
const LATER_IN_BODIES: [&str; 2] = ["set_and_drift", "tide_plot"];

impl Tables {
    pub fn lineage(&self, body: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(body), |&body| self.scope(body).parent)
    }

    /// The parent's sensor or factory of this name, if the body has not redeclared it yet.
    fn inherited(&self, body: ScopeId, name: &Name, kind: SymbolKind) -> Option<MemberId> {
        let scope = self.scope(body);
        let member = *if kind == SymbolKind::Sensor { &scope.names } else { &scope.decisions }
            .get(&name.text)?;
        let Member { symbol, enclosing, .. } = self.members[member.0];
        (enclosing.scope != Some(body) && self.symbol(symbol).kind == kind).then_some(member)
    }

    /// Whether `path` is one of the body's actions, or is meant as one: a small letter tells a
    /// misspelt action from a misspelt agent.
    pub(super) fn names_action(&self, scope: ScopeId, path: &Path) -> bool {
        let name = path.name();
        let has_it = |body| self.scope(body).actions.contains_key(&name.text);
        let item = self.visible_item(name, crate::modules::Namespace::Names).0;
        let is_misspelt = name.text.starts_with(char::is_lowercase)
            && item.is_none_or(|it| self.items[it.0].declaration.span.file == crate::PRELUDE);
        path.qualifier().is_empty() && (self.scope(scope).body.is_some_and(has_it) || is_misspelt)
    }
}

impl Checker {
    pub(super) fn ir_body(&mut self, body: ScopeId) -> &mut ir::Body {
        let id = BodyId(self.scope(body).index);
        &mut self.tables.program.bodies[id]
    }

    /// Starts a body as a copy of its parent.
    pub(super) fn inherit(&mut self, id: ScopeId, extends: Option<&Path>) {
        let parent = extends.and_then(|path| {
            let parent = self.definition_at(path, "body", &[DefinitionKind::Body])?;
            let depth = self.lineage(parent).count();
            self.check_depth(depth, ANCESTORS, "bodies that extend each other", path.span)
                .then_some(parent)
        });
        let mut body = parent.map(|parent| self.ir_body(parent).clone()).unwrap_or_default();
        body.name = self.scope(id).name.clone();
        body.parent = parent.map(|parent| BodyId(self.scope(parent).index));
        let index = self.tables.program.bodies.push(body).0;
        self.tables.body_scopes.push(id);
        let inherited = parent.map(|parent| self.scope(parent).clone());
        let scope = self.scope_mut(id);
        (scope.index, scope.body, scope.parent) = (index, Some(id), parent);
        scope.is_uncertain = extends.is_some() && parent.is_none();
        if let Some(parent) = inherited {
            (scope.names, scope.decisions, scope.broken) =
                (parent.names, parent.decisions, parent.broken);
            (scope.factories, scope.actions) = (parent.factories, parent.actions);
            (scope.frame_size, scope.is_uncertain) = (parent.frame_size, parent.is_uncertain);
        }
    }

    /// Frees the name of an inherited member that is one of [`LATER_IN_BODIES`].
    pub(super) fn hide_later_member(&mut self, body: ScopeId, name: &str) {
        let member = self.scope(body).names.get(name).filter(|_| LATER_IN_BODIES.contains(&name));
        let file = member.map(|it| self.symbol(self.tables.members[it.0].symbol).span.file);
        if file.is_some_and(|file| self.module(file).is_std) {
            self.scope_mut(body).names.remove(name);
            // A snapshot tells vars apart by their names.
            for var in self.ir_body(body).vars.iter_mut().filter(|var| var.field.name == name) {
                var.field.name = format!("std.{name}");
            }
        }
    }

    /// Declares a sensor or a factory, or changes the host unit of the parent's.
    /// Gives its field and whether it is new, unless it is refused.
    pub(super) fn declare_port(
        &mut self,
        body: ScopeId,
        (name, kind, doc): (&Name, SymbolKind, &Doc),
        written: &tree::Type,
        host_unit: &Option<tree::Unit>,
    ) -> Option<(ir::Field, bool)> {
        let ty = self.resolve_type(written);
        let (symbol, unit) = (self.define(name, kind, doc), self.host_unit(host_unit, ty));
        self.set_type(symbol, ty);
        let inherited = self.inherited(body, name, kind);
        let (slot, unit) = match inherited.and_then(|member| self.binding(member, name.span)) {
            Some(Binding::Slot(slot, first, first_unit)) if first == ty => {
                (slot, unit.or(first_unit))
            }
            Some(Binding::Slot(_, first, _)) => {
                if first != Ty::ERROR && ty != Ty::ERROR {
                    let message = format!(
                        "`{}` is {} in the body that this one extends",
                        name.text,
                        self.noun(first)
                    );
                    let help = "a body may change a factory's range or a host unit, but not a type";
                    self.error_with_help(codes::BAD_REDECLARATION, written.span, message, help);
                }
                return None;
            }
            _ => {
                let width = self.width(ty);
                (self.scope_mut(body).allocate(width), unit)
            }
        };
        if inherited.is_some() {
            let scope = self.scope_mut(body);
            if kind == SymbolKind::Sensor { &mut scope.names } else { &mut scope.decisions }
                .remove(&name.text);
        }
        let binding = Lazy::Done(Binding::Slot(slot, ty, unit.clone()));
        let is_free = self.add_member(Member::new(symbol, outside_states(body), None, binding));
        is_free.then(|| (self.ir_field(&name.text, ty, slot, unit), inherited.is_none()))
    }

    pub(super) fn declare_sensor(
        &mut self,
        body: ScopeId,
        name: &Name,
        doc: &Doc,
        ty: &tree::Type,
        unit: &Option<tree::Unit>,
    ) {
        let Some((field, is_new)) =
            self.declare_port(body, (name, SymbolKind::Sensor, doc), ty, unit)
        else {
            return;
        };
        let sensors = &mut self.ir_body(body).sensors;
        match sensors.binary_search_by_key(&field.slot, |sensor| sensor.slot) {
            Ok(index) if !is_new => sensors[index] = field,
            _ => sensors.push(field),
        }
    }

    pub(super) fn declare_action(
        &mut self,
        body: ScopeId,
        name: &Name,
        doc: &Doc,
        parameters: &[tree::Parameter],
    ) {
        let symbol = self.define(name, SymbolKind::Action, doc);
        let signature = self.signature(&name.text, parameters, Enclosing::default());
        self.set_type_text(symbol, self.signature_text(&signature));
        if let Some(&(_, first, _)) = self.scope(body).actions.get(&name.text) {
            return self.report_duplicate(name, first);
        }
        let arguments = self.tuple_type(signature.parameters.iter().map(|it| it.ty), name.span);
        let (parameters, arguments) = (self.ir_fields(&signature, 0), self.ir_type(arguments));
        let slot = self.scope_mut(body).allocate(1);
        self.ir_body(body).actions.push(ir::Action {
            name: name.text.clone(),
            parameters,
            arguments,
            takes: None,
            motion: None,
            slot,
        });
        let actions = &mut self.scope_mut(body).actions;
        actions.insert(name.text.clone(), (actions.len(), symbol, Arc::new(signature)));
    }

    pub(super) fn lower_body(&mut self, id: ScopeId) {
        for (_, member) in self.scope(id).members.clone() {
            if let MemberKind::Factory(factory) = &member.kind {
                self.lower_factory(id, factory);
            }
        }
        for (_, member) in self.scope(id).members.clone() {
            if let MemberKind::Action { name, takes: Some(takes), .. } = &member.kind {
                self.lower_motion(id, name, takes);
            }
        }
        let vars = self.lower_values(id);
        let (frame_size, cells) = (self.scope(id).frame_size, self.cells(id));
        let body = self.ir_body(id);
        body.cells.extend(cells.into_iter().map(|cell| cell.item));
        body.vars.extend(vars);
        body.frame_size = frame_size;
        for factory in &mut body.factories {
            let is_twin = |sensor: &&ir::Field| {
                sensor.name == factory.field.name && sensor.ty == factory.field.ty
            };
            factory.sensor = body.sensors.iter().find(is_twin).map(|sensor| sensor.slot);
        }
    }

    /// `out.fire`: a record of the arguments for each time that the action was given.
    pub fn emitted_actions(
        &mut self,
        body: ScopeId,
        name: &Name,
        span: Span,
    ) -> Option<crate::value::Value> {
        let (index, symbol, signature) = self.scope(body).actions.get(&name.text)?.clone();
        self.refer(name, symbol);
        let ir::Action { slot, takes, .. } = self.ir_body(body).actions[index];
        let record = self.action_records.get(&symbol).copied().unwrap_or_else(|| {
            let (mut signature, added) =
                ((*signature).clone(), self.builtin_signature("", &super::motions::MOTION_FIELDS));
            added
                .parameters
                .into_iter()
                .filter(|_| takes.is_some())
                .for_each(|field| signature.push(field, 1));
            let (fields, width) = (self.ir_fields(&signature, 0), signature.width);
            self.tables.records.push(Arc::new(signature));
            let (name, defaults) = (name.text.clone(), vec![None; fields.len()]);
            self.tables.program.types.records.push(ir::Record {
                name,
                parent: None,
                fields,
                defaults,
                width,
            })
        });
        self.action_records.insert(symbol, record);
        let element = self.intern(TyKind::Record(record));
        let ty = self.list_type(element, span);
        Some(self.read_actions(body, slot, ty, span))
    }

    /// The index of an action, and the tuple of its arguments.
    pub(super) fn action_call(&mut self, action: &Invocation) -> (usize, crate::value::Value) {
        let name = Name { text: action.path.to_string(), span: action.path.span };
        let body = self.body_for("an action", name.span);
        let found = body.and_then(|body| self.scope(body).actions.get(&name.text).cloned());
        match (&found, body) {
            (Some((_, symbol, _)), _) => self.refer(&name, *symbol),
            (None, Some(body)) if !self.may_have(body, &name.text) => {
                let body = self.scope(body);
                let message = format!("`{}` has no action called `{}`", body.name, name.text);
                self.report(
                    self.not_among(codes::UNKNOWN_ACTION, &name, message, || names(&body.actions)),
                );
            }
            _ => {}
        }
        let tuple =
            self.argument_tuple(found.as_ref().map(|it| &*it.2), &action.arguments, action.span);
        (found.map_or(0, |it| it.0), tuple)
    }

    pub(super) fn emit(&mut self, enclosing: Enclosing, invocation: &Invocation) -> ir::Emit {
        let mut action = 0;
        let builder = FunctionBuilder::new(enclosing, crate::builder::Role::Plain);
        let arguments = self.function(&invocation.path.name().text, builder, |checker| {
            let (index, tuple) = checker.action_call(invocation);
            action = index;
            tuple
        });
        ir::Emit { action, arguments: arguments.id }
    }

    /// Checks that `guest` can work in the body of `host`, which contracts it or stands in for its host.
    pub(super) fn check_body_fits(&mut self, guest: ScopeId, host: ScopeId, span: Span) -> bool {
        let (guest, host) = (self.scope(guest), self.scope(host));
        let Some(needed) = guest.body else { return true };
        if host.body.is_some_and(|body| self.lineage(body).any(|it| it == needed)) {
            return true;
        }
        if !host.is_uncertain && !host.body.is_some_and(|body| self.scope(body).is_uncertain) {
            let (needed, host_name) = (&self.scope(needed).name, &host.name);
            if host.kind == DefinitionKind::Body {
                let message = format!(
                    "`{}` is written for `{needed}`, but this actor's body is `{host_name}`",
                    guest.name
                );
                self.error(codes::WRONG_BODY, span, message);
                return false;
            }
            let has = host.body.map_or("has no body".to_owned(), |body| {
                format!("is for `{}`", self.scope(body).name)
            });
            let message =
                format!("`{}` is written for `{needed}`, but `{host_name}` {has}", guest.name);
            let help = match host.body.is_some_and(|body| self.scope(body).name == *needed) {
                true => "these are two bodies of one name, from different modules".to_owned(),
                false => {
                    format!("write `{host_name}` for `{needed}`, or for a body that extends it")
                }
            };
            self.report(Diagnostic::error(codes::WRONG_BODY, span, message).with_help(help));
        }
        false
    }
}
