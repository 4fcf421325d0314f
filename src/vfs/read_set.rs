//! Answers about the disk, failed look-ups included, with the stamps that tell whether they still hold.
//!
//! A folder's stamp stands for all the names looked up in it, so a sweep costs one `stat` for each file that was read
//! and each folder that was entered, however many look-ups failed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::errands::{Errands, Pending};
use super::file_system::{Entry, FileSystem, Stamp};
use super::stamps::{self, Stamped};
use crate::base::path::{self, FilePath};
use crate::base::source::Source;

/// A folder's entries, or why it cannot be listed.
pub type Listing = Result<Arc<BTreeMap<String, Entry>>, String>;
/// A file's text if it exists, or why it cannot be read.
pub type Content = Result<Option<Source>, String>;

pub fn list_on_disk(fs: &dyn FileSystem, dir: &str) -> Listing {
    fs.list(dir).map(|entries| Arc::new(entries.into_iter().collect())).map_err(|cause| cause.to_string())
}

pub fn read_on_disk(fs: &dyn FileSystem, file: &str) -> Content {
    let bytes = fs.read(file).map_err(|cause| cause.to_string())?;
    Ok(bytes.map(|bytes| Source::from_bytes(&bytes)))
}

/// `None` for a stamp that is too recent to trust: a second write in the same clock tick would leave it equal.
fn trusted(stamp: Option<Stamp>, now: i128) -> Option<Stamp> {
    const SECOND: i128 = 1_000_000_000;
    stamp.filter(|stamp| {
        let clock_is_coarse = stamp.changed % (SECOND / 1000) == 0;
        now - stamp.changed > if clock_is_coarse { 3 * SECOND } else { SECOND / 10 }
    })
}

#[derive(Clone, Default)]
struct Folder {
    stamp: Option<Stamp>,
    looked_up: FxHashMap<Box<str>, Entry>,
    listing: Option<Listing>,
}

#[derive(Clone)]
struct File {
    stamp: Option<Stamp>,
    content: Content,
}

/// In the order of reading. That keeps neighbours together, which the system finds faster. A sweep on another thread
/// shares them, since a copy for each candidate would grow with the project.
type ByPath<T> = Arc<IndexMap<FilePath, T, FxBuildHasher>>;

#[derive(Clone, Default)]
pub struct ReadSet {
    folders: ByPath<Folder>,
    files: ByPath<File>,
    /// Each link that was followed, by its own real path, with the real path that it leads to.
    pub links: FxHashMap<String, String>,
    /// The files that were read from a layer, and not from the disk.
    pub from_layers: FxHashSet<FilePath>,
    /// What could not be read, with the cause.
    pub unreadable: BTreeMap<FilePath, String>,
}

/// The answers of a read set that no longer hold, with those that replace them.
#[derive(Default)]
pub struct Outdated {
    /// `None` for one that is gone.
    folders: Vec<(FilePath, Option<Folder>)>,
    files: Vec<(FilePath, File)>,
    /// The files that came, went or have another text.
    pub paths: BTreeSet<FilePath>,
    /// Where a folder or a link came or went, or something changed whether it can be read.
    pub layout: BTreeSet<FilePath>,
}

impl Outdated {
    pub fn is_empty(&self) -> bool {
        self.paths.is_empty() && self.layout.is_empty()
    }

    fn note_entry(&mut self, dir: &str, name: &str, old: &Entry, new: &Entry) {
        match (old, new) {
            _ if old == new => {}
            (Entry::Missing, Entry::File) | (Entry::File, Entry::Missing) => {
                self.paths.insert(path::join(dir, name).into());
            }
            _ => {
                self.layout.insert(path::join(dir, name).into());
            }
        }
    }

    fn note_listing(&mut self, dir: &str, old: &Listing, new: &Listing) {
        let (Ok(old), Ok(new)) = (old, new) else {
            if old.is_ok() != new.is_ok() {
                self.layout.insert(dir.into());
            }
            return;
        };
        for name in old.keys().chain(new.keys()) {
            self.note_entry(
                dir,
                name,
                old.get(name).unwrap_or(&Entry::Missing),
                new.get(name).unwrap_or(&Entry::Missing),
            );
        }
    }
}

impl Folder {
    /// The same questions, asked again.
    fn ask_again(&self, fs: &dyn FileSystem, dir: &str, outdated: &mut Outdated) -> Self {
        let mut fresh = Self::default();
        for (name, old) in &self.looked_up {
            let new = fs.entry(&path::join(dir, name));
            outdated.note_entry(dir, name, old, &new);
            fresh.looked_up.insert(name.clone(), new);
        }
        if let Some(old) = &self.listing {
            let new = list_on_disk(fs, dir);
            outdated.note_listing(dir, old, &new);
            fresh.listing = Some(new);
        }
        fresh
    }

    /// A failure can pass with no change to any stamp, so it is tried again at every sweep.
    fn has_failure(&self) -> bool {
        matches!(self.listing, Some(Err(_))) || self.looked_up.values().any(|it| matches!(it, Entry::Unreadable(_)))
    }
}

