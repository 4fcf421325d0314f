//! The disk as the compiler has seen it: every answer is kept, and only a sweep replaces one.
//!
//! A folder's stamp stands for all the names looked up in it, so a sweep costs one `stat` for each file that was read
//! and each folder that was entered, however many lookups failed.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{Changes, Entry, FileSystem, Stamp};
use crate::base::path::{self, FilePath};
use crate::base::source::Source;
use crate::typescript::files::is_compilable;

/// A stamp, or none where it was too recent to trust: a second write in the same clock tick would leave it equal.
type Trusted = Option<Stamp>;

fn trusted(stamp: Option<Stamp>, now: i128) -> Trusted {
    const SECOND: i128 = 1_000_000_000;
    stamp.filter(|stamp| {
        let coarse = stamp.changed % (SECOND / 1000) == 0;
        now - stamp.changed > if coarse { 3 * SECOND } else { SECOND / 10 }
    })
}

#[derive(Default)]
struct Folder {
    stamp: Trusted,
    looked_up: FxHashMap<Box<str>, Entry>,
    listing: Option<BTreeSet<String>>,
}

struct File {
    stamp: Trusted,
    source: Option<Source>,
}

#[derive(Default)]
pub struct Memo {
    folders: FxHashMap<FilePath, Folder>,
    files: FxHashMap<FilePath, File>,
    /// Each link that was followed, by its own real path.
    pub links: FxHashMap<String, String>,
}

fn load(fs: &dyn FileSystem, file: &str) -> Option<Source> {
    fs.read(file).map(|bytes| Source::from_bytes(&bytes))
}

impl Memo {
    fn folder(&mut self, fs: &dyn FileSystem, dir: &str) -> &mut Folder {
        if !self.folders.contains_key(dir) {
            let now = fs.now();
            self.folders.insert(dir.into(), Folder { stamp: trusted(fs.stamp(dir), now), ..Folder::default() });
        }
        self.folders.get_mut(dir).expect("just inserted")
    }

    /// Without `keep`, an answer that is not yet known is fetched and forgotten.
    pub fn entry(&mut self, fs: &dyn FileSystem, dir: &str, name: &str, keep: bool) -> Entry {
        if let Some(known) = self.folders.get(dir).and_then(|folder| folder.looked_up.get(name)) {
            return known.clone();
        }
        let folder = keep.then(|| self.folder(fs, dir));
        let entry = fs.entry(&path::join(dir, name));
        if let Some(folder) = folder {
            folder.looked_up.insert(name.into(), entry.clone());
        }
        entry
    }

    pub fn list(&mut self, fs: &dyn FileSystem, dir: &str, keep: bool) -> BTreeSet<String> {
        if let Some(known) = self.folders.get(dir).and_then(|folder| folder.listing.as_ref()) {
            return known.clone();
        }
        let folder = keep.then(|| self.folder(fs, dir));
        let names: BTreeSet<String> = fs.list(dir).into_iter().collect();
        if let Some(folder) = folder {
            folder.listing = Some(names.clone());
        }
        names
    }

    pub fn read(&mut self, fs: &dyn FileSystem, file: &str, keep: bool) -> Option<Source> {
        if let Some(known) = self.files.get(file) {
            return known.source.clone();
        }
        let now = fs.now();
        let stamp = trusted(fs.stamp(file), now);
        let source = load(fs, file);
        if keep {
            self.files.insert(file.into(), File { stamp, source: source.clone() });
        }
        source
    }

    pub fn texts(&self) -> impl Iterator<Item = (&FilePath, &Source)> {
        self.files.iter().filter_map(|(name, file)| Some((name, file.source.as_ref()?)))
    }

    pub fn was_read(&self, file: &str) -> bool {
        self.files.contains_key(file)
    }

    /// Whether the compiler asked for this very path, or for the missing folder that would hold it.
    pub fn was_sought(&self, file: &str) -> bool {
        path::ancestors(file).filter_map(path::split).enumerate().any(|(up, (dir, name))| {
            let entry = self.folders.get(dir).and_then(|folder| folder.looked_up.get(name));
            entry.is_some_and(|entry| up == 0 || *entry == Entry::Missing)
        })
    }

    /// Brings every kept answer up to date, and tells what differed.
    pub fn sweep(&mut self, fs: &dyn FileSystem) -> Changes {
        let now = fs.now();
        let mut changes = Changes::default();
        for (dir, folder) in &mut self.folders {
            let stamp = fs.stamp(dir);
            if folder.stamp.is_none() || folder.stamp != stamp {
                folder.stamp = trusted(stamp, now);
                sweep_folder(fs, dir, folder, &mut changes);
            }
        }
        self.files.retain(|name, file| {
            let stamp = fs.stamp(name);
            if file.stamp.is_some() && file.stamp == stamp {
                return true;
            }
            file.stamp = trusted(stamp, now);
            let before = std::mem::replace(&mut file.source, load(fs, name));
            match (before, &file.source) {
                (Some(old), Some(new)) if old.hash == new.hash => {}
                (Some(old), Some(_)) => drop(changes.edited.insert(name.clone(), old)),
                (Some(old), None) => drop(changes.deleted.insert(name.clone(), Some(old))),
                (None, Some(_)) => drop(changes.created.insert(name.clone())),
                (None, None) => {}
            }
            stamp.is_some()
        });
        self.folders.retain(|dir, folder| folder.stamp.is_some() || fs.stamp(dir).is_some());
        if changes.reshaped {
            self.links.clear();
        }
        changes
    }
}

fn sweep_folder(fs: &dyn FileSystem, dir: &str, folder: &mut Folder, changes: &mut Changes) {
    let mut note = |name: &str, old: &Entry, new: &Entry, sought: bool| {
        let file = path::join(dir, name);
        match (old, new) {
            (Entry::Missing, Entry::File) => drop(changes.created.insert(file.into())),
            (Entry::File, Entry::Missing) => drop(changes.deleted.entry(file.into()).or_default()),
            _ => changes.reshaped = true,
        }
        changes.sought |= sought && *old == Entry::Missing;
    };
    let mut noted = BTreeSet::new();
    for (name, old) in &mut folder.looked_up {
        let new = fs.entry(&path::join(dir, name));
        if new != *old {
            note(name, old, &new, true);
            noted.insert(name.to_string());
            *old = new;
        }
    }
    let Some(old) = &mut folder.listing else { return };
    let new: BTreeSet<String> = fs.list(dir).into_iter().collect();
    for name in new.symmetric_difference(old).filter(|name| !noted.contains(*name)) {
        match fs.entry(&path::join(dir, name)) {
            Entry::File | Entry::Missing if !is_compilable(name) => {}
            Entry::Missing => note(name, &Entry::File, &Entry::Missing, false),
            entry => note(name, &Entry::Missing, &entry, false),
        }
    }
    *old = new;
}
