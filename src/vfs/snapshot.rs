//! One state of the files: the disk as of one sweep, with files in memory laid over it.
//!
//! A snapshot is a value. Once it has answered a question it gives that answer for ever, whatever happens to the disk;
//! a newer state is another snapshot. It never writes.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::panic::{self, AssertUnwindSafe};
use std::rc::{Rc, Weak};

use rustc_hash::FxHashSet;

use super::changes::Changes;
use super::errands::Errands;
use super::file_system::{Entry, FileSystem, Stamp};
use super::footprint::Footprint;
use super::layer::{Contents, Layer, Overlay};
use super::read_set::{ReadSet, list_on_disk, read_on_disk};
use crate::base::path::{self, FilePath};
use crate::base::source::Source;

const MOST_LINKS: u8 = 40;

/// The disk between two sweeps that found a change.
struct Revision {
    fs: Rc<dyn FileSystem>,
    reads: RefCell<ReadSet>,
    previous: Weak<Revision>,
    /// What differs from `previous`.
    changed: BTreeSet<FilePath>,
    changed_layout: BTreeSet<FilePath>,
    listener: RefCell<Option<ReadListener>>,
}

/// Is told the name and the text of each file that a checker is the first to read from the disk.
pub type ReadListener = Box<dyn Fn(&str, &Source)>;

/// Who asks a question.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Asker {
    /// Results depend on the answer, so it goes into the read set.
    Checker,
    /// Only this request does.
    Engine,
}

#[derive(Clone)]
pub struct Snapshot {
    revision: Rc<Revision>,
    overlay: Rc<Layer>,
    /// What was read only because of the overlay. It goes when the overlay does, so it can never be stale for another.
    overlay_reads: Option<Rc<RefCell<ReadSet>>>,
    /// What a language has made in memory, such as a build's output. It lies above the overlay.
    generated: Vec<Rc<Layer>>,
    /// Where several readers share a read set, that of the one who holds this value.
    footprint: Option<Rc<Footprint>>,
}

/// The names in a folder, sorted, with links followed.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Children {
    pub files: Vec<String>,
    pub folders: Vec<String>,
}

/// Making snapshots.
impl Snapshot {
    /// The disk as it is now.
    pub fn of(fs: impl FileSystem + 'static) -> Self {
        Self::unread(Rc::new(fs))
    }

    fn unread(fs: Rc<dyn FileSystem>) -> Self {
        let (reads, previous, changed, changed_layout, listener) = Default::default();
        Self::of_revision(Revision { fs, reads, previous, changed, changed_layout, listener })
    }

    fn of_revision(revision: Revision) -> Self {
        Self {
            revision: Rc::new(revision),
            overlay: Rc::default(),
            overlay_reads: None,
            generated: Vec::new(),
            footprint: None,
        }
    }

    /// The same file system as it is now, with a read set of its own.
    pub fn reopened(&self) -> Self {
        Self::unread(self.revision.fs.clone())
    }

    /// The disk as it is now, if that differs in anything that was read.
    pub fn newer_disk(&self) -> Option<Self> {
        let Revision { fs, reads, .. } = &*self.revision;
        let outdated = reads.borrow_mut().sweep(&**fs);
        if outdated.is_empty() {
            return None;
        }
        Some(Self::of_revision(Revision {
            fs: fs.clone(),
            reads: RefCell::new(reads.borrow().updated(&outdated)),
            previous: Rc::downgrade(&self.revision),
            changed: outdated.paths,
            changed_layout: outdated.layout,
            listener: RefCell::default(),
        }))
    }

    /// Begins to find out whether there is no newer disk.
    pub fn begin_sweep(&self, errands: &mut Errands) -> impl FnOnce() -> bool + use<> {
        let (reads, fs) = (self.revision.reads.borrow(), &*self.revision.fs);
        let (recent, keeps_stamps, disk) =
            (reads.sweep_recent(fs, errands), reads.compare_stamps(fs, errands), self.clone());
        move || {
            let Some(swept) = recent(&*disk.revision.fs) else { return false };
            // The comparison ends first, since it shares the answers that are renewed.
            let keeps_stamps = keeps_stamps(&*disk.revision.fs);
            disk.revision.reads.borrow_mut().renew(swept);
            // A file can be written to and stay the same.
            keeps_stamps || disk.newer_disk().is_none()
        }
    }

