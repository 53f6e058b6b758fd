//! What has been done to the files, so that it can be undone.

use std::collections::BTreeMap;
use std::ops::Range;

/// The one stretch in which two texts differ.
#[derive(Clone)]
pub struct Splice {
    start: usize,
    old: String,
    new: String,
}

impl Splice {
    pub fn between(old: &str, new: &str) -> Option<Self> {
        let same = |pair: &(char, char)| pair.0 == pair.1;
        let start = old.chars().zip(new.chars()).take_while(same).map(|it| it.0.len_utf8()).sum();
        let (old, new): (&str, &str) = (&old[start..], &new[start..]);
        let ends = old.chars().rev().zip(new.chars().rev());
        let end: usize = ends.take_while(same).map(|it| it.0.len_utf8()).sum();
        let [old, new] = [old, new].map(|it| it[..it.len() - end].to_owned());
        (old != new).then_some(Self { start, old, new })
    }

    /// Where a range of the old text is in the new, unless the change cuts through one of its ends.
    pub fn follow(&self, Range { start, end }: Range<usize>) -> Option<Range<usize>> {
        let (from, to) = (self.start, self.start + self.old.len());
        let moved = |offset: usize| offset + self.new.len() - self.old.len();
        match () {
            _ if start <= from && to <= end && start < end => Some(start..moved(end)),
            _ if end <= from => Some(start..end),
            _ if to <= start => Some(moved(start)..moved(end)),
            _ => None,
        }
    }

    fn reversed(self) -> Self {
        Self { start: self.start, old: self.new, new: self.old }
    }

    /// `None` if the text is not one that it could have been made from.
    pub fn apply(&self, text: &str) -> Option<String> {
        let rest = text.get(self.start..)?.strip_prefix(&*self.old)?;
        Some([&text[..self.start], &self.new, rest].concat())
    }
}

#[derive(Clone)]
pub struct Edit {
    pub title: String,
    /// By the names of the files.
    pub splices: BTreeMap<String, Splice>,
}

impl Edit {
    fn reversed(self) -> Self {
        Self {
            splices: self.splices.into_iter().map(|it| (it.0, it.1.reversed())).collect(),
            ..self
        }
    }
}

#[derive(Clone, Copy)]
pub enum Way {
    Back,
    Forth,
}

#[derive(Default)]
pub struct History {
    /// What would go back and what would go forth, each with the next one last.
    stacks: [Vec<Edit>; 2],
    /// The texts that the next edit either way starts from.
    texts: BTreeMap<String, String>,
}

impl History {
    pub fn next(&self, way: Way) -> Option<&Edit> {
        self.stacks[way as usize].last()
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.texts.get(name).map(String::as_str)
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.texts.keys()
    }

    /// Notes the texts that files have now. Those that were known to have others make one edit.
    pub fn record(
        &mut self,
        title: Option<&str>,
        texts: impl IntoIterator<Item = (String, String)>,
    ) {
        let mut splices = BTreeMap::new();
        for (name, text) in texts {
            let old = self.texts.insert(name.clone(), text);
            splices.extend(
                old.and_then(|old| Splice::between(&self.texts[&name], &old)).map(|it| (name, it)),
            );
        }
        if !splices.is_empty() {
            let typed = || format!("Edit {}", Vec::from_iter(splices.keys().cloned()).join(", "));
            self.stacks[Way::Back as usize]
                .push(Edit { title: title.map_or_else(typed, str::to_owned), splices });
            self.stacks[Way::Forth as usize].clear();
        }
    }

    /// Notes that the next edit has been made, which has given these texts.
    pub fn went(&mut self, way: Way, texts: impl IntoIterator<Item = (String, String)>) {
        self.texts.extend(texts);
        let made = self.stacks[way as usize].pop();
        self.stacks[1 - way as usize].extend(made.map(Edit::reversed));
    }
}
