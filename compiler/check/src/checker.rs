//! The checker's state, how it reports, and how it works things out on demand.

use crate::builder::{Evaluator, FunctionBuilder};
use crate::definitions::CommandTargets;
use crate::diagnostics::Diagnostics;
use crate::index::SymbolId;
use crate::modules::ParseCache;
use crate::settings::Settings;
use crate::tables::Tables;
use crate::{Finder, Std, codes};
use ease_ir::{Limits, with_stack};
use ease_syntax::tree::Name;
use ease_syntax::{Diagnostic, Span, closest};
use std::collections::HashMap;

/// Looking for a likely name takes a pass over all names, so it stops after this many in all.
const NAMES_COMPARED: usize = 300_000;

/// Names in one list in a message.
const LISTED: usize = 12;

/// One check, of a program or of a text from outside. Only its tables and diagnostics outlast it.
pub struct Checker {
    pub tables: Tables,
    pub diagnostics: Diagnostics,
    /// The function that is being built.
    pub builder: FunctionBuilder,
    pub evaluator: Evaluator,
    pub settings: Settings,
    pub command_targets: CommandTargets,
    /// The record as which a model reads each action.
    pub action_records: HashMap<SymbolId, ease_ir::RecordId>,
    /// A text from outside builds its lists and texts when it runs, since adding one to the constants
    /// of a frozen program would copy them all.
    pub builds_lists_when_run: bool,
    /// Whether the tests of modules are checked, as well as the root file's.
    pub checks_all_tests: bool,
    /// What a survey keeps.
    pub(crate) notes: Option<crate::survey::Notes>,
    /// The declarations and members that are being worked out, outermost first.
    in_progress: Vec<Name>,
}

/// The checker answers every question that its tables do.
impl std::ops::Deref for Checker {
    type Target = Tables;

    fn deref(&self) -> &Tables {
        &self.tables
    }
}

#[derive(Clone)]
pub enum Lazy<T> {
    Waiting,
    Busy { depth: usize, is_reported: bool },
    Done(T),
}

impl<T> Lazy<T> {
    pub fn done(&self) -> Option<&T> {
        if let Self::Done(done) = self { Some(done) } else { None }
    }
}

impl Tables {
    pub fn source(&self, span: Span) -> &str {
        self.sources.text(span.file.0).get(span.range()).unwrap_or_default()
    }
}

impl Checker {
    pub fn new(tables: Tables) -> Self {
        Self {
            tables,
            diagnostics: Diagnostics::default(),
            builder: FunctionBuilder::default(),
            evaluator: Evaluator::default(),
            settings: Settings::default(),
            command_targets: CommandTargets::default(),
            action_records: HashMap::new(),
            builds_lists_when_run: false,
            checks_all_tests: false,
            notes: None,
            in_progress: Vec::new(),
        }
    }

    /// A checker for a whole program.
    pub fn fresh(std: &Std, limits: Limits) -> Self {
        let mut checker = Self::new(Tables { std: std.clone(), ..Tables::default() });
        checker.intern_basic_types();
        checker.tables.program.limits = limits;
        checker
    }

    /// Loads a program, and works out all of it.
    pub fn resolve_program(
        &mut self,
        root_name: &str,
        root_text: &str,
        finder: &mut dyn Finder,
        cache: &mut ParseCache,
    ) {
        self.load(root_name, root_text, finder, cache);
        self.resolve_all();
        self.lower_placements_of_models();
        self.link_plans();
        self.lower_effects();
        self.find_idle_goal();
        self.check_combinations();
        self.check_command_paths();
        self.explain_scenarios();
        self.list_kinds();
        self.complete_extended_scenarios();
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.report(diagnostic);
    }

    pub fn error(&mut self, code: &'static str, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error(code, span, message));
    }

    pub fn error_with_help(
        &mut self,
        code: &'static str,
        span: Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) {
        self.report(Diagnostic::error(code, span, message).with_help(help));
    }

    fn can_afford_suggestion(&self) -> bool {
        let names = self.tables.index.symbol_count();
        self.diagnostics.reported.len().saturating_mul(names) < NAMES_COMPARED
    }

    /// An error on `name`, with the likeliest of the `known` names as its fix.
    pub fn misspelt<'a, I: IntoIterator<Item = &'a str>>(
        &'a self,
        code: &'static str,
        name: &Name,
        message: String,
        known: impl FnOnce() -> I,
    ) -> Diagnostic {
        let likely = self.can_afford_suggestion().then(|| closest(&name.text, known())).flatten();
        Diagnostic::error(code, name.span, message).with_suggestion(likely)
    }

