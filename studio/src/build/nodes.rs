//! Finds the nodes of a syntax tree that forms show and steps change.

use ease_syntax::Span;
use ease_syntax::tree::*;

pub fn definition(declaration: &Declaration) -> Option<&Definition> {
    match &declaration.kind {
        DeclarationKind::Definition(definition) => Some(definition),
        _ => None,
    }
}

/// A test has a name too, though nothing can mention it.
pub fn name(declaration: &Declaration) -> Option<&Name> {
    declaration.name().or(definition(declaration).map(|it| &it.name))
}

pub fn holds(outer: Span, offset: u32) -> bool {
    (outer.start..outer.end).contains(&offset)
}

/// A definition or a state.
#[derive(Clone, Copy)]
pub struct Container<'a> {
    pub span: Span,
    pub definition: &'a Definition,
    pub state: Option<&'a Name>,
    pub members: &'a [Member],
}

impl<'a> Container<'a> {
    pub fn of(declaration: &'a Declaration) -> Option<Self> {
        let definition = definition(declaration).filter(|it| it.kind != DefinitionKind::Goal)?;
        Some(Self { span: declaration.span, definition, state: None, members: &definition.members })
    }

    pub fn name(self) -> &'a Name {
        self.state.unwrap_or(&self.definition.name)
    }

    pub fn states(self) -> impl Iterator<Item = Self> {
        self.members.iter().filter_map(move |member| match &member.kind {
            MemberKind::State { name, members, .. } => {
                Some(Self { span: member.span, state: Some(name), members, ..self })
            }
            _ => None,
        })
    }

    pub fn with_states(self) -> impl Iterator<Item = Self> {
        std::iter::once(self).chain(self.states())
    }

    /// Its members and those of its states.
    pub fn all_members(self) -> impl Iterator<Item = &'a Member> {
        self.with_states().flat_map(|it| it.members)
    }
}

pub fn declaration_around(module: &Module, offset: u32) -> Option<&Declaration> {
    module.declarations.iter().find(|it| holds(it.span, offset))
}

pub fn container_at(module: &Module, start: u32) -> Option<Container<'_>> {
    Container::of(declaration_around(module, start)?)?
        .with_states()
        .find(|it| it.span.start == start)
}

/// The innermost definition or state that holds an offset.
pub fn container_around(module: &Module, offset: u32) -> Option<Container<'_>> {
    let all = Container::of(declaration_around(module, offset)?)?.with_states();
    all.filter(|it| holds(it.span, offset)).last()
}

/// The member that starts at an offset, as its container and its index there.
pub fn member_at(module: &Module, start: u32) -> Option<(Container<'_>, usize)> {
    let mut all = Container::of(declaration_around(module, start)?)?.with_states();
    all.find_map(|it| Some((it, it.members.iter().position(|it| it.span.start == start)?)))
}

pub fn contract(member: &Member) -> Option<&Contract> {
    match &member.kind {
        MemberKind::Contract(it) | MemberKind::Do(it) | MemberKind::ExitStep(it) => Some(it),
        _ => None,
    }
}

/// An expression that stands straight in a member.
pub struct Formula<'a> {
    pub label: String,
    pub expr: &'a Expr,
    /// The word before it, if the two can be left out.
    pub modifier: Option<&'static str>,
}

/// The agents, models and states that a member names.
pub fn invocations(member: &Member) -> Vec<&Invocation> {
    match &member.kind {
        MemberKind::Place(it) => it.actor.iter().chain([&it.model]).collect(),
        MemberKind::When { target: Target { kind: TargetKind::State(state), .. }, .. } => {
            vec![state]
        }
        _ => contract(member).and_then(Contract::agent).into_iter().collect(),
    }
}

/// `None` if the member has no form.
pub fn formulas(member: &Member) -> Option<Vec<Formula<'_>>> {
    use MemberKind::*;
    let plain = |label: &str, expr| Formula { label: label.to_owned(), expr, modifier: None };
    fn modifier<'a>(word: &'static str, expr: &'a Option<Expr>) -> Option<Formula<'a>> {
        Some(Formula { label: word.to_owned(), expr: expr.as_ref()?, modifier: Some(word) })
    }
    fn each(each: &Option<ForEach>) -> Option<Formula<'_>> {
        let label = format!("for each {} in", each.as_ref()?.name.text);
        Some(Formula { label, expr: &each.as_ref()?.list, modifier: Some("for") })
    }
    let all = match &member.kind {
        Priority(it)
        | Relevance(it)
        | Blocked(it)
        | Applies(it)
        | Utility(it)
        | Commitment(it)
        | Tick(it)
        | Duration(it)
        | Until(it)
        | Clause { value: it, .. }
        | Expect { condition: it, .. }
        | Measure { value: it, .. }
        | Series { value: it, .. } => {
            vec![Some(plain("", it))]
        }
        Let(it) => vec![Some(plain("", &it.value))],
        Var { first, next, .. } => vec![Some(plain("first", first)), modifier("next", next)],
        When { condition, held_for, target } => {
            let given = match &target.kind {
                TargetKind::Done(value) => value.as_ref().map(|it| plain("giving", it)),
                TargetKind::Fail(reason) => Some(plain("because", reason)),
                _ => None,
            };
            vec![Some(plain("", condition)), modifier("for", held_for), given]
        }
        Place(it) if it.later.is_empty() => vec![
            it.at.as_ref().map(|it| plain("at", it)),
            each(&it.for_each),
            modifier("if", &it.condition),
            modifier("id", &it.id),
        ],
        State { .. } => Vec::new(),
        _ => {
            let it = contract(member)?;
            it.agent().filter(|_| it.others.is_empty() && it.purpose.is_none())?;
            vec![
                modifier("priority", &it.priority),
                each(&it.for_each),
                modifier("if", &it.condition),
                modifier("while", &it.active_while),
                modifier("linger", &it.linger),
                modifier("timeout", &it.timeout),
                modifier("by", &it.by),
                modifier("using", &it.using),
            ]
        }
    };
    Some(all.into_iter().flatten().collect())
}

