//! Edits that have not been saved. They lie in a file beside the program, to outlast the studio.

use crate::protocol::Draft;
use ease_core::reason;
use ease_run::Error;
use ease_run::files::Replacement;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    drafts: BTreeMap<String, Draft>,
}

#[derive(Default)]
pub struct Drafts {
    path: PathBuf,
    /// By the names of their files.
    pub all: BTreeMap<String, Draft>,
    serial: u64,
    /// Why the drafts are kept only in memory.
    pub problem: Option<String>,
}

impl Drafts {
    pub fn of(root: &Path) -> Self {
        let name = format!(".{}.drafts", root.file_name().unwrap_or_default().to_string_lossy());
        let mut drafts = Self { path: root.with_file_name(name), ..Self::default() };
        match drafts.read() {
            Ok(all) => drafts.all = all,
            Err(error) => drafts.complain(&error),
        }
        drafts.all.retain(|name, _| name.ends_with(".actor") || root.ends_with(name));
        drafts.serial = drafts.all.values().map(|it| it.serial).max().unwrap_or(0);
        drafts
    }

    fn read(&self) -> io::Result<BTreeMap<String, Draft>> {
        let stored: Stored = match std::fs::read(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(BTreeMap::new()),
            bytes => serde_json::from_slice(&bytes?)?,
        };
        let newer = || io::Error::other("a newer version of ease has written it");
        (stored.version == VERSION).then_some(stored.drafts).ok_or_else(newer)
    }

    /// Another studio may keep its drafts of other files there.
    fn write(&self, name: &str) -> io::Result<()> {
        let mut drafts = self.read()?;
        let old = drafts.remove(name);
        drafts.extend(self.all.get(name).map(|it| (name.to_owned(), it.clone())));
        if drafts.is_empty() {
            return old.map_or(Ok(()), |_| std::fs::remove_file(&self.path));
        }
        Replacement::of(&self.path)?
            .write(&serde_json::to_string(&Stored { version: VERSION, drafts })?)
    }

    fn complain(&mut self, error: &io::Error) {
        let (path, why) = (self.path.display(), reason(error));
        self.problem = Some(format!(
            "Drafts will not outlast the studio, since `{path}` cannot be used: {why}"
        ));
    }

    /// Keeps a draft, or with none drops the file's. `seen` is the latest serial that the page knows
    /// of. Gives the new one.
    pub fn set(
        &mut self,
        name: &str,
        draft: Option<(String, String)>,
        seen: u64,
    ) -> Result<u64, Error> {
        if self.all.get(name).is_some_and(|it| it.serial > seen) {
            return Err(Error::refused("another page has edited this file"));
        }
        self.serial += 1;
        self.all.remove(name);
        self.all.extend(
            draft.map(|(base, text)| (name.to_owned(), Draft { base, text, serial: self.serial })),
        );
        match self.write(name) {
            Ok(()) => self.problem = None,
            Err(error) => self.complain(&error),
        }
        Ok(self.serial)
    }
}
