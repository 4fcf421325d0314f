//! What a compiler has to be told when one snapshot follows another.

use serde_json::Value;

use super::checker::Notice;
use super::files::{is_code, is_compilable, is_json};
use super::manifest::MANIFEST;
use super::program::Program;
use super::view::View;
use crate::base::path::{self, FilePath};
use crate::vfs::{Changes, Snapshot};

/// What a file must have at its top to mean anything as a tsconfig.
const CONFIG_FIELDS: &[&str] = &["compilerOptions", "extends", "files", "include", "exclude", "references"];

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
        let is_compilable = |file: &str| is_compilable(file) || old.project.takes_component(file);
        changes.created.retain(|file| is_compilable(file) || seen.was_looked_up(file));
        changes.deleted.retain(|file| is_compilable(file) || seen.was_read(file) || seen.was_looked_up(file));
        let is_data = |file: &&FilePath| !is_code(file) && !old.project.takes_component(file);
        let reloads = changes.layout_changed
            // The compiler tells a referenced project's files by that project's globs, which no notice makes it run again.
            || (old.project.uses_references() && changes.changes_names())
            || changes.edited.iter().filter(is_data).any(|file| !is_only_module(old, new, file))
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
        if self.reloads || has_other_names {
            return View::new(old.view.compiler(), old.config(), new);
        }
        let imports_differ = imports == Imports::MayDiffer;
        old.view.derive(
            new,
            Notice { edited: edited_names, created: created_names, deleted: deleted_names, imports_differ },
        )
    }
}

/// Whether a JSON file is imported, and could not also be a manifest, a tsconfig or a file that one extends.
fn is_only_module(old: &Program, new: &Snapshot, file: &FilePath) -> bool {
    let configures_nothing = |snapshot: &Snapshot| {
        let json = snapshot.peek_text(file).and_then(|source| serde_json::from_str::<Value>(&source.text).ok());
        json.is_some_and(|json| CONFIG_FIELDS.iter().all(|field| json.get(field).is_none()))
    };
    let is_manifest = new.aliases(file).iter().any(|name| path::basename(name).eq_ignore_ascii_case(MANIFEST));
    old.module_at(file).is_some() && !is_manifest && configures_nothing(&old.snapshot) && configures_nothing(new)
}