    /// Whether the disk still has what was read because of the overlay.
    pub fn overlay_reads_hold(&self) -> bool {
        self.overlay_reads.as_ref().is_none_or(|reads| reads.borrow_mut().sweep(&*self.revision.fs).is_empty())
    }

    pub fn with_overlay(&self, files: Overlay) -> Self {
        self.with_links(files, BTreeMap::new())
    }

    pub fn with_links(&self, files: Overlay, links: BTreeMap<FilePath, String>) -> Self {
        if files.is_empty() && links.is_empty() {
            return self.clone();
        }
        let mut contents: Contents = self.overlay.contents().clone();
        contents.links.retain(|link, _| !files.contains_key(link));
        contents.files.extend(files);
        contents.links.extend(links);
        Self {
            overlay: Rc::new(contents.into()),
            overlay_reads: Some(self.overlay_reads.clone().unwrap_or_default()),
            ..self.clone()
        }
    }

    /// The same files, with a copy of what was read for the overlay. What is read from here on stays apart.
    pub fn forked(&self) -> Self {
        let copy = |reads: &Rc<RefCell<ReadSet>>| Rc::new(RefCell::new(reads.borrow().clone()));
        Self { overlay_reads: self.overlay_reads.as_ref().map(copy), ..self.clone() }
    }

    pub fn with_generated(&self, generated: Vec<Rc<Layer>>) -> Self {
        Self { generated, ..self.clone() }
    }

    /// The same files for one reader. What was read, and what has changed since, is then told for that reader alone.
    pub fn with_footprint(&self, footprint: Option<Rc<Footprint>>) -> Self {
        Self { footprint, ..self.clone() }
    }

    pub fn footprint(&self) -> Option<Rc<Footprint>> {
        self.footprint.clone()
    }

    pub fn overlay(&self) -> &Overlay {
        &self.overlay.contents().files
    }

    pub fn generated(&self) -> &[Rc<Layer>] {
        &self.generated
    }

    /// Whether it is the disk itself, with no candidate or commit on it.
    pub fn is_disk(&self) -> bool {
        self.overlay_reads.is_none()
    }
}

/// Reading. `locate`, `read` and `children` are a checker's questions; those that `peek` leave no trace.
impl Snapshot {
    /// The real path and what is there, never a link. A missing path is real as far as it exists.
    pub fn locate(&self, path: &str) -> (String, Entry) {
        self.follow(path, Asker::Checker, 0)
    }

    pub fn peek(&self, path: &str) -> (String, Entry) {
        self.follow(path, Asker::Engine, 0)
    }

    pub fn read(&self, path: &str) -> Option<Source> {
        self.text(path, Asker::Checker)
    }

    pub fn peek_text(&self, path: &str) -> Option<Source> {
        self.text(path, Asker::Engine)
    }

    pub fn children(&self, dir: &str) -> Children {
        self.list(dir, Asker::Checker)
    }

    pub fn peek_children(&self, dir: &str) -> Children {
        self.list(dir, Asker::Engine)
    }

    pub fn peek_stamp(&self, path: &str) -> Option<Stamp> {
        self.revision.fs.stamp(path)
    }

    /// The listener is dropped when `work` ends, by a panic too.
    pub fn reporting_reads<T>(&self, listener: ReadListener, work: impl FnOnce() -> T) -> T {
        self.revision.listener.replace(Some(listener));
        let outcome = panic::catch_unwind(AssertUnwindSafe(work));
        self.revision.listener.take();
        outcome.unwrap_or_else(|panic| panic::resume_unwind(panic))
    }

    /// Where new answers are kept.
    fn own_reads(&self) -> &RefCell<ReadSet> {
        self.overlay_reads.as_deref().unwrap_or(&self.revision.reads)
    }

    /// The first answer that one of its read sets has.
    fn known<T>(&self, answer: impl Fn(&ReadSet) -> Option<T>) -> Option<T> {
        answer(&self.revision.reads.borrow()).or_else(|| answer(&self.overlay_reads.as_ref()?.borrow()))
    }