impl ReadSet {
    pub fn entry(&self, dir: &str, name: &str) -> Option<Entry> {
        let folder = self.folders.get(dir)?;
        if let Some(known) = folder.looked_up.get(name) {
            return Some(known.clone());
        }
        let listed = folder.listing.as_ref()?.as_ref().ok()?.get(name);
        match listed {
            Some(entry) => Some(entry.clone()),
            // There, a name that is not listed can be another spelling of one that is.
            None if cfg!(any(windows, target_os = "macos")) => None,
            None => Some(Entry::Missing),
        }
    }

    pub fn listing(&self, dir: &str) -> Option<Listing> {
        self.folders.get(dir)?.listing.clone()
    }

    pub fn content(&self, file: &str) -> Option<Content> {
        self.files.get(file).map(|file| file.content.clone())
    }

    /// That of a file that was read, if it can be trusted.
    pub fn stamp(&self, file: &str) -> Option<Option<Stamp>> {
        self.files.get(file).map(|file| file.stamp)
    }

    /// The stamp is taken before any question, so that a write in between shows at the next sweep.
    fn folder(&mut self, fs: &dyn FileSystem, dir: &str) -> &mut Folder {
        let folders = Arc::make_mut(&mut self.folders);
        if !folders.contains_key(dir) {
            let now = fs.now();
            folders.insert(dir.into(), Folder { stamp: trusted(fs.stamp(dir), now), ..Folder::default() });
        }
        folders.get_mut(dir).expect("just inserted")
    }

    pub fn look_up(&mut self, fs: &dyn FileSystem, dir: &str, name: &str) -> Entry {
        let noted = self.folders.get(dir).and_then(|folder| folder.looked_up.get(name));
        if let Some(entry) = noted.filter(|entry| !matches!(entry, Entry::Unreadable(_))) {
            return entry.clone();
        }
        let known = self.entry(dir, name);
        let folder = self.folder(fs, dir);
        let entry = known.unwrap_or_else(|| fs.entry(&path::join(dir, name)));
        if !folder.looked_up.contains_key(name) {
            folder.looked_up.insert(name.into(), entry.clone());
        }
        if let Entry::Unreadable(cause) = &entry {
            folder.stamp = None;
            self.unreadable.insert(path::join(dir, name).into(), cause.clone());
        }
        entry
    }

    pub fn list(&mut self, fs: &dyn FileSystem, dir: &str) -> Listing {
        let folder = self.folder(fs, dir);
        let listing = folder.listing.get_or_insert_with(|| list_on_disk(fs, dir)).clone();
        if let Err(cause) = &listing {
            folder.stamp = None;
            self.unreadable.insert(dir.into(), cause.clone());
        }
        listing
    }

    pub fn read(&mut self, fs: &dyn FileSystem, file: &str) -> Content {
        if let Some(known) = self.content(file) {
            return known;
        }
        let now = fs.now();
        let mut stamp = trusted(fs.stamp(file), now);
        let content = read_on_disk(fs, file);
        if let Err(cause) = &content {
            stamp = None;
            self.unreadable.insert(file.into(), cause.clone());
        }
        Arc::make_mut(&mut self.files).insert(file.into(), File { stamp, content: content.clone() });
        content
    }

    pub fn files_read(&self) -> impl Iterator<Item = &FilePath> {
        self.files.keys().chain(&self.from_layers)
    }

    pub fn look_ups(&self) -> impl Iterator<Item = String> {
        self.folders.iter().flat_map(|(dir, folder)| folder.looked_up.keys().map(|name| path::join(dir, name)))
    }

    pub fn was_read(&self, file: &str) -> bool {
        self.files.contains_key(file) || self.from_layers.contains(file)
    }

    /// Whether this very path was asked for, or the missing folder that would hold it.
    pub fn was_looked_up(&self, file: &str) -> bool {
        let asked = |path| {
            let (dir, name) = path::split(path)?;
            self.folders.get(dir)?.looked_up.get(name)
        };
        asked(file).is_some() || path::ancestors(file).any(|dir| asked(dir) == Some(&Entry::Missing))
    }

    /// Compares every answer with the disk. It changes no answer: only the stamps of those that hold are renewed.
    pub fn sweep(&mut self, fs: &dyn FileSystem) -> Outdated {
        let now = fs.now();
        let stamps = fs.stamps(&self.folders.keys().chain(self.files.keys()).map(|path| &**path).collect::<Vec<_>>());
        let mut outdated = Outdated::default();
        let (of_folders, of_files) = stamps.split_at(self.folders.len());
        self.sweep_folders(fs, of_folders, now, &mut outdated);
        self.sweep_files(fs, of_files, now, &mut outdated);
        outdated
    }

    /// Begins to find out whether each stamp that can be trusted is still the same.
    pub fn compare_stamps(&self, fs: &dyn FileSystem, errands: &mut Errands) -> Pending<bool> {
        stamps::compare(
            Self { folders: self.folders.clone(), files: self.files.clone(), ..Self::default() },
            fs,
            errands,
        )
    }

