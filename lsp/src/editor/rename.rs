//! Gives something another name everywhere, if the program still means the same afterwards.

use super::references::{Declarations, Programs, mentions, programs_with};
use super::source::is_word;
use super::{Analysis, Origin, Place, Source, View, Workspace};
use ease_syntax::{Diagnostic, FileId, Keyword, Span, edit, line_column};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// The name at an offset, if it can be renamed.
pub fn renamable(workspace: &Workspace, view: &View, offset: usize) -> Result<Place, String> {
    target(workspace, view, offset).map(|(name, ..)| name)
}

/// The places that take the new name, in order.
pub fn rename(
    workspace: &Workspace,
    view: &View,
    offset: usize,
    new: &str,
) -> Result<Vec<Place>, String> {
    let (old, programs, declarations) = target(workspace, view, offset)?;
    if !is_word(new) || new == "_" {
        return Err(format!(
            "`{new}` is not a name: start with a letter, and use only letters, digits and `_`"
        ));
    }
    if Keyword::from_text(new).is_some_and(Keyword::is_strict) {
        return Err(format!("`{new}` is a keyword"));
    }
    let mut places = mentions(&programs, &declarations);
    // `°` stands for `deg` without spelling it.
    places.retain(|place| place.text() == old.text());
    let change = Change::new(&places, old.text(), new);
    let drafts = drafts(&places, new);
    for before in programs.values().filter(|it| is_whole(workspace, it)) {
        refuse_hidden_use(before, old.text())?;
        change.compare(before, &Analysis::new(&workspace.files, before.root(), &drafts))?;
    }
    Ok(places)
}

/// The files of some places that are in order, with a new name in each place.
pub fn drafts(places: &[Place], new: &str) -> Vec<Rc<Source>> {
    let draft = |places: &[Place]| {
        let span = |it: &Place| Span::new(FileId(0), it.range.start as u32, it.range.end as u32);
        let edits: Vec<_> = places.iter().map(|it| (span(it), new.to_owned())).collect();
        let source = &places[0].source;
        Source::new(source.origin.clone(), edit::apply(&source.text, &edits))
    };
    places.chunk_by(|one, other| one.source.origin == other.source.origin).map(draft).collect()
}

/// A module whose own `use` paths need another root is not a program.
fn is_whole(workspace: &Workspace, analysis: &Analysis) -> bool {
    let is_lost = |it: &Diagnostic| it.code == ease_check::codes::UNREADABLE_MODULE;
    !analysis.checked.diagnostics().iter().any(is_lost)
        || workspace.roots(&analysis.root().origin).len() == 1
}

/// The name at an offset, the declarations that must keep its spelling, and the programs that have them.
fn target(
    workspace: &Workspace,
    view: &View,
    offset: usize,
) -> Result<(Place, Programs, Declarations), String> {
    let (span, symbol) =
        view.mention_at(offset).ok_or("only a name that the program declares can be renamed")?;
    let name = view.analysis.place(span);
    if view.analysis.is_std(symbol) {
        return Err(format!("`{}` belongs to the standard library", name.text()));
    }
    let (mut programs, mut declarations) = (Programs::new(), Declarations::new());
    let mut waiting = vec![view.analysis.declaration(symbol).key()];
    // Pairs of declarations that must be spelt alike, such as a sensor and the cell that gives it.
    let mut namesakes = Vec::new();
    while let Some(declared) = waiting.pop() {
        if workspace.files.is_std(&declared.0) {
            let (name, file) = (name.text(), declared.0.name());
            return Err(format!(
                "this must be spelt like `{name}` in the standard library's `{file}`"
            ));
        }
        if !declarations.insert(declared.clone()) {
            continue;
        }
        for (root, analysis) in programs_with(workspace, &declared.0) {
            if programs.insert(root, analysis.clone()).is_none() {
                let key = |symbol| analysis.declaration(symbol).key();
                namesakes.extend(
                    analysis.checked.linked_names().into_iter().map(|(a, b)| [key(a), key(b)]),
                );
            }
        }
        waiting.extend(namesakes.iter().filter(|pair| pair.contains(&declared)).flatten().cloned());
    }
    Ok((name, programs, declarations))
}

fn errors(analysis: &Analysis) -> impl Iterator<Item = &Diagnostic> {
    analysis.checked.diagnostics().iter().filter(|it| it.is_error())
}

fn whereabouts(source: &Source, offset: usize) -> String {
    format!("line {} of `{}`", line_column(&source.text, offset as u32).line, source.origin.name())
}

/// In broken code a word may have no known meaning, and it would be left behind.
fn refuse_hidden_use(analysis: &Rc<Analysis>, name: &str) -> Result<(), String> {
    let broken: BTreeSet<_> = errors(analysis).map(|error| error.span.file).collect();
    let sources = broken.into_iter().map(|file| &analysis.sources[file.0 as usize]);
    for view in sources.filter_map(|source| analysis.view(&source.origin)) {
        for (at, word) in view.source.lexemes().iter().enumerate() {
            if word.text(&view.source.text) == name
                && view.mention_at(word.range.start).is_none()
                && view.builtin(at).is_none()
            {
                let place = whereabouts(&view.source, word.range.start);
                return Err(format!(
                    "mend the errors first: it is not clear what `{name}` means on {place}"
                ));
            }
        }
    }
    Ok(())
}

struct Change<'a> {
    /// For each file, the places in it in order.
    files: BTreeMap<&'a Origin, &'a [Place]>,
    old: &'a str,
    new: &'a str,
}

impl<'a> Change<'a> {
    fn new(places: &'a [Place], old: &'a str, new: &'a str) -> Self {
        let files = places.chunk_by(|one, other| one.source.origin == other.source.origin);
        Self { files: files.map(|places| (&places[0].source.origin, places)).collect(), old, new }
    }

    /// Where a name will start.
    fn moved(&self, before: &Analysis, span: Span) -> Span {
        let Place { source, range } = before.place(span);
        let places = self.files.get(&source.origin).copied().unwrap_or_default();
        let earlier = places.partition_point(|place| place.range.start < range.start);
        let start = (range.start + earlier * self.new.len() - earlier * self.old.len()) as u32;
        Span::new(span.file, start, start)
    }

    fn compare(&self, before: &Analysis, after: &Analysis) -> Result<(), String> {
        let (new, mut known) = (self.new, BTreeSet::new());
        known.extend(errors(before).map(|it| (it.code, self.moved(before, it.span))));
        if let Some(error) = errors(after).find(|it| !known.contains(&(it.code, it.span.before())))
        {
            let Place { source, range } = after.place(error.span);
            let place = whereabouts(&source, range.start);
            return Err(format!("`{new}` would make an error on {place}: {}", error.message));
        }
        let (then, now) = (links(before, |it| self.moved(before, it)), links(after, Span::before));
        match then.symmetric_difference(&now).next() {
            Some(&(name, _)) => {
                let Place { source, range } = after.place(name);
                Err(format!(
                    "`{new}` would change what a name means on {}",
                    whereabouts(&source, range.start)
                ))
            }
            None => Ok(()),
        }
    }
}

/// From each name to the declaration that it stands for, or must be spelt like.
fn links(analysis: &Analysis, place: impl Fn(Span) -> Span) -> BTreeSet<(Span, Span)> {
    let namesakes = analysis
        .checked
        .linked_names()
        .into_iter()
        .map(|(one, other)| (analysis.symbol(one).span, other));
    let all = analysis.mentions().iter().copied().chain(namesakes);
    all.map(|(name, symbol)| (place(name), place(analysis.symbol(symbol).span))).collect()
}