    fn follow(&self, path: &str, asker: Asker, links_followed: u8) -> (String, Entry) {
        let (root, rest) = path.split_at(path::root_len(path));
        if root.is_empty() {
            // A compiler asks for such a path while it chooses how to spell an import. A snapshot has no current folder.
            return (path.to_owned(), Entry::Missing);
        }
        let (mut real, mut found) = (path::resolve("", root), Entry::Dir);
        for name in rest.split('/').filter(|name| !name.is_empty() && *name != ".") {
            if name == ".." {
                real.truncate(path::dirname(&real).len());
                continue;
            }
            let next = path::join(&real, name);
            found = match found {
                Entry::Dir => self.entry(&next, asker),
                Entry::Unreadable(cause) => Entry::Unreadable(cause),
                _ => Entry::Missing,
            };
            (real, found) = match found {
                Entry::Link(_) if links_followed == MOST_LINKS => (next, Entry::Missing),
                Entry::Link(target) => {
                    let reached = self.follow(&path::resolve(&real, &target), asker, links_followed + 1);
                    if asker == Asker::Checker {
                        self.note_link(next, reached.0.clone());
                    }
                    reached
                }
                plain => (next, plain),
            };
        }
        (real, found)
    }

    fn note_link(&self, link: String, target: String) {
        match &self.footprint {
            Some(footprint) => footprint.links.borrow_mut().insert(link, target),
            None => self.own_reads().borrow_mut().links.insert(link, target),
        };
    }

    fn entry_in_layers(&self, real: &str) -> Option<Entry> {
        if let Some(entry) = self.generated.iter().rev().find_map(|layer| layer.entry(real)) {
            return Some(entry);
        }
        if self.generated.iter().any(|layer| layer.empties(real)) {
            return Some(Entry::Missing);
        }
        self.overlay.entry(real)
    }

    fn entry(&self, real: &str, asker: Asker) -> Entry {
        if let (Some(footprint), Asker::Checker) = (&self.footprint, asker) {
            footprint.note_question(real);
        }
        if let Some(entry) = self.entry_in_layers(real) {
            return entry;
        }
        let (dir, name) = path::split(real).expect("a name was just joined to its folder");
        let fs = &*self.revision.fs;
        let known = if asker == Asker::Checker && self.is_disk() { None } else { self.known(|it| it.entry(dir, name)) };
        match (known, asker) {
            // A file that an overlay's reader misses must be noted as looked up, in case a further overlay creates it.
            (None | Some(Entry::Missing | Entry::Unreadable(_)), Asker::Checker) => {
                self.own_reads().borrow_mut().look_up(fs, dir, name)
            }
            (Some(entry), _) => entry,
            (None, Asker::Engine) => fs.entry(real),
        }
    }

    fn text(&self, path: &str, asker: Asker) -> Option<Source> {
        let (real, Entry::File) = self.follow(path, asker, 0) else { return None };
        if let Some(text) = self.generated.iter().rev().chain([&self.overlay]).find_map(|layer| layer.text(&real)) {
            if asker == Asker::Checker {
                self.own_reads().borrow_mut().from_layers.insert(real.into());
            }
            return Some(text.clone());
        }
        let fs = &*self.revision.fs;
        let content = self.known(|reads| reads.content(&real)).unwrap_or_else(|| match asker {
            Asker::Checker => {
                let content = self.own_reads().borrow_mut().read(fs, &real);
                if let (Ok(Some(text)), Some(listener)) = (&content, &*self.revision.listener.borrow()) {
                    listener(path, text);
                }
                content
            }
            Asker::Engine => read_on_disk(fs, &real),
        });
        content.ok().flatten()
    }

    fn list(&self, dir: &str, asker: Asker) -> Children {
        let mut children = Children::default();
        let (real, Entry::Dir) = self.follow(dir, asker, 0) else { return children };
        if let (Some(footprint), Asker::Checker) = (&self.footprint, asker) {
            footprint.note_listing(&real);
        }
        let fs = &*self.revision.fs;
        let listing = match (self.known(|reads| reads.listing(&real)), asker) {
            (None | Some(Err(_)), Asker::Checker) => self.own_reads().borrow_mut().list(fs, &real),
            (Some(listing), _) => listing,
            (None, Asker::Engine) => list_on_disk(fs, &real),
        };
        let on_disk = listing.unwrap_or_default();
        let laid = self.generated.iter().chain([&self.overlay]).flat_map(|layer| layer.names_in(&real));
        for name in on_disk.keys().chain(laid).collect::<BTreeSet<_>>() {
            let child = path::join(&real, name);
            let mut found = self.entry_in_layers(&child).or_else(|| on_disk.get(name).cloned());
            if matches!(found, Some(Entry::Link(_) | Entry::Unreadable(_))) {
                found = Some(self.follow(&child, asker, 0).1);
            }
            match found {
                Some(Entry::File) => children.files.push(name.clone()),
                Some(Entry::Dir) => children.folders.push(name.clone()),
                _ => {}
            }
        }
        children
    }
}