    /// Begins a sweep of the other answers, which were given just after a write. If they hold, it gives them to `renew`.
    pub fn sweep_recent(&self, fs: &dyn FileSystem, errands: &mut Errands) -> Pending<Option<Self>> {
        let folders = self.folders.iter().filter(|(_, folder)| folder.stamp.is_none());
        let files = self.files.iter().filter(|(_, file)| file.stamp.is_none());
        let mut recent = Self {
            folders: Arc::new(folders.map(|(dir, folder)| (dir.clone(), folder.clone())).collect()),
            files: Arc::new(files.map(|(name, file)| (name.clone(), file.clone())).collect()),
            ..Self::default()
        };
        errands.add_whole(fs, move |fs| recent.sweep(fs).is_empty().then_some(recent))
    }

    /// Takes the stamps of `swept`, a copy of some of these answers.
    pub fn renew(&mut self, swept: Self) {
        for (dir, swept) in swept.folders.iter() {
            // A stamp says nothing of an answer that was given while the copy was away.
            let is_covered = |own: &&mut Folder| own.looked_up == swept.looked_up && own.listing == swept.listing;
            if let Some(folder) = Arc::make_mut(&mut self.folders).get_mut(dir).filter(is_covered) {
                folder.stamp = swept.stamp;
            }
        }
        for (name, file) in Arc::unwrap_or_clone(swept.files) {
            Arc::make_mut(&mut self.files).insert(name, file);
        }
    }

    fn sweep_folders(&mut self, fs: &dyn FileSystem, stamps: &[Option<Stamp>], now: i128, outdated: &mut Outdated) {
        for ((dir, folder), &stamp) in Arc::make_mut(&mut self.folders).iter_mut().zip(stamps) {
            if folder.stamp.is_some() && folder.stamp == stamp {
                continue;
            }
            let mut fresh = folder.ask_again(fs, dir, outdated);
            if !fresh.has_failure() {
                fresh.stamp = trusted(stamp, now);
            }
            if fresh.looked_up == folder.looked_up && fresh.listing == folder.listing {
                folder.stamp = fresh.stamp;
            } else if stamp.is_none() && !fresh.has_failure() {
                outdated.folders.push((dir.clone(), None));
            } else {
                outdated.folders.push((dir.clone(), Some(fresh)));
            }
        }
    }

    fn sweep_files(&mut self, fs: &dyn FileSystem, stamps: &[Option<Stamp>], now: i128, outdated: &mut Outdated) {
        for ((name, file), &stamp) in Arc::make_mut(&mut self.files).iter_mut().zip(stamps) {
            if file.stamp.is_some() && file.stamp == stamp {
                continue;
            }
            let content = read_on_disk(fs, name);
            let fresh = File { stamp: if content.is_ok() { trusted(stamp, now) } else { None }, content };
            let hash = |text: &Option<Source>| text.as_ref().map(|text| text.hash);
            match (&file.content, &fresh.content) {
                (Ok(old), Ok(new)) if hash(old) == hash(new) => *file = fresh,
                (Err(_), Err(_)) => {}
                (old, new) => {
                    if old.is_ok() != new.is_ok() {
                        outdated.layout.insert(name.clone());
                    }
                    outdated.paths.insert(name.clone());
                    outdated.files.push((name.clone(), fresh));
                }
            }
        }
    }

    /// A copy with the outdated answers replaced.
    pub fn updated(&self, outdated: &Outdated) -> Self {
        let mut fresh = self.clone();
        let (folders, files) = (Arc::make_mut(&mut fresh.folders), Arc::make_mut(&mut fresh.files));
        for (dir, folder) in &outdated.folders {
            match folder {
                Some(folder) => folders.insert(dir.clone(), folder.clone()),
                None => folders.swap_remove(dir),
            };
        }
        for (name, file) in &outdated.files {
            match file.content {
                Ok(None) => files.swap_remove(name),
                _ => files.insert(name.clone(), file.clone()),
            };
        }
        if !outdated.layout.is_empty() {
            // Whoever read there starts again, and so meets those links and failures that still matter.
            // A reader that does not start again has its links in its footprint.
            let has_moved = |file: &str| path::ancestors(file).any(|above| outdated.layout.contains(above));
            fresh.links.clear();
            fresh.unreadable.retain(|file, _| !has_moved(file));
            files.retain(|name, file| file.content.is_ok() || !has_moved(name));
        }
        fresh
    }
}

impl Stamped for ReadSet {
    fn stamp_at(&self, index: usize) -> Option<(&str, Option<Stamp>)> {
        match index.checked_sub(self.folders.len()) {
            None => self.folders.get_index(index).map(|(dir, folder)| (&**dir, folder.stamp)),
            Some(index) => self.files.get_index(index).map(|(name, file)| (&**name, file.stamp)),
        }
    }
}
