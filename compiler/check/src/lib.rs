//! The checker of ease: names, types, dimensions and lowering (internal).
//!
//! One walk checks and lowers. Each declaration and cell is worked out when it is first used, so
//! their order does not matter and a callee is lowered before its caller. Whatever is wrong becomes
//! a value of the error type, which everything else accepts in silence.
//!
//! The walk fills tables, which are then frozen into a [`Checked`]. The lints and every tool ask
//! that, and a command from outside is checked in an overlay on it.

mod builder;
mod bundle;
mod checker;
pub mod codes;
mod declared;
mod definitions;
mod diagnostics;
mod explanations;
mod expr;
mod externs;
mod finder;
mod index;
mod items;
mod lint;
mod loading;
mod modules;
mod outside;
mod project;
mod root_causes;
mod settings;
mod signature;
mod sources;
mod survey;
mod tables;
mod tunables;
mod types;
mod units;
mod value;

pub use bundle::Bundle;
use checker::Checker;
pub use declared::Declared;
pub use definitions::{ActorCost, JointGroup, Test, TestTick};
use ease_ir::{AgentId, BodyId, Command, Dimension, Limits, Program, ScenarioId, Stored, Unit};
pub use ease_stdlib::Std;
use ease_syntax::Diagnostic;
use ease_syntax::tree::DefinitionKind;
pub use explanations::{CodePage, explain, explanations};
pub use finder::{ByLoader, FaultyManifest, Finder, Location, Unfound};
pub use index::{AtCursor, CURSOR, Index, Suggestion, Symbol, SymbolId, SymbolKind};
pub use modules::{PRELUDE, ParseCache};
pub use outside::{Setting, TextError};
pub use project::{Disk, MANIFEST, Project, is_library_name};
pub use sources::{Loader, Sources};
use std::sync::Arc;
pub use survey::{Call, Choice, Fitter, Given, HOLE, Import, Survey, Word, in_words};
use tables::Tables;
pub use tunables::{Tunable, TunableKind};

/// The model of a program, with everything that is wrong with it. It never changes.
pub struct Checked {
    tables: Tables,
    diagnostics: Vec<Diagnostic>,
    has_errors: bool,
    settings: Arc<settings::Settings>,
}

/// A question about a goal or an agent, from outside the source.
pub struct Task {
    /// The program, with the function added.
    pub program: Program,
    pub agent: AgentId,
    /// Takes the entities that were shown, and gives the operands of an [`ease_ir::Rehearsal`].
    pub operands: ease_ir::FunctionId,
    pub has_any_tool: bool,
}

/// Checks a file and the modules that it uses.
pub fn check(root_name: &str, root_text: &str, loader: &dyn Loader) -> Checked {
    check_with(&Std::default(), Limits::default(), root_name, root_text, loader)
}

/// Like [`check`], with another version of `std` or other limits.
pub fn check_with(
    std: &Std,
    limits: Limits,
    root_name: &str,
    root_text: &str,
    loader: &dyn Loader,
) -> Checked {
    check_found(std, limits, root_name, root_text, &mut ByLoader::new(root_name, loader))
}

/// Like [`check_with`], for a program that may have libraries.
pub fn check_found(
    std: &Std,
    limits: Limits,
    root_name: &str,
    root_text: &str,
    finder: &mut dyn Finder,
) -> Checked {
    let mut checker = Checker::fresh(std, limits);
    checker.resolve_program(root_name, root_text, finder, &mut ParseCache::default());
    if !checker.diagnostics.has_errors() {
        checker.resolve_rest_of_prelude();
    }
    Checked::new(checker)
}

/// Like [`check`], for an editor, which checks often and gives no commands. It parses only the files
/// that have changed, and checks only as much of the prelude as the program uses. It checks the
/// tests of modules too.
pub fn recheck(
    cache: &mut ParseCache,
    root_name: &str,
    root_text: &str,
    finder: &mut dyn Finder,
) -> Checked {
    let mut checker = Checker::fresh(&Std::default(), Limits::default());
    checker.checks_all_tests = true;
    checker.resolve_program(root_name, root_text, finder, cache);
    Checked::new(checker)
}

