//! A session's life: it starts, follows the disk, changes its baseline, and judges candidates.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::time::Instant;

use super::cache::Cache;
use super::judge::{self, Proposed, Trial};
use super::loading::{Loader, unloaded_witnesses};
use super::parents::Parents;
use super::requests::{AtCommit, SavedFile};
use super::sharing::{Answers, Outcome, Sharing, answers_about};
use super::task_calls::DiskState;
use super::workspace::Workspace;
use super::{commits, saved, stored};
use crate::base::error::{Error, Result};
use crate::base::path::{self, FilePath};
use crate::language::{Answer, Found, Language, Reach, ReachRequest};
use crate::patch::Roots;
use crate::protocol::{BaselineInfo, Candidate, CandidateResult, Diagnostic, JudgeOptions};
use crate::vfs::commit::Commit;

const RETRIES_ON_A_BUSY_DISK: usize = 2;

pub struct Session {
    language: Box<dyn Language>,
    workspace: Workspace,
    cache: Option<Cache>,
    /// A wide candidate whose shipments are out.
    offered: Option<Trial>,
    parents: Parents,
    /// How often a sweep has found a change.
    changes_seen: u32,
}

fn ms_since(started: Instant) -> f64 {
    (started.elapsed().as_secs_f64() * 1e4).round() / 10.0
}

impl Session {
    pub(super) fn new(language: Box<dyn Language>, workspace: Workspace, cache: Option<Cache>) -> Self {
        Self { language, workspace, cache, offered: None, parents: Parents::default(), changes_seen: 0 }
    }

    /// The checker has died or was interrupted. It is asked everything anew.
    pub fn forget_checker(&self) {
        self.language.forget_checker();
    }

    /// Brings the session up to date with the disk, re-checking what that affects.
    pub fn sync(&mut self) -> Result<()> {
        if self.workspace.sync()? {
            self.changes_seen += 1;
            self.offered = None;
            self.parents = Parents::default();
        }
        Ok(())
    }

    /// Judges against the disk as of the last `sync`. A candidate that cannot be judged is a result too.
    #[tracing::instrument(skip_all, fields(id = candidate.id))]
    pub fn judge(&mut self, candidate: &Candidate, options: &JudgeOptions, sharing: Sharing) -> Outcome {
        let started = Instant::now();
        let mut outcome = match self.try_judge(candidate, options, sharing) {
            Ok(outcome) => outcome,
            Err(error) => Outcome::Result(Box::new(self.failure(&candidate.id, error))),
        };
        if let Outcome::Result(result) = &mut outcome {
            result.summary.checked_ms = ms_since(started);
        }
        outcome
    }

    /// Judges without a `sync`, while another thread sweeps the disk: in a large project that takes as long as a small
    /// check. `None` where the disk has changed, or the check is of a kind that must wait for a `sync`.
    #[tracing::instrument(skip_all, fields(id = candidate.id))]
    pub fn judge_during_sweep(&mut self, candidate: &Candidate, options: &JudgeOptions) -> Option<CandidateResult> {
        let (started, workspace) = (Instant::now(), &self.workspace);
        if workspace.disk.model.on_demand().is_some() || options.full || options.with_fixes || options.repair {
            return None;
        }
        let disk_holds = LazyCell::new(workspace.begin_sweep());
        let trial = Proposed::new(workspace, &mut self.parents, candidate, options)
            .and_then(|proposed| Trial::plan(&*self.language, proposed, options));
        if trial.as_ref().is_ok_and(|trial| !trial.is_small()) && !*disk_holds {
            return None;
        }
        let judged = trial.and_then(|trial| trial.finish(workspace, &mut self.parents, candidate, options, Vec::new()));
        let mut result = judged.unwrap_or_else(|error| self.failure(&candidate.id, error));
        result.summary.checked_ms = ms_since(started);
        disk_holds.then_some(result)
    }

