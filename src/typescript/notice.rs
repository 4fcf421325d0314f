//! What a compiler has to be told when one snapshot follows another.

use super::checker::Notice;
use super::files::{is_code, is_compilable, is_json};
use super::program::Program;
use super::view::View;
use crate::base::path::FilePath;
use crate::vfs::{Changes, Snapshot};

/// How a snapshot differs from a program's, in the files that a compiler could care about.
pub struct Difference {
    pub changes: Changes,
    /// The compiler must read its configs and resolve every import again.
    pub reloads: bool,
    /// The compiler had looked for a created file, so an import may now resolve to it.
    pub fills_failed_look_up: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Imports {
    Same,
    MayDiffer,
}

impl Difference {
    pub fn between(old: &Program, new: &Snapshot) -> Self {
        let seen = &old.snapshot;
        let mut changes = new.changes_since(seen);
        changes.edited.retain(|file| seen.was_read(file));
        changes.created.retain(|file| is_compilable(file) || seen.was_looked_up(file));
        changes.deleted.retain(|file| is_compilable(file) || seen.was_read(file) || seen.was_looked_up(file));
        let is_data = |file: &&FilePath| !is_code(file);
        let reloads = changes.layout_changed
            // The compiler tells a referenced project's files by that project's globs, which no notice makes it run again.
            || (old.project.uses_references() && changes.changes_names())
            || changes.edited.iter().any(|file| is_data(&file))
            || changes.deleted.iter().filter(is_data).any(|file| is_json(file) || seen.was_read(file))
            || changes.created.iter().filter(is_data).any(|file| seen.was_looked_up(file));
        let fills_failed_look_up = changes.created.iter().any(|file| seen.was_looked_up(file));
        Self { changes, reloads, fills_failed_look_up }
    }

    /// Whether more can differ than the texts of sources.
    pub fn is_structural(&self) -> bool {
        self.reloads || self.changes.changes_names()
    }

    /// The compiler's view of `new`, which differs from `old` by this.
    pub fn view(&self, old: &Program, new: &Snapshot, imports: Imports) -> View {
        let Changes { edited, created, deleted, .. } = &self.changes;
        let [edited_names, created_names, deleted_names] = [edited, created, deleted]
            .map(|files| files.iter().flat_map(|file| old.snapshot.aliases(file)).collect::<Vec<_>>());
        // The native compiler follows a new or missing file by one name only.
        let has_other_names = created_names.len() + deleted_names.len() > created.len() + deleted.len();
        // The native compiler derives such a view with the config's roots spelt out, which would reword the config's
        // errors in every later view. That is harmless only for a view that ends with its request.
        let lasts = new.is_disk() && self.changes.changes_names();
        if self.reloads || has_other_names || lasts {
            return View::new(old.view.compiler(), old.config(), new);
        }
        let imports_differ = imports == Imports::MayDiffer;
        old.view.derive(
            new,
            Notice { edited: edited_names, created: created_names, deleted: deleted_names, imports_differ },
        )
    }
}
