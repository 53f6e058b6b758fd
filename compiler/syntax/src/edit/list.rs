//! Inserts, removes and moves the items of a list: declarations, members, arguments and the like.
//!
//! An item goes with its comments: those on the lines straight above it, its doc comment, and one
//! that ends its last line. The plain comments that open a file are the file's.

use super::{Edit, Editor, is_space, lines};
use crate::tree::{Argument, Member, Module};
use crate::{Lexeme, Span, TokenKind, lexemes};
use std::ops::Range;

/// Sibling nodes in a text that parses.
#[derive(Clone, Debug)]
pub struct List {
    /// The node that ends with the list's closing bracket, or `None` for a file.
    owner: Option<Span>,
    items: Vec<Span>,
    has_commas: bool,
}

impl List {
    pub fn declarations(module: &Module) -> Self {
        let items = module.declarations.iter().map(|it| it.span).collect();
        Self { owner: None, items, has_commas: false }
    }

    /// The members of the definition or state at `owner`, which is not a goal.
    pub fn members(owner: Span, members: &[Member]) -> Self {
        let items = members.iter().map(|it| it.span).collect();
        Self { owner: Some(owner), items, has_commas: false }
    }

    /// The arguments of the call or invocation at `owner`, which may have no brackets yet.
    pub fn arguments(owner: Span, arguments: &[Argument]) -> Self {
        Self::with_commas(owner, arguments.iter().map(|it| it.span).collect())
    }

    /// Elements, fields, variants or imported names, in the brackets with which `owner` ends.
    pub fn with_commas(owner: Span, items: Vec<Span>) -> Self {
        Self { owner: Some(owner), items, has_commas: true }
    }

    pub fn items(&self) -> &[Span] {
        &self.items
    }
}

/// An item with its comments and its comma.
struct Extent {
    range: Range<usize>,
    starts_line: bool,
    ends_with_comment: bool,
    /// The comma after it, which lies outside `range` if it is on a later line.
    comma: Option<Range<usize>>,
}

