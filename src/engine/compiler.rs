//! Keeps the file system and the checker showing the same state, and places the checker's diagnostics.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use crate::base::error::Result;
use crate::base::hash::mix;
use crate::base::lines::LineIndex;
use crate::base::path::FilePath;
use crate::base::source::Source;
use crate::language::Finding;
use crate::protocol::Category;
use crate::typescript::checker::{Checker, Notice, RawDiagnostic};
use crate::typescript::codes::code_of;
use crate::typescript::files::{is_code, is_compilable, is_json};
use crate::vfs::{Changes, Overlay, Vfs};

/// Lives for one request, and leaves the file system showing the disk.
pub struct Compiler<'a> {
    pub vfs: &'a Vfs,
    pub checker: &'a dyn Checker,
    /// A file that comes or goes can then change another project's resolutions, which no notice conveys.
    references: bool,
    /// The overlay that the checker was last told of; it outlives the request.
    shown: &'a Cell<Option<u64>>,
    /// See `Notice::same_imports`. It only chooses between two ways to the same program.
    pub same_imports: Cell<bool>,
}

pub fn key(overlay: &Overlay) -> u64 {
    mix(overlay.iter().map(|(file, source)| (file, source.as_ref().map(|source| source.hash))).collect::<Vec<_>>())
}

impl<'a> Compiler<'a> {
    pub fn new(vfs: &'a Vfs, checker: &'a dyn Checker, references: bool, shown: &'a Cell<Option<u64>>) -> Self {
        Self { vfs, checker, references, shown, same_imports: Cell::new(false) }
    }

    /// Drops the files that no compiler could take in.
    pub fn relevant(&self, mut changes: Changes) -> Changes {
        let sought = changes.sought;
        changes.edited.retain(|file, _| is_compilable(file) || self.vfs.was_read(file));
        changes.deleted.retain(|file, text| is_compilable(file) || self.vfs.was_read(file) || text.is_some());
        changes.created.retain(|file| sought || is_compilable(file));
        changes
    }

    /// Whether the compiler must read its configs and resolve every import again.
    pub fn reloads(&self, changes: &Changes) -> bool {
        let is_data = |file: &&FilePath| !is_code(file);
        changes.reshaped
            || (self.references && changes.is_structural())
            || changes.edited.keys().filter(is_data).any(|file| self.vfs.was_read(file))
            || changes.deleted.keys().filter(is_data).any(|file| is_json(file) || self.vfs.was_read(file))
            || (changes.sought && changes.created.iter().any(|file| is_data(&file)))
    }

    fn notice(&self, changes: &Changes) -> Notice {
        let names = |files: &mut dyn Iterator<Item = &FilePath>| {
            files.flat_map(|file| self.vfs.aliases(file)).collect::<Vec<_>>()
        };
        let (created, deleted) = (names(&mut changes.created.iter()), names(&mut changes.deleted.keys()));
        // The native compiler follows a new or missing file by one name only.
        let linked = created.len() + deleted.len() > changes.created.len() + changes.deleted.len();
        Notice {
            edited: names(&mut changes.edited.keys()),
            created,
            deleted,
            reload: linked || self.reloads(changes),
            same_imports: self.same_imports.get(),
        }
    }

    pub fn rebase(&self, changes: &Changes) -> Result<()> {
        self.vfs.set_overlay(Overlay::new());
        self.shown.set(None);
        self.checker.rebase(&self.notice(changes))?;
        self.shown.set(Some(key(&Overlay::new())));
        Ok(())
    }

    /// Makes the disk with `overlay` the state that questions are about.
    pub fn show(&self, overlay: &Overlay) -> Result<()> {
        if self.shown.get() == Some(key(overlay)) {
            self.vfs.set_overlay(overlay.clone());
            return Ok(());
        }
        self.announce(overlay, false)
    }

    /// Shows `overlay` to a checker that has resolved and checked nothing yet.
    pub fn restart(&self, overlay: &Overlay) -> Result<()> {
        self.announce(overlay, true)
    }

    fn announce(&self, overlay: &Overlay, reload: bool) -> Result<()> {
        self.vfs.set_overlay(Overlay::new());
        let mut notice = self.notice(&self.relevant(self.vfs.changes_of(overlay)));
        notice.reload |= reload;
        self.vfs.set_overlay(overlay.clone());
        self.shown.set(None);
        let key = key(overlay);
        self.checker.overlay(&notice, &format!("{key:x}"))?;
        self.shown.set(Some(key));
        Ok(())
    }

    /// The errors among `raw`, each with the compiler's name for its file.
    pub fn place(&self, raw: Vec<RawDiagnostic>) -> Vec<(Option<FilePath>, Finding)> {
        let mut files = FxHashMap::default();
        let errors = raw.into_iter().filter(|raw| raw.category == Category::Error);
        errors.map(|raw| (raw.file.clone(), self.finding(raw, &mut files))).collect()
    }

    fn finding(&self, raw: RawDiagnostic, files: &mut FxHashMap<FilePath, (FilePath, LineIndex)>) -> Finding {
        let placed = raw.file.map(|name| {
            let (real, lines) = files.entry(name).or_insert_with_key(|name| {
                let real: FilePath = self.vfs.peek(name).0.into();
                let source = self.vfs.peek_text(&real);
                (real, LineIndex::new(&source.unwrap_or_else(|| Source::new("")).text))
            });
            (real.clone(), lines.position(raw.start))
        });
        let (file, position) = placed.unzip();
        let related = raw.related.into_iter().map(|related| self.finding(related, files)).collect();
        Finding {
            stage: raw.stage,
            code: code_of(raw.code),
            category: raw.category,
            file,
            start: raw.start,
            length: raw.length,
            position,
            message: raw.message,
            related,
        }
    }
}

impl Drop for Compiler<'_> {
    fn drop(&mut self) {
        self.vfs.set_overlay(Overlay::new());
    }
}
