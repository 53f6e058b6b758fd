//! Works out the texts that an action's steps give.

use super::blueprint::{Blueprint, outdated};
use super::nodes::{self, Container};
use crate::protocol::{Spot, Step};
use ease_core::read_text;
use ease_run::Error;
use ease_syntax::edit::{self, Edit, Editor, List};
use ease_syntax::tree::{DeclarationKind, Module};
use ease_syntax::{FileId, Span, parse, parse_expression};
use std::collections::BTreeMap;

const FILE: FileId = FileId(0);

/// The order in which people write the members. Any other kind stands with the contracts.
const MEMBER_ORDER: [&[&str]; 12] = [
    &["priority", "tick"],
    &["duration", "space", "messages", "applies", "utility"],
    &["let", "var"],
    &["relevance"],
    &["require"],
    &["satisfaction", "propose"],
    &["contract"],
    &["do", "place"],
    &["blocked", "team", "direct", "at", "every"],
    &["when", "until"],
    &["state", "expect"],
    &["measure", "series"],
];

/// By the name of each file, its text as it is and as it would be.
pub type Texts = BTreeMap<String, (String, String)>;

/// Code with brackets around it, if it would not be one operand between two texts without them.
pub fn as_operand(before: &str, code: &str, after: &str) -> String {
    // In brackets, line ends mean nothing.
    let whole = parse_expression(FILE, &format!("({before}{code}{after})"));
    let range = before.len() + 1..before.len() + 1 + code.len();
    let is_whole = whole.diagnostics.is_empty()
        && whole.expression.descendants().iter().any(|it| it.span.range() == range);
    let is_expression = || parse_expression(FILE, &format!("({code})")).diagnostics.is_empty();
    if !is_whole && is_expression() { format!("({code})") } else { code.to_owned() }
}

fn place_for(container: Container, keyword: &str) -> usize {
    let rank = |word: &str| MEMBER_ORDER.iter().position(|it| it.contains(&word)).unwrap_or(6);
    container
        .members
        .iter()
        .rposition(|it| rank(&it.keyword.text) <= rank(keyword))
        .map_or(0, |it| it + 1)
}

fn members(container: Container) -> List {
    List::members(container.span, container.members)
}

/// One file's text. A node is found by where it starts, which an edit further on does not change.
struct Text<'a> {
    text: &'a str,
    module: Module,
    editor: Editor<'a>,
}

impl<'a> Text<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, module: parse(FILE, text).module, editor: Editor::new(FILE, text) }
    }

    fn replace(&self, at: Span, code: &str) -> Vec<Edit> {
        let code = match nodes::expr_at(&self.module, at) {
            Some((_, root)) => {
                let (root, at) = (root.span.range(), at.range());
                as_operand(&self.text[root.start..at.start], code, &self.text[at.end..root.end])
            }
            None => code.to_owned(),
        };
        vec![self.editor.replace(at, &code)]
    }

    fn remove(&self, at: Span) -> Option<Vec<Edit>> {
        if let Some(index) =
            self.module.declarations.iter().position(|it| it.span.start == at.start)
        {
            return Some(self.editor.remove(&List::declarations(&self.module), index));
        }
        if let Some((container, index)) = nodes::member_at(&self.module, at.start) {
            return Some(self.editor.remove(&members(container), index));
        }
        let mut lists =
            nodes::comma_lists(nodes::declaration_around(&self.module, at.start)?).into_iter();
        let (index, list) =
            lists.find_map(|it| Some((it.items.iter().position(|&it| it == at)?, it)))?;
        let rest = self.text[at.range().end..]
            .trim_start_matches(|it: char| it.is_whitespace() || it == ',');
        Some(match list.optional_from {
            Some(start) if list.items.len() == 1 && rest.starts_with(')') => {
                vec![(
                    Span::new(FILE, start, (self.text.len() - rest.len() + 1) as u32),
                    String::new(),
                )]
            }
            _ => self.editor.remove(&List::with_commas(list.owner, list.items), index),
        })
    }

    fn add(&self, into: Span, code: &str) -> Option<Vec<Edit>> {
        let container = nodes::container_at(&self.module, into.start)?;
        let keyword = code.split(|it: char| !it.is_alphabetic()).next()?;
        Some(self.editor.insert(&members(container), place_for(container, keyword), code))
    }

    fn insert(&self, into: Span, index: usize, code: &str) -> Option<Vec<Edit>> {
        let lists = nodes::comma_lists(nodes::declaration_around(&self.module, into.start)?);
        let list = lists.into_iter().find(|it| it.owner == into)?;
        let index = index.min(list.items.len());
        Some(self.editor.insert(&List::with_commas(list.owner, list.items), index, code))
    }

    fn declare(&self, before: Span, code: &str) -> Vec<Edit> {
        let all = &self.module.declarations;
        let index =
            all.iter().position(|it| it.span.start == before.start && before.start < before.end);
        self.editor.insert_apart(&self.module, index.unwrap_or(all.len()), code)
    }

    fn relocate(&self, at: Span, into: Span, index: Option<usize>) -> Option<Vec<Edit>> {
        let ((from, item), to) = (
            nodes::member_at(&self.module, at.start)?,
            nodes::container_at(&self.module, into.start)?,
        );
        let place = index.unwrap_or_else(|| place_for(to, &from.members[item].keyword.text));
        self.editor.relocate((&members(from), item), (&members(to), place.min(to.members.len())))
    }

    fn import(&self, module: &str, name: Option<&str>) -> Vec<Edit> {
        let uses =
            Vec::from_iter(self.module.declarations.iter().filter_map(|it| match &it.kind {
                DeclarationKind::Use { path, only } => Some((it.span, path.to_string(), only)),
                _ => None,
            }));
        let code =
            format!("use {module}{}", name.map(|it| format!(".{{{it}}}")).unwrap_or_default());
        match (uses.iter().find(|it| it.1 == module), name, uses.last()) {
            (Some((span, _, Some(only))), Some(name), _)
                if only.iter().all(|it| it.text != name) =>
            {
                let list = List::with_commas(*span, only.iter().map(|it| it.span).collect());
                let index = only.iter().take_while(|it| *it.text < *name).count();
                self.editor.insert(&list, index, name)
            }
            (Some(_), ..) => Vec::new(),
            (None, _, None) => self.editor.insert_apart(&self.module, 0, &code),
            (None, _, Some((last, ..))) => vec![match uses.iter().find(|it| *it.1 > *module) {
                Some((later, ..)) => self.editor.replace(later.before(), &format!("{code}\n")),
                None => {
                    let rest = &self.text[last.range().end..];
                    let end = last.end + rest.find(['\r', '\n']).unwrap_or(rest.len()) as u32;
                    self.editor.replace(Span::new(FILE, end, end), &format!("\n{code}"))
                }
            }],
        }
    }
}