    /// Like [`Self::misspelt`], where the names are few enough to list if none is close.
    pub fn not_among<'a, I: IntoIterator<Item = &'a str>>(
        &'a self,
        code: &'static str,
        name: &Name,
        message: String,
        known: impl Fn() -> I,
    ) -> Diagnostic {
        let diagnostic = self.misspelt(code, name, message, &known);
        if !diagnostic.help.is_empty() || !self.can_afford_suggestion() {
            return diagnostic;
        }
        let mut names: Vec<&str> = known().into_iter().collect();
        names.sort_unstable();
        names.dedup();
        match names.len() {
            0 => diagnostic,
            1 => diagnostic.with_help(format!("there is only {}", listing(names))),
            _ => diagnostic.with_help(format!("there are {}", listing(names))),
        }
    }

    pub fn report_duplicate(&mut self, name: &Name, first: SymbolId) {
        let first = self.symbol(first);
        let message =
            format!("there is already {} called `{}`", with_article(first.kind.word()), name.text);
        let diagnostic = Diagnostic::error(codes::DUPLICATE_NAME, name.span, message)
            .with_label(first.span, "declared here")
            .with_help("give one of them another name");
        self.report(diagnostic);
    }

    /// Works out the declaration or member in `slot` unless that has been done. `None` means that it
    /// depends on itself. Borrowing a frozen slot copies its table, so ask [`Lazy::done`] first.
    pub fn force<T: Clone>(
        &mut self,
        slot: impl Fn(&mut Self) -> &mut Lazy<T>,
        symbol: SymbolId,
        used_at: Span,
        work: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        let depth = self.in_progress.len();
        match slot(self) {
            Lazy::Done(done) => return Some(done.clone()),
            Lazy::Busy { depth, is_reported } => {
                let depth = *depth;
                if !std::mem::replace(is_reported, true) {
                    self.report_cycle(depth, used_at);
                }
                self.diagnostics.failures += 1;
                return None;
            }
            waiting => *waiting = Lazy::Busy { depth, is_reported: false },
        }
        let symbol = self.symbol(symbol);
        self.in_progress.push(Name { text: symbol.name.clone(), span: symbol.span });
        let (done, _) = with_stack(|| self.within(FunctionBuilder::default(), work));
        self.in_progress.pop();
        *slot(self) = Lazy::Done(done.clone());
        Some(done)
    }

    pub fn cell_in_progress(&self) -> &str {
        self.in_progress.last().map_or("", |name| &name.text)
    }

    fn report_cycle(&mut self, depth: usize, used_at: Span) {
        let cycle = &self.in_progress[depth..];
        let first = &cycle[0].text;
        let shown = &cycle[..cycle.len().min(LISTED)];
        let mut path: Vec<&str> = shown.iter().map(|name| name.text.as_str()).collect();
        path.extend((cycle.len() > LISTED).then_some("..."));
        let mut diagnostic =
            Diagnostic::error(codes::CYCLE, used_at, format!("`{first}` depends on itself"))
                .with_help(format!("the cycle is {} -> {first}", path.join(" -> ")));
        for (name, next) in shown.iter().zip(cycle.iter().cycle().skip(1)) {
            diagnostic = diagnostic.with_label(name.span, format!("this needs `{}`", next.text));
        }
        self.report(diagnostic);
    }
}

/// `noun` with "a" or "an".
pub fn with_article(noun: &str) -> String {
    let has_vowel = noun.starts_with(['a', 'e', 'i', 'o', 'A', 'E', 'I', 'O']);
    format!("{} {noun}", if has_vowel { "an" } else { "a" })
}

/// "`a`, `b` and `c`", cut short if there are many.
pub fn listing<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names = names.into_iter();
    let mut shown: Vec<_> = names.by_ref().take(LISTED).map(|name| format!("`{name}`")).collect();
    let last = match names.count() {
        0 => shown.pop().unwrap_or_default(),
        rest => format!("{rest} more"),
    };
    if shown.is_empty() { last } else { format!("{} and {last}", shown.join(", ")) }
}

/// The names that a table holds. Their order means nothing.
pub fn names<T>(table: &HashMap<String, T>) -> impl Iterator<Item = &str> {
    table.keys().map(String::as_str)
}
