//! Calls: of functions, which may be generic, and of records.

mod instances;

use super::Meaning;
use super::builtins::Builtin;
use super::comprehensions::Reduction;
use crate::checker::{Checker, with_article};
use crate::codes;
use crate::index::SymbolKind;
use crate::items::{Callable, ItemId, Resolved};
use crate::signature::Signature;
use crate::tables::Tables;
use crate::types::{Dim, Ty, TyKind};
use crate::value::Value;
use ease_syntax::tree::{Argument, Expr, ExprKind};
use ease_syntax::{Diagnostic, Span};
use std::sync::Arc;

/// What each generic dimension stands for in one call.
type Solution = [Option<Dim>; Dim::GENERICS];

impl Tables {
    fn choose_overload<'a>(
        &self,
        overloads: &'a [Arc<Callable>],
        values: &[Option<Value>],
    ) -> Option<&'a Arc<Callable>> {
        let suits = |ty: Ty, value: &Value| match (self.kind(ty), self.kind(value.ty)) {
            (TyKind::Vector(size, _), TyKind::Vector(other, _)) => size == other,
            (TyKind::Int, _) => value.ty.is_whole(),
            (TyKind::Number(_), _) => self.dim(value.ty).is_some(),
            (TyKind::List(_), TyKind::List(_)) => true,
            _ => self.fits(value.ty, ty),
        };
        let misfits = |overload: &&Arc<Callable>| {
            let pairs = overload.signature.parameters.iter().zip(values);
            let misfits = pairs.map(|(parameter, value)| {
                value.as_ref().is_some_and(|it| !suits(parameter.ty, it))
            });
            // Of those that suit equally badly, the author means the one that takes the first argument.
            (misfits.clone().filter(|&it| it).count(), misfits.take(1).any(|it| it))
        };
        overloads.iter().min_by_key(misfits)
    }

    /// What a value should have been where any vector or any list would do, so that a message names
    /// none in particular.
    fn missing_shape(&self, parameter: Ty, value: &Value) -> Option<&'static str> {
        let shape = |ty| match self.kind(ty) {
            TyKind::Vector(..) => Some("a vector"),
            TyKind::List(_) => Some("a list"),
            _ => None,
        };
        self.generic_dim(parameter)?;
        shape(parameter).filter(|&wanted| shape(value.ty) != Some(wanted))
    }

    fn generic_dim(&self, ty: Ty) -> Option<Dim> {
        self.dim(self.leaf(ty)).filter(|dim| dim.is_generic())
    }

    /// Finds the generic dimensions from the arguments. One that does not fit is reported later.
    fn solve(&self, signature: &Signature, values: &[Option<Value>]) -> Solution {
        let equation = |(parameter, value): (&crate::signature::Parameter, &Option<Value>)| {
            let leaf = Some(self.leaf(value.as_ref()?.ty)).filter(|leaf| !leaf.is_zero())?;
            Some((self.generic_dim(parameter.ty)?, self.dim(leaf)?))
        };
        let mut equations: Vec<_> =
            signature.parameters.iter().zip(values).filter_map(equation).collect();
        // Where a plain number and a quantity disagree, the number has most likely lost its unit.
        equations.sort_by_key(|&(_, given)| given == Dim::NONE);
        let mut solution = Solution::default();
        while let Some((generic, dim)) = equations.iter().find_map(|&it| solve_one(it, &solution)) {
            solution[generic] = Some(dim);
        }
        solution
    }
}

impl Checker {
    pub(super) fn lower_call(
        &mut self,
        callee: &Expr,
        arguments: &[Argument],
        span: Span,
    ) -> Option<Value> {
        let what = match self.callee_meaning(callee) {
            Meaning::Builtin(Builtin::Reduction(Reduction::SortBy)) if arguments.len() > 1 => {
                return self.report_key_apart(span);
            }
            Meaning::Builtin(builtin) => return self.builtin(builtin, callee, arguments, span),
            Meaning::Function(function) => return self.call_function(&[function], arguments, span),
            Meaning::Item(item) if self.item_kind(item) == SymbolKind::Function => {
                let overloads = self.overloads(item, callee.span);
                if !overloads.is_empty() {
                    return self.call_function(&overloads, arguments, span);
                }
                None
            }
            Meaning::Item(item) if matches!(self.item_kind(item), SymbolKind::Definition(_)) => {
                Some(with_article(self.item_kind(item).word()))
            }
            Meaning::Item(item) => {
                let ty = self.resolve_type_item(item, callee.span);
                if let Some(record) = self.record_of(ty) {
                    let fields = self.arguments(&self.fields(record), arguments, span);
                    return Some(self.build(ty, fields, span));
                }
                (ty != Ty::ERROR).then(|| with_article(self.item_kind(item).word()))
            }
            meaning => {
                self.offer_operator(callee, arguments, span);
                if self.suggest_callee(callee, arguments, span) {
                    return None;
                }
                let value = self.as_value(meaning, callee.span);
                (!value.is_error()).then(|| self.noun(value.ty))
            }
        };
        if let Some(what) = what {
            let message = format!("`{}` is {what}, not a function", self.source(callee.span));
            let diagnostic = Diagnostic::error(codes::WRONG_KIND_OF_NAME, callee.span, message);
            self.report(match callee.kind {
                ExprKind::Int(_) | ExprKind::Number(_) | ExprKind::Parenthesized(_) => diagnostic
                    .with_help("to multiply, write `*` before the bracket")
                    .with_fix("Add `*`", callee.span.after(), " * "),
                _ => diagnostic,
            });
        }
        self.discard(arguments);
        None
    }

