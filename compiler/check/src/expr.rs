//! Expressions: each is checked and lowered in one step.

mod branches;
mod builtins;
mod calls;
mod comprehensions;
mod fields;
mod foreign_names;
mod geography;
mod names;
mod operators;
mod predicted_fields;
mod prediction;
mod regions;
mod texts;
mod type_tests;
mod unknown;

pub use names::Meaning;
pub use prediction::Predicted;

use crate::checker::Checker;
use crate::codes;
use crate::tables::Tables;
use crate::types::{Ty, TyKind, UnifyReason};
use crate::value::{Lets, Value};
use ease_ir::{Op, with_stack};
use ease_syntax::Span;
use ease_syntax::tree::{self, Expr, ExprKind};

impl Tables {
    fn element_hint(&self, hint: Option<Ty>) -> Option<Ty> {
        hint.map(|hint| self.inner(self.without_optional(hint)).unwrap_or(hint))
    }
}

impl Checker {
    /// Lowers an expression. The `hint` is the type that is hoped for; it only settles bare variants.
    pub fn lower(&mut self, expr: &Expr, hint: Option<Ty>) -> Value {
        let value = with_stack(|| self.try_lower(expr, hint)).filter(|value| !value.is_error());
        let value = value.unwrap_or_else(|| self.poison(expr.span)).at(expr.span);
        self.note_site(expr, value.ty);
        value
    }

    /// `None` stands for a mistake that has been reported.
    fn try_lower(&mut self, expr: &Expr, hint: Option<Ty>) -> Option<Value> {
        let span = expr.span;
        Some(match &expr.kind {
            ExprKind::Int(0) => self.zeros(Ty::ZERO, span),
            ExprKind::Int(int) => self.one_slot(*int as u64, Ty::INT, span),
            ExprKind::Number(0.0) => self.zeros(Ty::ZERO_NUMBER, span),
            ExprKind::Number(number) => self.plain_number(*number, span),
            ExprKind::Quantity { value, unit } => {
                let (dim, unit) = self.unit(unit)?;
                let (ty, si) = (self.number(dim), value * unit.scale);
                self.note_unit(ty, Some(unit));
                self.one_slot(si.to_bits(), ty, span)
            }
            ExprKind::Bool(truth) => self.truth(*truth, span),
            ExprKind::Text(text) => self.text(text, span),
            ExprKind::Interpolation(parts) => self.interpolation(parts, span)?,
            ExprKind::None => {
                let ty = self.intern(TyKind::Optional(Ty::NEVER));
                self.zeros(ty, span)
            }
            ExprKind::SelfValue | ExprKind::Name(_) | ExprKind::Field { .. } => {
                let meaning = self.meaning(expr, hint);
                self.as_value(meaning, span)
            }
            ExprKind::Index { base, index } => self.index_list(base, index, span)?,
            ExprKind::Call { callee, arguments } => self.lower_call(callee, arguments, span)?,
            ExprKind::Unary { op, operand } => self.unary(*op, operand, span)?,
            ExprKind::Binary { op, left, right, .. } => {
                self.binary(*op, left, right, hint, span)?
            }
            ExprKind::Parenthesized(inner) => self.lower(inner, hint),
            ExprKind::Vector(components) => self.vector(components, span)?,
            ExprKind::List(elements) => {
                let mut elements = self.lower_alike(elements, self.element_hint(hint));
                let element =
                    self.unify(&mut elements, UnifyReason::Alike("the elements of a list"))?;
                let ty = self.list_type(element, span);
                self.list(elements, ty, span)
            }
            ExprKind::Comprehension(comprehension) => self.collect(comprehension, hint, span)?,
            ExprKind::Generator(comprehension) => {
                if hint != Some(Ty::ERROR) {
                    let message =
                        "a `for` can stand bare only in `sum`, `min`, `any` and their like";
                    self.error_with_help(
                        codes::MISPLACED_COMPREHENSION,
                        span,
                        message,
                        "put it in `[` and `]` to make a list",
                    );
                }
                self.collect(comprehension, Some(Ty::ERROR), span);
                return None;
            }
            ExprKind::If { .. } => self.if_chain(expr, hint)?,
            ExprKind::IfLet { name, value, then, otherwise } => {
                self.if_let(name, value, then, otherwise, hint)?
            }
            ExprKind::Match { subject, arms } => self.lower_match(subject, arms, hint, span)?,
            ExprKind::Block { lets, result } => {
                self.scoped(|checker| checker.block(lets, result, hint))
            }
            ExprKind::With { base, fields } => self.with_fields(base, fields, span)?,
            ExprKind::Is { subject, state } => self.is_in_state(subject, state, span)?,
            ExprKind::Sense(sense) => self.sense(sense, span)?,
            ExprKind::Error => {
                // The parser has said why. Were it silent, the value would be dropped unseen.
                if !self.diagnostics.has_errors() {
                    self.error(
                        ease_syntax::codes::EXPECTED,
                        span,
                        "this cannot be read as a value",
                    );
                }
                return None;
            }
        })
    }

