//! Splits text into tokens. A symbol from another language is reported and then read as it was meant.

mod errors;
mod texts;

use crate::brackets::nested_too_deeply;
use crate::token::{Comment, Lexeme, Token, TokenKind};
use crate::{
    Diagnostic, FileId, Keyword, MAX_DIAGNOSTICS, MAX_FILE_SIZE, MAX_NESTING, Span, codes, keywords,
};
pub(crate) use errors::file_path;
use errors::lexical_error;
use logos::Logos;
use texts::Cutter;

/// Our spelling of a symbol from another language.
type Meant = &'static str;

/// The symbols that [`Pattern::Symbol`] matches.
const SYMBOLS: &[&str] = &[
    "(", ")", "[", "]", "{", "}", ",", ".", ":", "=", "+", "-", "*", "/", "%", "^", "<", ">", "?",
    "|", "°", "->", "=>", "==", "!=", "<=", "++", "??", "..<", "..=", "#",
];

/// What a run of text is, before its place is looked at.
#[derive(Logos, Clone, Copy)]
enum Pattern {
    #[regex(r"[[\p{White_Space}\u{200b}\u{200e}\u{200f}\u{2060}\u{feff}]&&[^\r\n]]+")]
    Space,
    #[regex(r"[\r\n]+")]
    LineEnd,
    #[regex(r"//[^\r\n]*", allow_greedy = true)]
    Comment,
    // Unicode's classes of letters would make a state machine that is slow to compile.
    // Curly quotes are left out, so that one without its partner takes the rest of its line.
    #[regex("[A-Za-z_]", take_word)]
    #[regex(r"[^\x00-\x7f‘’“”„]", take_word, priority = 0)]
    Word,
    #[regex(r"[0-9][0-9_]*(\.[0-9][0-9_]*)?([eE][+-]?[0-9]+)?")]
    Number,
    /// The [`Cutter`] takes what follows the quote.
    #[token("\"")]
    Text,
    TextStart,
    TextRest,
    // `>=` is two tokens, so that `List<T>= x` needs no special case.
    #[regex(r"[-+*/%^<>=(){}\[\],.:?|°]|->|=>|==|!=|<=|\+\+|\?\?|\.\.<|\.\.=")]
    Symbol,

    #[token("&&", |_| "and")]
    #[token("&", |_| "and")]
    #[token("||", |_| "or")]
    #[token("!", |_| "not")]
    #[token("**", |_| "^")]
    #[token("===", |_| "==")]
    #[token(":=", |_| "=")]
    #[token("::", |_| ".")]
    #[regex("<>|!==|~=|≠", |_| "!=")]
    #[regex("=<|≤", |_| "<=")]
    #[token("≥", |_| ">=")]
    #[regex("[×·∙⋅∗]", |_| "*")]
    #[token("（", |_| "(")]
    #[token("）", |_| ")")]
    #[token("，", |_| ",")]
    #[token("：", |_| ":")]
    #[token("＝", |_| "=")]
    #[token("÷", |_| "/")]
    #[regex("[−–—‐‑]", |_| "-")]
    #[regex("→|[−–—]>|-->", |_| "->")]
    #[token("⇒", |_| "=>")]
    #[token("˚", |_| "°")]
    #[regex(r"\.\.\.?|…", |_| "..=")]
    #[token("²", |_| "^2")]
    #[token("³", |_| "^3")]
    Foreign(Meant),
    /// A `!` straight after a value, where it cannot mean `not`.
    TrailingBang,
    #[token(";")]
    Semicolon,
    #[regex("[•◦▪]")]
    Bullet,
    #[token("#", take_hash)]
    HashComment,
    #[token("/*", |lexer| {
        let rest = lexer.remainder();
        lexer.bump(rest.find("*/").map_or(rest.len(), |at| at + 2));
    })]
    BlockComment,
    UnclosedText,
    /// A text with a `\(` that lacks its `)`.
    UnclosedValue,
    /// `../name` after `use`.
    FilePath,
    #[regex(r#"'[^'\r\n]*'|[‘’][^‘’'\r\n]*[‘’']|[“”„][^“”„"\r\n]*[“”"]"#)]
    WronglyQuoted,
}