    fn try_judge(&mut self, candidate: &Candidate, options: &JudgeOptions, sharing: Sharing) -> Result<Outcome> {
        if let Sharing::Part(shipment) = sharing {
            return judge::run_shipment(&self.workspace, self.offered.as_ref(), shipment).map(Outcome::Part);
        }
        self.load(|loader| loader.catch_up())?;
        if options.full {
            self.load(|loader| loader.load_all())?;
        }
        let workspace = &self.workspace;
        let proposed = Proposed::new(workspace, &mut self.parents, candidate, options)?;
        let offered = self.offered.take().filter(|trial| trial.serves(&proposed.applied.overlay));
        let (trial, answers) = match (offered, sharing) {
            (Some(trial), Sharing::Join(parts)) => {
                let answers = answers_about(&trial.name(workspace), parts);
                (trial, answers)
            }
            // If this is a join, its shipments were planned on other files, and what they found says nothing of these.
            (_, sharing) => {
                let mut trial = Trial::plan(&*self.language, proposed, options)?;
                let reached = trial.projects_to_load(workspace, options);
                if !reached.is_empty() {
                    drop(trial);
                    self.load(|loader| loader.load(reached))?;
                    return self.try_judge(candidate, options, sharing);
                }
                if matches!(sharing, Sharing::Crowded) {
                    trial.share_cores();
                }
                if let Sharing::Offer(count @ 2..) = sharing
                    && trial.is_worth_sharing()
                {
                    return Ok(Outcome::Wide(self.offered.insert(trial).shipments(workspace, count)));
                }
                (trial, Vec::new())
            }
        };
        let result = trial.finish(workspace, &mut self.parents, candidate, options, answers)?;
        let witnesses = unloaded_witnesses(&*workspace.disk.model, &result);
        if !witnesses.is_empty() {
            self.load(|loader| loader.load(witnesses))?;
            return self.try_judge(candidate, options, Sharing::Alone);
        }
        Ok(Outcome::Result(Box::new(result)))
    }

    /// `work` says whether it loaded anything. A parent that was analysed with fewer projects is then of no more use.
    pub(super) fn load(&mut self, work: impl FnOnce(&mut Loader) -> Result<bool>) -> Result<()> {
        let outcome = work(&mut Loader { workspace: &mut self.workspace, cache: self.cache.as_ref() });
        if outcome != Ok(false) {
            self.parents = Parents::default();
        }
        outcome.map(drop)
    }

    /// In a workspace, the folders of the packages whose code could run otherwise with the candidate than in the baseline.
    pub fn reached_packages(&self, candidate: &Candidate) -> Option<Vec<String>> {
        let Workspace { disk, changed_texts, changed_digests, .. } = &self.workspace;
        let applied = judge::apply(&self.workspace, candidate, &JudgeOptions::default()).unwrap_or_default();
        let mut changed: BTreeSet<FilePath> = applied.overlay.into_keys().chain(applied.unreadable).collect();
        if changed.is_empty() {
            // The caller means the tree itself, of which files that no checker reads may have changed too.
            changed.insert(self.workspace.roots.project.as_str().into());
        }
        changed.extend(changed_texts.iter().chain(changed_digests.keys()).cloned());
        Some(disk.model.on_demand()?.packages_reached(&changed).into_keys().collect())
    }

    /// In a workspace, the config of each project.
    pub fn projects(&self) -> Option<Vec<FilePath>> {
        Some(self.workspace.disk.model.on_demand()?.configs().into_iter().collect())
    }

    pub fn failure(&self, id: &str, error: Error) -> CandidateResult {
        CandidateResult::failed(id, self.workspace.baseline.error_count(), error.into())
    }

    /// Splits `files` into those that the candidate can reach at run time and those that it cannot, if that can be known.
    pub fn reach(&self, candidate: &Candidate, files: Vec<FilePath>) -> Result<Option<Reach>> {
        let Workspace { disk, changed_texts, roots, .. } = &self.workspace;
        let Ok(applied) = judge::apply(&self.workspace, candidate, &JudgeOptions::default()) else { return Ok(None) };
        let snapshot = disk.snapshot.with_overlay(applied.overlay);
        let changed = snapshot.changes_since(&disk.snapshot).paths().chain(changed_texts).cloned().collect();
        disk.model.reach(ReachRequest { snapshot: &snapshot, changed, files, workspace: &roots.workspace })
    }

    /// Takes the disk, as of the last `sync`, as the baseline.
    pub fn refresh(&mut self) {
        self.workspace.use_disk_as_baseline();
        // Candidates are about to follow. If the compiler fails here, the first of them starts it again.
        if let Err(error) = self.workspace.disk.model.warm_up() {
            tracing::debug!(%error, "the compiler could not be warmed up");
        }
    }