impl Editor<'_> {
    /// Puts a new item before the one at `index`, or after the last. The code may have comments.
    pub fn insert(&self, list: &List, index: usize, code: &str) -> Vec<Edit> {
        let (code, words) = (code.trim(), lexemes(code.trim()));
        let code_end = words.iter().rfind(|it| !is_comment(it)).map_or(0, |it| it.range.end);
        let with_comma = |is_wanted: bool| match is_wanted && list.has_commas {
            true => [&code[..code_end], ",", &code[code_end..]].concat(),
            false => code.to_owned(),
        };
        let needs_lines = !list.has_commas || words.iter().any(is_comment);
        let Some(last) = list.items.len().checked_sub(1) else {
            return vec![self.first_item(list, code, needs_lines)];
        };
        let neighbour = self.extent(list, index.min(last));
        let Range { start, end } = neighbour.range;
        let is_alone = self.whole_lines(start..end).is_some();
        let indent = match list.owner {
            Some(owner) if !neighbour.starts_line => self.indent_under(owner.range().start),
            _ => self.indent_at(start).to_owned(),
        };
        let new_line = format!("{}{indent}", self.line_end);
        let is_broken = needs_lines || is_alone || neighbour.ends_with_comment;
        let gap = match is_broken {
            true if self.is_spaced(list, index) => format!("{}{new_line}", self.line_end),
            true => new_line.clone(),
            false => " ".to_owned(),
        };
        if index <= last {
            let item = self.indented(&with_comma(true), &indent) + &gap;
            return vec![match is_broken && !neighbour.starts_line {
                true => self.edit(self.spaces_before(start)..start, new_line + &item),
                false => self.edit(start..start, item),
            }];
        }
        let mut edits = Vec::new();
        if list.has_commas && neighbour.comma.is_none() {
            edits.push((list.items[last].after(), ",".to_owned()));
        }
        let end = neighbour.comma.as_ref().map_or(end, |comma| comma.end.max(end));
        let mut item = gap + &self.indented(&with_comma(neighbour.comma.is_some()), &indent);
        if code_end < code.len() && self.lexeme_from(end).is_some_and(|it| !it.starts_line) {
            item += self.line_end;
        }
        edits.push(self.edit(end..end, item));
        edits
    }

    /// Puts a declaration before the one at `index`, or after the last, between blank lines.
    pub fn insert_apart(&self, module: &Module, index: usize, code: &str) -> Vec<Edit> {
        let (list, gap) = (List::declarations(module), self.line_end.repeat(2));
        let item = self.indented(code.trim(), "");
        if list.items.is_empty() {
            return vec![self.first_item(&list, code.trim(), true)];
        }
        let Range { start, end } = self.extent(&list, index.min(list.items.len() - 1)).range;
        if index >= list.items.len() {
            return vec![self.edit(end..end, gap + &item)];
        }
        let lead = if index == 0 || self.follows_blank(start) { "" } else { self.line_end };
        vec![self.edit(start..start, format!("{lead}{item}{gap}"))]
    }

    /// Takes the item at `index` out, with its comments.
    pub fn remove(&self, list: &List, index: usize) -> Vec<Edit> {
        let Extent { range, comma, starts_line, .. } = self.extent(list, index);
        let is_last = index + 1 == list.items.len();
        let stray_comma = match comma {
            None if is_last && index > 0 => self.extent(list, index - 1).comma,
            comma => comma.filter(|comma| comma.start >= range.end),
        };
        let goes_on = self.lexeme_from(range.end).filter(|next| !next.starts_line);
        let removed = match (self.whole_lines(range.clone()), goes_on) {
            (Some(lines), _) => self.with_spare_blanks(lines, index == 0, is_last),
            (None, Some(next)) if starts_line || !is_last => range.start..next.range.start,
            (None, _) => self.spaces_before(range.start)..range.end,
        };
        [removed].into_iter().chain(stray_comma).map(|range| self.edit(range, "")).collect()
    }

    /// Moves the item at `index`, with its comments, to before the item that is now at `place` in
    /// `target`, or after the last. The lists may be the same. `None` if the target is inside the item.
    pub fn relocate(
        &self,
        (list, index): (&List, usize),
        (target, place): (&List, usize),
    ) -> Option<Vec<Edit>> {
        let item = list.items[index];
        if list.owner == target.owner && (index..=index + 1).contains(&place) {
            return Some(Vec::new());
        }
        if target.owner.is_some_and(|owner| item.to(owner) == item) {
            return None;
        }
        let Extent { range, comma, .. } = self.extent(list, index);
        let comma = comma.filter(|comma| comma.end <= range.end).unwrap_or(range.end..range.end);
        let written =
            [&self.text[range.start..comma.start], &self.text[comma.end..range.end]].concat();
        let indent = self.indent_at(item.range().start);
        let code = lines(&written).map(|line| line.strip_prefix(indent).unwrap_or(line));
        let mut edits = self.remove(list, index);
        edits.extend(self.insert(target, place, &code.collect::<Vec<_>>().join("\n")));
        Some(edits)
    }

    fn first_item(&self, list: &List, code: &str, needs_lines: bool) -> Edit {
        let Some(owner) = list.owner.map(Span::range) else {
            let end = self.lexemes.last().map_or(self.text.len(), |it| it.range.end);
            let (item, line_end) = (self.indented(code, ""), self.line_end);
            return match self.lexemes.is_empty() {
                true => self.edit(end..end, item + line_end),
                false => self.edit(end..end, line_end.repeat(2) + &item),
            };
        };
        let at = self.position(owner.end) - 1;
        let (closer, has_brackets) = (&self.lexemes[at], self.lexemes[at].kind.is_closer());
        let is_open = has_brackets && closer.starts_line;
        let indent = self.indent_under(owner.start);
        let mut item = self.indented(code, &indent);
        if needs_lines || is_open {
            item = format!("{}{indent}{item}", self.line_end);
        }
        if needs_lines && !is_open {
            item = item + self.line_end + self.indent_at(owner.start);
        }
        if !has_brackets {
            return self.edit(owner.end..owner.end, format!("({item})"));
        }
        let start = self.lexemes[at - 1].range.end;
        self.edit(start..if is_open { start } else { closer.range.start }, item)
    }

    fn extent(&self, list: &List, index: usize) -> Extent {
        let item = list.items[index].range();
        let (first, after) = (self.position(item.start), self.position(item.end));
        let above = self.lexemes[..first].iter().rev();
        let top = first - above.take_while(|it| is_comment(it) && it.starts_line).count();
        let follows_blank = |at: usize| self.follows_blank(self.lexemes[at].range.start);
        let adjacent = (top + 1..=first).rfind(|&at| follows_blank(at));
        let adjacent = adjacent.unwrap_or(if top == 0 { first } else { top });
        let is_doc = |&at: &usize| crate::lexer::is_doc_comment(self.lexemes[at].text(self.text));
        let start = &self.lexemes[(top..adjacent).find(is_doc).unwrap_or(adjacent)];

        let rest = &self.lexemes[after..];
        let comma = rest.iter().find(|it| !is_comment(it)).filter(|it| it.is(","));
        let on_line =
            rest.iter().take_while(|it| !it.starts_line && (it.is(",") || is_comment(it)));
        let last = on_line.last();
        Extent {
            range: start.range.start..last.map_or(item.end, |it| it.range.end),
            starts_line: start.starts_line,
            ends_with_comment: last.is_some_and(is_comment),
            comma: comma.map(|it| it.range.clone()),
        }
    }

    /// Whether a blank line parts the items around a place in a list, or the two nearest to it.
    fn is_spaced(&self, list: &List, place: usize) -> bool {
        let second = place.min(list.items.len() - 1).max(1);
        match second < list.items.len() {
            true => self.follows_blank(self.extent(list, second).range.start),
            false => list.owner.is_none(),
        }
    }

    /// An item's lines, with the blank ones beside them that would be left doubled or at an end.
    fn with_spare_blanks(
        &self,
        lines: Range<usize>,
        is_first: bool,
        is_last: bool,
    ) -> Range<usize> {
        let code_end = self.text[..lines.start].trim_end().len();
        let next = self.lexeme_from(lines.end);
        let blanks_end = self.line_start(next.map_or(self.text.len(), |it| it.range.start));
        let has_blank_before = self.follows_blank(lines.start);
        if has_blank_before && is_last && blanks_end == lines.end {
            let line_end = self.text[code_end..].trim_start_matches(is_space);
            let width = if line_end.starts_with("\r\n") { 2 } else { 1 };
            self.text.len() - line_end.len() + width..lines.end
        } else if has_blank_before || is_first {
            lines.start..blanks_end
        } else {
            lines
        }
    }

    fn follows_blank(&self, offset: usize) -> bool {
        let before = &self.text[..offset];
        lines(&before[before.trim_end().len()..]).count() > 2
    }

    fn spaces_before(&self, offset: usize) -> usize {
        self.text[..offset].trim_end_matches(is_space).len()
    }

    /// The position of the first lexeme at or after an offset.
    fn position(&self, offset: usize) -> usize {
        self.lexemes.partition_point(|it| it.range.start < offset)
    }

    fn lexeme_from(&self, offset: usize) -> Option<&Lexeme> {
        self.lexemes.get(self.position(offset))
    }
}

fn is_comment(lexeme: &Lexeme) -> bool {
    lexeme.kind == TokenKind::Comment
}
