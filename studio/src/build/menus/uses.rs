//! The places in which a point, a route or a region that has a name could be put to use.

use crate::build::blueprint::{Blueprint, on_one_line, outdated};
use crate::build::nodes::{self, Container};
use crate::protocol::{Action, Menu};
use ease_run::Error;
use ease_syntax::Span;
use ease_syntax::tree::{Declaration, DeclarationKind};

/// The name and the type of a constant that is something on the map.
pub fn on_the_map<'a>(
    blueprint: &Blueprint,
    declaration: &'a Declaration,
) -> Option<(&'a str, String)> {
    let DeclarationKind::Const { name, value, .. } = &declaration.kind else { return None };
    let ty = blueprint.survey.fitter_at(value.span)?.type_name()?;
    ["Point", "List<Point>", "Region"].contains(&&*ty).then_some((&name.text, ty))
}

pub fn menu(blueprint: &Blueprint, span: Span) -> Result<Menu, Error> {
    let module = &blueprint.file_of(span).module;
    let constant =
        nodes::declaration_around(module, span.start).and_then(|it| on_the_map(blueprint, it));
    let (name, ty) = constant.ok_or_else(outdated)?;
    let mut menu = Menu::new(format!("Use {name}"));
    for container in module.declarations.iter().filter_map(Container::of) {
        let owner = &container.name().text;
        for called in container.all_members().flat_map(nodes::invocations) {
            let parameters = blueprint.parameters_of(called.path.name().span).iter().enumerate();
            for (index, parameter) in parameters.filter(|it| blueprint.text(it.1.ty.span) == ty) {
                let Some(given) =
                    nodes::argument_for(&called.arguments, index, &parameter.name.text)
                else {
                    continue;
                };
                let (old, what) = (
                    on_one_line(blueprint.text(given.value.span)),
                    format!("`{}` of {}", parameter.name.text, called.path),
                );
                let mut offer = |title: String, code: String, doc: &str| {
                    menu.command(
                        owner,
                        Action::new(title, [blueprint.replace(given.value.span, code)]),
                    )
                    .explained(doc);
                };
                if ty == "Region" {
                    offer(
                        format!("Add it to {what}"),
                        format!("{} ++ {name}", blueprint.text(given.value.span)),
                        &format!("It then has both `{old:.60}` and {name}."),
                    );
                }
                offer(
                    format!("Use it as {what}"),
                    name.to_owned(),
                    &format!("It takes the place of `{old:.60}`."),
                );
            }
        }
    }
    let managers = module.declarations.iter().filter_map(Container::of);
    for actor in
        managers.filter(|it| it.definition.kind == ease_syntax::tree::DefinitionKind::Actor)
    {
        let mut library = Menu::new("");
        super::library::agents(
            &mut library,
            blueprint,
            actor,
            &mut super::fitter_in(blueprint, actor)?,
            "contract",
            Some(name),
        );
        let group = format!("A new contract of {}", actor.name().text);
        menu.offers.extend(
            library
                .offers
                .into_iter()
                .map(|it| crate::protocol::Offer { group: group.clone(), ..it }),
        );
    }
    Ok(menu)
}