    /// Calls one of the prelude's functions that are there for the compiler.
    pub fn call_prelude(&mut self, name: &str, arguments: Vec<Value>, span: Span) -> Value {
        let item = self.prelude_item(name);
        let function = self.overloads(item, span).remove(0);
        self.call(&function.function, arguments, span)
    }

    pub(crate) fn overloads(&mut self, item: ItemId, span: Span) -> Vec<Arc<Callable>> {
        let items = std::iter::once(item).chain(self.tables.items[item.0].overloads.clone());
        let function = |item| match self.resolve(item, span) {
            Resolved::Function(function) => Some(function),
            _ => None,
        };
        items.filter_map(function).collect()
    }

    /// Calls the first of the `overloads` that suits. They all have as many parameters.
    fn call_function(
        &mut self,
        overloads: &[Arc<Callable>],
        arguments: &[Argument],
        span: Span,
    ) -> Option<Value> {
        let wants_whole = self.builder.whole_value == Some(span);
        let values = self.argument_values(overloads, arguments, span);
        let chosen = &**self.choose_overload(overloads, &values)?;
        let Callable { signature, function, .. } = chosen;
        if values.iter().flatten().any(Value::is_error) && self.generic_dim(function.ty).is_some() {
            return None;
        }
        let solution = self.solve(signature, &values);
        let instance = self.instance_for(chosen, &values, &solution, wants_whole);
        if instance.is_some() && function.is_broken {
            return None;
        }
        let reported = self.diagnostics.reported.len();
        let mut converted = Vec::new();
        for (index, (declared, value)) in signature.parameters.iter().zip(values).enumerate() {
            let (parameter, ty) = match &instance {
                Some(Ok(instance)) => {
                    let parameter = &instance.signature.parameters[index];
                    (parameter, parameter.ty)
                }
                _ => (declared, self.substitute(declared.ty, &solution, span)),
            };
            converted.push(match value {
                Some(value) => match self.missing_shape(declared.ty, &value) {
                    Some(shape) => self.wrong_operand(&value, shape),
                    None => self.coerce(value, ty),
                },
                None => self.default_argument(parameter, span),
            });
        }
        let is_unsure =
            converted.iter().any(Value::is_error) && self.generic_dim(function.ty).is_some();
        let call = match &instance {
            Some(Ok(instance)) => self.call(&instance.function, converted, span),
            _ => {
                if let Some(Err(cause)) = &instance
                    && self.diagnostics.reported.len() > reported
                {
                    self.explain_generic(chosen, cause, span);
                }
                let call = self.call(function, converted, span);
                let ty = self.substitute(function.ty, &solution, span);
                self.retype(call, ty)
            }
        };
        (!is_unsure).then_some(call)
    }

    /// What is given for each parameter. Its type is left open where it helps to choose the function.
    fn argument_values(
        &mut self,
        overloads: &[Arc<Callable>],
        arguments: &[Argument],
        span: Span,
    ) -> Vec<Option<Value>> {
        let names = || arguments.iter().filter_map(|it| it.name.as_ref());
        let named =
            overloads.iter().find(|it| names().all(|n| it.signature.get(&n.text).is_some()));
        let signature = &named.unwrap_or(&overloads[0]).signature;
        let given = self.match_arguments(signature, arguments, span);
        let (mut values, mut late) = (Vec::new(), Vec::new());
        for (index, (parameter, given)) in signature.parameters.iter().zip(given).enumerate() {
            let is_open = overloads.len() > 1 || self.generic_dim(parameter.ty).is_some();
            values.push(match given {
                Some(expr) if !is_open => Some(self.check(expr, parameter.ty)),
                Some(expr) if !self.needs_hint(expr) => Some(self.lower(expr, None)),
                _ => {
                    late.extend(given.map(|expr| (index, expr)));
                    None
                }
            });
        }
        for (index, expr) in late {
            let hint = self.hint_for(signature.parameters[index].ty, signature, &values);
            values[index] = Some(self.lower(expr, hint));
        }
        values
    }

    pub(crate) fn substitute(&mut self, ty: Ty, solution: &Solution, span: Span) -> Ty {
        let Some(pattern) = self.generic_dim(ty) else { return ty };
        let dim =
            pattern.generics().try_fold(pattern.without_generics(), |dim, (generic, power)| {
                self.multiply_dims(dim, solution[generic].unwrap_or(Dim::NONE), power.into(), span)
            });
        let leaf = dim.map_or(Ty::ERROR, |dim| self.number(dim));
        self.with_leaf(ty, leaf)
    }
}

/// The value of the one generic dimension in `pattern` that is still open.
fn solve_one((pattern, given): (Dim, Dim), solution: &Solution) -> Option<(usize, Dim)> {
    let (mut rest, mut open) = (given.times(pattern.without_generics(), -1)?, None);
    for (generic, power) in pattern.generics() {
        match solution[generic] {
            Some(dim) => rest = rest.times(dim, -i64::from(power))?,
            None if open.is_none() => open = Some((generic, power)),
            None => return None,
        }
    }
    let (generic, power) = open?;
    Some((generic, rest.root(power)?))
}
