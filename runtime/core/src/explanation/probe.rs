//! An expression that is asked about, perhaps in every tick.

use crate::Program;
use ease_ir::{BodyId, Field, FunctionId, TypeId};
use std::sync::{Arc, Mutex, PoisonError};

/// The program with the expression's function added, or what is wrong with the expression.
pub(crate) type Lowered = Result<Arc<(ease_ir::Program, FunctionId)>, String>;

/// Its copies share one check, which is made again only when the cells that it names change.
#[derive(Clone)]
pub struct Probe {
    pub(crate) text: Arc<str>,
    latest: Arc<Mutex<Option<Check>>>,
}

struct Check {
    program: Program,
    body: BodyId,
    known: Vec<(String, TypeId)>,
    lowered: Lowered,
}

impl Probe {
    pub fn new(text: &str) -> Self {
        Self { text: text.trim().into(), latest: Arc::default() }
    }

    /// `text` is the expression with a word in the place of each `known` cell.
    pub(crate) fn lower(
        &self,
        program: &Program,
        body: BodyId,
        text: &str,
        known: &[Field],
    ) -> Lowered {
        let names = Vec::from_iter(known.iter().map(|it| (it.name.clone(), it.ty)));
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        latest.take_if(|it| !it.program.is(program) || it.body != body || it.known != names);
        let check = latest.get_or_insert_with(|| {
            let lowered = program.checked().expression(body, text, known);
            let lowered = lowered.map(Arc::new).map_err(|error| error.to_string());
            Check { program: program.clone(), body, known: names, lowered }
        });
        check.lowered.clone()
    }
}
