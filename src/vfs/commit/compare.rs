//! Decides what the commit shows at each name where it may differ from the working tree.
// Git works on the real disk, whatever the rest of the engine is shown.
#![allow(clippy::disallowed_methods)]

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use super::checkout::{self, Blob, Content};
use super::git::Repository;
use super::listing::{self, Kind, Versions};
use crate::base::error::{Error, Result};
use crate::base::path::{self, FilePath};
use crate::base::source::Source;
use crate::protocol::{Gap, GapReason};
use crate::vfs::layer::Overlay;

/// What turns the working tree into a commit.
#[derive(Debug, Default)]
pub struct Commit {
    pub id: String,
    /// By real path. `None` hides a file or a link that the commit does not have.
    pub files: Overlay,
    /// The real path of a link, and its target in the commit, where the working tree differs.
    pub links: BTreeMap<FilePath, String>,
    /// The differences that could not be followed.
    pub gaps: Vec<Gap>,
}

impl Commit {
    /// A repository and its submodule can both speak of one path. Then one has it in the commit, and that one is right.
    fn hide(&mut self, file: FilePath) {
        if !self.links.contains_key(&file) {
            self.files.entry(file).or_insert(None);
        }
    }

    fn show_link(&mut self, link: FilePath, target: String) {
        self.files.remove(&link);
        self.links.insert(link, target);
    }

    fn add_gap(&mut self, file: &str, message: String) {
        self.gaps.push(Gap::new(file, GapReason::NotApplied, message));
    }

    fn absorb(&mut self, submodule: Self) {
        for (file, source) in submodule.files {
            if source.is_some() {
                self.files.insert(file, source);
            } else {
                self.hide(file);
            }
        }
        for (link, target) in submodule.links {
            self.show_link(link, target);
        }
        self.gaps.extend(submodule.gaps);
    }
}

/// With no `commit`, the repository did not exist yet, and all its files are hidden.
pub fn compare(repository: &Repository, commit: Option<&str>, wanted: &dyn Fn(&str) -> bool) -> Result<Commit> {
    let differences = listing::differences(repository, commit)?;
    let mut comparison = Comparison {
        repository,
        commit: commit.unwrap_or("HEAD"),
        wanted,
        blobs: Vec::new(),
        absent_submodules: BTreeSet::new(),
        result: Commit { id: commit.unwrap_or_default().to_owned(), ..Commit::default() },
    };
    for (name, versions) in &differences {
        comparison.compare_name(name, versions)?;
    }
    comparison.read_files()?;
    Ok(comparison.result)
}

struct Comparison<'a> {
    repository: &'a Repository,
    /// Read only for names that the commit has.
    commit: &'a str,
    wanted: &'a dyn Fn(&str) -> bool,
    /// The files to take from the commit, if they are wanted.
    blobs: Vec<Blob<'a>>,
    /// Those that the index has, and that are not checked out.
    absent_submodules: BTreeSet<String>,
    result: Commit,
}

impl<'a> Comparison<'a> {
    fn compare_name(&mut self, name: &'a str, versions: &'a Versions) -> Result<()> {
        let file = path::join(&self.repository.folder, name);
        if path::ancestors(&file).any(|folder| self.absent_submodules.contains(folder)) {
            return Ok(()); // The submodule's gap covers it.
        }
        let on_disk = OnDisk::at(&self.repository.folder, name);
        if on_disk == OnDisk::Nothing && versions.is_outside_checkout {
            self.leave_out(&file, versions);
            return Ok(());
        }
        if on_disk == OnDisk::Repository || versions.has_submodule() {
            self.compare_submodule(name, versions, &on_disk);
        }
        match &versions.in_commit {
            Some(object) if object.kind == Kind::Link => self.compare_link(Blob { name, id: &object.id }, &on_disk)?,
            Some(object) if object.kind == Kind::File => {
                self.hide(&file, &on_disk); // Until it is read: it may not be wanted.
                self.blobs.push(Blob { name, id: &object.id });
            }
            _ => self.hide(&file, &on_disk),
        }
        Ok(())
    }

    /// A link is hidden whatever its name, since any file may be reached through it.
    fn hide(&mut self, file: &str, on_disk: &OnDisk) {
        if matches!(on_disk, OnDisk::Link(_)) || (*on_disk == OnDisk::File && (self.wanted)(file)) {
            self.result.hide(file.into());
        }
    }

    /// The commit is shown without the file too. Otherwise its errors would count as fixed.
    fn leave_out(&mut self, file: &str, versions: &Versions) {
        let is_plain_file = versions.in_commit.iter().chain(&versions.in_index).all(|it| it.kind == Kind::File);
        if versions.in_commit != versions.in_index && (!is_plain_file || (self.wanted)(file)) {
            let message =
                "it has changed since the base, but the sparse checkout leaves it out: add it to the checkout";
            self.result.add_gap(file, message.into());
        }
    }

