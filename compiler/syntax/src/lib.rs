//! The lexer, parser and syntax tree of ease (internal).
//!
//! Text becomes tokens, their brackets are paired, and the parser builds the [`tree`].
//! No step fails: each gives its result and the mistakes that it found.
//!
//! Tools get the [`lexemes`] of any text, what encloses a [`Cursor`] in it, and ways to [`edit`] it.

mod brackets;
pub mod codes;
mod cursor;
mod diagnostic;
pub mod edit;
mod format;
mod keywords;
mod lexer;
mod literal;
mod parser;
mod span;
mod token;
pub mod tree;

pub use cursor::Cursor;
pub use diagnostic::{Diagnostic, Fix, Label, Severity, closest, decimal_comma};
pub use format::format;
pub use keywords::{Keyword, Role};
pub use lexer::lexemes;
pub use span::{FileId, LineColumn, LineIndex, Span, line_column};
pub use token::{Comment, Lexeme, TokenKind};

use parser::Parser;
use tree::{Command, Contract, Expr, ExprKind, Module, Name};

/// The largest file, in bytes.
pub const MAX_FILE_SIZE: usize = 4 << 20;
/// The most brackets that may be open at once.
pub const MAX_NESTING: usize = 100;
/// The most levels in the tree of one expression or type. A sum takes a level for each term.
pub const MAX_EXPRESSION_DEPTH: usize = 500;
/// The most diagnostics that parsing one file gives.
pub const MAX_DIAGNOSTICS: usize = 100;

#[derive(Clone, Debug, Default)]
pub struct Parsed {
    pub module: Module,
    /// In source order.
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Debug)]
pub struct ParsedExpression {
    pub expression: Expr,
    pub diagnostics: Vec<Diagnostic>,
}

/// Parses a file. Past the limit on size or nesting, the module is empty.
pub fn parse(file: FileId, text: &str) -> Parsed {
    let (module, diagnostics) = read(file, text, |parser| Some(parser.module()));
    Parsed { module: module.unwrap_or_default(), diagnostics }
}

/// Parses a text that is one expression, such as `Crossing(offset: 1 km)`.
pub fn parse_expression(file: FileId, text: &str) -> ParsedExpression {
    let (expression, diagnostics) = read(file, text, |parser| parser.whole(|it| Some(it.value())));
    let broken = Expr { kind: ExprKind::Error, span: Span::new(file, 0, 0) };
    ParsedExpression { expression: expression.unwrap_or(broken), diagnostics }
}

/// Parses a text that is one command, such as `kill voyage`.
pub fn parse_command(file: FileId, text: &str) -> Result<Command, Vec<Diagnostic>> {
    without_errors(read(file, text, |parser| parser.whole(Parser::outside_command)))
}

/// Parses what could follow `do`, such as `Open(bottle) using any`.
pub fn parse_task(file: FileId, text: &str) -> Result<Box<Contract>, Vec<Diagnostic>> {
    without_errors(read(file, text, |parser| parser.whole(Parser::contract)))
}

/// Parses values for factories, such as `heading = 90 deg, speed = 5 kt`.
pub fn parse_settings(file: FileId, text: &str) -> Result<Vec<(Name, Expr)>, Vec<Diagnostic>> {
    without_errors(read(file, text, |parser| parser.whole(Parser::settings)))
}

fn without_errors<T>(
    (tree, diagnostics): (Option<T>, Vec<Diagnostic>),
) -> Result<T, Vec<Diagnostic>> {
    tree.filter(|_| diagnostics.is_empty()).ok_or(diagnostics)
}

/// Every comment of a file, in order.
pub fn comments(file: FileId, text: &str) -> Vec<Comment> {
    lexer::lex(file, text).map(|lexed| lexed.comments).unwrap_or_default()
}

fn read<T>(
    file: FileId,
    text: &str,
    rule: fn(&mut Parser) -> Option<T>,
) -> (Option<T>, Vec<Diagnostic>) {
    let lexed = match lexer::lex(file, text).and_then(brackets::pair) {
        Ok(lexed) => lexed,
        Err(refusal) => return (None, vec![*refusal]),
    };
    let mut parser = Parser::new(&lexed);
    let tree = rule(&mut parser);
    let mut diagnostics = parser.diagnostics;
    diagnostics.extend(lexed.diagnostics);
    diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
    if diagnostics.len() > MAX_DIAGNOSTICS {
        diagnostics.truncate(MAX_DIAGNOSTICS);
        let last = &mut diagnostics[MAX_DIAGNOSTICS - 1];
        *last = too_many_errors(last.span);
    }
    (tree, diagnostics)
}

/// What stands in place of the last diagnostic that there is room for.
pub fn too_many_errors(span: Span) -> Diagnostic {
    Diagnostic::error(codes::TOO_MANY_ERRORS, span, "there are too many mistakes to list the rest")
        .with_help("mend those above, and check that this is an `.actor` file")
}
