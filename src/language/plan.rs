//! The checks that a new snapshot needs, and their answers. All of it is plain data, which a pool ships to its workers.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::document::Document;
use super::finding::Finding;
use crate::base::path::FilePath;
use crate::vfs::Layer;

/// A project that has no job keeps all its errors.
#[derive(Debug, Clone, Default)]
pub struct Plan {
    pub jobs: Vec<Job>,
}

/// The checks of one project.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Job {
    pub project: FilePath,
    pub scope: Scope,
    /// In the checker's own order.
    pub checks: Vec<Check>,
    pub global_pass: GlobalPass,
    /// Its files have no error of `Stage::Declaration`, and the change cannot give them one.
    pub skips_declarations: bool,
    /// Other workers need the other cores, for the rest of it or for candidates of their own.
    pub shares_cores: bool,
    /// What the project reads beside the snapshot, such as the output of those that it depends on.
    pub generated: Vec<Rc<Layer>>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scope {
    /// Every other file keeps its errors.
    Files,
    Everything {
        why: String,
    },
}

/// Whether to look for the errors that belong to no file. That takes a checker which has seen the whole project.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum GlobalPass {
    Skip,
    /// None is expected, so it is not worth undoing the sharing of a job.
    UnlessShared,
    Required,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Check {
    /// The checker's name for the file, which may lead through a link.
    pub file: FilePath,
    /// Its real path, if it is the user's own and not a library's.
    pub own: Option<FilePath>,
    /// About as many as the bytes that the checker has to work through.
    pub cost: usize,
    /// Why it is checked, where that was asked for.
    pub reason: Option<String>,
    pub part: Option<Part>,
}

/// A file of which only some code has to be checked.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Part {
    /// It shows no more than that code needs.
    pub document: Document,
    /// The bytes of the code to check: in order, and apart.
    pub checked: Vec<Range<u32>>,
    /// The bytes of the code that is not shown: in order, and apart. Only the planner's own review reads these, and the next.
    #[serde(skip)]
    pub blanked: Vec<Range<u32>>,
    /// Hashes of the words that the change can have given or taken a use.
    #[serde(skip)]
    pub words_at_stake: FxHashSet<u64>,
}

/// An error, with the checker's name for its file.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Found {
    pub file: Option<FilePath>,
    pub finding: Finding,
}

/// What came of a job, or of a share of one.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Answer {
    pub project: FilePath,
    pub files: Vec<FilePath>,
    pub includes_globals: bool,
    pub found: Vec<Found>,
}

/// One of `count` parts of a plan.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ts_rs::TS)]
pub struct Share {
    pub index: usize,
    pub count: usize,
}

impl Plan {
    pub fn cost(&self) -> usize {
        self.jobs.iter().map(Job::cost).sum()
    }

    pub fn share(&self, share: Share) -> Vec<Job> {
        self.jobs.iter().map(|job| job.share(share)).collect()
    }
}

impl Job {
    pub fn cost(&self) -> usize {
        self.checks.iter().map(|check| check.cost).sum()
    }

    /// A run of neighbouring files, which tend to need the same types. All shares cost about the same.
    fn share(&self, Share { index, count }: Share) -> Self {
        if count == 1 {
            return self.clone();
        }
        let total = self.cost() + 1;
        let (mut checks, mut cost_before) = (Vec::new(), 0);
        for check in &self.checks {
            let middle = cost_before + check.cost / 2;
            if middle * count / total == index {
                checks.push(check.clone());
            }
            cost_before += check.cost;
        }
        Self { shares_cores: true, ..self.limited_to(checks, GlobalPass::Skip) }
    }

    pub fn limited_to(&self, checks: Vec<Check>, global_pass: GlobalPass) -> Self {
        let (project, scope, generated) = (self.project.clone(), self.scope.clone(), self.generated.clone());
        let Self { skips_declarations, shares_cores, .. } = *self;
        Self { project, scope, checks, global_pass, skips_declarations, shares_cores, generated }
    }
}
