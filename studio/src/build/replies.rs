//! Writes a person's replies into an action's steps, as that person would have.

use super::actions::quoted;
use super::blueprint::Blueprint;
use super::nodes;
use crate::protocol::{Action, AskKind, Reply, Step};
use ease_ir::{Program, Unit, significant};
use ease_run::Error;
use ease_syntax::tree::{Expr, ExprKind};
use ease_syntax::{FileId, Span, lexemes, parse_expression};

const METRES_IN_A_DEGREE: f64 = 111_000.0;

/// With no more decimals than it takes to tell values apart that differ by `grain`.
fn rounded(value: f64, grain: f64) -> String {
    let steps = std::iter::successors(Some(1e9), |it| Some(it / 10.0));
    let step: f64 = steps.take(19).find(|&it| it <= grain).unwrap_or(1e-9);
    significant((value / step).round() * step, 12)
}

/// How points are written.
enum Style {
    Geo(ease_ir::geo::Projection),
    Plain(Unit),
}

impl Style {
    /// That of what the action replaces or adds to, or else the program's usual one.
    fn of(blueprint: &Blueprint, program: &Program, action: &Action) -> Self {
        let old = action.steps.iter().find_map(|step| {
            let (Step::Replace { at, .. } | Step::Insert { into: at, .. }) = step else {
                return None;
            };
            let span = blueprint.span(at).ok()?;
            Some(nodes::expr_at(&blueprint.file_of(span).module, span)?.0)
        });
        let mut fitter = blueprint.survey.fitter(FileId(0));
        let written = old.and_then(first_unit).map(|it| blueprint.text(it).to_owned());
        if let (None, Some(origin)) = (&written, program.origin) {
            return Self::Geo(origin);
        }
        let usual = fitter.sample_of("Point").unwrap_or_default();
        let name = written.or_else(|| {
            Some(
                usual[first_unit(&parse_expression(FileId(0), &usual).expression)?.range()]
                    .to_owned(),
            )
        });
        let unit = name.and_then(|name| {
            Some(Unit::new(name.clone(), fitter.numbers(&format!("1 {name} + 0 m"))?[0]))
        });
        Self::Plain(unit.unwrap_or_else(|| Unit::new("m".to_owned(), 1.0)))
    }

    fn write(&self, point: [f64; 2], grain: f64) -> String {
        match self {
            Self::Geo(origin) => {
                let [lat, lon] =
                    origin.to_lat_lon(point).map(|it| rounded(it, grain / METRES_IN_A_DEGREE));
                format!("geo({lat} deg, {lon} deg)")
            }
            Self::Plain(Unit { name, scale, .. }) => {
                let [x, y] = point.map(|it| rounded(it / scale, grain / scale));
                format!("({x} {name}, {y} {name})")
            }
        }
    }
}

/// Where the first point in an expression has its unit.
fn first_unit(expr: &Expr) -> Option<Span> {
    let vectors =
        expr.descendants().into_iter().filter(|it| matches!(it.kind, ExprKind::Vector(_)));
    vectors.flat_map(Expr::descendants).find_map(|it| Some(nodes::amount(it)?.1?.span))
}

fn code_of(kind: AskKind, reply: &Reply, style: impl Fn() -> Style) -> Result<String, String> {
    Ok(match (kind, reply) {
        (AskKind::Name, Reply::Text(text)) => match &lexemes(text.trim())[..] {
            [word] if word.kind.is_word() && word.range.len() == text.trim().len() => {
                text.trim().to_owned()
            }
            _ => {
                return Err(format!(
                    "`{text:.80}` is not a name: start with a letter, and use only letters, digits and `_`"
                ));
            }
        },
        (AskKind::Code, Reply::Text(text)) => text.trim().to_owned(),
        (AskKind::Operand, Reply::Text(text)) => {
            super::steps::as_operand("true and ", text.trim(), "")
        }
        (AskKind::Words, Reply::Text(text)) => quoted(text),
        (AskKind::Number, Reply::Number(number)) => significant(*number, 12),
        (AskKind::Angle, Reply::Number(angle)) => {
            format!("{} deg", angle.to_degrees().round().rem_euclid(360.0) + 0.0)
        }
        (AskKind::Point | AskKind::Route | AskKind::Area, Reply::Points { points, grain }) => {
            let style = style();
            let all = Vec::from_iter(points.iter().map(|&it| style.write(it, *grain))).join(", ");
            match (kind, points.len()) {
                (AskKind::Point, 1) => all,
                (AskKind::Route, 1..) => format!("[{all}]"),
                (AskKind::Area, 3..) => format!("region([{all}])"),
                (AskKind::Area, _) => {
                    return Err("a region needs at least three corners".to_owned());
                }
                _ => return Err("that takes a point on the map".to_owned()),
            }
        }
        _ => return Err("that is no reply to the question".to_owned()),
    })
}

/// The action with the replies in it.
pub fn fill(
    blueprint: &Blueprint,
    program: &Program,
    mut action: Action,
    replies: &[Reply],
) -> Result<Action, Error> {
    let pairs = action.asks.iter().zip(replies);
    let codes = pairs
        .map(|(ask, reply)| code_of(ask.kind, reply, || Style::of(blueprint, program, &action)));
    let codes = codes.collect::<Result<Vec<_>, _>>().map_err(Error::refused)?;
    let fill = |text: &mut String| {
        let mut pieces = text.split('\0');
        let first = pieces.next().unwrap_or_default().to_owned();
        *text = pieces.try_fold(first, |all, piece| {
            let (index, rest) = piece.split_at_checked(1)?;
            Some(all + codes.get(index.parse::<usize>().ok()?)? + rest)
        })?;
        Some(())
    };
    let texts = action.steps.iter_mut().filter_map(|step| match step {
        Step::Replace { code, .. }
        | Step::Add { code, .. }
        | Step::Insert { code, .. }
        | Step::Declare { code, .. }
        | Step::Rename { name: code, .. } => Some(code),
        Step::Remove { .. } | Step::Move { .. } | Step::Import { .. } => None,
    });
    let is_whole = texts.chain([&mut action.title]).try_for_each(fill).is_some();
    is_whole.then_some(action).ok_or_else(|| Error::refused("a question has had no reply"))
}
