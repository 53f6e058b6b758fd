//! One edition of the saved files, with all that they could bring in.

use super::history::Splice;
use super::{folder, nodes};
use crate::program_files::ProgramFiles;
use crate::protocol::{Key, Spot};
use crate::sources;
use ease_check::{Checked, Project, Survey};
use ease_core::LocalDisk;
use ease_run::Error;
use ease_syntax::tree::{Declaration, DeclarationKind, Function, MemberKind, Module, Parameter};
use ease_syntax::{FileId, Span, parse};
use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

/// A spot of so many editions ago is still understood, for what is done before the page has caught up.
const EDITIONS_FOLLOWED: usize = 8;

pub struct File {
    pub name: String,
    pub text: String,
    pub module: Module,
    /// Whether the program has it, and need not only be offered it.
    pub is_used: bool,
    pub is_std: bool,
    /// Why it cannot be changed.
    pub lock: Option<String>,
    /// The checker's errors and warnings, each with its offset.
    pub remarks: Vec<(u32, String)>,
}

pub struct Blueprint {
    pub edition: u64,
    pub survey: Survey,
    pub folder: PathBuf,
    /// By the numbers that the survey gives them.
    pub files: Vec<File>,
    /// The index of each declaration in its file, by the place of its name.
    declared: HashMap<Span, usize>,
    /// The project's folder and those of its libraries, and how they stood.
    searched: Vec<PathBuf>,
    stamps: Vec<(PathBuf, Option<std::time::SystemTime>)>,
    /// What has led to each of the latest editions, oldest first.
    splices: Vec<BTreeMap<String, Splice>>,
}

pub fn on_one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

pub fn outdated() -> Error {
    Error::refused("that part of the program has changed meanwhile; try again")
}

impl Blueprint {
    pub fn new(files: &ProgramFiles, last: Option<Self>) -> Result<Self, Error> {
        let (root, saved) = (files.root()?, files.saved());
        let (disk, folder) = (LocalDisk::with_drafts(Default::default()), folder::of(root));
        let mut project = Project::new(&disk, root);
        // At the end of the text, these leave every offset as it is, and they bring in no name.
        let of_std = saved.std().modules().map(|(name, _)| format!("std.{name}"));
        let libraries = project.libraries();
        let searched = Vec::from_iter(libraries.iter().map(|it| &it.1).chain([&folder]).cloned());
        let stamps = folder::stamps(searched.iter());
        let modules = of_std.chain(folder::modules(root, &libraries));
        let uses = String::from_iter(modules.map(|it| format!("\nuse {it}.{{}}")));
        let (name, text) = (saved.sources().name(0), saved.sources().text(0));
        let survey = Survey::new(
            saved.std(),
            saved.limits(),
            name,
            &(text.to_owned() + &uses),
            &mut project,
        );
        let checked = survey.checked();
        let file = |id| {
            let text = if id == 0 { text } else { checked.sources().text(id) };
            File::new(checked, id, text, saved, &folder)
        };
        let files = Vec::from_iter(sources::all(checked).map(file));
        let declarations = files.iter().flat_map(|it| it.module.declarations.iter().enumerate());
        let declared =
            declarations.filter_map(|(index, it)| Some((nodes::name(it)?.span, index))).collect();
        let mut new = Self {
            edition: 0,
            survey,
            folder,
            files,
            declared,
            searched,
            stamps,
            splices: Vec::new(),
        };
        if let Some(last) = last {
            let changed = last.files.iter().filter_map(|old| {
                let text = new.file(&old.name).map_or("", |it| &it.1.text);
                Some((old.name.clone(), Splice::between(&old.text, text)?))
            });
            let changed = changed.collect();
            (new.edition, new.splices) = (last.edition + 1, last.splices);
            new.splices.push(changed);
            new.splices.drain(..new.splices.len().saturating_sub(EDITIONS_FOLLOWED));
        }
        Ok(new)
    }

    /// Whether it was made from these very texts.
    pub fn is_of(&self, saved: &Checked) -> bool {
        let is_same = |id| {
            let known = self.file(&sources::name(saved, id)).map(|it| it.1);
            known.is_some_and(|it| it.is_used && it.text == saved.sources().text(id))
        };
        sources::own(saved).all(is_same)
            && sources::own(saved).count()
                == self.files.iter().filter(|it| it.is_used && !it.is_std).count()
    }

    /// Whether a file that the program could use has come, gone or changed.
    pub fn has_old_library(&self) -> bool {
        folder::stamps(self.searched.iter()) != self.stamps
    }

    pub fn file(&self, name: &str) -> Option<(FileId, &File)> {
        let index = self.files.iter().position(|it| it.name == name)?;
        Some((FileId(index as u32), &self.files[index]))
    }

    pub fn file_of(&self, span: Span) -> &File {
        &self.files[span.file.0 as usize]
    }

    pub fn text(&self, span: Span) -> &str {
        &self.file_of(span).text[span.range()]
    }

    pub fn spot(&self, span: Span) -> Spot {
        let file = self.file_of(span).name.clone();
        Spot { file, start: span.start, end: span.end, edition: self.edition }
    }

