//! `load`, which reads a data file into a constant.
//!
//! The files are fetched along with the modules. Each is read when its constant is checked, since only
//! then is its type known.

use crate::checker::{Checker, listing};
use crate::codes;
use crate::finder::{Finder, shown};
use crate::modules::{Module, Namespace};
use crate::sources::DataSource;
use crate::types::Ty;
use crate::value::Value;
use ease_data::{Loaded, Mistake, Options, Request};
use ease_ir::{self as ir, limits};
use ease_syntax::edit::Editor;
use ease_syntax::tree::{Argument, Declaration, DeclarationKind, Expr, ExprKind, Name};
use ease_syntax::{Diagnostic, FileId, Fix, Span};

pub const USAGE_OF_LOAD: &str = "`load` gives a constant its value, and needs the constant's type, \
                         as in `const STOPS: List<Stop> = load(\"stops.csv\")`";

/// The path that a call's first argument gives.
fn path_of(arguments: &[Argument]) -> Option<(&str, Span)> {
    let first =
        arguments.first().filter(|it| it.name.as_ref().is_none_or(|it| it.text == "path"))?;
    let ExprKind::Text(path) = &first.value.kind else { return None };
    Some((path, first.value.span))
}

impl Checker {
    /// The arguments of a call of `load`, unless the program has its own.
    fn load_arguments<'e>(&self, expr: &'e Expr) -> Option<&'e [Argument]> {
        let ExprKind::Call { callee, arguments } = &expr.kind else { return None };
        let is_load = |name: &Name| {
            name.text == "load" && self.visible_item(name, Namespace::Names).0.is_none()
        };
        matches!(&callee.kind, ExprKind::Name(name) if is_load(name)).then_some(arguments)
    }

    /// Fetches the file of each `load` that is a constant's value, or stands in its lists and calls.
    pub fn fetch_data(&mut self, finder: &mut dyn Finder, folder: &str) {
        let declarations: Vec<_> =
            self.tables.items.iter().map(|it| it.declaration.clone()).collect();
        for declaration in &declarations {
            let DeclarationKind::Const { value, .. } = &declaration.kind else { continue };
            let mut waiting = vec![value];
            while let Some(expr) = waiting.pop() {
                match (self.load_arguments(expr), &expr.kind) {
                    (Some(arguments), _) => self.fetch(finder, folder, expr.span, arguments),
                    (_, ExprKind::List(elements)) => waiting.extend(elements),
                    (_, ExprKind::Call { arguments, .. }) => {
                        waiting.extend(arguments.iter().map(|it| &it.value))
                    }
                    _ => {}
                }
            }
        }
    }

    fn fetch(&mut self, finder: &mut dyn Finder, folder: &str, call: Span, arguments: &[Argument]) {
        let Some((path, span)) = path_of(arguments) else {
            let message = "`load` needs the path of a file, written out in quotes";
            self.error_with_help(codes::UNREADABLE_DATA, call, message, USAGE_OF_LOAD);
            return self.tables.sources.add_load(call, None);
        };
        let location = finder.find_data(&self.module(call.file).key, &path.replace('\\', "/"));
        let (name, key) = (shown(folder, &location.name), location.key);
        let known =
            self.tables.sources.data().find(|it| it.1.key == key).map(|it| Ok(it.1.file.clone()));
        let read = known.unwrap_or_else(|| finder.read_data(&key)).map_err(|reason| {
            let help = "the path starts from the folder of the file that says `load`";
            let diagnostic = Diagnostic::error(
                codes::UNREADABLE_DATA,
                span,
                format!("cannot read `{name}`: {reason}"),
            );
            self.report(if reason.contains("limit") {
                diagnostic
            } else {
                diagnostic.with_help(help)
            });
        });
        let asked = path.replace('\\', "/");
        self.tables
            .sources
            .add_load(call, read.ok().map(|file| DataSource { name, key, asked, file }));
    }

    /// The value of `expr`, if it is a call of `load` whose file has been fetched.
    pub fn loaded(&mut self, expr: &Expr, ty: Ty) -> Option<Value> {
        let source = self.tables.sources.load_at(expr.span)?.cloned();
        let arguments = self.load_arguments(expr)?;
        let value = source.and_then(|source| self.read_data(&source, arguments, ty, expr.span));
        Some(value.unwrap_or_else(|| self.poison(expr.span)))
    }

    fn read_data(
        &mut self,
        source: &DataSource,
        arguments: &[Argument],
        ty: Ty,
        span: Span,
    ) -> Option<Value> {
        let options = self.options(&arguments[1..]).filter(|_| ty != Ty::ERROR)?;
        if self.is_unsound(ty) {
            return None;
        }
        let loaded = source.file.read(Request {
            name: &source.name,
            types: &self.program.types,
            ty: self.ir_type(ty),
            type_name: &|ty| self.ty_of(ty).map_or("a value".to_owned(), |ty| self.a_type(ty)),
            origin: self.program.origin,
            options,
        });
        self.report_mistakes(source, &loaded, span);
        if let Some([lat, lon]) = loaded.unplaced {
            self.projection(
                &format!("`{}`, with its latitudes and longitudes,", source.name),
                span,
            );
            let last = self.diagnostics.reported.last_mut();
            if let Some(report) = last.filter(|it| it.code == codes::NO_ORIGIN && it.span == span) {
                let place = format!("({lat:.2} deg, {lon:.2} deg)");
                report.help.push(format!("the file's first place is at `{place}`"));
                let (root, text) = (crate::modules::ROOT, self.tables.sources.text(0));
                let module = ease_syntax::parse(root, text).module;
                let is_use = |it: &&Declaration| matches!(it.kind, DeclarationKind::Use { .. });
                let index = module.declarations.iter().take_while(is_use).count();
                let edits = Editor::new(root, text).insert_apart(
                    &module,
                    index,
                    &format!("origin {place}"),
                );
                report.fixes.push(Fix { title: "Put the `origin` there".to_owned(), edits });
            }
        }
        let (value, ir_type) = (loaded.value.as_ref()?, self.ir_type(ty));
        if self.program.start_date.is_none() {
            self.tables.program.start_date.clone_from(&loaded.start_date);
        }
        let Ok(slots) = self.tables.program.add_data(ir_type, value) else {
            let message = format!(
                "the program's data has more than the limit of {} values",
                limits::DATA_SLOTS
            );
            self.error_with_help(
                codes::TOO_LARGE,
                span,
                message,
                "read fewer fields, or fewer rows",
            );
            return None;
        };
        Some(self.value(ir::ExprKind::Constant(slots), ty, span))
    }

    /// Whether a type has a part whose error has been reported.
    fn is_unsound(&self, ty: Ty) -> bool {
        let (mut waiting, mut seen) = (vec![ty], std::collections::HashSet::new());
        while let Some(ty) = waiting.pop().map(|ty| self.leaf(ty)) {
            if let Some(record) = self.record_of(ty).filter(|_| seen.insert(ty)) {
                waiting.extend(self.fields(record).parameters.iter().map(|it| it.ty));
            } else if ty == Ty::ERROR {
                return true;
            }
        }
        false
    }

    fn options(&mut self, arguments: &[Argument]) -> Option<Options> {
        let (mut options, failures) = (Options::default(), self.diagnostics.failures);
        for Argument { name, value, span } in arguments {
            let Some(name) = name else {
                let help = format!(
                    "it reads one file, and its other arguments are {}",
                    listing(Options::NAMES)
                );
                self.error_with_help(
                    codes::EXTRA_ARGUMENT,
                    *span,
                    "this argument of `load` needs a name",
                    help,
                );
                continue;
            };
            let text = if let ExprKind::Text(text) = &value.kind { text.as_str() } else { "" };
            if !Options::NAMES.contains(&name.text.as_str()) {
                let message = format!("`load` has no parameter called `{}`", name.text);
                self.report(
                    self.not_among(codes::UNKNOWN_ARGUMENT, name, message, || Options::NAMES),
                );
            } else if let Err(allowed) = options.set(&name.text, text) {
                self.error(
                    codes::WRONG_TYPE,
                    value.span,
                    format!("`{}` must be {allowed}", name.text),
                );
            }
        }
        (self.diagnostics.failures == failures).then_some(options)
    }

    fn report_mistakes(&mut self, source: &DataSource, loaded: &Loaded, call: Span) {
        let has_spots = loaded.mistakes.iter().any(|it| it.spot.is_some());
        let file = has_spots.then(|| {
            let mut module = Module::default();
            module.path = format!("\"{}\"", source.key);
            self.tables.modules.push(module);
            self.tables.sources.add_excerpt(source.name.clone(), &loaded.excerpt)
        });
        for mistake in &loaded.mistakes {
            let diagnostic = described(mistake, &source.name, file, call);
            match mistake.is_error {
                true => self.report(diagnostic),
                false => self.diagnostics.reported.push(diagnostic),
            }
        }
    }
}

fn described(mistake: &Mistake, name: &str, file: Option<FileId>, call: Span) -> Diagnostic {
    let (span, message) = match mistake.spot.as_ref().zip(file) {
        Some((spot, file)) => {
            (Span::new(file, spot.start as u32, spot.end as u32), mistake.message.clone())
        }
        None => (call, format!("`{name}`: {}", mistake.message)),
    };
    let mut diagnostic = match mistake.is_error {
        true => Diagnostic::error(codes::WRONG_DATA, span, message),
        false => Diagnostic::warning(codes::DOUBTFUL_DATA, span, message),
    };
    diagnostic.help.clone_from(&mistake.help);
    if !mistake.arguments.is_empty() {
        let ways: Vec<_> = mistake.arguments.iter().map(|it| format!("`{it}`")).collect();
        diagnostic
            .help
            .push(format!("say so in `load`, with {} after the path", ways.join(" or ")));
    }
    if span == call { diagnostic } else { diagnostic.with_label(call, "the file is loaded here") }
}
