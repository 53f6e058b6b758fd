//! Holds the modules of a program, and finds the declaration that a name stands for.

mod origin;

pub use origin::Origins;

use crate::checker::{Checker, names, with_article};
use crate::codes;
use crate::index::SymbolKind;
use crate::items::ItemId;
use crate::tables::Tables;
use ease_syntax::codes::{FILE_TOO_LARGE, NESTED_TOO_DEEPLY, TOO_MANY_ERRORS};
use ease_syntax::tree::{Declaration, DeclarationKind, Name, Path};
use ease_syntax::{Diagnostic, FileId, Keyword, lexemes};

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, LazyLock};

pub const ROOT: FileId = FileId(0);
pub const PRELUDE: FileId = FileId(1);

const LIMITS_ON_FILES: [&str; 3] = [FILE_TOO_LARGE, NESTED_TOO_DEEPLY, TOO_MANY_ERRORS];

/// What the first release's prelude lacked. In a command, these lose to the names of any module.
const LATER_IN_PRELUDE: [&str; 5] = ["Wait", "contains", "drop", "reverse", "take"];

/// What the first release's modules have gained, or now bring in. In a command, these lose to the
/// names of the program's own modules.
const LATER_IN_MODULES: [&str; 13] = [
    "Detour",
    "Handling",
    "Headway",
    "Swing",
    "TidePlot",
    "detour_after",
    "heading_for",
    "headway_after",
    "hindrance",
    "plot_after",
    "reckoned",
    "swing_after",
    "unseen_for",
];

type Parsed = (Vec<Arc<Declaration>>, Vec<Diagnostic>);

static PARSED_PRELUDE: LazyLock<Parsed> = LazyLock::new(|| parse(PRELUDE, ease_stdlib::PRELUDE));

/// The latest text and tree of each file. An editor checks a whole program after each edit, and
/// parsing it all would take half of that time.
#[derive(Default)]
pub struct ParseCache(HashMap<FileId, (String, Parsed)>);

impl ParseCache {
    fn parse(&mut self, file: FileId, text: &str) -> Parsed {
        if self.0.get(&file).is_none_or(|known| known.0 != text) {
            self.0.insert(file, (text.to_owned(), parse(file, text)));
        }
        self.0[&file].1.clone()
    }
}

fn parse(file: FileId, text: &str) -> Parsed {
    let ease_syntax::Parsed { module, diagnostics } = ease_syntax::parse(file, text);
    (module.declarations.into_iter().map(Arc::new).collect(), diagnostics)
}

pub fn first_keyword(text: &str) -> Option<Keyword> {
    lexemes(text).first()?.kind.keyword()
}

/// Whether a declaration that could not be parsed is a `use`, or Python's `from module import name`.
fn is_meant_as_import(text: &str) -> bool {
    first_keyword(text) == Some(Keyword::Use) || text.starts_with("from")
}

/// Units have names of their own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Namespace {
    Names,
    Units,
}

#[derive(Clone, Default)]
pub struct Module {
    /// Its key, written as in `use`; empty for the root file.
    pub path: String,
    /// What a [`crate::Finder`] calls its file.
    pub key: String,
    /// The files that it asks for, by the paths that it asks with.
    pub links: BTreeMap<String, FileId>,
    pub is_std: bool,
    /// The module's own declarations, by namespace.
    own: [HashMap<String, ItemId>; 2],
    /// What `use module.{Name}` brings in, by namespace.
    chosen: [HashMap<String, ItemId>; 2],
    /// The modules that are used whole.
    whole: Vec<FileId>,

    /// The used modules, by last name and by full path. `None` could not be read.
    pub qualifiers: HashMap<String, Option<FileId>>,
    /// Names whose `use` failed.
    lost: HashSet<String>,
    /// Whether a module that could not be read might have given any name.
    has_lost_module: bool,
    /// Whether a limit stopped the parser, so that declarations may be missing.
    is_cut_short: bool,
    pub imports: Vec<Arc<Declaration>>,
    /// Where the first test of each name stands.
    pub tests: HashMap<String, ease_syntax::Span>,
    pub has_unchecked_tests: bool,
}