/// Takes the rest of a word, if the character that has been matched can start one.
fn take_word(lexer: &mut logos::Lexer<Pattern>) -> bool {
    let is_word = lexer.slice().starts_with(|it| it == '_' || unicode_ident::is_xid_start(it));
    if is_word {
        let rest = lexer.remainder();
        lexer.bump(rest.len() - rest.trim_start_matches(unicode_ident::is_xid_continue).len());
    }
    is_word
}

/// A `#` between a word and a digit numbers an agent. Any other is another language's comment.
fn take_hash(lexer: &mut logos::Lexer<Pattern>) -> Pattern {
    let (before, rest) = (&lexer.source()[..lexer.span().start], lexer.remainder());
    if before.ends_with(unicode_ident::is_xid_continue) && rest.starts_with(char::is_numeric) {
        return Pattern::Symbol;
    }
    lexer.bump(rest.find(['\r', '\n']).unwrap_or(rest.len()));
    Pattern::HashComment
}

impl Pattern {
    /// The kind of a token that is written as the language has it.
    fn kind(self, written: &str) -> TokenKind {
        match self {
            Self::Word => Keyword::from_text(written).map_or(TokenKind::Name, TokenKind::Keyword),
            Self::Number => TokenKind::Number,
            Self::Text => TokenKind::Text,
            Self::TextStart => TokenKind::TextStart,
            Self::TextRest => TokenKind::TextRest,
            Self::Comment => TokenKind::Comment,
            Self::Symbol => {
                let symbol = SYMBOLS.iter().copied().find(|&symbol| symbol == written);
                symbol.map_or(TokenKind::Invalid, TokenKind::Symbol)
            }
            _ => TokenKind::Invalid,
        }
    }
}

/// Cuts any text, however broken, with its comments. A text without its closing quote counts as a
/// text, and whatever else the lexer would report is invalid.
pub fn lexemes(text: &str) -> Vec<Lexeme> {
    let (mut lexemes, mut starts_line) = (Vec::new(), true);
    for (pattern, range) in Cutter::new(text, false) {
        let kind = match pattern {
            _ if range.is_empty() => continue,
            Ok(Pattern::Space) => continue,
            Ok(Pattern::LineEnd) => {
                starts_line = true;
                continue;
            }
            Ok(Pattern::UnclosedText) if text[range.clone()].starts_with('"') => TokenKind::Text,
            Ok(Pattern::UnclosedText) => TokenKind::TextRest,
            Ok(pattern) => pattern.kind(&text[range.clone()]),
            Err(()) => TokenKind::Invalid,
        };
        lexemes.push(Lexeme { kind, range, starts_line: std::mem::take(&mut starts_line) });
    }
    lexemes
}

/// Whether a comment that has its line to itself is documentation.
pub(crate) fn is_doc_comment(comment: &str) -> bool {
    comment.starts_with("///") && !comment.starts_with("////")
}

pub(crate) struct Lexed<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token<'a>>,
    pub comments: Vec<Comment>,
    pub diagnostics: Vec<Diagnostic>,
}

