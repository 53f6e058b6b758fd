//! What can be done at each place. The checker says what fits there.

mod additions;
mod entries;
mod library;
mod parts;
mod scenario;

use super::blueprint::{Blueprint, outdated};
use super::nodes::{self, Container};
use crate::protocol::{Action, Menu, Offer, Topic};
use ease_check::Fitter;
use ease_run::Error;

impl Menu {
    fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), offers: Vec::new(), typing: None, words: Vec::new() }
    }

    fn offer(&mut self, group: &str, label: impl Into<String>, action: Action) -> &mut Offer {
        let offer = Offer {
            group: group.to_owned(),
            label: label.into(),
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
        Topic::Program => Ok(additions::declarations(blueprint)),
    }
}
