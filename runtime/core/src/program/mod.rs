//! A compiled program, shared by all its actors.

pub(crate) mod admissions;
mod display;
pub(crate) mod error;
pub(crate) mod event;
pub(crate) mod files;
mod settings;
pub(crate) mod traits;

use crate::{Diagnostic, Error, Loader};
use admissions::Admissions;
use ease_check::{Checked, Std};
use ease_ir::{AgentId, BodyId, FunctionId, Limits};
use ease_jit::Native;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};
use traits::Traits;

/// What runs a program. Both give the same bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// Native code.
    #[default]
    Jit,
    /// The slow reference, which tries every candidate.
    Interpreter,
}

/// Cheap to clone, and to share between threads.
#[derive(Clone)]
pub struct Program(Arc<Compiled>);

struct Compiled {
    checked: Arc<Checked>,
    native: Arc<Native>,
    traits: Arc<[Traits]>,
    admissions: Admissions,
    /// Where each file's lines after the first start, once a failure has needed one.
    line_starts: Arc<[OnceLock<Vec<u32>>]>,
    /// If a call has set some of its values, the program as it is written.
    written: Option<Program>,
    /// The latest compilations for such calls.
    with_settings: Mutex<Vec<Program>>,
}

impl Program {
    /// Checks a file, and the modules that it uses.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load_within(path, Limits::default())
    }

    /// Like [`Self::load`], with the limits that the check and all its actors and worlds are held to.
    pub fn load_within(path: impl AsRef<Path>, limits: Limits) -> Result<Self, Error> {
        let path = path.as_ref();
        let (checked, _) = files::check(path, limits)
            .map_err(|reason| Error::File(format!("cannot read `{}`: {reason}", path.display())))?;
        Self::from_checked(Arc::new(checked))
    }

    /// Checks `source` and the modules that it uses. `name` is the file's name in messages.
    pub fn compile(name: &str, source: &str, modules: &dyn Loader) -> Result<Self, Error> {
        Self::compile_within(name, source, modules, Limits::default())
    }

    /// Like [`Self::compile`], with the limits that the check and all its actors and worlds are held to.
    pub fn compile_within(
        name: &str,
        source: &str,
        modules: &dyn Loader,
        limits: Limits,
    ) -> Result<Self, Error> {
        let checked = ease_check::check_with(&Std::default(), limits, name, source, modules);
        Self::from_checked(Arc::new(checked))
    }

    pub fn warnings(&self) -> Vec<Diagnostic> {
        Diagnostic::all_of(self.checked())
    }

    pub fn from_checked(checked: Arc<Checked>) -> Result<Self, Error> {
        let program =
            checked.program().ok_or_else(|| Error::Source(Diagnostic::all_of(&checked)))?;
        let (native, admissions) = (Arc::new(Native::new(program)), Admissions::new(program));
        let traits = program.agents.iter().map(|(_, it)| Traits::of(&program.types, it)).collect();
        let line_starts = vec![OnceLock::new(); checked.sources().len()].into();
        let (written, with_settings) = Default::default();
        Ok(Self(Arc::new(Compiled {
            checked,
            native,
            traits,
            admissions,
            line_starts,
            written,
            with_settings,
        })))
    }

    /// The line on which a span starts. Every agent may fail in one tick, so a file is read only once.
    pub fn line_of(&self, span: ease_ir::Span) -> u32 {
        let starts = self.0.line_starts[span.file as usize].get_or_init(|| {
            let index = ease_syntax::LineIndex::new(self.checked().sources().text(span.file));
            (2..).map_while(|line| index.offset(line, 1)).collect()
        });
        1 + starts.partition_point(|&start| start <= span.start) as u32
    }

    pub fn checked(&self) -> &Checked {
        &self.0.checked
    }

    pub fn ir(&self) -> &ease_ir::Program {
        self.0.checked.program().expect("only a program without errors is compiled")
    }

    /// Compiles whatever of a body, some agents with all that they contract, and `others` is not yet native.
    pub fn prepare(
        &self,
        backend: Backend,
        body: Option<BodyId>,
        agents: impl IntoIterator<Item = AgentId>,
        others: impl IntoIterator<Item = FunctionId>,
    ) -> Result<(), Error> {
        let Some(native) = self.native(backend) else { return Ok(()) };
        let ir = self.ir();
        let mut functions: Vec<FunctionId> = others.into_iter().collect();
        functions.extend(body.iter().flat_map(|&body| ir.bodies[body].functions()));
        let mut clauses = Vec::new();
        functions
            .extend(ir.effects.iter().filter(|it| ir.is_within(body, it.body)).map(|it| it.value));
        let rehearsed = ir.rehearsed.iter().copied().filter(|&agent| ir.suits(agent, body));
        for agent in ir.reachable_agents(body, agents.into_iter().chain(rehearsed)) {
            functions.extend(ir.agents[agent].functions());
            let own = ir.agents[agent].clauses.iter();
            clauses.extend(own.filter_map(|clause| Some((body?, &clause.item))));
        }
        native.compile(ir, &functions, &clauses).map_err(Error::Native)
    }

    /// A file's name that is the same wherever the program and its libraries lie.
    pub(crate) fn module_name(&self, file: u32) -> &str {
        self.checked().file_key(file)
    }

    /// Indexed by [`AgentId`].
    pub(crate) fn traits(&self) -> &[Traits] {
        &self.0.traits
    }

    pub(crate) fn admissions(&self) -> &Admissions {
        &self.0.admissions
    }

    /// Whether it is the very same compilation.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn native(&self, backend: Backend) -> Option<&Native> {
        (backend == Backend::Jit).then_some(&*self.0.native)
    }
}
