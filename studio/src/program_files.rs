//! The program's files on the disk. The page names one of them, and can reach no other.

use crate::drafts::Drafts;
use crate::protocol::SourceFile;
use crate::{sources, tunables};
use ease_check::{Checked, Project};
use ease_core::{LocalDisk, Program, read_text};
use ease_run::Error;
use ease_run::files::{self, Watch};
use ease_syntax::edit;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct ProgramFiles {
    /// The root file; a recording has none.
    disk: Option<(PathBuf, Watch)>,
    /// The files as they last made sense, untuned.
    latest: Program,
    /// The files as they are, if they have errors.
    broken: Option<Arc<Checked>>,
    /// A program that the files are about to hold, which need not be compiled again.
    pub expected: Option<Program>,
    /// Why the files are not [`Self::latest`].
    pub problem: Option<String>,
    pub drafts: Drafts,
}

pub fn is_read_only(path: &Path) -> bool {
    path.metadata().is_ok_and(|it| it.permissions().readonly())
}

impl ProgramFiles {
    pub fn on_disk(root: &Path, program: &Program) -> Result<Self, Error> {
        let disk = Some((root.to_owned(), Watch::start(root, program)?));
        Ok(Self { disk, drafts: Drafts::of(root), ..Self::recorded(program) })
    }

    pub fn recorded(program: &Program) -> Self {
        Self {
            disk: None,
            latest: program.clone(),
            broken: None,
            expected: None,
            problem: None,
            drafts: Drafts::default(),
        }
    }

    pub fn root(&self) -> Result<&Path, Error> {
        let root = self.disk.as_ref().map(|it| &*it.0);
        root.ok_or_else(|| Error::refused("this program has no files that could be saved"))
    }

    pub fn latest(&self) -> &Program {
        &self.latest
    }

    pub fn saved(&self) -> &Checked {
        self.broken.as_deref().unwrap_or(self.latest.checked())
    }

    /// A file that a mistyped `use` has cut off, or that has a draft, still counts as the program's.
    pub fn path_of(&self, name: &str) -> Result<PathBuf, Error> {
        let is_in = |checked| sources::own_called(checked, name).is_some();
        match is_in(self.saved())
            || is_in(self.latest.checked())
            || self.drafts.all.contains_key(name)
        {
            true => Ok(self.root()?.with_file_name(name)),
            false => Err(Error::refused("that is not one of the program's own files")),
        }
    }

    pub fn all(&self) -> Vec<SourceFile> {
        let file = |name: String, text: String, is_used| SourceFile {
            writable: self.path_of(&name).is_ok_and(|it| !is_read_only(&it)),
            draft: self.drafts.all.get(&name).cloned(),
            name,
            text,
            is_used,
        };
        let saved = self.saved();
        let used = sources::all(saved)
            .map(|it| file(sources::name(saved, it), saved.sources().text(it).into(), true));
        let unused = self.drafts.all.iter().filter(|it| sources::own_called(saved, it.0).is_none());
        let unused = unused.map(|(name, draft)| {
            let text = self.path_of(name).ok().and_then(|it| read_text(&it).ok());
            file(name.clone(), text.unwrap_or_else(|| draft.base.clone()), false)
        });
        used.chain(unused).collect()
    }

    /// Checks the program on the disk, with these texts in the place of some of its files.
    pub fn check_with(&self, texts: BTreeMap<&str, &str>) -> Result<Checked, Error> {
        let (root, saved) = (self.root()?, self.saved());
        let root_text =
            texts.get(&*sources::name(saved, 0)).copied().unwrap_or(saved.sources().text(0));
        let drafts =
            texts.iter().map(|(name, text)| (root.with_file_name(name), (*text).to_owned()));
        let (disk, name) = (LocalDisk::with_drafts(drafts.collect()), saved.sources().name(0));
        Ok(ease_check::check_found(
            saved.std(),
            saved.limits(),
            name,
            root_text,
            &mut Project::new(&disk, root),
        ))
    }

    /// Like [`Self::check_with`], for one text and all the other drafts.
    pub fn check_draft(&self, name: &str, text: &str) -> Result<Checked, Error> {
        self.path_of(name)?;
        let drafts = self.drafts.all.iter().map(|(name, draft)| (&**name, &*draft.text));
        self.check_with(drafts.chain([(name, text)]).collect())
    }

    /// The name of a literal's file, its text on the disk, and that text with a new value.
    pub fn with_value(&self, key: &str, value: f64) -> Result<(String, String, String), Error> {
        let known = tunables::find(self.latest.checked(), key)?;
        let name = sources::name(self.latest.checked(), known.span.file.0);
        let base = read_text(&self.path_of(&name)?).map_err(Error::refused)?;
        let literal = tunables::all(&self.check_with([(&*name, &*base)].into())?)
            .find(|it| (&it.key, it.saved, &it.unit) == (&known.key, known.saved, &known.unit));
        let literal = literal.ok_or_else(|| {
            Error::refused("that number has changed on disk, so it is left as it is there")
        })?;
        let text = edit::apply(&base, [&literal.edit(value).map_err(Error::refused)?]);
        Ok((name, base, text))
    }

    /// Writes a file that still holds `base`, or holds `text` already.
    pub fn save(&self, name: &str, base: &str, text: &str) -> Result<(), Error> {
        let path = self.path_of(name)?;
        if read_text(&path).is_ok_and(|it| it == text) {
            return Ok(());
        }
        if is_read_only(&path) {
            return Err(Error::refused(format!("`{name}` is not saved: it is read only")));
        }
        files::save(&path, base, text)
    }

    /// Reads the files if the watcher has seen a change, or in any case. Says whether that is news.
    pub fn refresh(&mut self, is_forced: bool) -> bool {
        let limits = self.saved().limits();
        let Some((root, watch)) = &mut self.disk else { return false };
        let checked = match is_forced {
            true => Some(files::check(root, limits).map(|it| it.0)),
            false => watch.changed(),
        };
        checked.is_some_and(|checked| self.take_up(checked))
    }

    fn take_up(&mut self, checked: Result<Checked, Error>) -> bool {
        let checked = match checked {
            Ok(checked) => Arc::new(checked),
            Err(error) => return self.problem.replace(error.to_string()) != self.problem,
        };
        let is_news = !sources::are_same(&checked, self.saved());
        let mut known = [self.latest.clone()].into_iter().chain(self.expected.take());
        let known = known.find(|it| sources::are_same(&checked, it.checked()));
        let compiled = known.map_or_else(|| Program::from_checked(Arc::clone(&checked)), Ok);
        let problem = compiled.as_ref().err().map(ToString::to_string);
        self.broken = problem.is_some().then_some(checked);
        compiled.into_iter().for_each(|program| self.latest = program);
        std::mem::replace(&mut self.problem, problem) != self.problem || is_news
    }
}
