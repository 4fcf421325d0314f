//! What candidates are judged against: the errors of one snapshot, and the texts needed to follow them through edits.
//!
//! It is plain data, so that a pool can hand it to a new worker and a hook can keep it on disk.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::analysis::{Analysis, merge_into};
use super::watch::Digests;
use crate::base::hash::mix;
use crate::base::path::FilePath;
use crate::base::source::Source;
use crate::language::{self, Findings, Model, ProjectInfo};
use crate::protocol::{Diagnostic, Gap};

pub struct Baseline {
    pub id: String,
    pub findings: Findings,
    /// The user's own sources and configs, by real path.
    pub texts: BTreeMap<FilePath, Source>,
    /// By config. Of a workspace, only those that have been loaded; `findings` are theirs.
    pub projects: BTreeMap<FilePath, ProjectInfo>,
    /// `None` in a baseline that was stored before these were kept.
    pub surroundings: Option<Surroundings>,
}

/// What no checker read, and a later change to which is a gap.
#[derive(Clone)]
pub struct Surroundings {
    pub digests: Digests,
    /// `Model::installation`.
    pub installation: u64,
    /// What of a commit could not be shown to the checker.
    pub gaps: Vec<Gap>,
    /// Some projects were not loaded, so their errors can only be found under a later installation.
    pub is_partial: bool,
}

/// Equal for equal sources, options and watched files.
pub fn id_of(fingerprint: u64, digests: &Digests, gaps: &[Gap]) -> String {
    let present: Vec<_> = digests.iter().filter(|(_, digest)| digest.is_some()).collect();
    let gaps: Vec<_> = gaps.iter().map(|gap| &gap.file).collect();
    format!("{:016x}", mix((fingerprint, present, gaps)))
}

impl Baseline {
    pub fn of(analysis: &Analysis, fingerprint: u64, digests: Digests, gaps: Vec<Gap>) -> Self {
        let model = &analysis.model;
        let is_partial = model.on_demand().is_some_and(|projects| !projects.unloaded(projects.configs()).is_empty());
        Self {
            id: id_of(fingerprint, &digests, &gaps),
            findings: analysis.findings.clone(),
            texts: model.texts(),
            projects: model.projects(),
            surroundings: Some(Surroundings { digests, installation: model.installation(), gaps, is_partial }),
        }
    }

    /// Takes on the projects that it lacks. `analysis` is of this baseline's own texts.
    pub fn add_projects_of(&mut self, analysis: &Analysis) {
        for (config, info) in analysis.model.projects() {
            if let Entry::Vacant(place) = self.projects.entry(config) {
                analysis.errors.get(place.key()).inspect(|errors| merge_into(&mut self.findings, errors));
                place.insert(info);
            }
        }
    }

    pub fn error_count(&self) -> u32 {
        language::count(&self.findings)
    }

    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.findings.values().flat_map(|list| list.iter()).map(|finding| finding.diagnostic()).collect()
    }

    /// What a watched file's digest was; `None` where this baseline knows nothing of the file.
    pub fn digest(&self, file: &str, model: &dyn Model) -> Option<Option<u64>> {
        let watched = self.surroundings.as_ref().and_then(|surroundings| surroundings.digests.get(file).copied());
        watched.or_else(|| Some(model.digest(file, self.texts.get(file)?)))
    }
}
