//! A program's own files as a value, from which it can be checked again without a disk.

use crate::Checked;
use crate::finder::{Finder, Location, Unfound, split_folder};
use crate::modules::ROOT;
use crate::sources::DataSource;
use crate::tables::Tables;
use ease_data::DataFile;
use ease_syntax::FileId;
use std::collections::BTreeMap;

/// Every map goes by the files' keys. The root file's text is not held, nor is `std`.
#[derive(Clone, Default, PartialEq)]
pub struct Bundle {
    pub texts: BTreeMap<String, String>,
    pub data: BTreeMap<String, DataFile>,
    /// What each file asked for and the key of what it got, where the two differ.
    pub links: BTreeMap<String, BTreeMap<String, String>>,
    /// Each file's path from the root file's folder, where that is not its key.
    pub names: BTreeMap<String, String>,
}

impl Bundle {
    /// A file's path from the root file's folder.
    pub fn name<'a>(&'a self, key: &'a str) -> &'a str {
        self.names.get(key).map_or(key, String::as_str)
    }

    fn location(&self, from: &str, wanted: &str) -> Location {
        let link = self.links.get(from).and_then(|links| links.get(wanted));
        let key = link.map_or(wanted, String::as_str);
        Location { name: self.name(key).to_owned(), ..Location::at(key) }
    }

    fn add_name(&mut self, key: &str, name: &str) {
        if name != key {
            self.names.insert(key.to_owned(), name.to_owned());
        }
    }
}

impl Finder for Bundle {
    fn find(&mut self, from: &str, wanted: &str) -> Result<Location, Unfound> {
        Ok(self.location(from, wanted))
    }

    fn read(&mut self, key: &str) -> Result<String, String> {
        self.texts.get(key).cloned().ok_or_else(|| "it was not recorded".to_owned())
    }

    fn find_data(&mut self, from: &str, wanted: &str) -> Location {
        self.location(from, wanted)
    }

    fn read_data(&mut self, key: &str) -> Result<DataFile, String> {
        self.data.get(key).cloned().ok_or_else(|| "it was not recorded".to_owned())
    }
}

impl Tables {
    /// The files, with the texts that `text_of` gives for their numbers.
    pub fn bundle(&self, text_of: impl Fn(u32) -> String) -> Bundle {
        let (folder, root_file) = split_folder(self.sources.name(ROOT.0));
        let mut bundle = Bundle::default();
        for (file, module) in (0..).zip(self.modules.iter()).filter(|(_, it)| !it.is_std) {
            for (wanted, &found) in &module.links {
                let key = &self.module(found).key;
                if wanted != if found == ROOT { root_file } else { key.as_str() } {
                    let links = bundle.links.entry(module.key.clone()).or_default();
                    links.insert(wanted.clone(), key.clone());
                }
            }
            if FileId(file) == ROOT || self.sources.is_excerpt(file) {
                continue;
            }
            bundle.texts.insert(module.key.clone(), text_of(file));
            let name = self.sources.name(file);
            bundle.add_name(&module.key, name.strip_prefix(folder).unwrap_or(name));
        }
        for (user, DataSource { name, key, asked, file }) in self.sources.data() {
            bundle.data.insert(key.clone(), file.clone());
            bundle.add_name(key, name.strip_prefix(folder).unwrap_or(name));
            if asked != key {
                let links = bundle.links.entry(self.module(user).key.clone()).or_default();
                links.insert(asked.clone(), key.clone());
            }
        }
        bundle
    }
}

impl Checked {
    /// The program checked again without a disk, with other texts for some of its files.
    pub fn with_texts(&self, texts: impl IntoIterator<Item = (u32, String)>) -> Self {
        let mut bundle = self.bundle();
        bundle.texts.extend(texts.into_iter().map(|it| (self.file_key(it.0).to_owned(), it.1)));
        let (sources, root) = (self.sources(), bundle.texts.remove(""));
        let root = root.as_deref().unwrap_or(sources.text(0));
        crate::check_found(self.std(), self.limits(), sources.name(0), root, &mut bundle)
    }

    pub fn bundle(&self) -> Bundle {
        self.tables.bundle(|file| self.sources().text(file).to_owned())
    }

    /// What a [`Finder`] calls a file. It is the same wherever the program and its libraries lie.
    pub fn file_key(&self, file: u32) -> &str {
        &self.tables.module(FileId(file)).key
    }
}
