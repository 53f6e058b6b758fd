//! What can be done at each place. The checker says what fits there.

mod additions;
mod entries;
mod library;
mod parts;
mod removal;
mod scenario;
pub mod uses;

use super::blueprint::{Blueprint, outdated};
use super::nodes::{self, Container};
use crate::protocol::{Action, Menu, Offer, Topic};
use ease_check::{Fitter, in_words};
use ease_run::Error;

impl Menu {
    fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), offers: Vec::new(), typing: None, words: Vec::new() }
    }

    fn offer(&mut self, group: &str, label: impl Into<String>, action: Action) -> &mut Offer {
        let offer = Offer {
            group: group.to_owned(),
            label: in_words(&label.into()),
            reply: None,
            doc: None,
            parameters: Vec::new(),
            action: Some(action),
        };
        self.offers.push_mut(offer)
    }

    /// For an action whose title says it all.
    fn command(&mut self, group: &str, action: Action) -> &mut Offer {
        self.offer(group, action.title.clone(), action)
    }

    fn let_type(&mut self, code: String, action: Action, fitter: Option<&mut Fitter>) {
        self.typing = Some((code, action.asking(crate::protocol::AskKind::Code, "Code")));
        self.words =
            fitter.into_iter().flat_map(Fitter::words).map(|it| (it.text, it.detail)).collect();
    }
}

impl Offer {
    fn explained(&mut self, doc: &str) {
        self.doc = Some(doc.to_owned());
    }
}

fn fitter_in<'a>(blueprint: &'a Blueprint, container: Container) -> Result<Fitter<'a>, Error> {
    let fitter = blueprint
        .survey
        .fitter_in(container.definition.name.span, container.state.map(|it| it.span));
    fitter.ok_or_else(|| Error::refused("mend the mistakes in this definition first"))
}

fn conditions(blueprint: &Blueprint, span: ease_syntax::Span) -> Result<Menu, Error> {
    let container = nodes::container_around(&blueprint.file_of(span).module, span.start);
    let mut fitter = match blueprint.survey.fitter_at(span) {
        Some(fitter) => fitter,
        None => fitter_in(blueprint, container.ok_or_else(outdated)?)?,
    };
    let (mut menu, mut all) = (Menu::new(""), fitter.conditions());
    let is_likely = |code: &str| {
        code == "steps.done" || code.starts_with("elapsed >") || code.ends_with(".done")
    };
    all.sort_by_key(|it| (!is_likely(&it.code), it.group != "Comparisons"));
    for choice in all.into_iter().filter(|it| it.imports.is_empty()) {
        let group = if is_likely(&choice.code) { "Often used" } else { choice.group };
        let offer = menu.offer(group, &choice.code, Action::new("", []));
        (offer.doc, offer.reply, offer.action) = (choice.doc, Some(choice.code), None);
    }
    menu.let_type(String::new(), Action::new("", []), Some(&mut fitter));
    Ok(menu)
}

pub fn menu(blueprint: &Blueprint, topic: &Topic) -> Result<Menu, Error> {
    match topic {
        Topic::Part { at } => parts::menu(blueprint, blueprint.span(at)?),
        Topic::Entry { at } => entries::menu(blueprint, blueprint.span(at)?),
        Topic::Addition { into, of } => {
            let span = blueprint.span(into)?;
            let container = nodes::container_at(&blueprint.file_of(span).module, span.start)
                .ok_or_else(outdated)?;
            additions::menu(blueprint, container, *of)
        }
        Topic::Condition { at } => conditions(blueprint, blueprint.span(at)?),
        Topic::Uses { at } => uses::menu(blueprint, blueprint.span(at)?),
        Topic::Program => Ok(additions::declarations(blueprint)),
    }
}
