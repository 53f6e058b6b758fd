//! Bodies, agents, models and scenarios: the declarations that have members.

mod agent;
mod availability;
mod body;
mod clauses;
mod commands;
mod declare;
mod delegation;
mod expectations;
mod factory;
mod goals;
mod groups;
mod inheritance;
mod intentions;
mod jobs;
mod leaving;
mod members;
mod model;
mod motions;
mod orders;
mod replacing;
mod resources;
mod results;
mod scenario;
mod senses;
mod sensors;
mod teams;
mod testing;
mod views;

pub use commands::{CommandScope, CommandTargets};
pub use groups::{ActorCost, ActorInBody, JointGroup};
pub use intentions::{TaskQuestion, is_any};
pub use jobs::{JobLookup, STATUS, Worker};
pub use members::{Member, MemberId};
pub use orders::normalised_phrase;
pub use testing::{Test, TestTick};
pub use views::{AgentPath, ViewInfo};

use crate::builder::{Enclosing, FunctionBuilder, Role};
use crate::checker::Checker;
use crate::codes;
use crate::index::{SymbolId, SymbolKind};
use crate::items::Resolved;
use crate::signature::Signature;
use crate::tables::Tables;
use crate::types::Ty;
use declare::MemberRef;
use ease_ir::{self as ir, FunctionId, ModelId, agent_frame, body_frame};
use ease_syntax::tree::{self, Declaration, Definition, DefinitionKind, Expr, Path};
use ease_syntax::{Diagnostic, Keyword, Span};
use jobs::Job;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

pub const AGENTS: [DefinitionKind; 3] =
    [DefinitionKind::Engineer, DefinitionKind::Manager, DefinitionKind::Actor];

/// What a contract can name.
const CONTRACTABLE: [DefinitionKind; 3] =
    [DefinitionKind::Engineer, DefinitionKind::Manager, DefinitionKind::Goal];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ScopeId(usize);

type Names = HashMap<String, MemberId>;

/// One definition, and what its names stand for. A body's tables hold its parent's entries too.
#[derive(Clone)]
pub struct Scope {
    pub kind: DefinitionKind,
    pub name: String,
    /// The definition's index in the program's table of bodies, agents, orders or scenarios.
    pub index: u32,
    pub signature: Arc<Signature>,
    /// The body that it is written for; of a body, itself.
    pub body: Option<ScopeId>,
    /// Parameters, cells, memory, sensors, and named contracts and placements.
    pub names: Names,
    /// What `out` reaches.
    pub decisions: Names,
    pub factories: HashMap<String, usize>,
    pub states: Vec<State>,
    pub states_by_name: HashMap<String, usize>,
    /// For a name that is declared in a state, that state.
    pub state_of_name: HashMap<String, String>,
    pub jobs_by_name: HashMap<String, Vec<usize>>,
    name_span: Span,
    /// The name with its module's path in front.
    qualified_name: String,
    pub declaration: Arc<Declaration>,
    /// The body, the model or the scenario that it extends.
    pub parent: Option<ScopeId>,
    /// By the index of a model's member, the inherited one that it replaces.
    replaced: HashMap<usize, MemberId>,
    /// What is found while it is lowered, but told only once the program has no errors.
    pub warnings: Vec<Diagnostic>,
    frame_size: usize,
    pub actions: HashMap<String, (usize, SymbolId, Arc<Signature>)>,
    jobs: Vec<Job>,
    jobs_by_state: HashMap<(Option<usize>, String), Vec<usize>>,
    /// The vars, in the order in which their first values can be worked out.
    vars: Vec<(ir::Var, MemberId)>,
    /// The members that are allowed in this kind of definition, in source order.
    members: Vec<(Enclosing, MemberRef)>,
    /// The names of the members that have an error.
    broken: HashSet<String>,
    /// Whether its body or its parent is unknown, so that any name might exist.
    is_uncertain: bool,
    /// Whether a member was left out whose kind cannot be told.
    has_lost_member: bool,
    /// The longest chain of contracts under it.
    depth: usize,
    model: Option<ModelId>,
    /// The vars that hold what each `sense` with `every` last saw, or what a contract gave.
    unnamed_vars: Vec<ir::Var>,
    /// The type of the value that an agent gives when it is done.
    result: Option<Ty>,
    /// By the place of a contract's or a step's title, the slot and type of the var that takes its value.
    results: HashMap<Span, (usize, Ty)>,
    pub is_plan: bool,
    given: Vec<(usize, ir::Given)>,
    /// What a test gives and expects.
    test: Option<Box<Test>>,
    /// The plans of a goal.
    plans: Vec<ScopeId>,
    /// The view of each pair of a model and an actor that a scenario places.
    views: HashMap<(ScopeId, Option<ScopeId>), ir::ViewId>,
}

