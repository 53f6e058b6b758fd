//! The grammar, as a recursive-descent parser over tokens.
//!
//! Every choice is made on a few tokens of lookahead, so parsing takes linear time. A rule gives
//! `None` if it does not match. Once a rule has been chosen, a part that is missing is an error,
//! which *stops* the parser: no token matches any more, so the rules unwind with what they have and
//! report nothing else, until a list of declarations, members, fields or parameters skips to its
//! next item and resumes.

mod atom;
mod command;
mod declaration;
mod depth;
mod errors;
mod expression;
mod hints;
mod item;
mod list;
mod member;
mod modifier;
mod scenario;
mod sense;
mod slips;
mod terminal;
mod text;
mod types;

use crate::cursor::Tracker;
use crate::lexer::Lexed;
use crate::token::{Token, TokenKind};
use crate::tree::Doc;
use crate::{Diagnostic, Keyword, MAX_DIAGNOSTICS, Span};
use depth::Depth;
use std::ops::Range;

type Tokens<'a> = &'a [Token<'a>];

pub(crate) struct Parser<'a> {
    lexed: &'a Lexed<'a>,
    tokens: Tokens<'a>,
    /// The index of the next token.
    at: usize,
    pub diagnostics: Vec<Diagnostic>,
    /// The token at which an error has stopped the parser, until a list resumes it.
    stopped_at: Option<usize>,
    /// The token of the last report. Each gets only one.
    reported: Option<usize>,
    /// The token after the last complete expression.
    after_value: Option<usize>,
    is_in_list: bool,
    is_in_test: bool,
    is_from_outside: bool,
    /// The contextual modifier that may come next, which a number must not take for its unit.
    awaited: Option<Keyword>,
    depth: Depth,
    pub tracker: Tracker,
}

impl<'a> Parser<'a> {
    pub fn new(lexed: &'a Lexed<'a>) -> Self {
        Self {
            lexed,
            tokens: &lexed.tokens,
            at: 0,
            diagnostics: Vec::new(),
            stopped_at: None,
            reported: None,
            after_value: None,
            is_in_list: false,
            is_from_outside: false,
            is_in_test: false,
            awaited: None,
            depth: Depth::default(),
            tracker: Tracker::default(),
        }
    }

    /// Parses a rule that must take all the tokens.
    pub fn whole<T>(&mut self, rule: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let parsed = rule(self)?;
        if self.peek().kind != TokenKind::End {
            self.report_left_over();
        }
        Some(parsed)
    }

    fn peek(&self) -> &'a Token<'a> {
        &self.tokens[self.at]
    }

    /// The token `count` after the next, or the end.
    fn nth(&self, count: usize) -> &'a Token<'a> {
        &self.tokens[(self.at + count).min(self.tokens.len() - 1)]
    }

