//! Units: in literals, after `as`, and as the author's choice for showing a value.

use crate::builder::{ConstantKind, Enclosing};
use crate::checker::Checker;
use crate::codes;
use crate::index::SymbolId;
use crate::items::Resolved;
use crate::modules::{Found, Namespace, ROOT};
use crate::tables::Tables;
use crate::types::{Dim, Ty};
use ease_ir as ir;
use ease_syntax::tree::{self, Name};
use ease_syntax::{Diagnostic, FileId};
use std::collections::BTreeMap;

/// The unit of each base dimension. The prelude declares the rest.
const BASE_UNITS: [&str; 5] = ["m", "s", "kg", "rad", "K"];

/// What a unit measures, and its size in SI.
#[derive(Clone, Copy)]
pub struct UnitSize {
    pub dim: Dim,
    pub scale: f64,
}

/// How often each file writes each unit, with its scale.
#[derive(Clone, Default)]
pub struct UnitTally(ir::LayeredMap<(FileId, Dim), BTreeMap<String, (usize, f64)>>);

impl UnitTally {
    pub fn freeze(&mut self) {
        self.0.freeze();
    }

    /// The size in SI of a unit that a file has written.
    pub fn size(&self, file: FileId, dim: Dim, name: &str) -> Option<f64> {
        Some(self.0.get(&(file, dim))?.get(name)?.1)
    }

    pub fn favourite(&self, file: FileId, dim: Dim) -> Option<ir::Unit> {
        let (name, &(_, scale)) = self.0.get(&(file, dim))?.iter().max_by_key(|(_, it)| it.0)?;
        Some(ir::Unit::new(name.clone(), scale))
    }
}

impl Tables {
    /// See [`crate::Checked::usual_unit`].
    pub fn usual_unit(&self, dimension: ir::Dimension) -> Option<ir::Unit> {
        let others = (2..self.modules.len() as u32).filter(|_| dimension != ir::Dimension::NONE);
        let mut files = [0].into_iter().chain(others).map(FileId);
        files.find_map(|file| self.unit_tally.favourite(file, dimension.into()))
    }

    pub fn unit_names(&self, file: FileId) -> impl Iterator<Item = &str> {
        self.visible_items(file, Namespace::Units).map(|(name, _)| name).chain(BASE_UNITS)
    }
}

impl Checker {
    pub fn declare_unit(
        &mut self,
        name: &Name,
        value: &tree::Expr,
        symbol: SymbolId,
    ) -> Option<UnitSize> {
        let (size, _) = self.constant(Enclosing::default(), ConstantKind::Unit, |checker| {
            let size = checker.scalar(value);
            checker.widen_to_number(size)
        })?;
        let (dim, scale) = (self.dim(size.ty)?, size.as_number()?);
        if !(scale > 0.0 && scale.is_finite()) {
            let message = format!("one `{}` must be a finite amount above zero", name.text);
            self.error(codes::BAD_UNIT, value.span, message);
            return None;
        }
        self.set_type(symbol, size.ty);
        Some(UnitSize { dim, scale })
    }

    pub fn unit(&mut self, unit: &tree::Unit) -> Option<(Dim, ir::Unit)> {
        let factors: Vec<_> = unit.factors.iter().map(|it| self.named_unit(&it.name)).collect();
        let (mut dim, mut above, mut below) = (Dim::NONE, 1.0, 1.0);
        for (factor, size) in unit.factors.iter().zip(factors) {
            let size = size?;
            dim = self.multiply_dims(dim, size.dim, factor.power.into(), unit.span)?;
            let side = if factor.power < 0 { &mut below } else { &mut above };
            *side *= match factor.power.unsigned_abs() {
                1 => size.scale,
                power => libm::pow(size.scale, power.into()),
            };
        }
        let (name, scale) = (self.source(unit.span).to_owned(), above / below);
        let tally = self.tables.unit_tally.0.get_or_insert((unit.span.file, dim), BTreeMap::new());
        tally.entry(name.clone()).or_insert((0, scale)).0 += 1;
        Some((dim, ir::Unit::new(name, scale)))
    }

    fn named_unit(&mut self, name: &Name) -> Option<UnitSize> {
        if name.text == "°" {
            return self.named_unit(&Name { text: "deg".to_owned(), span: name.span });
        }
        match self.find_item(name, Namespace::Units) {
            Found::Item(item) => {
                if let Resolved::Unit(size) = self.resolve(item, name.span) {
                    return Some(size);
                }
            }
            Found::Broken => {}
            Found::Nothing => match BASE_UNITS.iter().position(|unit| *unit == name.text) {
                Some(base) => return Some(UnitSize { dim: Dim::base(base), scale: 1.0 }),
                None if self.may_be_lost(name) => {}
                None => self.report(self.unknown_unit(name)),
            },
        }
        self.diagnostics.failures += 1;
        None
    }

