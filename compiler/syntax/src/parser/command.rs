//! Commands to a running actor, and questions about its decisions.

use super::Parser;
use super::expression::Nesting::Outer;
use crate::Keyword as K;
use crate::token::TokenKind;
use crate::tree::*;
use crate::{Diagnostic, codes};

impl Parser<'_> {
    pub fn outside_command(&mut self) -> Option<Command> {
        self.is_from_outside = true;
        self.command()
    }

    pub fn command(&mut self) -> Option<Command> {
        if self.peek().kind.is_text() {
            let phrase = self.phrase()?;
            return Some(Command { span: phrase.span, kind: CommandKind::Say(phrase) });
        }
        let verb = self.one_of(&Command::VERBS.map(|verb| (verb, verb)))?;
        self.command_after(verb)
    }

    /// What follows one of [`Command::VERBS`].
    pub(super) fn command_after(&mut self, verb: K) -> Option<Command> {
        let start = self.at - 1;
        let kind = match verb {
            K::Spawn => CommandKind::Spawn(self.spawn()?),
            K::Kill => CommandKind::Kill(self.contract_path()?),
            K::Priority => CommandKind::Priority(self.contract_path()?, self.value()),
            K::Suspend => CommandKind::Suspend(self.contract_path()?),
            K::Resume => CommandKind::Resume(self.contract_path()?),
            K::Goto => self.goto()?,
            K::Order => CommandKind::Order(self.invocation("an order", Outer)?),
            _ => unreachable!("`{verb}` has no rule"),
        };
        Some(Command { kind, span: self.span_from(start) })
    }

    pub(super) fn phrase(&mut self) -> Option<Phrase> {
        let span = self.peek().span;
        Some(Phrase { text: self.required("a phrase in quotes", Self::text)?, span })
    }

    /// What follows the time after `at` or `every`.
    pub(super) fn direct(&mut self, at: Expr, is_repeated: bool) -> Option<Box<Direct>> {
        self.expect(K::Direct);
        let targets = self.actors()?;
        self.expect(":");
        Some(Box::new(Direct { at, is_repeated, targets, command: self.command()? }))
    }

    pub(super) fn actors(&mut self) -> Option<Vec<Indexed>> {
        self.separated(",", |parser| {
            let name = parser.required("a placed actor", |it| it.name_if(it.peek().is_name()))?;
            parser.indexed(name)
        })
    }

    pub(super) fn contract_path(&mut self) -> Option<Vec<Indexed>> {
        self.separated(".", |parser| {
            let name = parser.required_name("the name of a contract", parser.peek().is_name())?;
            parser.indexed(name)
        })
    }

    /// `heading = 90 deg, speed = 5 kt`
    pub fn settings(&mut self) -> Option<Vec<(Name, Expr)>> {
        self.separated(",", |parser| {
            let name = parser.required("a factory", |it| it.name_if(it.peek().is_identifier()))?;
            parser.take_if(matches!(parser.peek().kind, TokenKind::Symbol("=" | "==" | ":")));
            Some((name, parser.value()))
        })
    }

    /// The name that has just been taken, with its index if one follows.
    fn indexed(&mut self, name: Name) -> Option<Indexed> {
        let start = self.at - 1;
        let number = match self.peek().is("#") {
            true => Some(self.agent_number()?),
            false => None,
        };
        let index = match self.is_on_this_line("[") {
            true => Some(self.bracketed("[", |parser| Some(parser.value()))?),
            false => None,
        };
        Some(Indexed { name, number, index, span: self.span_from(start) })
    }

    fn agent_number(&mut self) -> Option<u32> {
        if !self.is_from_outside {
            let message = "only a command from outside the program can pick an agent by `#`";
            let error = Diagnostic::error(codes::FOREIGN_SYMBOL, self.peek().span, message);
            self.diagnostics.push(error.with_help("give its contract a name, and use that"));
        }
        self.expect("#");
        let number = self.required("a whole number", Self::signed_integer::<i32>)?;
        Some(number.unsigned_abs())
    }

    fn goto(&mut self) -> Option<CommandKind> {
        let second = self.nth(1);
        let has_path = !second.starts_line
            && (second.is_name() && !second.is_strict_keyword()
                || second.is("#")
                || second.is(".")
                || second.is("["));
        let path = if has_path { self.contract_path()? } else { Vec::new() };
        Some(CommandKind::Goto(path, self.invocation("a state", Outer)?))
    }

    fn spawn(&mut self) -> Option<Box<Spawn>> {
        let (name, agent) = (self.label(), self.invocation("an agent", Outer)?);
        let mut spawn =
            Box::new(Spawn { name, agent, priority: None, under: None, duration: None });
        loop {
            match self.peek().keyword() {
                // At the start of a line it is the next command.
                Some(K::Priority) if !self.peek().starts_line => {
                    self.set_value(&mut spawn.priority)?
                }
                Some(K::Under) => self.set(&mut spawn.under, Self::contract_path)?,
                Some(K::For) if !self.nth(2).is(K::In) => self.set_value(&mut spawn.duration)?,
                _ => return Some(spawn),
            }
        }
    }
}
