//! The errors of one snapshot, by project and file.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::finding::Finding;
use crate::base::path::FilePath;

/// By the project's config.
pub type Errors = BTreeMap<FilePath, ProjectErrors>;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct ProjectErrors {
    /// By the checker's name for the file. A file without errors has no entry.
    pub by_file: BTreeMap<FilePath, Arc<Vec<Finding>>>,
    /// About the config, the options and the global types.
    pub overall: Vec<Finding>,
}

impl ProjectErrors {
    pub fn of_file(&self, file: &str) -> &[Finding] {
        self.by_file.get(file).map_or(&[], |list| list)
    }

    pub fn all(&self) -> impl Iterator<Item = &Finding> {
        self.by_file.values().flat_map(|list| list.iter()).chain(&self.overall)
    }
}