    /// Lowers an expression that must have this type.
    pub fn check(&mut self, expr: &Expr, ty: Ty) -> Value {
        let plain = self.without_optional(ty);
        self.builder.whole_value = (self.leaf(ty) == Ty::INT).then_some(expr.span);
        // Going into literals blames the very element, and converts constants ahead of time.
        let value = with_stack(|| match (&expr.kind, self.kind(plain)) {
            (ExprKind::List(elements), TyKind::List(element)) => {
                let elements = self.check_each(elements, element);
                self.list(elements, plain, expr.span)
            }
            (ExprKind::Vector(parts), TyKind::Vector(size, part))
                if parts.len() == usize::from(size) =>
            {
                let parts = self.check_each(parts, part);
                self.pack(parts, plain, expr.span)
            }
            (ExprKind::Call { .. }, _) if let Some(value) = self.loaded(expr, ty) => value,
            _ => self.lower(expr, Some(ty)),
        });
        self.note_site(expr, value.ty);
        let value = self.coerce(value, ty);
        self.set_or(expr.span, value)
    }

    /// Bare numbers go last, so that one that lacks its unit is offered that of the others.
    fn check_each(&mut self, exprs: &[Expr], ty: Ty) -> Vec<Value> {
        let is_bare = |it: &Expr| matches!(it.kind, ExprKind::Int(_) | ExprKind::Number(_));
        let early: Vec<_> =
            exprs.iter().map(|it| (!is_bare(it)).then(|| self.check(it, ty))).collect();
        early
            .into_iter()
            .zip(exprs)
            .map(|(value, it)| value.unwrap_or_else(|| self.check(it, ty)))
            .collect()
    }

    /// The value of a name, whose type may be written.
    pub fn declared(&mut self, expr: &Expr, ty: Option<&tree::Type>) -> Value {
        let Some(ty) = ty else {
            let value = self.lower(expr, None);
            return self.default_zero_type(value);
        };
        let ty = self.resolve_type(ty);
        self.check_as(expr, ty)
    }

    /// Like [`Self::check`], but even a wrong value gets the type, so that its uses can be checked.
    pub fn check_as(&mut self, expr: &Expr, ty: Ty) -> Value {
        let value = self.check(expr, ty);
        if value.is_error() { self.zeros(ty, expr.span) } else { value }
    }

    /// Lowers a number or a quantity.
    pub fn scalar(&mut self, expr: &Expr) -> Value {
        let value = self.lower(expr, None);
        self.expect_scalar(value)
    }

    pub fn expect_scalar(&mut self, value: Value) -> Value {
        match self.dim(value.ty) {
            Some(_) => value,
            None => self.not_numeric(&value, "a number or a quantity"),
        }
    }

