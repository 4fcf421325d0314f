//! What the engine asks of a file system: the real one, or one in memory.

use std::io;

/// What a name is, without following a link.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Entry {
    Missing,
    File,
    Dir,
    Link(String),
    /// The system would not say, for this reason. That is not the same as missing.
    Unreadable(String),
}

/// Changes whenever a file's bytes, or a folder's names, do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stamp {
    /// Nanoseconds, on the clock of `FileSystem::now`.
    pub changed: i128,
    pub size: u64,
    pub identity: u64,
}

pub trait FileSystem {
    fn entry(&self, path: &str) -> Entry;
    /// Empty for a folder that does not exist.
    fn list(&self, dir: &str) -> io::Result<Vec<(String, Entry)>>;
    /// `None` for a file that does not exist.
    fn read(&self, file: &str) -> io::Result<Option<Vec<u8>>>;
    fn stamp(&self, path: &str) -> Option<Stamp>;
    fn now(&self) -> i128;

    fn stamps(&self, paths: &[&str]) -> Vec<Option<Stamp>> {
        paths.iter().map(|path| self.stamp(path)).collect()
    }

    /// The same files, if another thread can read them.
    fn for_threads(&self) -> Option<&'static (dyn FileSystem + Sync)> {
        None
    }
}
