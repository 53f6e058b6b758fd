//! Which types stand in for which, and the code that turns one into the other.

use super::{Dim, Ty, TyKind, UnifyReason};
use crate::checker::Checker;
use crate::tables::Tables;
use crate::value::{Lets, Value};
use ease_ir::{ExprKind, Generator, Op, Prim};

impl Tables {
    /// Whether a `from` is a `to` with no change to its slots.
    fn is_already(&self, from: Ty, to: Ty) -> bool {
        match (self.kind(from), self.kind(to)) {
            (TyKind::Zero { is_whole: true }, TyKind::Int) => true,
            (TyKind::Zero { is_whole: false }, TyKind::Number(_)) => true,
            (TyKind::Entity(from), TyKind::Entity(to)) => self.program.types.extends(from, to),
            (TyKind::Vector(size, from), TyKind::Vector(other, to)) => {
                size == other && self.is_already(from, to)
            }
            (TyKind::List(from), TyKind::List(to))
            | (TyKind::Optional(from), TyKind::Optional(to)) => self.is_already(from, to),
            _ => from == to,
        }
    }

    pub fn fits(&self, from: Ty, to: Ty) -> bool {
        match (self.kind(from), self.kind(to)) {
            (TyKind::Never, _) => true,
            (
                TyKind::Zero { is_whole: true },
                TyKind::Number(_) | TyKind::Zero { .. } | TyKind::Id,
            ) => true,
            (TyKind::Int, TyKind::Number(Dim::NONE)) | (TyKind::Int | TyKind::Text, TyKind::Id) => {
                true
            }
            (TyKind::Vector(size, from), TyKind::Vector(other, to)) => {
                size == other && self.fits(from, to)
            }
            (TyKind::List(from), TyKind::List(to))
            | (TyKind::Optional(from), TyKind::Optional(to)) => self.fits(from, to),
            (_, TyKind::Optional(to)) => self.fits(from, to),
            _ => self.is_already(from, to),
        }
    }
}

impl Checker {
    /// The narrowest type that both fit.
    pub fn join(&mut self, a: Ty, b: Ty) -> Option<Ty> {
        let kind = match (self.kind(a), self.kind(b)) {
            _ if self.fits(a, b) => return Some(b),
            _ if self.fits(b, a) => return Some(a),
            (TyKind::Zero { .. }, TyKind::Int) | (TyKind::Int, TyKind::Zero { .. }) => {
                return Some(Ty::NUMBER);
            }
            (TyKind::Optional(_), _) | (_, TyKind::Optional(_)) => {
                TyKind::Optional(self.join(self.without_optional(a), self.without_optional(b))?)
            }
            (TyKind::List(a), TyKind::List(b)) => TyKind::List(self.join(a, b)?),
            (TyKind::Vector(size, a), TyKind::Vector(other, b)) if size == other => {
                TyKind::Vector(size, self.join(a, b)?)
            }
            (TyKind::Entity(a), TyKind::Entity(b)) => {
                let types = &self.tables.program.types;
                TyKind::Entity(types.ancestry(a).find(|&ancestor| types.extends(b, ancestor))?)
            }
            _ => return None,
        };
        Some(self.intern(kind))
    }

    /// Turns a value into a type that it fits.
    pub fn convert(&mut self, value: Value, to: Ty) -> Value {
        let span = value.span();
        self.note_wanted(&value, to);
        if value.is_error() || to == Ty::ERROR {
            return self.poison(span);
        }
        if self.is_already(value.ty, to) {
            return self.retype(value, to);
        }
        let mut lets = Lets::new();
        let converted = match (self.kind(value.ty), self.kind(to)) {
            (TyKind::Never | TyKind::List(Ty::NEVER), TyKind::List(_))
            | (TyKind::Never | TyKind::Optional(Ty::NEVER), _) => self.zeros(to, span),
            (TyKind::Text, TyKind::Id) => self.apply(Op::IdOfText, vec![value], to, span),
            (_, TyKind::Id) => self.pack(vec![value, self.zeros(Ty::TEXT, span)], to, span),
            (TyKind::Vector(..), TyKind::Vector(_, component)) => {
                let components = self.components(&mut lets, value);
                let components =
                    components.into_iter().map(|it| self.convert(it, component)).collect();
                self.pack(components, to, span)
            }
            (TyKind::List(from), TyKind::List(element)) => {
                let (local, read) = self.temporary(from, span);
                let each =
                    Generator { element: local, position: None, source: value.expr, filter: None };
                let element = self.convert(read, element);
                self.value(ExprKind::Collect(vec![each], Box::new(element.expr)), to, span)
            }
            (TyKind::Optional(from), TyKind::Optional(inner)) => {
                let (is_there, held) = self.open_optional(&mut lets, value, from);
                let held = self.convert(held, inner);
                self.choose(is_there, self.some(held, to), self.zeros(to, span))
            }
            (_, TyKind::Optional(inner)) => {
                let held = self.convert(value, inner);
                self.some(held, to)
            }
            _ => self.prim(Prim::ToNumber, [value], to, span),
        };
        self.with_lets(lets, converted)
    }

    /// Converts a value, or reports that it does not fit.
    pub fn coerce(&mut self, value: Value, to: Ty) -> Value {
        if value.is_error() || to == Ty::ERROR || self.fits(value.ty, to) {
            return self.convert(value, to);
        }
        self.report(self.mismatch(&value, to));
        self.poison(value.span())
    }

    /// Converts values to one type, and gives that type, or reports that they have none.
    pub fn unify(&mut self, values: &mut Vec<Value>, reason: UnifyReason) -> Option<Ty> {
        if values.iter().any(Value::is_error) {
            self.diagnostics.failures += 1;
            return None;
        }
        let (mut ty, mut witness) = (Ty::NEVER, 0);
        for (index, value) in values.iter().enumerate() {
            let Some(joined) = self.join(ty, value.ty) else {
                self.report(self.no_common_type(&values[witness], value, reason));
                return None;
            };
            if joined != ty && joined == value.ty {
                witness = index;
            }
            ty = joined;
        }
        *values = values.drain(..).map(|value| self.convert(value, ty)).collect();
        Some(ty)
    }

    pub fn unify_pair(
        &mut self,
        left: Value,
        right: Value,
        reason: UnifyReason,
    ) -> Option<[Value; 2]> {
        let mut both = vec![left, right];
        self.unify(&mut both, reason)?;
        both.try_into().ok()
    }

    /// Gives a bare zero the type that any other number written so would have.
    pub fn default_zero_type(&mut self, value: Value) -> Value {
        let ty = self.without_bare_zero(value.ty);
        if ty == value.ty { value } else { self.retype(value, ty) }
    }

    pub fn without_bare_zero(&mut self, ty: Ty) -> Ty {
        match self.leaf(ty) {
            Ty::ZERO => self.with_leaf(ty, Ty::INT),
            Ty::ZERO_NUMBER => self.with_leaf(ty, Ty::NUMBER),
            _ => ty,
        }
    }

    /// Widens the Ints in a value to Numbers.
    pub fn widen_to_number(&mut self, value: Value) -> Value {
        let leaf = self.leaf(value.ty);
        let ty = if leaf == Ty::INT || leaf.is_zero() {
            self.with_leaf(value.ty, Ty::NUMBER)
        } else {
            value.ty
        };
        self.convert(value, ty)
    }
}
