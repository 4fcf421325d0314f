//! A file system in memory.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::rc::Rc;

use veredicto::base::path;
use veredicto::vfs::{Entry, FileSystem, Stamp};

/// The text of a file that cannot be read.
pub const FORBIDDEN: &str = "(forbidden)";

/// Its stamps never change and are always recent, which is the worst case for a sweep.
#[derive(Clone, Default)]
pub struct Memory(Rc<RefCell<BTreeMap<String, String>>>);

impl Memory {
    /// A text that starts with `->` is a link.
    pub fn put(&self, file: &str, text: &str) {
        self.0.borrow_mut().insert(file.into(), text.into());
    }

    pub fn remove(&self, file: &str) {
        self.0.borrow_mut().remove(file);
    }

    fn names_in(&self, dir: &str) -> Vec<String> {
        self.0.borrow().keys().filter_map(|file| Some(path::below(dir, file)?.split('/').next()?.to_owned())).collect()
    }
}

impl FileSystem for Memory {
    fn entry(&self, file: &str) -> Entry {
        match self.0.borrow().get(file) {
            Some(text) => text.strip_prefix("->").map_or(Entry::File, |target| Entry::Link(target.into())),
            None if self.names_in(file).is_empty() => Entry::Missing,
            None => Entry::Dir,
        }
    }

    fn list(&self, dir: &str) -> io::Result<Vec<(String, Entry)>> {
        Ok(self.names_in(dir).into_iter().map(|name| (name.clone(), self.entry(&path::join(dir, &name)))).collect())
    }

    fn read(&self, file: &str) -> io::Result<Option<Vec<u8>>> {
        match self.0.borrow().get(file) {
            Some(text) if text == FORBIDDEN => Err(io::ErrorKind::PermissionDenied.into()),
            text => Ok(text.map(|text| text.clone().into_bytes())),
        }
    }

    fn stamp(&self, file: &str) -> Option<Stamp> {
        (self.entry(file) != Entry::Missing).then_some(Stamp { changed: 1, size: 0, identity: 0 })
    }

    fn now(&self) -> i128 {
        1
    }
}