/// The outcome of looking for a name.
pub enum Found {
    Item(ItemId),
    /// The name cannot be used, and the reason has been reported.
    Broken,
    Nothing,
}

impl Tables {
    /// A text from outside is no module, and sees what the root file sees, or another that is given.
    pub fn module(&self, file: FileId) -> &Module {
        self.modules.get(file.0 as usize).unwrap_or(&self.modules[self.outside_home.0 as usize])
    }

    pub fn prelude_item(&self, name: &str) -> ItemId {
        self.module(PRELUDE).own[Namespace::Names as usize][name]
    }

    pub fn uses_whole(&self, file: FileId, path: &str) -> bool {
        self.module(file).whole.iter().any(|&used| self.module(used).path == path)
    }

    /// Whether a failed `use` might have given this name.
    pub fn may_be_lost(&self, name: &Name) -> bool {
        let module = self.module(name.span.file);
        module.has_lost_module || module.is_cut_short || module.lost.contains(&name.text)
    }

    fn is_public(&self, item: ItemId) -> bool {
        let symbol = self.symbol(self.items[item.0].symbol);
        symbol.span.file != PRELUDE || symbol.doc.is_some()
    }

    /// The nearest declaration of a name, and another that is as near.
    pub fn visible_item(&self, name: &Name, space: Namespace) -> (Option<ItemId>, Option<ItemId>) {
        let (module, space) = (self.module(name.span.file), space as usize);
        let own = |file| self.module(file).own[space].get(&name.text).copied();
        let chosen = || module.chosen[space].get(&name.text).copied();
        if let Some(item) = own(name.span.file).or_else(chosen) {
            return (Some(item), None);
        }
        let is_command = self.command_file == Some(name.span.file);
        for is_std in [false, true] {
            if is_std && is_command && LATER_IN_MODULES.contains(&name.text.as_str()) {
                let files = (0..self.modules.len() as u32).map(FileId);
                let mut own_files = files.filter(|&it| it != PRELUDE && !self.module(it).is_std);
                if let Some(item) = own_files.find_map(own) {
                    return (Some(item), None);
                }
            }
            let files = module.whole.iter().filter(|&&file| self.module(file).is_std == is_std);
            let mut found = files.filter_map(|&file| own(file));
            if let Some(item) = found.next() {
                return (Some(item), found.next());
            }
        }
        let elsewhere =
            || is_command.then(|| self.items_by_name[space].get(&name.text).copied())?;
        let always = own(PRELUDE).filter(|&item| self.is_public(item));
        match LATER_IN_PRELUDE.contains(&name.text.as_str()) {
            true => (elsewhere().or(always), None),
            false => (always.or_else(elsewhere), None),
        }
    }

    /// Every declaration that a bare name in `file` can reach.
    pub fn visible_items(
        &self,
        file: FileId,
        space: Namespace,
    ) -> impl Iterator<Item = (&str, SymbolKind)> {
        let module = self.module(file);
        let reached = if self.command_file == Some(file) { self.modules.len() as u32 } else { 0 };
        let elsewhere = (0..reached).map(FileId).filter(|&it| it != PRELUDE);
        let files = module.whole.iter().copied().chain(elsewhere).chain([file, PRELUDE]);
        let tables = files.map(move |file| &self.module(file).own[space as usize]);
        (tables.chain([&module.chosen[space as usize]]).flatten())
            .filter(|&(_, &item)| self.is_public(item))
            .map(|(name, &item)| (name.as_str(), self.item_kind(item)))
    }
}

