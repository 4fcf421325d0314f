//! The seam through which a language enters the engine.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value};

use super::errors::{Errors, ProjectErrors};
use super::finding::{Finding, Findings};
use super::plan::{Found, Job, Plan};
use super::proposal::{FixSource, Proposals};
use super::syntax::Syntax;
use crate::base::error::Result;
use crate::base::path::FilePath;
use crate::base::place::Place;
use crate::base::source::Source;
use crate::protocol::{Gap, GapReason, Impact, Reason, Warning};
use crate::vfs::{Overlay, Snapshot};

/// A language with its checker, set to one project.
pub trait Language {
    /// Loads the project, leaning on nothing that was loaded before, and plans to check all of it.
    fn open(&self, snapshot: &Snapshot) -> Result<Planned>;

    /// The checker has been started again, or was interrupted, so nothing that it was told can be relied on.
    fn forget_checker(&self);
}

/// What a language knows of one snapshot: its projects, their files, and how those depend on each other.
pub trait Model: Any {
    /// The model of `to`, and the checks that turn `errors`, which are this model's, into those of `to`.
    /// This is the one place that decides what to re-check.
    fn plan(&self, errors: &Errors, to: &Snapshot, reasons: Reasons) -> Result<Planned>;

    /// For a model that holds only some of its projects.
    fn on_demand(&self) -> Option<&dyn OnDemand> {
        None
    }

    /// Runs a job on `snapshot`. The job may have been planned in another process, for a snapshot near this model's.
    fn run(&self, job: &Job, snapshot: &Snapshot) -> Result<Vec<Found>>;

    /// Says whether what a job of this model found is what a check of everything would have.
    fn review(&self, job: &Job, found: Vec<Found>, earlier: &ProjectErrors) -> Review;

    /// The same for some files of a job that were checked before its others. `None` unless the whole job is sure to
    /// find just that in them.
    fn review_step(&self, _step: &Job, _found: Vec<Found>, _earlier: &ProjectErrors) -> Option<Vec<Found>> {
        None
    }

    /// Stops holding on to the model that this one was planned from, so that a long line of them takes no more memory.
    fn forget_origin(&self) {}

    /// Readies the model for being the start of many plans.
    fn settle(&mut self);

    /// Lets go of what checking this model has left in the checker's memory.
    fn free_checkers(&self) -> Result<()>;

    /// Does now what the next candidate would have to wait for.
    fn warm_up(&self) -> Result<()>;

    /// Lets go of all that the checker holds for this model alone. Whatever is asked later costs loading it again.
    fn release_views(&self);

    /// Equal for models whose errors are equal.
    fn fingerprint(&self) -> u64;

    /// The same, across checkouts and installations, and with each path taken from `place`.
    fn portable_fingerprint(&self, place: &Place) -> u64;

    /// By config.
    fn projects(&self) -> BTreeMap<FilePath, ProjectInfo>;

    /// The checker's names for all that a whole check of this project covers.
    fn checked_files(&self, project: &str) -> Vec<FilePath>;

    /// An error where there is nothing to check, which must not look like a pass.
    fn require_inputs(&self) -> Result<()>;

    /// The user's own sources, without libraries and installed packages.
    fn file_count(&self) -> u32;

    /// The user's own sources and configs, by real path.
    fn texts(&self) -> BTreeMap<FilePath, Source>;

    /// The folder that holds all of the user's files, for where there is no repository to say.
    fn workspace(&self) -> String;

    /// The configs of the projects that have this real path as a source.
    fn holders(&self, file: &str) -> Vec<FilePath>;

    /// Whether a checker read this file, as a source or as configuration.
    fn reads(&self, file: &str) -> bool;

    /// Whether a file of this name could be a source or a config, here or in another snapshot.
    fn could_read(&self, file: &str) -> bool;

    /// What a change to this file means for a verdict.
    fn coverage(&self, file: &str) -> Coverage;

    /// For a file whose change is a gap: a hash of the part of its text that matters, or `None` if no part does.
    fn digest(&self, file: &str, text: &Source) -> Option<u64>;

    /// Whether files in a folder of this name are the user's own, and not installed or generated ones.
    fn is_own_folder(&self, dir: &str) -> bool;

    /// The manifests and lock files that could apply to the projects, from `top` down.
    fn manifests(&self, top: &str) -> Vec<FilePath>;

    /// Differs between two installations of the projects' dependencies.
    fn installation(&self) -> u64;

    /// Equal for two checkouts that have the same packages installed.
    fn installed_contents(&self, place: &Place) -> u64;

    /// Tells this project from others, alike in every checkout.
    fn name(&self) -> String;

    /// Whether `file` is the manifest of a package that this model imports and cannot find, and that `later` has no more.
    fn misses_removed_package(&self, file: &str, findings: &Findings, later: &Snapshot) -> bool;

    /// What to lay over `other`, whose projects have these options, for it to be checked as strictly as this model is.
    fn configs_with_own_options(&self, other: &Snapshot, projects: &BTreeMap<FilePath, Map<String, Value>>) -> Overlay;

    /// Whether a project is checked less than under `options`, which it once had.
    fn is_looser_than(&self, project: &str, options: &Map<String, Value>) -> bool;

