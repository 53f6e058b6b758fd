//! What the project's folder holds, and where in it the Build view may write.

use ease_check::is_library_name;
use ease_core::read_text;
use ease_syntax::tree::{DeclarationKind, DefinitionKind, Module};
use ease_syntax::{FileId, parse};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use walkdir::WalkDir;

/// Files are looked for in a folder, and in so many levels of folders under it.
const LEVELS: usize = 2;

const DATA_ENDINGS: [&str; 9] =
    ["geojson", "json", "gpx", "rtz", "csv", "tsv", "nmea", "ais", "log"];

/// The folder of a root file.
pub fn of(root: &Path) -> PathBuf {
    root.with_file_name(".")
}

/// Why a file may not be written.
pub fn lock(folder: &Path, file: &Path) -> Option<String> {
    let real = folder.canonicalize().ok().zip(file.canonicalize().ok());
    let reason = match real.is_some_and(|(folder, file)| file.starts_with(folder)) {
        false => "it lies outside the project's folder",
        true if crate::program_files::is_read_only(file) => "it is read only",
        true => return None,
    };
    Some(reason.to_owned())
}

/// The path of each file from the folder, with slashes.
fn files(folder: &Path, levels: usize) -> impl Iterator<Item = String> {
    let walk = WalkDir::new(folder).max_depth(levels + 1).sort_by_file_name().into_iter();
    let walk = walk.filter_entry(|entry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name == "target" || name == "node_modules")
    });
    walk.flatten().filter(|it| it.path().is_file()).filter_map(move |entry| {
        let names = entry.path().strip_prefix(folder).ok()?.iter().map(|it| it.to_str());
        Some(names.collect::<Option<Vec<_>>>()?.join("/"))
    })
}

fn actor_files(folder: &Path, levels: usize) -> impl Iterator<Item = (String, Module)> {
    files(folder, levels).filter(|it| it.ends_with(".actor")).filter_map(move |name| {
        let module = parse(FileId(0), &read_text(&folder.join(&name)).ok()?).module;
        Some((name, module))
    })
}

fn defines(module: &Module, kinds: &[DefinitionKind]) -> bool {
    module
        .declarations
        .iter()
        .filter_map(super::nodes::definition)
        .any(|it| kinds.contains(&it.kind))
}

/// The files straight in a folder that have a scenario.
pub fn programs(folder: &Path) -> Vec<String> {
    actor_files(folder, 0)
        .filter(|it| defines(&it.1, &[DefinitionKind::Scenario]))
        .map(|it| it.0)
        .collect()
}

/// As `use` writes them, the modules of the project and of its libraries that have agents or models.
pub fn modules(root: &Path, libraries: &[(String, PathBuf)]) -> Vec<String> {
    use DefinitionKind::{Engineer, Goal, Manager, Model};
    let own = (String::new(), of(root));
    let folders = libraries.iter().map(|(name, folder)| (format!("{name}/"), folder.clone()));
    let mut all = Vec::new();
    for (prefix, folder) in std::iter::once(own).chain(folders) {
        for (name, module) in actor_files(&folder, LEVELS) {
            // Only a root file can have an `origin`.
            let is_root = prefix.is_empty() && root.file_name().is_some_and(|it| *it == *name)
                || module
                    .declarations
                    .iter()
                    .any(|it| matches!(it.kind, DeclarationKind::Origin { .. }));
            let path = format!("{prefix}{}", name.trim_end_matches(".actor"));
            if !is_root
                && defines(&module, &[Engineer, Manager, Goal, Model])
                && path.split('/').all(is_library_name)
            {
                all.push(path.replace('/', "."));
            }
        }
    }
    all
}

/// When each `.actor` file in some folders was last changed.
pub fn stamps<'a>(
    folders: impl Iterator<Item = &'a PathBuf>,
) -> Vec<(PathBuf, Option<SystemTime>)> {
    let paths = folders.flat_map(|folder| {
        files(folder, LEVELS).filter(|it| it.ends_with(".actor")).map(|it| folder.join(it))
    });
    paths
        .map(|path| (path.metadata().and_then(|it| it.modified()).ok(), path))
        .map(|it| (it.1, it.0))
        .collect()
}

/// The files that `load` might read.
pub fn data_files(folder: &Path) -> Vec<String> {
    let is_data = |name: &String| {
        let name = name.to_lowercase();
        DATA_ENDINGS.contains(&name.trim_end_matches(".gz").rsplit('.').next().unwrap_or_default())
    };
    files(folder, LEVELS).filter(is_data).collect()
}
