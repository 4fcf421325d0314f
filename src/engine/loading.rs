//! Loads the projects of a workspace as changes reach them.
//!
//! A project that is not loaded reads nothing that differs between the baseline and the disk. One that is loaded has its
//! errors in the baseline, as they were then: they are found by going back from the disk to the baseline's texts.

use std::collections::BTreeSet;

use super::advance::Unchecked;
use super::analysis::Analysis;
use super::cache::Cache;
use super::workspace::Workspace;
use crate::base::error::Result;
use crate::base::path::FilePath;
use crate::language::{Errors, Job, Loading, Model, Plan, Planned, Reasons, Scope};
use crate::protocol::CandidateResult;
use crate::vfs::{Overlay, Snapshot};

type Configs = BTreeSet<FilePath>;

/// The configs that `earlier` has not loaded, and that the change to `later` reaches.
pub fn unloaded_reached(earlier: &dyn Model, later: &dyn Model) -> Configs {
    earlier.on_demand().map(|projects| projects.unloaded(projects.reached_by(later))).unwrap_or_default()
}

/// The unloaded configs that could report an error that `result` calls new or fixed. A project that takes up or drops a
/// file of another does not change it, so the other is not reached; yet the error is old, or stays, if that one has it.
pub fn unloaded_witnesses(model: &dyn Model, result: &CandidateResult) -> Configs {
    let Some(projects) = model.on_demand() else { return Configs::new() };
    let files = result.new_diagnostics.iter().chain(&result.fixed_diagnostics).map(|it| it.file.as_str()).collect();
    projects.unloaded(projects.readers_of(&files))
}

pub struct Loader<'a> {
    pub workspace: &'a mut Workspace,
    pub cache: Option<&'a Cache>,
}

impl Loader<'_> {
    fn unloaded(&self, configs: Configs) -> Configs {
        self.workspace.disk.model.on_demand().map(|projects| projects.unloaded(configs)).unwrap_or_default()
    }

    /// Says whether any of them had to be loaded.
    pub fn load(&mut self, configs: Configs) -> Result<bool> {
        let configs = self.unloaded(configs);
        if configs.is_empty() {
            return Ok(false);
        }
        self.announced(|loader| loader.add(&configs).and_then(|()| loader.complete_baseline()))?;
        Ok(true)
    }

    pub fn load_all(&mut self) -> Result<bool> {
        self.load(self.workspace.disk.model.on_demand().map(|projects| projects.configs()).unwrap_or_default())
    }

    /// Loads all that the change from the disk to `to` reaches. The baseline is about to be replaced, and is left behind.
    pub fn load_reached(&mut self, to: &Snapshot) -> Result<()> {
        if self.workspace.disk.model.on_demand().is_none() {
            return Ok(());
        }
        self.announced(|loader| {
            while loader.plan_or_load(to)?.is_none() {}
            Ok(())
        })
    }

    /// Makes good what a new baseline, or a change on the disk, has left to do. Says whether there was anything.
    pub fn catch_up(&mut self) -> Result<bool> {
        if self.workspace.is_caught_up || self.workspace.disk.model.on_demand().is_none() {
            return Ok(false);
        }
        self.announced(Self::complete_baseline).map(|()| true)
    }

    fn announce(&self, loading: Loading) {
        self.workspace.disk.model.on_demand().inspect(|projects| projects.announce(loading));
    }

    fn announced(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.announce(Loading::Begins);
        let outcome = work(self);
        self.announce(Loading::Ends);
        outcome
    }

    /// `None` where the change reached projects that had to be loaded first.
    fn plan_or_load(&mut self, to: &Snapshot) -> Result<Option<Unchecked>> {
        let disk = &self.workspace.disk;
        let unchecked = Unchecked::after(disk, to.clone(), Reasons::Unwanted)?;
        let reached = unloaded_reached(&*disk.model, &*unchecked.planned.model);
        if reached.is_empty() { Ok(Some(unchecked)) } else { self.add(&reached).map(|()| None) }
    }

    #[tracing::instrument(name = "load", skip_all, fields(projects = configs.len()))]
    fn add(&mut self, configs: &Configs) -> Result<()> {
        let disk = &self.workspace.disk;
        let Some(projects) = disk.model.on_demand() else { return Ok(()) };
        let mut planned = projects.load(configs, &disk.errors)?;
        planned.model.settle();
        self.check_whole_projects(&mut planned)?;
        let analysis = Unchecked { snapshot: disk.snapshot.clone(), planned }.check(Vec::new())?;
        self.workspace.take_loaded(analysis);
        Ok(())
    }

    /// Each is checked apart, since the cache has each apart.
    fn check_whole_projects(&self, Planned { model, carried, plan }: &mut Planned) -> Result<()> {
        let alone = |job: &Job| model.on_demand()?.alone(&job.project);
        for job in plan.jobs.extract_if(.., |job| job.scope != Scope::Files && alone(job).is_some()) {
            self.announce(Loading::GoesOn);
            let project = job.project.clone();
            let (snapshot, model) = alone(&job).expect("it was taken for that");
            let planned = Planned { model, carried: Errors::new(), plan: Plan { jobs: vec![job] } };
            let unchecked = Unchecked { snapshot, planned };
            let analysis = match self.cache {
                Some(cache) => cache.of_project(&project, &*unchecked.planned.model).check(unchecked)?,
                None => unchecked.check(Vec::new())?,
            };
            analysis.model.free_checkers()?;
            carried.extend(analysis.errors);
        }
        Ok(())
    }

    #[tracing::instrument(skip_all)]
    fn complete_baseline(&mut self) -> Result<()> {
        let Workspace { disk, baseline, .. } = &*self.workspace;
        if disk.model.on_demand().map(|it| it.obey_settings(&baseline.texts)).transpose()? == Some(true) {
            self.add(&Configs::new())?;
            self.workspace.rescan();
        }
        // Their errors would count as fixed if they were not looked for.
        let known = self.unloaded(self.workspace.baseline.projects.keys().cloned().collect());
        if !known.is_empty() {
            self.add(&known)?;
        }
        loop {
            self.workspace.adopt_unfollowed_texts();
            let Workspace { disk, baseline, changed_texts, .. } = &mut *self.workspace;
            if changed_texts.is_empty() {
                baseline.add_projects_of(disk);
                break;
            }
            let as_it_was: Overlay =
                changed_texts.iter().map(|it| (it.clone(), baseline.texts.get(it).cloned())).collect();
            let snapshot = disk.snapshot.with_overlay(as_it_was);
            if let Some(back) = self.plan_or_load(&snapshot)? {
                let analysis = self.check_what_baseline_lacks(back)?;
                self.workspace.baseline.add_projects_of(&analysis);
                break;
            }
        }
        self.workspace.is_caught_up = true;
        Ok(())
    }

    fn check_what_baseline_lacks(&self, mut back: Unchecked) -> Result<Analysis> {
        back.planned.plan.jobs.retain(|job| !self.workspace.baseline.projects.contains_key(&job.project));
        self.check_whole_projects(&mut back.planned)?;
        back.check(Vec::new())
    }
}