/// The new text of each file that mentions a name, in any program of the project.
fn rename(blueprint: &Blueprint, at: Span, name: &str) -> Result<Texts, Error> {
    let folder = blueprint
        .folder
        .canonicalize()
        .map_err(|error| Error::refused(ease_core::reason(&error)))?;
    let file = blueprint.file_of(at);
    let path = folder.join(&file.name);
    if read_text(&path).map_err(Error::refused)? != file.text {
        return Err(outdated());
    }
    let changed =
        ease_lsp::renamed(&folder, (&path, at.range().start), name).map_err(Error::refused)?;
    let named = changed.into_iter().map(|(path, old, new)| {
        let name = path.strip_prefix(&folder).unwrap_or(&path).to_string_lossy().replace('\\', "/");
        (name, (old, new))
    });
    Ok(named.collect())
}

pub fn apply(blueprint: &Blueprint, steps: &[Step]) -> Result<Texts, Error> {
    let (mut texts, mut placed) = (Texts::new(), Vec::new());
    for step in steps {
        let spot = match step {
            Step::Rename { at, name } => {
                return tidied(rename(blueprint, blueprint.span(at)?, name)?);
            }
            Step::Import { file, .. } => {
                &Spot { file: file.clone(), start: 0, end: 0, edition: blueprint.edition }
            }
            Step::Replace { at, .. } | Step::Remove { at } | Step::Move { at, .. } => at,
            Step::Add { into, .. } | Step::Insert { into, .. } => into,
            Step::Declare { before, .. } => before,
        };
        placed.push((blueprint.span(spot)?, step));
    }
    // From the end of a file to its start, so that no step moves the place of a later one.
    let position = |(span, step): &(Span, &Step)| match step {
        Step::Import { .. } => None,
        Step::Declare { .. } if span.start == span.end => Some(u32::MAX),
        _ => Some(span.start),
    };
    placed.sort_by_key(|it| std::cmp::Reverse(position(it)));
    for (span, step) in placed {
        let file = blueprint.file_of(span);
        let (_, current) =
            texts.entry(file.name.clone()).or_insert((file.text.clone(), file.text.clone()));
        let (text, at) = (Text::new(current), Span { file: FILE, ..span });
        current.get(at.range().start..at.range().start).ok_or_else(outdated)?;
        let edits = match step {
            Step::Replace { code, .. } => current.get(at.range()).map(|_| text.replace(at, code)),
            Step::Remove { .. } => text.remove(at),
            Step::Add { code, .. } => text.add(at, code),
            Step::Insert { index, code, .. } => text.insert(at, *index, code),
            Step::Declare { code, .. } => Some(text.declare(at, code)),
            Step::Move { into, index, .. } => match blueprint.span(into)? {
                into if into.file == span.file => text.relocate(at, into, *index),
                _ => return Err(Error::refused("a member can be moved only within its file")),
            },
            Step::Import { module, name, .. } => Some(text.import(module, name.as_deref())),
            Step::Rename { .. } => None,
        };
        *current =
            edit::apply(current, &edits.ok_or_else(|| Error::refused("it cannot go there"))?);
    }
    tidied(texts)
}

/// A file that was formatted stays so.
pub fn tidied(mut texts: Texts) -> Result<Texts, Error> {
    for (old, new) in texts.values_mut() {
        let whole = (Span::new(FILE, 0, old.len() as u32), new.clone());
        *new = edit::apply_checked(old, &[whole])
            .map_err(|errors| super::would_break(&errors[0], new))?;
    }
    Ok(texts)
}
