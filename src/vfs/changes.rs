//! How one snapshot differs from another.

use std::collections::BTreeSet;

use crate::base::path::FilePath;

/// By real path. The two snapshots have the texts.
#[derive(Debug, Clone, Default)]
pub struct Changes {
    pub edited: BTreeSet<FilePath>,
    pub created: BTreeSet<FilePath>,
    pub deleted: BTreeSet<FilePath>,
    /// A folder or a link came, went or changed whether it can be read. The lists above are then incomplete.
    pub layout_changed: bool,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.edited.is_empty() && !self.changes_names()
    }

    /// Whether there are other files than before, and not only other texts.
    pub fn changes_names(&self) -> bool {
        self.layout_changed || !self.created.is_empty() || !self.deleted.is_empty()
    }

    pub fn paths(&self) -> impl Iterator<Item = &FilePath> {
        self.edited.iter().chain(&self.created).chain(&self.deleted)
    }
}