impl Checker {
    pub fn add_module(
        &mut self,
        name: String,
        path: &str,
        text: &str,
        cache: &mut ParseCache,
    ) -> FileId {
        let file = self.tables.sources.add(name, text);
        let (declarations, diagnostics) = if file == PRELUDE && text == ease_stdlib::PRELUDE {
            PARSED_PRELUDE.clone()
        } else {
            cache.parse(file, text)
        };
        let is_cut_short = diagnostics.iter().any(|it| LIMITS_ON_FILES.contains(&it.code));
        self.diagnostics.reported.extend(diagnostics);
        let is_std = path.split('.').next() == Some("std");
        let mut module =
            Module { path: path.to_owned(), is_std, is_cut_short, ..Module::default() };
        for declaration in declarations {
            let Some(name) = declaration.name() else {
                match declaration.kind {
                    DeclarationKind::Use { .. } => module.imports.push(declaration),
                    DeclarationKind::Origin { .. } => self.tables.origins.add(declaration),
                    DeclarationKind::Definition(ref test) => {
                        self.add_test(&mut module, &test.name, &declaration)
                    }
                    _ => {
                        let text = self.source(declaration.span);
                        module.has_lost_module |= is_meant_as_import(text);
                    }
                }
                continue;
            };
            let item = self.add_item(name, &declaration);
            let is_unit = match declaration.kind {
                DeclarationKind::Error { .. } => {
                    first_keyword(self.source(declaration.span)) == Some(Keyword::Unit)
                }
                _ => matches!(declaration.kind, DeclarationKind::Unit { .. }),
            };
            if file != PRELUDE {
                self.tables.items_by_name[usize::from(is_unit)]
                    .get_or_insert(name.text.clone(), item);
            }
            match *module.own[usize::from(is_unit)].entry(name.text.clone()).or_insert(item) {
                first if first == item => {}
                first if file == PRELUDE => self.tables.items[first.0].overloads.push(item),
                first => self.report_duplicate(name, self.tables.items[first.0].symbol),
            }
        }
        self.tables.modules.push(module);
        file
    }

    pub fn import(
        &mut self,
        into: usize,
        path: &Path,
        file: Option<FileId>,
        only: Option<&[Name]>,
    ) {
        let file = file.filter(|&file| !self.module(file).is_cut_short);
        let module = &mut self.tables.modules[into];
        module.qualifiers.entry(path.name().text.clone()).or_insert(file);
        module.qualifiers.insert(path.to_string(), file);
        match (file, only) {
            (None, None) => module.has_lost_module = true,
            (Some(file), None) if !module.whole.contains(&file) => module.whole.push(file),
            _ => {}
        }
        for name in only.unwrap_or_default() {
            let find = |space: usize| self.module(file?).own[space].get(&name.text).copied();
            let found = [find(0), find(1)];
            if found == [None; 2] {
                self.tables.modules[into].lost.insert(name.text.clone());
                file.inspect(|&file| self.report_not_in_module(file, name));
            }
            for (space, item) in found.into_iter().enumerate() {
                let Some(item) = item else { continue };
                self.refer(name, self.tables.items[item.0].symbol);
                let chosen = &mut self.tables.modules[into].chosen[space];
                let first = *chosen.entry(name.text.clone()).or_insert(item);
                if first != item {
                    self.report_duplicate(name, self.tables.items[first.0].symbol);
                }
            }
        }
    }

    /// Looks for a bare name from the file that it stands in.
    pub fn find_item(&mut self, name: &Name, space: Namespace) -> Found {
        let (item, rival) = self.visible_item(name, space);
        let Some(item) = item else { return Found::Nothing };
        if let Some(rival) = rival {
            // The path by which this file uses a module need not be the module's own.
            let home = |item: ItemId| {
                let file = self.tables.items[item.0].declaration.span.file;
                let used = self.module(name.span.file).qualifiers.iter();
                let paths = used.filter(|it| *it.1 == Some(file)).map(|it| it.0);
                paths.max_by_key(|it| (it.len(), *it)).unwrap_or(&self.module(file).path)
            };
            let (one, other, text) = (home(item), home(rival), &name.text);
            let message = format!("both `{one}` and `{other}` have a `{text}`");
            let help = format!("say which you mean, with `use {one}.{{{text}}}`");
            self.error_with_help(codes::AMBIGUOUS_NAME, name.span, message, help);
            return Found::Broken;
        }
        self.refer(name, self.tables.items[item.0].symbol);
        Found::Item(item)
    }