/// What has been read.
impl Snapshot {
    fn read_sets(&self) -> impl Iterator<Item = std::cell::Ref<'_, ReadSet>> {
        [&self.revision.reads].into_iter().chain(self.overlay_reads.as_deref()).map(RefCell::borrow)
    }

    pub fn was_read(&self, real: &str) -> bool {
        self.footprint.as_ref().is_none_or(|footprint| footprint.has_asked(real))
            && self.read_sets().any(|reads| reads.was_read(real))
    }

    /// Whether its text was read from the disk at this very path, and the file has certainly not been written to since.
    pub fn is_unwritten_since_read(&self, file: &str) -> bool {
        let is_laid = self.generated.iter().chain([&self.overlay]).any(|layer| layer.text(file).is_some());
        let stamp = self.known(|reads| reads.stamp(file)).flatten();
        !is_laid && stamp.is_some() && self.peek(file).0 == file && self.peek_stamp(file) == stamp
    }

    /// Whether a checker asked for this path, so that an import may resolve to it once it exists.
    pub fn was_looked_up(&self, real: &str) -> bool {
        self.read_sets().any(|reads| reads.was_looked_up(real))
    }

    /// Whether a checker listed this folder, or would see what is put at this path because it listed the one above.
    pub fn would_list(&self, real: &str) -> bool {
        let is_listed = |dir: &str| self.known(|reads| reads.listing(dir)).is_some();
        // A plain file of no interest to a checker can become a folder of sources only as a link or a submodule.
        let may_be_folder = self.peek(real).1 != Entry::File && path::extension(real).is_empty();
        is_listed(&self.peek(real).0) || (may_be_folder && is_listed(path::dirname(real)))
    }

    pub fn files_read(&self) -> Vec<FilePath> {
        if self.footprint.is_some() {
            return self.look_ups().into_iter().filter(|file| self.was_read(file)).map(FilePath::from).collect();
        }
        self.read_sets().flat_map(|reads| reads.files_read().cloned().collect::<Vec<_>>()).collect()
    }

    /// Every path that a checker asked for, found or not.
    pub fn look_ups(&self) -> BTreeSet<String> {
        if let Some(footprint) = &self.footprint {
            return footprint.asked.borrow().iter().map(|file| file.to_string()).collect();
        }
        let asked =
            |reads: &ReadSet| reads.look_ups().chain(reads.files_read().map(|it| it.to_string())).collect::<Vec<_>>();
        self.read_sets().flat_map(|reads| asked(&reads)).collect()
    }

    /// Those that were made only because of the overlay.
    pub fn look_ups_for_overlay(&self) -> BTreeSet<String> {
        self.overlay_reads.iter().flat_map(|reads| reads.borrow().look_ups().collect::<Vec<_>>()).collect()
    }

    /// Takes on the look-ups of a check that ran elsewhere, and whose errors now stand for this snapshot's.
    pub fn repeat_look_ups(&self, paths: &BTreeSet<String>) {
        for path in paths {
            self.locate(path);
        }
    }

    /// The files and folders that were needed and could not be read, each with the cause.
    pub fn unreadable(&self) -> BTreeMap<FilePath, String> {
        let mut all: BTreeMap<FilePath, String> = self.read_sets().flat_map(|reads| reads.unreadable.clone()).collect();
        all.retain(|file, _| !self.overlay().contains_key(file));
        let inner: Vec<FilePath> =
            all.keys().filter(|file| path::ancestors(file).skip(1).any(|dir| all.contains_key(dir))).cloned().collect();
        all.retain(|file, _| !inner.contains(file));
        all
    }

    /// `real`, and the names that it has through the links that were followed.
    pub fn aliases(&self, real: &str) -> Vec<String> {
        const MOST: usize = 256;
        let read_sets: Vec<_> = self.read_sets().collect();
        let own_links = self.footprint.as_ref().map(|footprint| footprint.links.borrow());
        let links: Vec<_> = match &own_links {
            Some(links) => vec![&**links],
            None => read_sets.iter().map(|reads| &reads.links).collect(),
        };
        let mut names = vec![real.to_owned()];
        let mut next = 0;
        while next < names.len().min(MOST) {
            let name = names[next].clone();
            for (link, target) in links.iter().copied().flatten() {
                let alias = match path::below(target, &name) {
                    // A link to a folder above itself would give names without end.
                    Some(_) if path::below(link, &name).is_some() => continue,
                    Some(rest) => path::join(link, rest),
                    None if name == *target => link.clone(),
                    None => continue,
                };
                if !names.contains(&alias) {
                    names.push(alias);
                }
            }
            next += 1;
        }
        names
    }
}