    /// The element type of a value that must be a list.
    pub fn element_type(&mut self, list: &Value) -> Ty {
        match self.kind(list.ty) {
            TyKind::List(Ty::NEVER) => self.report_unclear(list),
            TyKind::List(element) if element.is_zero() => {
                return if element.is_whole() { Ty::INT } else { Ty::NUMBER };
            }
            TyKind::List(element) => return element,
            _ => drop(self.wrong_operand(list, "a list")),
        }
        Ty::ERROR
    }

    pub fn report_unclear(&mut self, value: &Value) {
        let message = format!("{} does not tell what it would hold", self.a_type(value.ty));
        let example = match self.kind(value.ty) {
            TyKind::Optional(_) => "name: Length? = none",
            _ => "name: List<Point> = []",
        };
        let help = format!("write a type after the name, as in `{example}`");
        self.error_with_help(codes::UNCLEAR_TYPE, value.span(), message, help);
    }

    pub fn text(&mut self, text: &str, span: Span) -> Value {
        if self.builds_lists_when_run {
            let characters: Vec<_> =
                text.chars().map(|it| self.one_slot(it.into(), Ty::INT, span)).collect();
            return self.apply(Op::List(characters.len()), characters, Ty::TEXT, span);
        }
        let handle = self.tables.program.add_text(text);
        self.one_slot(handle, Ty::TEXT, span)
    }

    /// Lowers expressions that should have one type, so that one may tell another's bare variant.
    fn lower_alike<'a>(
        &mut self,
        exprs: impl IntoIterator<Item = &'a Expr>,
        mut hint: Option<Ty>,
    ) -> Vec<Value> {
        let mut early = Vec::new();
        for expr in exprs {
            let value = (!self.is_bare_variant(expr)).then(|| self.lower(expr, hint));
            hint = hint.or(value.as_ref().map(|it| it.ty).filter(|&ty| self.leaf(ty) != Ty::NEVER));
            early.push((expr, value));
        }
        let late = |(expr, value): (_, Option<_>)| {
            let value = value.unwrap_or_else(|| self.lower(expr, hint));
            hint = hint.or(value.is_error().then_some(Ty::ERROR));
            value
        };
        early.into_iter().map(late).collect()
    }

    fn lower_pair(&mut self, left: &Expr, right: &Expr, hint: Option<Ty>) -> Option<[Value; 2]> {
        self.lower_alike([left, right], hint).try_into().ok()
    }

    fn vector(&mut self, components: &[Expr], span: Span) -> Option<Value> {
        let mut components: Vec<_> = components.iter().map(|it| self.scalar(it)).collect();
        if components.len() > 3 {
            let help = "for a list, use `[` and `]`";
            self.error_with_help(
                codes::BAD_VECTOR,
                span,
                "a vector has two or three components",
                help,
            );
            return None;
        }
        let component =
            self.unify(&mut components, UnifyReason::Alike("the components of a vector"))?;
        let ty = self.intern(TyKind::Vector(components.len() as u8, component));
        Some(self.pack(components, ty, span))
    }

    fn index_list(&mut self, list: &Expr, index: &Expr, span: Span) -> Option<Value> {
        let list = self.lower(list, None);
        let (element, index) = (self.element_type(&list), self.check(index, Ty::INT));
        Some(self.apply(Op::Index, vec![list, index], element, span))
    }

    fn block(&mut self, declared: &[tree::Let], result: &Expr, hint: Option<Ty>) -> Value {
        let mut lets = Lets::new();
        for it in declared {
            let value = if it.parameters.is_some() {
                let help = "declare it with `fn`, or as a `let` of the agent";
                self.error_with_help(
                    codes::FUNCTION_IN_BLOCK,
                    it.name.span,
                    "a `let` in a block cannot have parameters",
                    help,
                );
                self.poison(it.span)
            } else {
                self.declared(&it.value, it.ty.as_ref())
            };
            self.tables.index.block_lets.push(it.name.span);
            lets.push((self.bind(&it.name, value.ty), value.expr));
        }
        let result = self.lower(result, hint);
        self.with_lets(lets, result)
    }
}