    /// Git tells how the commit differs from the disk. That is laid over the session's files, so they must be the disk's.
    fn read_commit(&mut self, reference: &str) -> Result<Commit> {
        let mut retries = RETRIES_ON_A_BUSY_DISK;
        loop {
            let (mut commit, changes_seen) =
                (commits::difference_from_disk(&self.workspace, reference)?, self.changes_seen);
            self.sync()?;
            if self.changes_seen == changes_seen {
                return Ok(commit);
            }
            if retries == 0 {
                commit.gaps.push(commits::unconfirmed(&self.workspace));
                return Ok(commit);
            }
            retries -= 1;
        }
    }

    pub fn use_commit(&mut self, AtCommit { reference, same_options }: &AtCommit) -> Result<()> {
        let commit = self.read_commit(reference)?;
        let baseline = commits::baseline_at(&mut self.workspace, commit, *same_options, self.cache.as_ref())?;
        self.workspace.use_baseline(baseline);
        self.load(|loader| loader.catch_up())
    }

    pub fn use_saved(&mut self, SavedFile { file, text }: &SavedFile) -> Result<()> {
        self.workspace.use_baseline(saved::read(&self.workspace, file, text)?);
        self.load(|loader| loader.catch_up())
    }

    /// It may be used under other packages, so it has the errors of every project.
    pub fn save_baseline(&mut self) -> Result<String> {
        self.load(|loader| Ok(loader.catch_up()? | loader.load_all()?))?;
        self.workspace.baseline.surroundings.iter_mut().for_each(|surroundings| surroundings.is_partial = false);
        Ok(saved::write(&self.workspace))
    }

    /// Makes the baseline the one with this id, if the session has that one or can take it from the disk.
    pub fn select_baseline(&mut self, id: &str) -> bool {
        if self.workspace.baseline.id != id && self.workspace.disk_id() == id {
            self.refresh();
        }
        self.workspace.baseline.id == id
    }

    pub fn import_baseline(&mut self, text: &str) -> Result<()> {
        self.workspace.use_baseline(stored::read(text)?);
        Ok(())
    }

    pub fn export_baseline(&self) -> String {
        stored::write(&self.workspace.baseline)
    }

    /// The errors of the disk, for a session that starts on the same files.
    pub fn answers(&self) -> Answers {
        let disk = &self.workspace.disk;
        if disk.model.on_demand().is_some() {
            return Answers::default(); // It starts with no project.
        }
        let mut projects = Vec::new();
        for (project, errors) in &disk.errors {
            let in_files =
                errors.by_file.iter().flat_map(|(file, list)| list.iter().map(move |it| (Some(file.clone()), it)));
            let all = in_files.chain(errors.overall.iter().map(|finding| (None, finding)));
            let found = all.map(|(file, finding)| Found { file, finding: finding.clone() }).collect();
            projects.push(Answer {
                project: project.clone(),
                files: disk.model.checked_files(project),
                includes_globals: true,
                found,
            });
        }
        Answers { about: format!("{:x}", self.workspace.fingerprint()), projects, ..Answers::default() }
    }

    pub fn baseline_info(&self) -> BaselineInfo {
        self.workspace.baseline_info()
    }

    pub fn baseline_diagnostics(&self) -> Vec<Diagnostic> {
        self.workspace.baseline.diagnostics()
    }

    pub fn file_count(&self) -> u32 {
        self.workspace.disk.model.file_count()
    }

    /// Those of `files` that are in none of its projects.
    pub fn foreign(&self, mut files: Vec<String>) -> Vec<String> {
        let disk = &self.workspace.disk;
        files.retain(|file| disk.model.holders(&disk.snapshot.peek(&path::resolve("", file)).0).is_empty());
        files
    }

    pub(super) fn workspace(&mut self) -> &mut Workspace {
        &mut self.workspace
    }

    pub fn disk_state(&self) -> DiskState {
        DiskState { id: self.workspace.disk_id(), changes_seen: self.changes_seen }
    }

    pub fn roots(&self) -> &Roots {
        &self.workspace.roots
    }
}