#[derive(Clone)]
pub struct State {
    pub names: Names,
    pub symbol: SymbolId,
    pub signature: Arc<Signature>,
}

impl Scope {
    fn new(declaration: &Arc<Declaration>, definition: &Definition, module: &str) -> Self {
        let name = &definition.name;
        let is_body_frame =
            matches!(definition.kind, DefinitionKind::Body | DefinitionKind::Scenario);
        Self {
            kind: definition.kind,
            name: name.text.clone(),
            index: 0,
            signature: Arc::default(),
            body: None,
            names: Names::new(),
            decisions: Names::new(),
            factories: HashMap::new(),
            states: Vec::new(),
            states_by_name: HashMap::new(),
            state_of_name: HashMap::new(),
            jobs_by_name: HashMap::new(),
            name_span: name.span,
            qualified_name: format!("{module}.{}", name.text),
            declaration: declaration.clone(),
            parent: None,
            replaced: HashMap::new(),
            warnings: Vec::new(),
            frame_size: if is_body_frame { body_frame::HEADER } else { agent_frame::HEADER },
            actions: HashMap::new(),
            jobs: Vec::new(),
            jobs_by_state: HashMap::new(),
            vars: Vec::new(),
            members: Vec::new(),
            broken: HashSet::new(),
            is_uncertain: false,
            has_lost_member: false,
            result: None,
            results: HashMap::new(),
            is_plan: false,
            given: Vec::new(),
            test: None,
            plans: Vec::new(),
            depth: 0,
            model: None,
            unnamed_vars: Vec::new(),
            views: HashMap::new(),
        }
    }

    fn frame(&self) -> ir::Frame {
        match self.kind {
            DefinitionKind::Body | DefinitionKind::Scenario => ir::Frame::Body,
            _ => ir::Frame::Agent,
        }
    }

    fn allocate(&mut self, width: usize) -> usize {
        self.frame_size += width;
        self.frame_size - width
    }
}

fn opens_with(member: &tree::Member, keyword: Keyword) -> bool {
    Keyword::from_text(&member.keyword.text) == Some(keyword)
}

fn outside_states(scope: ScopeId) -> Enclosing {
    Enclosing { scope: Some(scope), state: None }
}

impl Tables {
    pub fn scope(&self, scope: ScopeId) -> &Scope {
        &self.scopes[scope.0]
    }

    pub fn scope_declared_at(&self, name: Span) -> Option<ScopeId> {
        self.scopes.iter().position(|scope| scope.name_span == name).map(ScopeId)
    }

    pub fn body_scope(&self, body: ir::BodyId) -> Option<ScopeId> {
        self.body_scopes.get(body.0 as usize).copied()
    }

    /// The engineer or manager of this name that can work in a body; the author's own before `std`'s.
    pub fn spawnable(
        &self,
        body: ScopeId,
        name: &str,
        module: Option<&str>,
    ) -> Option<ir::AgentId> {
        let fits = |scope: &&Scope| {
            CONTRACTABLE.contains(&scope.kind)
                && scope.name == name
                && scope.body.is_none_or(|needed| self.lineage(body).any(|it| it == needed))
        };
        let rank = |scope: &&Scope| {
            let home = self.module(scope.name_span.file);
            (Some(home.path.as_str()) != module, home.is_std)
        };
        Some(ir::AgentId(self.scopes.iter().filter(fits).min_by_key(rank)?.index))
    }

    fn own_and_body(&self, scope: ScopeId) -> impl Iterator<Item = &Scope> {
        std::iter::once(scope).chain(self.scope(scope).body).map(|scope| self.scope(scope))
    }