    /// `module.name`
    pub fn item_in_module(&mut self, file: FileId, name: &Name) -> Option<ItemId> {
        let item = self.module(file).own[Namespace::Names as usize].get(&name.text).copied();
        match item {
            Some(item) => self.refer(name, self.tables.items[item.0].symbol),
            None => self.report_not_in_module(file, name),
        }
        item
    }

    fn report_not_in_module(&mut self, file: FileId, name: &Name) {
        let module = self.module(file);
        let message =
            format!("`{}` has nothing called `{}`", self.tables.sources.name(file.0), name.text);
        let known = || module.own.iter().flat_map(names);
        self.report(self.not_among(codes::UNKNOWN_NAME, name, message, known));
    }

    /// Looks for `name` or `module.name`.
    pub fn find_path(&mut self, qualifier: &[Name], name: &Name) -> Found {
        let (Some(first), Some(last)) = (qualifier.first(), qualifier.last()) else {
            return self.find_item(name, Namespace::Names);
        };
        let text = qualifier.iter().map(|it| it.text.as_str()).collect::<Vec<_>>().join(".");
        let qualifiers = &self.module(name.span.file).qualifiers;
        match qualifiers.get(&text) {
            Some(&file) => (file.and_then(|file| self.item_in_module(file, name)))
                .map_or(Found::Broken, Found::Item),
            None if self.may_be_lost(first) => Found::Broken,
            None => {
                let message = format!("this file uses no module called `{text}`");
                let whole = Name { text, span: first.span.to(last.span) };
                let known = || names(qualifiers);
                self.report(self.not_among(codes::UNKNOWN_MODULE, &whole, message, known));
                Found::Broken
            }
        }
    }

    /// The declaration at `path`, which must be one of the `kinds` that an author calls `what`.
    pub fn expect_item(&mut self, path: &Path, what: &str, kinds: &[SymbolKind]) -> Option<ItemId> {
        let name = path.name();
        match self.find_path(path.qualifier(), name) {
            Found::Item(item) if kinds.contains(&self.item_kind(item)) => return Some(item),
            Found::Item(item) => self.report_wrong_kind(item, name, &with_article(what)),
            Found::Nothing if !self.may_be_lost(name) => {
                let message = format!("there is no {what} called `{}`", name.text);
                let known = || {
                    let visible = self.visible_items(name.span.file, Namespace::Names);
                    visible
                        .filter(|(_, kind)| kinds.contains(kind) && *kind != SymbolKind::Alias)
                        .map(|(name, _)| name)
                };
                self.report(self.not_among(codes::UNKNOWN_DEFINITION, name, message, known));
            }
            _ => {}
        }
        self.diagnostics.failures += 1;
        None
    }

    pub fn report_wrong_kind(&mut self, item: ItemId, name: &Name, wanted: &str) {
        use ease_syntax::tree::DefinitionKind;
        let kind = self.item_kind(item);
        let message = format!(
            "`{}` is {}, but {wanted} is needed here",
            name.text,
            with_article(kind.word())
        );
        let diagnostic = Diagnostic::error(codes::WRONG_KIND_OF_NAME, name.span, message);
        match kind {
            SymbolKind::Broken => self.diagnostics.failures += 1,
            SymbolKind::Definition(DefinitionKind::Actor) if wanted == "a body" => self.report(
                diagnostic.with_help(format!("name the body that `{0}` is for; a test can then say `contract {0}`", name.text)),
            ),
            SymbolKind::Definition(DefinitionKind::Model) if wanted == "a type" => self.report(
                diagnostic.with_help("take the entity that it shows or, of a prediction, the values, as in `[later.position for later in path]`"),
            ),
            SymbolKind::Definition(DefinitionKind::Actor) => self.report(
                diagnostic.with_help("an actor is the root of its agents: place it with `place Actor in Model`, or make it a `manager` to contract it"),
            ),
            _ => self.report(diagnostic),
        }
    }
}
