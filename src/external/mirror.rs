//! A scratch folder that is kept equal to a tree, by writing only what differs.
//!
//! A path lies in the mirror below its whole absolute name, so every relative path means there what it does outside.
#![allow(clippy::disallowed_methods)]

use std::fs::{self, File};
use std::io::{self, Write};
#[cfg(unix)]
use std::os::unix::fs::symlink;
use std::rc::Rc;
use std::time::{Duration, SystemTime};

use tempfile::TempDir;

use super::tree::{Item, Kind, Tree};
use crate::base::cleanup::CleanupOnDeath;
use crate::base::error::{Error, Result};
use crate::base::path;
use crate::base::place::Place;

/// mypy takes a file with the same size and the same second for unchanged. So each step has a made-up time of its own.
const FIRST_STEP: Duration = Duration::from_secs(1_000_000_000);
const ONE_STEP: Duration = Duration::from_secs(2);

pub struct Mirror {
    /// Holds `files` and `cache`.
    scratch: String,
    /// The project's top folder, and the same in the mirror.
    original: Place,
    mirrored: Place,
    shown: Rc<Tree>,
    clock: SystemTime,
    _folder: TempDir,
    _cleanup: CleanupOnDeath,
}

/// The numbers are those of the Language Server Protocol.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Created = 1,
    Edited = 2,
    Deleted = 3,
}

impl Mirror {
    pub fn new(top: &str) -> Result<Self> {
        let failed = |cause| Error::io("make a mirror in", std::env::temp_dir(), cause);
        let folder = tempfile::Builder::new().prefix("veredicto-mirror-").tempdir().map_err(failed)?;
        let scratch = path::from_native(&fs::canonicalize(folder.path()).map_err(failed)?);
        if path::below(top, &scratch).is_some() {
            let advice = "set TMPDIR to a folder outside it";
            return Err(Error::Io(format!("a mirror of {top} would lie inside it, in {scratch}: {advice}")));
        }
        let mirrored_top = inside(&scratch, top);
        Ok(Self {
            original: Place::new(top, top),
            mirrored: Place::new(&mirrored_top, &mirrored_top),
            shown: Rc::default(),
            clock: SystemTime::UNIX_EPOCH + FIRST_STEP,
            _folder: folder,
            _cleanup: CleanupOnDeath::remove_folder(&scratch),
            scratch,
        })
    }

    /// Where a path of the project is in the mirror.
    pub fn place_of(&self, original: &str) -> String {
        inside(&self.scratch, original)
    }

    /// A file of the mirror's that is no part of the project.
    pub fn own_file(&self, name: &str) -> String {
        path::join(&self.scratch, name)
    }

    /// Turns the project's paths in a text to the mirror.
    pub fn relocated(&self, text: &str) -> String {
        self.mirrored.local(&self.original.portable(text))
    }

    /// Turns the mirror's paths in a text back.
    pub fn restored(&self, text: &str) -> String {
        self.original.local(&self.mirrored.portable(text)).replace(&self.own_file("files"), "")
    }

    /// Gives what it changed, in order, so that a new folder comes before its files. After an error it is of no use.
    #[tracing::instrument(name = "mirror", skip_all)]
    pub fn show(&mut self, tree: &Rc<Tree>) -> Result<Vec<(String, Change)>> {
        self.clock += ONE_STEP;
        let mut changes = Vec::new();
        let is_file = |item: &Item| matches!(item, Item::File(..) | Item::Name);
        let stays = |old: &Item, new: &Item| old.hash() == new.hash() || (is_file(old) && is_file(new));
        for (at, old) in self.shown.items.iter().rev() {
            if !tree.items.get(at).is_some_and(|new| stays(old, new)) {
                let place = self.place_of(at);
                remove(&place, old).map_err(|cause| Error::io("remove", &place, cause))?;
                changes.push((place, Change::Deleted));
            }
        }
        for (at, new) in &tree.items {
            let old = self.shown.items.get(at).filter(|old| stays(old, new));
            if old.is_none_or(|old| old.hash() != new.hash()) {
                let place = self.place_of(at);
                self.write(&place, new).map_err(|cause| Error::io("write", &place, cause))?;
                changes.push((place, if old.is_some() { Change::Edited } else { Change::Created }));
            }
        }
        self.shown = tree.clone();
        changes.extend(self.through_links(&changes));
        Ok(changes)
    }