    /// Whether a file that was named `was`, and exists as `now`, is checked less than it was or not at all.
    fn checks_less(&self, was: &str, now: &str) -> bool;

    /// A file that is still read from where a project with these options was built to, though none is built there now.
    fn abandoned_output(&self, project: &str, options: &Map<String, Value>) -> Option<FilePath>;

    fn syntax(&self) -> Box<dyn Syntax + '_>;

    /// What the user should know about the check of these changed files.
    fn warnings(&self, changed: &[&FilePath], findings: &Findings) -> Vec<Warning>;

    /// What the change from the baseline to this model does to exports, and which code it reaches.
    fn impact(&self, change: &SinceBaseline) -> Result<Impact>;

    /// Untried fixes for one of this model's errors. They edit only the user's files below `workspace`.
    fn propose(&self, error: &Finding, source: FixSource, workspace: &str) -> Result<Proposals>;

    /// Splits `files` by whether a change to `changed` can reach them at run time. `None` where that cannot be known.
    fn reach(&self, request: ReachRequest) -> Result<Option<Reach>>;
}

/// A workspace, whose projects load when a change first reaches them. `Model::texts` has the sources of all.
pub trait OnDemand {
    /// Those of all projects, loaded or not.
    fn configs(&self) -> BTreeSet<FilePath>;

    /// Those of `configs` that could be loaded, and have not been.
    fn unloaded(&self, configs: BTreeSet<FilePath>) -> BTreeSet<FilePath>;

    /// The configs whose errors can be otherwise in `later`, which was planned from this model. Once those are loaded,
    /// the change can prove to go further.
    fn reached_by(&self, later: &dyn Model) -> BTreeSet<FilePath>;

    /// The configs that could read any of these files.
    fn readers_of(&self, files: &BTreeSet<&str>) -> BTreeSet<FilePath>;

    /// The folders of the packages whose code could run otherwise after this change, each with its projects.
    fn packages_reached(&self, changed: &BTreeSet<FilePath>) -> BTreeMap<String, Vec<FilePath>>;

    /// The same snapshot with these configs loaded too, and the checks of the projects that are new in it.
    fn load(&self, configs: &BTreeSet<FilePath>, errors: &Errors) -> Result<Planned>;

    /// The same projects in `snapshot`, leaning on nothing that was loaded before.
    fn load_afresh(&self, snapshot: &Snapshot) -> Result<Planned>;

    /// One loaded project as a model of its own, with the files as it sees them.
    fn alone(&self, project: &str) -> Option<(Snapshot, Box<dyn Model>)>;

    /// Whether a change to this file is noticed even while no project that reads it is loaded.
    fn follows(&self, file: &str) -> bool;

    /// Later plans take the repository's settings from these texts. Says whether this model was made with others.
    fn obey_settings(&self, texts: &BTreeMap<FilePath, Source>) -> Result<bool>;

    /// A gap for each of these files that reaches other projects through output which could not be made afresh.
    fn stale_outputs(&self, changed: &Texts) -> Vec<Gap>;

    /// What became of each config that was found.
    fn explain(&self) -> Vec<Reason>;

    fn announce(&self, loading: Loading);
}

/// Loading is no candidate's doing, so whoever keeps the time is told of it.
#[derive(Debug, Clone, Copy, serde::Serialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
pub enum Loading {
    Begins,
    /// Another project is loaded or checked.
    GoesOn,
    Ends,
}

/// Whether a plan says why it checks each file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reasons {
    Wanted,
    Unwanted,
}

pub struct Planned {
    pub model: Box<dyn Model>,
    /// The earlier errors as they stand in the new snapshot. The plan's answers replace some.
    pub carried: Errors,
    pub plan: Plan,
}

pub enum Review {
    /// These are the errors of the job's files.
    Accept(Vec<Found>),
    /// What was found could be an effect of checking less than everything. Run this in its place.
    Redo(Job),
}

/// What became of one changed file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Coverage {
    Checked,
    /// No checker cares about it.
    Irrelevant,
    Gap(GapReason, &'static str),
}

#[derive(Debug, Clone)]
pub struct ProjectInfo {
    pub options: Map<String, Value>,
    /// The real paths of the files that its config lists.
    pub roots: BTreeSet<FilePath>,
}

/// For each file that differs, its text before and after; `None` where it does not exist.
pub type Texts = BTreeMap<FilePath, (Option<Source>, Option<Source>)>;

/// How a model came about: from the baseline to the disk, and from there by a candidate.
pub struct SinceBaseline<'a> {
    pub baseline: &'a BTreeMap<FilePath, ProjectInfo>,
    pub disk: &'a dyn Model,
    pub texts: &'a Texts,
    pub workspace: &'a str,
}

pub struct ReachRequest<'a> {
    /// This model's snapshot with the candidate on it.
    pub snapshot: &'a Snapshot,
    pub changed: BTreeSet<FilePath>,
    pub files: Vec<FilePath>,
    pub workspace: &'a str,
}

#[derive(Debug, Clone, serde::Serialize, serde::Deserialize, ts_rs::TS)]
pub struct Reach {
    /// Those that may be tests.
    pub reached: Vec<FilePath>,
    pub unreached: Vec<FilePath>,
}