    /// The tokens that are left. All but the last have a token after them.
    fn ahead(&self) -> Tokens<'a> {
        &self.tokens[self.at..]
    }

    fn is_stopped(&self) -> bool {
        self.stopped_at.is_some()
    }

    fn skip_to(&mut self, target: usize) {
        self.at = self.at.max(target);
    }

    /// Takes the next token if `condition` holds.
    fn take_if(&mut self, condition: bool) -> Option<&'a Token<'a>> {
        let next = self.peek();
        if !condition || self.is_stopped() || next.kind == TokenKind::End {
            return None;
        }
        self.at += 1;
        Some(next)
    }

    /// Takes this symbol or keyword, if it is next.
    fn eat(&mut self, kind: impl Into<TokenKind>) -> bool {
        self.take_if(self.peek().is(kind)).is_some()
    }

    /// Takes this symbol or keyword. If it is not next, stops, but lets the rule around it finish.
    fn expect(&mut self, kind: impl Into<TokenKind>) {
        let kind = kind.into();
        if !self.eat(kind) {
            self.report_missing_token(kind);
        }
    }

    /// Whether this symbol is next, on the line of the token before.
    fn is_on_this_line(&self, symbol: &'static str) -> bool {
        self.peek().is(symbol) && !self.peek().starts_line
    }

    /// Stops if the rule does not match. `what` names it for the author.
    fn required<T>(&mut self, what: &str, rule: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.at;
        let parsed = rule(self);
        if parsed.is_none() {
            self.report_missing(start, what);
        }
        parsed
    }

    /// Gives the tokens back if the rule does not match.
    fn optional<T>(&mut self, rule: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.at;
        let parsed = rule(self);
        if parsed.is_none() {
            self.at = start;
        }
        parsed
    }

    /// This symbol or keyword and then the rule, or nothing.
    fn after<T>(
        &mut self,
        kind: impl Into<TokenKind>,
        rule: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        self.optional(|parser| if parser.eat(kind) { rule(parser) } else { None })
    }

    /// The rule as often as it matches.
    fn repeated<T>(&mut self, mut rule: impl FnMut(&mut Self) -> Option<T>) -> Vec<T> {
        std::iter::from_fn(|| self.optional(&mut rule)).collect()
    }

    fn has_too_many_errors(&self) -> bool {
        self.diagnostics.len() > MAX_DIAGNOSTICS
    }

    /// Reports a mistake that the parser can read past.
    fn report(&mut self, at: usize, diagnostic: Diagnostic) {
        let is_new = self.reported != Some(at) && self.tokens[at].kind != TokenKind::Invalid;
        if !self.is_stopped() && is_new && !self.has_too_many_errors() {
            self.diagnostics.push(diagnostic);
            self.reported = Some(at);
        }
    }

    /// Reports a mistake, and stops the parser there.
    fn stop(&mut self, at: usize, diagnostic: Diagnostic) {
        self.report(at, diagnostic);
        self.stopped_at.get_or_insert(at);
    }

    /// Goes on after an error in the item at `start`: at the first token outside the item's own
    /// brackets that `resumes` accepts, or else at the end of the list that holds the item.
    fn resume(&mut self, start: usize, resumes: impl Fn(Tokens<'a>) -> bool) {
        let error = self.stopped_at.take().unwrap_or(start);
        let mut at = start;
        while let token = &self.tokens[at]
            && !token.ends_list()
            && !(at > start && at >= error && resumes(&self.tokens[at..]))
        {
            at = token.partner.map_or(at, |closer| closer as usize) + 1;
        }
        self.skip_to(at);
    }

    /// The span of some tokens; of none, the place after the token before.
    fn span(&self, tokens: Range<usize>) -> Span {
        match &self.tokens[tokens.clone()] {
            [] => self.tokens[tokens.start.saturating_sub(1)].span.after(),
            some => some[0].span.to(some[some.len() - 1].span),
        }
    }

    /// The span of the tokens that have been taken since `start`.
    fn span_from(&self, start: usize) -> Span {
        self.span(start..self.at)
    }

    fn source(&self, span: Span) -> &'a str {
        &self.lexed.text[span.range()]
    }

    /// The doc comment between a token and the one before it.
    fn doc(&self, at: usize) -> Doc {
        let comments = &self.lexed.comments;
        let index_of = |offset| comments.partition_point(|comment| comment.span.start < offset);
        let from = at.checked_sub(1).map_or(0, |before| self.tokens[before].span.end);
        let lines: Vec<&str> = comments[index_of(from)..index_of(self.tokens[at].span.start)]
            .iter()
            .filter(|comment| comment.is_doc)
            .map(|comment| &self.source(comment.span)["///".len()..])
            .map(|line| line.strip_prefix(char::is_whitespace).unwrap_or(line).trim_end())
            .collect();
        (!lines.is_empty()).then(|| lines.join("\n"))
    }
}

/// Runs a recursive rule with room on the stack.
fn with_stack<T>(rule: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 1 << 20, rule)
}