    fn compare_link(&mut self, blob: Blob<'a>, on_disk: &OnDisk) -> Result<()> {
        let link = path::join(&self.repository.folder, blob.name);
        let target = checkout::stored(self.repository, self.commit, &blob)?;
        let target = String::from_utf8_lossy(&target).into_owned();
        if *on_disk == OnDisk::File && self.repository.is_set("core.symlinks", "false") {
            // Such a checkout has a plain file that holds the target.
            self.result.files.insert(link.into(), Some(Source::new(&target)));
        } else if !matches!(on_disk, OnDisk::Link(present) if *present == target) {
            self.result.show_link(link.into(), target);
        }
        Ok(())
    }

    fn compare_submodule(&mut self, name: &str, versions: &Versions, on_disk: &OnDisk) {
        let folder = path::join(&self.repository.folder, name);
        let is_in_index = versions.in_index.as_ref().is_some_and(|object| object.kind == Kind::Submodule);
        if is_in_index && *on_disk == OnDisk::Folder {
            // As after a clone without `--recurse-submodules`. Both sides lack its files.
            let has_files = fs::read_dir(&folder).is_ok_and(|mut entries| entries.next().is_some());
            if has_files || versions.in_commit != versions.in_index {
                let advice = "run `git submodule update --init --recursive`";
                self.result
                    .add_gap(&folder, format!("this submodule may have changed, but is not checked out: {advice}"));
            }
            self.absent_submodules.insert(folder);
            return;
        }
        let pinned = versions.in_commit.as_ref().filter(|object| object.kind == Kind::Submodule);
        let pinned = pinned.map(|object| object.id.as_str());
        let repository = match on_disk {
            OnDisk::Repository => Ok(Repository::checked_out(&folder)),
            _ if pinned.is_some() => self.repository.stored_submodule(self.commit, name),
            _ => return, // It is neither on disk nor in the commit.
        };
        match repository.and_then(|repository| self.read_submodule(&repository, pinned)) {
            Ok(submodule) => self.result.absorb(submodule),
            Err(cause) => {
                self.result.add_gap(&folder, format!("this submodule cannot be compared with the base: {cause}"))
            }
        }
    }

    fn read_submodule(&self, submodule: &Repository, pinned: Option<&str>) -> Result<Commit> {
        if let Some(id) = pinned
            && submodule.find_commit(id).is_none()
        {
            return Err(Error::Git(format!("git does not have its commit {id}, so fetch that")));
        }
        compare(submodule, pinned, self.wanted)
    }

    fn read_files(&mut self) -> Result<()> {
        let file_of = |blob: &Blob| path::join(&self.repository.folder, blob.name);
        // A link gives its own name to a file that may have any.
        let targets: BTreeSet<String> =
            self.result.links.iter().map(|(link, target)| path::resolve(path::dirname(link), target)).collect();
        self.blobs.retain(|blob| (self.wanted)(&file_of(blob)) || targets.contains(&file_of(blob)));
        let contents = checkout::contents(self.repository, self.commit, &self.blobs)?;
        for (blob, content) in self.blobs.iter().zip(contents) {
            let file = file_of(blob);
            match content {
                Content::Bytes(bytes) => {
                    self.result.files.insert(file.into(), Some(Source::from_bytes(&bytes)));
                }
                Content::Unconverted(cause) => {
                    self.result.files.remove(file.as_str());
                    self.result
                        .add_gap(&file, format!("its text in the base could not be had from git's filters: {cause}"));
                }
            }
        }
        Ok(())
    }
}

#[derive(Debug, PartialEq, Eq)]
enum OnDisk {
    Nothing,
    File,
    Link(String),
    Folder,
    /// A folder with a `.git` of its own.
    Repository,
}

impl OnDisk {
    /// Like git, this follows no link on the way from `folder` to `name`.
    fn at(folder: &str, name: &str) -> Self {
        let file = path::join(folder, name);
        let Ok(found) = fs::symlink_metadata(&file) else { return Self::Nothing };
        let mut on_the_way = path::ancestors(&file).skip(1).take_while(|above| above.len() >= folder.len());
        if on_the_way.any(|above| fs::symlink_metadata(above).is_ok_and(|it| it.is_symlink())) {
            Self::Nothing
        } else if let Ok(target) = fs::read_link(&file) {
            Self::Link(target.to_string_lossy().into_owned())
        } else if !found.is_dir() {
            Self::File
        } else if fs::symlink_metadata(path::join(&file, ".git")).is_ok() {
            Self::Repository
        } else {
            Self::Folder
        }
    }
}