    fn unknown_unit(&self, name: &Name) -> Diagnostic {
        let message = format!("there is no unit called `{}`", name.text);
        let (plain, text) =
            (Diagnostic::error(codes::UNKNOWN_UNIT, name.span, &message), &name.text);
        if let Some(unit) = spelt_out(&text.to_lowercase()).filter(|_| text != "kN") {
            return plain.with_suggestion(Some(unit));
        }
        if let Some(base) = text.strip_suffix(['2', '3'])
            && self.unit_names(name.span.file).any(|unit| unit == base)
        {
            return plain.with_suggestion(Some(&format!("{base}^{}", &text[base.len()..])));
        }
        if self.builder.local(text).is_some()
            || self.visible_member(text).is_some()
            || self.visible_item(name, Namespace::Names).0.is_some()
        {
            let help =
                format!("to multiply by `{text}`, write `*` before it with a space on each side");
            return plain.with_help(help).with_fix("Add `*`", name.span.before(), "* ");
        }
        if let Some(help) = undeclared(text) {
            return plain.with_help(help);
        }
        let known = || self.unit_names(name.span.file);
        let diagnostic = self.misspelt(codes::UNKNOWN_UNIT, name, message, known);
        if !diagnostic.help.is_empty() {
            return diagnostic;
        }
        diagnostic.with_help(format!(
            "use one that there is, such as `m`, `ft`, `s`, `deg` or `kt`, or declare it with `unit {text} = ...`"
        ))
    }

    /// The unit after `as`, which must measure what `ty` holds.
    pub fn host_unit(&mut self, written: &Option<tree::Unit>, ty: Ty) -> Option<ir::Unit> {
        let written = written.as_ref()?;
        if self.is_lat_lon(written) {
            return self.lat_lon_unit(ty, written.span);
        }
        let (dim, unit) = self.unit(written)?;
        let leaf = self.leaf(ty);
        if self.dim(leaf) == Some(dim) && leaf != Ty::INT {
            return Some(unit);
        }
        if ty != Ty::ERROR {
            let measured = self.number(dim);
            let (measured, held) = (self.noun(measured), self.noun(ty));
            let message = format!("`{}` measures {measured}, but this is {held}", unit.name);
            let help = match self.dim(leaf).filter(|&dim| dim != Dim::NONE) {
                Some(dim) => {
                    format!("use a unit such as `{}`", self.likely_unit(written.span.file, dim))
                }
                None => "leave out `as` and the unit".to_owned(),
            };
            self.error_with_help(codes::WRONG_HOST_UNIT, written.span, message, help);
        }
        None
    }

    /// The unit that the author would most likely write for a dimension.
    pub fn likely_unit(&self, file: FileId, dim: Dim) -> String {
        let favourite = |file| self.tables.unit_tally.favourite(file, dim);
        // A command, or a module without such a unit, goes by the root file.
        let written =
            self.builder.unit_for(dim).or_else(|| favourite(file)).or_else(|| favourite(ROOT));
        written.map_or_else(|| dim.erased().si_unit().name.replace("rad", "deg"), |unit| unit.name)
    }
}

/// What to do about a well-known unit that is not built in, and whose name is near to that of another.
fn undeclared(unit: &str) -> Option<String> {
    let value = match unit {
        "lat_lon" => {
            return Some("`as lat_lon` is for a point that a host gives or gets, or that a text shows; elsewhere use `geo`, `latitude` and `longitude`".to_owned());
        }
        "degC" | "degF" | "celsius" | "C" | "F" => {
            return Some("a temperature is in `K`, so 20 °C is `293.15 K`".to_owned());
        }
        "J" => "1 N*m",
        "kJ" => "1000 N*m",
        "W" => "1 N*m/s",
        "kW" => "1000 N*m/s",
        "kN" => "1000 N",
        "Pa" => "1 N/m^2",
        "kPa" => "1000 N/m^2",
        "hPa" => "100 N/m^2",
        "day" => "24 h",
        _ => return None,
    };
    Some(format!("declare it with `unit {unit} = {value}`"))
}

/// The unit that a word in everyday use stands for.
fn spelt_out(word: &str) -> Option<&'static str> {
    Some(match word.strip_suffix('s').unwrap_or(word) {
        _ if word == "mps" => "m/s",
        _ if word == "fps" => "ft/s",
        "fpm" => "ft/min",
        "centimetre" | "centimeter" => "cm",
        "millimetre" | "millimeter" => "mm",
        "msec" | "millisecond" => "ms",
        "kilo" | "kilogram" => "kg",
        "pound" => "lb",
        "newton" => "N",
        "metre" | "meter" => "m",
        "kilometre" | "kilometer" => "km",
        "foot" | "feet" => "ft",
        "mile" => "mi",
        "nm" => "nmi",
        "sec" | "second" => "s",
        "minute" => "min",
        "hr" | "hour" => "h",
        "degree" => "deg",
        "radian" => "rad",
        "kn" | "knot" => "kt",
        "kph" | "kmh" => "km/h",
        _ => return None,
    })
}
