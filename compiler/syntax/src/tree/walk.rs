use super::{Argument, Comprehension, ComprehensionClause, Expr, ExprKind, Name, Sense, TextPart};

impl Expr {
    /// Every bare name in it, whatever the name stands for.
    pub fn names(&self) -> Vec<&Name> {
        let (mut names, mut waiting) = (Vec::new(), vec![self]);
        while let Some(expr) = waiting.pop() {
            if let ExprKind::Name(name) = &expr.kind {
                names.push(name);
            }
            expr.add_children(&mut waiting);
        }
        names
    }

    /// It, and every expression in it.
    pub fn descendants(&self) -> Vec<&Expr> {
        let (mut all, mut searched) = (vec![self], 0);
        while let Some(&expr) = all.get(searched) {
            searched += 1;
            expr.add_children(&mut all);
        }
        all
    }

    fn add_children<'a>(&'a self, all: &mut Vec<&'a Expr>) {
        use ExprKind::*;
        let values = |arguments: &'a [Argument]| arguments.iter().map(|it| &it.value);
        match &self.kind {
            Int(_) | Number(_) | Quantity { .. } | Bool(_) | Text(_) => {}
            None | SelfValue | Name(_) | Error => {}
            Field { base: inner, .. }
            | Unary { operand: inner, .. }
            | Parenthesized(inner)
            | Is { subject: inner, .. } => all.push(inner),
            Index { base: left, index: right } | Binary { left, right, .. } => {
                all.extend([&**left, right]);
            }
            Call { callee: base, arguments } | With { base, fields: arguments } => {
                all.extend(values(arguments).chain([&**base]));
            }
            Interpolation(parts) => all.extend(parts.iter().filter_map(|part| match part {
                TextPart::Words(_) => Option::None,
                TextPart::Value { value, .. } => Some(value),
            })),
            Vector(items) | List(items) => all.extend(items),
            Comprehension(inner) | Generator(inner) => all.extend(inner.parts()),
            If { condition: test, then, otherwise }
            | IfLet { value: test, then, otherwise, .. } => {
                all.extend([&**test, then, otherwise]);
            }
            Match { subject, arms } => {
                all.extend(arms.iter().map(|it| &it.value).chain([&**subject]))
            }
            Block { lets, result } => {
                all.extend(lets.iter().map(|it| &it.value).chain([&**result]))
            }
            Sense(sense) => {
                let settings = sense.settings();
                all.extend(values(&sense.shape.arguments).chain(settings.into_iter().flatten()));
            }
        }
    }
}

impl Sense {
    /// The modifiers that take a value.
    pub(crate) fn settings(&self) -> [&Option<Expr>; 6] {
        [&self.nearest, &self.noise, &self.delay, &self.loss, &self.every, &self.active_while]
    }
}

impl Comprehension {
    fn parts(&self) -> impl Iterator<Item = &Expr> {
        let clauses = self.clauses.iter().map(|clause| match clause {
            ComprehensionClause::For(each) => &each.list,
            ComprehensionClause::If(condition) => condition,
        });
        clauses.chain([&self.element])
    }
}
