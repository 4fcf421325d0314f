//! A file system in memory.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use veredicto::base::path;
use veredicto::vfs::{Entry, FileSystem, Stamp};

/// Its stamps never change and are always recent, which is the worst case for a sweep.
#[derive(Clone, Default)]
pub struct Memory(Rc<RefCell<BTreeMap<String, String>>>);

impl Memory {
    /// A text that starts with `->` is a link.
    pub fn put(&self, file: &str, text: &str) {
        self.0.borrow_mut().insert(file.into(), text.into());
    }
}

impl FileSystem for Memory {
    fn entry(&self, file: &str) -> Entry {
        match self.0.borrow().get(file) {
            Some(text) => text.strip_prefix("->").map_or(Entry::File, |target| Entry::Link(target.into())),
            None if self.list(file).is_empty() => Entry::Missing,
            None => Entry::Dir,
        }
    }

    fn list(&self, dir: &str) -> Vec<String> {
        self.0.borrow().keys().filter_map(|file| Some(path::below(dir, file)?.split('/').next()?.to_owned())).collect()
    }

    fn read(&self, file: &str) -> Option<Vec<u8>> {
        self.0.borrow().get(file).map(|text| text.clone().into_bytes())
    }

    fn stamp(&self, file: &str) -> Option<Stamp> {
        (self.entry(file) != Entry::Missing).then_some(Stamp { changed: 1, size: 0, identity: 0 })
    }

    fn now(&self) -> i128 {
        1
    }
}