impl Checked {
    fn new(mut checker: Checker) -> Self {
        checker.blame_decimal_commas();
        checker.blame_forgotten_modules();
        checker.blame_first_instance_too_many();
        let Checker { mut tables, mut diagnostics, command_targets, settings, .. } = checker;
        tables.freeze();
        let has_errors = diagnostics.has_errors();
        if !has_errors {
            diagnostics.reported.extend(tables.lint(&command_targets));
            // Any earlier, and the lints would see each expectation twice.
            tables.program.add_margins();
        }
        tables.program.freeze();
        Self {
            tables,
            diagnostics: diagnostics.into_sorted(),
            has_errors,
            settings: Arc::new(settings),
        }
    }

    pub fn sources(&self) -> &Sources {
        &self.tables.sources
    }

    /// The version of `std` that it was checked with.
    pub fn std(&self) -> &Std {
        &self.tables.std
    }

    pub fn limits(&self) -> Limits {
        self.tables.program.limits
    }

    /// Sorted by place.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// `None` if there is any error.
    pub fn program(&self) -> Option<&Program> {
        (!self.has_errors).then_some(&self.tables.program)
    }

    /// What each name stands for, even in a program with errors.
    pub fn index(&self) -> &Index {
        &self.tables.index
    }

    /// The root file's scenarios, in source order.
    pub fn scenarios(&self) -> Vec<ScenarioId> {
        let scenarios = self.tables.program.scenarios.iter();
        scenarios.filter(|(_, scenario)| scenario.span.file == 0).map(|(id, _)| id).collect()
    }

    /// The root file's actors in source order, or none if there is any error.
    pub fn costs(&self) -> Vec<ActorCost<'_>> {
        if self.has_errors { Vec::new() } else { self.tables.costs() }
    }

    /// Checks and evaluates a call such as `Ferry(route: [])`, giving all the parameters as a tuple.
    pub fn actor_call(&self, text: &str) -> Result<(AgentId, Stored), TextError> {
        self.call(text, DefinitionKind::Actor).map(|(id, arguments)| (AgentId(id), arguments))
    }

    /// Like [`Self::actor_call`], for a scenario.
    pub fn scenario_call(&self, text: &str) -> Result<(ScenarioId, Stored), TextError> {
        self.call(text, DefinitionKind::Scenario).map(|(id, arguments)| (ScenarioId(id), arguments))
    }

    /// Checks a command, or an order's phrase. The program that it gives also has the command's functions.
    pub fn command(&self, body: BodyId, text: &str) -> Result<(Program, Command), TextError> {
        self.overlay()?.outside_command(body, text)
    }

    /// Checks a task such as `Open(fridge) using any`, which may name some entities.
    pub fn task(
        &self,
        body: BodyId,
        text: &str,
        shown: &[(&str, ease_ir::RecordId)],
    ) -> Result<Task, TextError> {
        self.overlay()?.outside_task(body, text, shown)
    }

    /// Checks a condition on a body. The program that it gives also has the condition's function.
    pub fn condition(
        &self,
        body: BodyId,
        text: &str,
    ) -> Result<(Program, ease_ir::FunctionId), TextError> {
        self.overlay()?.outside_condition(body, text)
    }

    /// Checks values for factories, such as `heading = 90 deg`, giving each with its factory's index.
    pub fn candidates(&self, body: BodyId, text: &str) -> Result<Vec<(usize, Stored)>, TextError> {
        self.overlay()?.outside_settings(body, text)
    }

    /// The engineer or manager of this name that can work in a body, from `module` if that has one.
    pub fn spawnable(&self, body: BodyId, name: &str, module: Option<&str>) -> Option<AgentId> {
        self.tables.spawnable(self.tables.body_scope(body)?, name, module)
    }

    /// A file's path as `use` writes it; empty for the root file.
    pub fn module_path(&self, file: u32) -> &str {
        &self.tables.modules[file as usize].path
    }

    /// The phrases of all the orders.
    pub fn phrases(&self) -> impl Iterator<Item = &str> {
        self.tables.phrases()
    }

    /// The unit that the root file writes most for a dimension; if it writes none, a module's.
    pub fn usual_unit(&self, dimension: Dimension) -> Option<Unit> {
        self.tables.usual_unit(dimension)
    }

    fn call(&self, text: &str, kind: DefinitionKind) -> Result<(u32, Stored), TextError> {
        self.overlay()?.outside_call(text, kind)
    }

    /// A checker for one text from outside. It shares the frozen tables, and adds to its own tails.
    fn overlay(&self) -> Result<Checker, TextError> {
        if self.has_errors {
            Err(TextError::ProgramHasErrors)
        } else {
            Ok(Checker::new(self.tables.clone()))
        }
    }
}