    /// Whether a mistake that has been reported may be why this name is missing.
    pub fn may_have(&self, scope: ScopeId, name: &str) -> bool {
        self.own_and_body(scope).any(|scope| scope.is_uncertain || scope.broken.contains(name))
    }

    /// A name for the draws of a member, which other members and the layout of the text do not change.
    fn draw_site(&self, enclosing: Enclosing, member: &str) -> String {
        let scope = enclosing.scope.map(|scope| self.scope(scope));
        let state = scope
            .zip(enclosing.state)
            .map(|(scope, state)| self.symbol(scope.states[state].symbol));
        let scope = scope.map_or("", |scope| &scope.qualified_name);
        format!("{scope}.{}.{member}", state.map_or("", |state| &state.name))
    }
}

impl Checker {
    fn scope_mut(&mut self, scope: ScopeId) -> &mut Scope {
        &mut self.tables.scopes[scope.0]
    }

    pub fn definition(
        &mut self,
        declaration: &Arc<Declaration>,
        definition: &Definition,
        symbol: SymbolId,
    ) -> ScopeId {
        let scope = ScopeId(self.tables.scopes.len());
        let new = Scope::new(declaration, definition, &self.module(declaration.span.file).path);
        self.tables.scopes.push(new);
        self.refuse_foreign_parts(definition);
        if let (DefinitionKind::Scenario, Some(parent)) = (definition.kind, &definition.extends)
            && self.extend_scenario(scope, definition, parent).is_some()
        {
            return scope;
        }
        if definition.kind == DefinitionKind::Body {
            self.inherit(scope, definition.extends.as_ref().map(|it| &it.path));
            self.hide_sensors(scope, definition);
        } else {
            self.link_body(scope, definition);
            if definition.kind == DefinitionKind::Model {
                self.link_parent_model(scope, definition);
            }
            let signature =
                self.signature(&definition.name.text, &definition.parameters, Enclosing::default());
            self.set_type_text(symbol, self.signature_text(&signature));
            self.scope_mut(scope).signature = Arc::new(signature);
            self.link_goal(scope, definition);
        }
        let parameters =
            self.declare_parameters(outside_states(scope), &self.scope(scope).signature.clone());
        let states = self.declare_members(scope, declaration, definition);
        match definition.kind {
            DefinitionKind::Body => self.lower_body(scope),
            DefinitionKind::Model => self.lower_with_parent(scope, definition, parameters),
            DefinitionKind::Scenario => self.lower_scenario(scope, parameters),
            DefinitionKind::Test => self.lower_test(scope, definition),
            DefinitionKind::Order => self.lower_order(scope, definition),
            _ => self.lower_agent(scope, parameters, states),
        }
        scope
    }

    fn refuse_foreign_parts(&mut self, definition: &Definition) {
        let is_body = definition.kind == DefinitionKind::Body;
        let has_no_body = is_body || definition.kind == DefinitionKind::Scenario;
        let is_contractable = CONTRACTABLE.contains(&definition.kind);
        let parent = definition.extends.as_ref();
        let may_extend = has_no_body || definition.kind == DefinitionKind::Model;
        let parts = [
            (
                definition
                    .parameters
                    .first()
                    .map(|it| it.span)
                    .filter(|_| is_body || definition.kind == DefinitionKind::Test),
                "have parameters",
            ),
            (parent.map(|it| it.span).filter(|_| !may_extend), "extend anything"),
            (
                parent.filter(|it| is_body && it.span != it.path.span).map(|it| it.span),
                "give arguments to the body that it extends",
            ),
            (
                definition.body.as_ref().map(|it| it.span).filter(|_| has_no_body),
                "be written for a body",
            ),
            (
                definition
                    .phrases
                    .first()
                    .map(|it| it.span)
                    .filter(|_| definition.kind != DefinitionKind::Order),
                "have a spoken phrase",
            ),
            (
                definition
                    .goal
                    .as_ref()
                    .map(|it| it.span)
                    .filter(|_| !is_contractable || definition.kind == DefinitionKind::Goal),
                "achieve a goal",
            ),
            (
                definition.result.as_ref().map(|it| it.span).filter(|_| !is_contractable),
                "give a value",
            ),
        ];
        for (span, what) in parts {
            if let Some(span) = span {
                let message = format!(
                    "{} cannot {what}",
                    crate::checker::with_article(definition.kind.keyword())
                );
                self.error(codes::MISPLACED_PART, span, message);
            }
        }
    }

