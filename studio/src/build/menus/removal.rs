//! Removes a line or a declaration, with the lines that make no sense without it.

use crate::build::blueprint::{Blueprint, on_one_line};
use crate::build::nodes::{self, Container};
use crate::protocol::{Action, Menu};
use ease_syntax::Span;
use ease_syntax::tree::{Member, MemberKind};

/// Whether a line is of no use once a name in it is gone.
fn hangs_on(member: &Member, mention: Span) -> bool {
    use MemberKind::{Expect, Measure, Series, Until, When};
    let is_called = nodes::invocations(member).iter().any(|it| it.path.name().span == mention);
    let only_watches = matches!(
        member.kind,
        Expect { .. } | Measure { .. } | Series { .. } | Until(_) | When { .. }
    );
    is_called || only_watches
}

/// The name by which a line is mentioned. A contract that has none goes by its agent's.
pub fn name_of(member: &Member) -> Option<Span> {
    match &member.kind {
        MemberKind::State { name, .. } => Some(name.span),
        MemberKind::Place(placement) => placement.name.as_ref().map(|it| it.span),
        _ => nodes::contract(member).map(|it| it.title().span),
    }
}

pub fn offer(menu: &mut Menu, blueprint: &Blueprint, span: Span, name: Option<Span>) {
    let (mut going, mut names) = (vec![span], Vec::from_iter(name));
    while let Some(name) = names.pop() {
        for mention in blueprint.survey.mentions_of(name) {
            let file = blueprint.file_of(mention);
            let is_gone =
                going.iter().any(|it| it.file == mention.file && nodes::holds(*it, mention.start));
            let members = nodes::container_around(&file.module, mention.start)
                .into_iter()
                .flat_map(|it: Container| it.members);
            let member = members
                .into_iter()
                .find(|it| nodes::holds(it.span, mention.start) && hangs_on(it, mention));
            if let Some(member) = member.filter(|_| !is_gone && file.lock.is_none()) {
                going.push(member.span);
                names.extend(name_of(member));
            }
        }
    }
    let others = going[1..].iter().map(|&it| format!("`{}`", on_one_line(blueprint.text(it))));
    let doc = format!("This goes too: {}.", Vec::from_iter(others).join(", "));
    let label = match going.len() - 1 {
        0 => "Remove it".to_owned(),
        1 => "Remove it, and the line that needs it".to_owned(),
        lines => format!("Remove it, and the {lines} lines that need it"),
    };
    let action = Action::new(
        format!("Remove `{}`", menu.title),
        going.iter().map(|&it| blueprint.remove(it)),
    );
    menu.offer("Remove", label, action).doc = Some(doc).filter(|_| going.len() > 1);
}