pub(crate) fn lex(file: FileId, text: &str) -> Result<Lexed<'_>, Box<Diagnostic>> {
    if text.len() > MAX_FILE_SIZE {
        let message = format!("this file is larger than the limit of {} MiB", MAX_FILE_SIZE >> 20);
        let refusal = Diagnostic::error(codes::FILE_TOO_LARGE, Span::new(file, 0, 0), message);
        return Err(Box::new(refusal.with_help("split it into modules, and `use` them")));
    }
    let mut lexed =
        Lexed { text, tokens: Vec::new(), comments: Vec::new(), diagnostics: Vec::new() };
    // The layout of the next token, gathered from the space before it.
    let mut next = Token {
        kind: TokenKind::End,
        text: "",
        span: Span::new(file, text.len() as u32, text.len() as u32),
        is_foreign: false,
        starts_line: true,
        touches_previous: false,
        opens_item: false,
        indent: 0,
        partner: None,
    };
    let end = next;
    // The brackets opened since the last line that starts with a keyword.
    let mut open: Vec<&str> = Vec::new();
    let mut cutter = Cutter::new(text, true);
    while let Some((mut pattern, mut range)) = cutter.next() {
        let follows_use =
            lexed.tokens.last().is_some_and(|it| it.is(Keyword::Use) && it.starts_line);
        if follows_use && matches!(pattern, Ok(Pattern::Foreign("..="))) {
            (pattern, range.end) = (Ok(Pattern::FilePath), cutter.take_line());
        }
        if matches!(pattern, Ok(Pattern::Semicolon)) && open.last().is_some_and(|it| *it != "{") {
            pattern = Ok(Pattern::Foreign(","));
        }
        let span = Span::new(file, range.start as u32, range.end as u32);
        let written = &text[range];
        let mut token = Token { text: written, span, ..next };
        // The ordinal sign is a letter, but alone it stands for the degree sign.
        if written == "º" {
            pattern = Ok(Pattern::Foreign("°"));
        }
        if written == "!" && token.touches_previous && lexed.tokens.last().is_some_and(ends_value) {
            pattern = Ok(Pattern::TrailingBang);
        }
        next.touches_previous = false;
        let repeats_invalid = token.touches_previous
            && lexed.tokens.last().is_some_and(|last| last.kind == TokenKind::Invalid);
        if lexed.diagnostics.len() <= MAX_DIAGNOSTICS && !repeats_invalid {
            lexed.diagnostics.extend(lexical_error(pattern, &token, text));
        }
        token.kind = match pattern {
            Ok(Pattern::Space) if next.starts_line => {
                next.indent = written.chars().map(width).fold(next.indent, u16::saturating_add);
                continue;
            }
            Ok(Pattern::LineEnd) => {
                (next.starts_line, next.indent) = (true, 0);
                continue;
            }
            Ok(Pattern::Comment) => {
                let is_doc = next.starts_line && is_doc_comment(written);
                lexed.comments.push(Comment { span, is_doc });
                continue;
            }
            Ok(
                Pattern::Space
                | Pattern::Semicolon
                | Pattern::Bullet
                | Pattern::HashComment
                | Pattern::BlockComment,
            ) => {
                continue;
            }
            Ok(Pattern::Foreign("^2" | "^3")) | Err(()) => TokenKind::Invalid,
            Ok(Pattern::Foreign(meant)) => {
                (token.text, token.is_foreign) = (meant, true);
                Keyword::from_text(meant).map_or(TokenKind::Symbol(meant), TokenKind::Keyword)
            }
            Ok(pattern) => pattern.kind(written),
        };
        match token.text {
            "(" | "[" | "{" if open.len() == MAX_NESTING => return Err(nested_too_deeply(span)),
            "(" | "[" | "{" => open.push(token.text),
            _ if token.is_closer() => drop(open.pop()),
            _ if token.starts_line && token.is_strict_keyword() => open.clear(),
            _ => {}
        }
        lexed.tokens.push(token);
        (next.starts_line, next.touches_previous) = (false, true);
    }
    lexed.tokens.push(end);
    for at in 0..lexed.tokens.len() {
        lexed.tokens[at].opens_item = keywords::opens_item(&lexed.tokens[at..]);
    }
    Ok(lexed)
}

fn ends_value(token: &Token) -> bool {
    match token.kind {
        TokenKind::Name | TokenKind::Keyword(_) => !token.is_strict_keyword(),
        TokenKind::Number | TokenKind::Text | TokenKind::TextRest => true,
        _ => token.is_closer(),
    }
}

fn width(space: char) -> u16 {
    match space {
        '\t' => 4,
        _ => space.is_whitespace().into(),
    }
}