    fn link_body(&mut self, scope: ScopeId, definition: &Definition) {
        let written =
            definition.body.as_ref().filter(|_| definition.kind != DefinitionKind::Scenario);
        let body =
            written.and_then(|path| self.definition_at(path, "body", &[DefinitionKind::Body]));
        let is_missing = definition.kind == DefinitionKind::Actor && written.is_none();
        if is_missing {
            let help = format!(
                "say what it senses and controls, as in `actor {} for Craft`",
                definition.name.text
            );
            self.error_with_help(
                codes::NO_BODY,
                definition.name.span,
                "an actor needs a body",
                help,
            );
        }
        let scope = self.scope_mut(scope);
        (scope.body, scope.is_uncertain) =
            (body, is_missing || written.is_some() && body.is_none());
    }

    /// The definition at `path`, lowered. It must be one of the `kinds` that an author calls `what`.
    pub fn definition_at(
        &mut self,
        path: &Path,
        what: &str,
        kinds: &[DefinitionKind],
    ) -> Option<ScopeId> {
        let kinds: Vec<_> = kinds.iter().map(|&kind| SymbolKind::Definition(kind)).collect();
        let item = self.expect_item(path, what, &kinds)?;
        match self.resolve(item, path.span) {
            Resolved::Definition(scope) => Some(scope),
            _ => None,
        }
    }

    fn contractable_agent(&mut self, path: &Path) -> Option<ScopeId> {
        self.definition_at(path, "agent", &CONTRACTABLE)
    }

    /// The current definition's body. If it has none, `what` is reported as needing one.
    pub fn body_for(&mut self, what: &str, span: Span) -> Option<ScopeId> {
        let scope = self.builder.enclosing.scope.map(|scope| self.scope(scope));
        let help = match scope {
            Some(scope) if scope.body.is_some() || scope.is_uncertain => return scope.body,
            Some(scope) if scope.kind == DefinitionKind::Scenario => {
                "read a placement, as in `own.position`".to_owned()
            }
            Some(scope) => {
                format!("say which body `{}` is for, as in `for Craft` before its `{{`", scope.name)
            }
            None if let Role::Constant(kind) = self.builder.role => {
                format!(
                    "{} is known before the program runs, so use only numbers and constants",
                    kind.noun()
                )
            }
            None => "a function can take what it needs as parameters".to_owned(),
        };
        let message = format!("{what} needs a body, and there is none here");
        let mut diagnostic = Diagnostic::error(codes::NO_BODY, span, message).with_help(help);
        if let Some(scope) = self.builder.enclosing.scope.map(|scope| self.scope_mut(scope))
            && scope.kind != DefinitionKind::Scenario
        {
            diagnostic = diagnostic.with_label(scope.name_span, "this is not `for` any body");
            scope.is_uncertain = true;
        }
        self.report(diagnostic);
        None
    }

    pub fn is_broken_member(&self, name: &str) -> bool {
        let scope = self.builder.enclosing.scope;
        scope.is_some_and(|scope| self.own_and_body(scope).any(|scope| scope.broken.contains(name)))
    }

    /// A function that the engine calls for a value of type `ty`.
    fn entry(&mut self, name: &str, enclosing: Enclosing, expr: &Expr, ty: Ty) -> FunctionId {
        self.function(name, FunctionBuilder::new(enclosing, Role::Plain), |checker| {
            checker.check(expr, ty)
        })
        .id
    }

    /// Whether this is the first member of its kind. If not, that is reported.
    fn is_first_of_kind(&mut self, first: &mut Option<Span>, member: &tree::Member) -> bool {
        let keyword = &member.keyword;
        let Some(first) = *first else {
            *first = Some(keyword.span);
            return true;
        };
        let message = format!("`{}` is given twice", keyword.text);
        let diagnostic =
            ease_syntax::Diagnostic::error(codes::REPEATED_MEMBER, keyword.span, message);
        self.report(diagnostic.with_label(first, "first given here"));
        false
    }
}