    /// Where a spot is now, in a file that may be changed.
    pub fn span(&self, spot: &Spot) -> Result<Span, Error> {
        let (id, file) = self.file(&spot.file).ok_or_else(outdated)?;
        if let Some(lock) = &file.lock {
            return Err(Error::refused(format!("`{}` cannot be changed: {lock}", file.name)));
        }
        let age = self.edition.checked_sub(spot.edition).ok_or_else(outdated)?;
        let since = self.splices.len().checked_sub(age as usize).ok_or_else(outdated)?;
        let mut splices = self.splices[since..].iter().filter_map(|it| it.get(&spot.file));
        let range =
            splices.try_fold(spot.start as usize..spot.end as usize, |range, it| it.follow(range));
        let range = range.filter(|it| file.text.get(it.clone()).is_some()).ok_or_else(outdated)?;
        Ok(Span::new(id, range.start as u32, range.end as u32))
    }

    pub fn declarations(&self) -> impl Iterator<Item = &Declaration> {
        self.files
            .iter()
            .flat_map(|it| &it.module.declarations)
            .filter(|it| nodes::name(it).is_some())
    }

    pub fn key(&self, declaration: &Declaration) -> Key {
        let name = nodes::name(declaration).map(|it| it.text.clone()).unwrap_or_default();
        Key { file: self.file_of(declaration.span).name.clone(), name }
    }

    pub fn find(&self, key: &Key) -> Option<&Declaration> {
        let mut all = self.file(&key.file)?.1.module.declarations.iter();
        all.find(|it| nodes::name(it).is_some_and(|it| it.text == key.name))
    }

    pub fn is_unused(&self, declaration: &Declaration) -> bool {
        declaration.name().is_some_and(|it| self.survey.mentions_of(it.span).is_empty())
    }

    /// The declaration that a name stands for, where it is used.
    pub fn meant_by(&self, name: Span) -> Option<&Declaration> {
        let declared = self.survey.declared_at(name)?;
        Some(&self.file_of(declared).module.declarations[*self.declared.get(&declared)?])
    }

    /// The parameters of the definition, the function or the state that a name stands for.
    pub fn parameters_of(&self, name: Span) -> &[Parameter] {
        let of_state = || {
            let declared = self.survey.declared_at(name)?;
            let module = &self.file_of(declared).module;
            let (owner, index) = nodes::member_at(
                module,
                nodes::container_around(module, declared.start)?.span.start,
            )?;
            match &owner.members[index].kind {
                MemberKind::State { name, parameters, .. } if name.span == declared => {
                    Some(&parameters[..])
                }
                _ => None,
            }
        };
        match self.meant_by(name).map(|it| &it.kind) {
            Some(DeclarationKind::Definition(it)) => &it.parameters,
            Some(DeclarationKind::Function(it)) => {
                // Which of the prelude's overloads is meant is not known here.
                let names = |it: &'_ Function| {
                    Vec::from_iter(it.parameters.iter().map(|it| it.name.text.clone()))
                };
                let mut all = self.file_of(it.name.span).module.declarations.iter();
                let differs = all.any(|other| match &other.kind {
                    DeclarationKind::Function(other) => {
                        other.name.text == it.name.text && names(other) != names(it)
                    }
                    _ => false,
                });
                if differs { &[] } else { &it.parameters }
            }
            _ => of_state().unwrap_or_default(),
        }
    }

    /// A name like `stem` that neither the file around a place nor `std` has.
    pub fn free_name(&self, stem: &str, around: Span) -> String {
        let is_taken = |name: &String| {
            let words = self.text(around).split(|it: char| !it.is_alphanumeric() && it != '_');
            words.into_iter().any(|it| it == name)
                || ease_syntax::Keyword::from_text(name).is_some()
                || self.declared.keys().any(|&it| self.text(it) == name)
        };
        let names = std::iter::once(stem.to_owned()).chain((2..).map(|it| format!("{stem}{it}")));
        names.into_iter().find(|it| !is_taken(it)).unwrap_or_default()
    }
}

impl File {
    fn new(
        checked: &Checked,
        id: u32,
        text: &str,
        saved: &Checked,
        folder: &std::path::Path,
    ) -> Self {
        let (name, is_std) = (sources::name(checked, id), sources::is_std(checked, id));
        let in_saved = sources::all(saved).find(|&it| sources::name(saved, it) == name);
        let found = saved.diagnostics().iter().filter(|it| Some(it.span.file.0) == in_saved);
        let lock = match is_std {
            true => Some("it belongs to the standard library".to_owned()),
            false if in_saved.is_none() => Some("the program does not use it yet".to_owned()),
            false => folder::lock(folder, &folder.join(&name)),
        };
        Self {
            module: parse(FileId(id), text).module,
            text: text.to_owned(),
            is_used: in_saved.is_some(),
            remarks: found.map(|it| (it.span.start, super::with_help(it))).collect(),
            name,
            is_std,
            lock,
        }
    }
}
