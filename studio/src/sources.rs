//! A program's files, as the page names them.

use crate::protocol::{Formula, Place};
use ease_check::Checked;
use ease_syntax::line_column;
use std::path::Path;

/// The numbers of the files in the language.
pub fn all(checked: &Checked) -> impl Iterator<Item = u32> {
    (0..checked.sources().len() as u32).filter(|&file| !checked.sources().is_excerpt(file))
}

/// The numbers of those that are not of `std`.
pub fn own(checked: &Checked) -> impl Iterator<Item = u32> {
    all(checked).filter(|&file| !is_std(checked, file))
}

pub fn is_std(checked: &Checked, file: u32) -> bool {
    checked.module_path(file).split('.').next() == Some("std")
}

/// A file's path from the root file's folder. Unlike its number, that outlasts an edit.
pub fn name(checked: &Checked, file: u32) -> String {
    let [root, name] = [0, file].map(|it| Path::new(checked.sources().name(it)));
    let folder = root.parent().unwrap_or(Path::new(""));
    name.strip_prefix(folder).unwrap_or(name).to_string_lossy().into_owned()
}

pub fn own_called(checked: &Checked, wanted: &str) -> Option<u32> {
    own(checked).find(|&file| name(checked, file) == wanted)
}

pub fn place(checked: &Checked, file: u32, offset: u32) -> Place {
    Place {
        file: name(checked, file),
        line: line_column(checked.sources().text(file), offset).line,
    }
}

pub fn formula(program: &ease_core::Program, span: ease_ir::Span) -> Formula {
    let place = Place { file: name(program.checked(), span.file), line: program.line_of(span) };
    Formula { place, text: program.quote(span) }
}

/// The names of the files of `new` that `old` lacks, or has with another text.
pub fn differing(old: &Checked, new: &Checked) -> Vec<String> {
    let named = own(new).map(|file| (name(new, file), new.sources().text(file)));
    let differ = named
        .filter(|it| own_called(old, &it.0).is_none_or(|file| old.sources().text(file) != it.1));
    differ.map(|it| it.0).collect()
}

/// Whether two programs were read from the same texts and data.
pub fn are_same(one: &Checked, other: &Checked) -> bool {
    one.sources().text(0) == other.sources().text(0) && one.bundle() == other.bundle()
}