/// The outermost expressions of a declaration that forms show.
pub fn roots(declaration: &Declaration) -> Vec<&Expr> {
    let definition = match &declaration.kind {
        DeclarationKind::Const { value, .. } => return vec![value],
        DeclarationKind::Function(function) => return vec![&function.body],
        DeclarationKind::Definition(definition) => definition,
        _ => return Vec::new(),
    };
    let members = || Container::of(declaration).into_iter().flat_map(Container::all_members);
    let calls = members().flat_map(invocations).chain(&definition.extends);
    let arguments = calls.flat_map(|it| &it.arguments).map(|it| &it.value);
    let formulas = members().filter_map(formulas).flatten().map(|it| it.expr);
    definition
        .parameters
        .iter()
        .flat_map(|it| &it.default)
        .chain(arguments)
        .chain(formulas)
        .collect()
}

/// The expression with just this range, and the outermost that it lies in.
pub fn expr_at(module: &Module, span: Span) -> Option<(&Expr, &Expr)> {
    let roots = roots(declaration_around(module, span.start)?);
    let root = roots.into_iter().find(|it| holds(it.span, span.start))?;
    Some((root.descendants().into_iter().find(|it| it.span.range() == span.range())?, root))
}

pub fn without_brackets(mut expr: &Expr) -> &Expr {
    while let ExprKind::Parenthesized(inner) = &expr.kind {
        expr = inner;
    }
    expr
}

/// The value of a number that is written out, with its sign, and its unit.
pub fn amount(expr: &Expr) -> Option<(f64, Option<&Unit>)> {
    match &expr.kind {
        ExprKind::Int(value) => Some((*value as f64, None)),
        ExprKind::Number(value) => Some((*value, None)),
        ExprKind::Quantity { value, unit } => Some((*value, Some(unit))),
        ExprKind::Unary { op: UnaryOp::Negate, operand } => amount(operand).map(|it| (-it.0, it.1)),
        _ => None,
    }
}

/// The name and the arguments of a call.
pub fn call(expr: &Expr) -> Option<(&Name, &[Argument])> {
    match &expr.kind {
        ExprKind::Call { callee, arguments } => match &callee.kind {
            ExprKind::Name(name) | ExprKind::Field { name, .. } => Some((name, arguments)),
            _ => None,
        },
        _ => None,
    }
}

/// Arguments, elements or parameters.
pub struct CommaList {
    /// The invocation, the call or the list; for parameters, the definition's name.
    pub owner: Span,
    pub items: Vec<Span>,
    /// Where the brackets start, if they go with the last item.
    pub optional_from: Option<u32>,
}

pub fn comma_lists(declaration: &Declaration) -> Vec<CommaList> {
    let spans = |arguments: &[Argument]| arguments.iter().map(|it| it.span).collect();
    let members = Container::of(declaration).into_iter().flat_map(Container::all_members);
    let extended = definition(declaration).and_then(|it| it.extends.as_ref());
    let invoked = members.flat_map(invocations).chain(extended).map(|it| CommaList {
        owner: it.span,
        items: spans(&it.arguments),
        optional_from: Some(it.path.span.end),
    });
    let declared = definition(declaration).map(|it| CommaList {
        owner: it.name.span,
        items: it.parameters.iter().map(|it| it.span).collect(),
        optional_from: Some(it.name.span.end),
    });
    let inner = roots(declaration).into_iter().flat_map(Expr::descendants).filter_map(|it| {
        let items = match &it.kind {
            ExprKind::Call { arguments, .. } => spans(arguments),
            ExprKind::List(elements) => elements.iter().map(|it| it.span).collect(),
            _ => return None,
        };
        Some(CommaList { owner: it.span, items, optional_from: None })
    });
    invoked.chain(declared).chain(inner).collect()
}

/// The argument that a call gives for the parameter at an index.
pub fn argument_for<'a>(
    arguments: &'a [Argument],
    index: usize,
    name: &str,
) -> Option<&'a Argument> {
    let named = arguments.iter().find(|it| it.name.as_ref().is_some_and(|it| it.text == name));
    named.or(arguments.get(index).filter(|it| it.name.is_none()))
}