/// Comparing.
impl Snapshot {
    pub fn changes_since(&self, old: &Self) -> Changes {
        let mut changes = Changes::default();
        let mut suspects: BTreeSet<&FilePath> = BTreeSet::new();
        if !Rc::ptr_eq(&self.revision, &old.revision) {
            let is_next = self.revision.previous.as_ptr() == Rc::as_ptr(&old.revision);
            changes.layout_changed = !is_next || self.revision.changed_layout.iter().any(|at| old.is_concerned_by(at));
            suspects.extend(&self.revision.changed);
        }
        let (old_layers, new_layers) = (old.layers_not_in(self), self.layers_not_in(old));
        suspects.extend(old_layers.iter().chain(&new_layers).flat_map(|contents| contents.files.keys()));
        let layouts = [layout_of(&old_layers), layout_of(&new_layers)];
        changes.layout_changed |= layouts[0].symmetric_difference(&layouts[1]).any(|(at, _)| old.is_concerned_by(at));
        for file in suspects.into_iter().filter(|file| old.is_concerned_by(file)) {
            changes.layout_changed |= old.is_link_or_folder(file) != self.is_link_or_folder(file);
            let list = match (old.peek_text(file), self.peek_text(file)) {
                (Some(before), Some(after)) if before.hash != after.hash => &mut changes.edited,
                (None, Some(_)) => &mut changes.created,
                (Some(_), None) => &mut changes.deleted,
                // It cannot be read, or it was only listed and its text went with it.
                (None, None) => match (old.peek(file).1 == Entry::File, self.peek(file).1 == Entry::File) {
                    (true, false) => &mut changes.deleted,
                    (false, true) => &mut changes.created,
                    _ => continue,
                },
                _ => continue,
            };
            list.insert(file.clone());
        }
        changes
    }

    /// The folders and links that came or went since `old`, as far as they are known.
    pub fn layout_changes_since(&self, old: &Self) -> BTreeSet<FilePath> {
        let layouts = [layout_of(&old.layers_not_in(self)), layout_of(&self.layers_not_in(old))];
        let mut paths: BTreeSet<FilePath> =
            layouts[0].symmetric_difference(&layouts[1]).map(|(at, _)| (*at).clone()).collect();
        if !Rc::ptr_eq(&self.revision, &old.revision) {
            paths.extend(self.revision.changed_layout.iter().cloned());
        }
        paths
    }

    /// Whether its reader could notice a change at this path. A new file is noticed by the folders that come with it.
    fn is_concerned_by(&self, real: &str) -> bool {
        let Some(footprint) = &self.footprint else { return true };
        let new_folders = path::ancestors(real).skip(1).take_while(|dir| self.peek(dir).1 == Entry::Missing);
        [real].into_iter().chain(new_folders).any(|at| footprint.has_met(at))
    }

    fn is_link_or_folder(&self, real: &str) -> bool {
        path::split(real).is_none() || matches!(self.entry(real, Asker::Engine), Entry::Link(_) | Entry::Dir)
    }

    fn layers_not_in(&self, other: &Self) -> Vec<&Contents> {
        let theirs: FxHashSet<_> = other.generated.iter().chain([&other.overlay]).map(Rc::as_ptr).collect();
        let is_shared = |layer| theirs.contains(&Rc::as_ptr(layer));
        self.generated.iter().chain([&self.overlay]).filter(|layer| !is_shared(layer)).map(|it| it.contents()).collect()
    }
}

/// The links of these layers, each with its target, and their emptied folders, which have none.
fn layout_of<'l>(layers: &[&'l Contents]) -> BTreeSet<(&'l FilePath, Option<&'l String>)> {
    let links = layers.iter().flat_map(|it| &it.links).map(|(link, target)| (link, Some(target)));
    links.chain(layers.iter().flat_map(|it| &it.emptied).map(|dir| (dir, None))).collect()
}