    /// The same changes under the other names that links give them. A server knows a file by the name it was found under.
    fn through_links(&self, changes: &[(String, Change)]) -> Vec<(String, Change)> {
        let mut found = Vec::new();
        for (link, item) in &self.shown.items {
            let Item::Alias(target) = item else { continue };
            let (link, target) = (self.place_of(link), self.place_of(target));
            for (place, change) in changes {
                let rest = place.strip_prefix(&target).filter(|rest| rest.is_empty() || rest.starts_with('/'));
                found.extend(rest.map(|rest| (format!("{link}{rest}"), *change)));
            }
        }
        found
    }

    fn write(&self, place: &str, item: &Item) -> io::Result<()> {
        let bytes = match item {
            Item::Folder => return fs::create_dir_all(place),
            Item::Alias(target) => return symlink(self.place_of(target), place),
            Item::Outside(target) => return symlink(target, place),
            Item::Name => Vec::new(),
            Item::File(Kind::Config | Kind::Installed, text) => self.relocated(&text.saved()).into_bytes(),
            Item::File(Kind::Source | Kind::Data, text) => text.to_bytes(),
        };
        let mut file = File::create(place)?;
        file.write_all(&bytes)?;
        file.set_modified(self.clock)
    }
}

fn inside(scratch: &str, original: &str) -> String {
    let (root, rest) = original.split_at(path::root_len(original));
    path::resolve("", &format!("{scratch}/files/{}{rest}", root.replace(':', "")))
}

/// Neither call follows a link. A folder may hold what the tool wrote there.
fn remove(place: &str, item: &Item) -> io::Result<()> {
    let is_folder = matches!(item, Item::Folder) || (cfg!(windows) && fs::metadata(place).is_ok_and(|it| it.is_dir()));
    if is_folder { fs::remove_dir_all(place) } else { fs::remove_file(place) }
}

#[cfg(windows)]
fn symlink(target: impl AsRef<std::path::Path>, link: &str) -> io::Result<()> {
    // A junction needs no privilege; a link to a file does, so the file is copied.
    if target.as_ref().is_file() { fs::copy(target, link).map(drop) } else { junction::create(target, link) }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::base::source::Source;

    fn tree(items: &[(&str, Item)]) -> Rc<Tree> {
        let mut tree = Tree::default();
        for (at, item) in items {
            tree.put(at, item.clone());
        }
        Rc::new(tree)
    }

    fn file(kind: Kind, text: &str) -> Item {
        Item::File(kind, Source::new(text))
    }

    #[test]
    fn it_writes_only_what_differs_and_goes_when_dropped() {
        let mut mirror = Mirror::new("/app").unwrap();
        let source = |text| file(Kind::Source, text);
        mirror.show(&tree(&[("/app/a", source("1")), ("/app/b", source("1")), ("/app/c", source("1"))])).unwrap();
        let next = tree(&[("/app/a", source("1")), ("/app/b", source("2")), ("/app/c/d", source("3"))]);
        let changes = mirror.show(&next).unwrap();
        let changes: Vec<_> = changes.iter().map(|(at, change)| (mirror.restored(at), *change)).collect();
        let wanted = [
            ("/app/c", Change::Deleted),
            ("/app/b", Change::Edited),
            ("/app/c", Change::Created),
            ("/app/c/d", Change::Created),
        ];
        assert_eq!(changes, wanted.map(|(at, change)| (at.to_owned(), change)));
        let place = mirror.place_of("/app/c/d");
        assert_eq!(fs::read_to_string(&place).unwrap(), "3");
        drop(mirror);
        assert!(fs::metadata(place).is_err());
    }

    #[test]
    fn a_file_that_replaces_a_link_is_not_written_through_it() {
        let outside = tempfile::NamedTempFile::new().unwrap();
        let mut mirror = Mirror::new("/app").unwrap();
        mirror.show(&tree(&[("/app/a", Item::Outside(path::from_native(outside.path())))])).unwrap();
        mirror.show(&tree(&[("/app/a", file(Kind::Source, "new"))])).unwrap();
        assert_eq!(fs::read_to_string(outside.path()).unwrap(), "");
    }

    #[test]
    fn only_whole_paths_of_the_project_are_turned_to_the_mirror() {
        let mut mirror = Mirror::new("/app").unwrap();
        mirror.show(&tree(&[("/app/a.pth", file(Kind::Installed, "/app/src\n/apple\nsrc/app\n"))])).unwrap();
        let written = fs::read_to_string(mirror.place_of("/app/a.pth")).unwrap();
        assert_eq!(written, format!("{}\n/apple\nsrc/app\n", mirror.place_of("/app/src")));
    }
}
