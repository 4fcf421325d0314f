//! What every candidate starts from: the disk as of the last sweep, the baseline, and how the two differ.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use super::advance::advance;
use super::analysis::Analysis;
use super::baseline::{Baseline, id_of};
use super::watch::{Digests, Watch};
use crate::base::error::Result;
use crate::base::path::FilePath;
use crate::base::place::Place;
use crate::language::{Coverage, Texts};
use crate::patch::Roots;
use crate::protocol::BaselineInfo;
use crate::vfs::{Errands, Snapshot};

pub struct Workspace {
    pub roots: Roots,
    pub disk: Analysis,
    fingerprint: OnceCell<u64>,
    watch: Watch,
    pub baseline: Baseline,
    /// The sources and configs whose text on the disk is not the baseline's.
    pub changed_texts: BTreeSet<FilePath>,
    /// The watched files that differ between the baseline and the disk, each with the digest that it had.
    pub changed_digests: Digests,
    /// False while `loading` has projects to load, or to add to the baseline.
    pub is_caught_up: bool,
}

impl Workspace {
    /// Takes the disk as the baseline.
    pub fn new(disk: Analysis, fingerprint: u64, roots: Roots) -> Self {
        let watch = Watch::scan(disk.snapshot.reopened(), &*disk.model, &roots.workspace);
        Self {
            roots,
            baseline: Baseline::of(&disk, fingerprint, watch.digests.clone(), Vec::new()),
            fingerprint: fingerprint.into(),
            disk,
            watch,
            changed_texts: BTreeSet::new(),
            changed_digests: Digests::new(),
            is_caught_up: true,
        }
    }

    /// The user's sources and configs, in the baseline or on the disk.
    pub fn own_files(&self) -> impl Iterator<Item = &FilePath> {
        self.baseline.texts.keys().chain(&self.changed_texts)
    }

    pub fn fingerprint(&self) -> u64 {
        *self.fingerprint.get_or_init(|| self.disk.model.fingerprint())
    }

    /// Catches up with the disk, re-checking what that affects, and says whether it had changed.
    /// After a failure it is as it was, so the next call meets the same changes again.
    #[tracing::instrument(skip_all)]
    pub fn sync(&mut self) -> Result<bool> {
        let (newer, newer_watched) = (self.disk.snapshot.newer_disk(), self.watch.snapshot.newer_disk());
        if newer.is_none() && newer_watched.is_none() {
            return Ok(false);
        }
        // Which files are watched depends on which the projects hold.
        let mut rescans = newer_watched.is_some();
        if let Some(newer) = newer {
            let file_count = self.disk.model.file_count();
            let newer = advance(&self.disk, newer)?;
            if let (Some(was), Some(is)) = (self.disk.model.on_demand(), newer.model.on_demand()) {
                let reaches_further = !was.unloaded(was.reached_by(&*newer.model)).is_empty();
                self.is_caught_up &= !reaches_further && was.configs() == is.configs();
            }
            self.disk = newer;
            self.disk.model.settle();
            self.fingerprint.take();
            rescans |= self.disk.model.file_count() != file_count
                || self.watch.digests.keys().any(|file| self.disk.model.coverage(file) == Coverage::Checked);
        }
        if rescans {
            let watched = newer_watched.unwrap_or_else(|| self.watch.snapshot.clone());
            self.watch = Watch::scan(watched, &*self.disk.model, &self.roots.workspace);
        }
        self.compare_with_baseline();
        Ok(true)
    }

    /// Begins to find out whether `sync` would find nothing.
    pub fn begin_sweep(&self) -> impl FnOnce() -> bool + use<> {
        let mut errands = Errands::default();
        let sources_hold = self.disk.snapshot.begin_sweep(&mut errands);
        let watched_hold = self.watch.snapshot.begin_sweep(&mut errands);
        errands.start();
        || sources_hold() && watched_hold()
    }

    /// `disk` has the same files, and more projects.
    pub fn take_loaded(&mut self, disk: Analysis) {
        self.disk = disk;
        self.is_caught_up = false;
    }

    pub fn rescan(&mut self) {
        self.fingerprint.take();
        self.watch = Watch::scan(self.watch.snapshot.clone(), &*self.disk.model, &self.roots.workspace);
    }

    /// A project that loads late can read a file that nothing had looked at. What that was before is unknown.
    pub fn adopt_unfollowed_texts(&mut self) {
        let model = &*self.disk.model;
        let Some(projects) = model.on_demand() else { return };
        for (file, text) in model.texts().into_iter().filter(|(file, _)| !projects.follows(file)) {
            if !model.holders(&file).iter().any(|config| self.baseline.projects.contains_key(config)) {
                self.baseline.texts.entry(file).or_insert(text);
            }
        }
        self.compare_with_baseline();
    }

    /// The id that the disk would have as a baseline.
    pub fn disk_id(&self) -> String {
        id_of(self.fingerprint(), &self.watch.digests, &[])
    }

    pub fn use_disk_as_baseline(&mut self) {
        self.baseline = Baseline::of(&self.disk, self.fingerprint(), self.watch.digests.clone(), Vec::new());
        self.is_caught_up = false;
        self.changed_texts.clear();
        self.changed_digests.clear();
    }

    pub fn use_baseline(&mut self, baseline: Baseline) {
        self.baseline = baseline;
        self.is_caught_up = false;
        self.compare_with_baseline();
    }

    pub fn watched(&self) -> &Digests {
        &self.watch.digests
    }

    pub fn place(&self) -> Place {
        Place::new(&self.roots.project, &self.roots.workspace)
    }

    /// Whether a change to this file, link or folder could matter to a checker, whatever it is.
    pub fn matters(&self, file: &str) -> bool {
        let Analysis { model, snapshot, .. } = &self.disk;
        let real = snapshot.peek(file).0;
        model.coverage(file) != Coverage::Irrelevant
            || model.coverage(&real) != Coverage::Irrelevant
            || snapshot.was_looked_up(file)
            || snapshot.would_list(file)
    }

    fn compare_with_baseline(&mut self) {
        let Analysis { model, snapshot, .. } = &self.disk;
        let (then, now) = (&self.baseline.texts, model.texts());
        let hash_now =
            |file: &FilePath| now.get(file).map(|text| text.hash).or_else(|| Some(snapshot.peek_text(file)?.hash));
        let edited = then.iter().filter(|(file, was)| hash_now(file) != Some(was.hash)).map(|(file, _)| file);
        // A manifest that the checker happened to read later has not changed.
        let is_source =
            |file: &str| model.on_demand().is_some_and(|it| it.follows(file)) || !model.holders(file).is_empty();
        let added = now.keys().filter(|file| !then.contains_key(*file) && is_source(file));
        self.changed_texts = edited.chain(added).cloned().collect();

        let watched_then = self.baseline.surroundings.as_ref().map(|surroundings| &surroundings.digests);
        self.changed_digests.clear();
        for file in self.watch.digests.keys().chain(watched_then.into_iter().flat_map(Digests::keys)) {
            let was = match self.baseline.digest(file, &**model) {
                Some(was) => was,
                None if watched_then.is_some() => None,
                None => continue,
            };
            if was != self.watch.digests.get(file).copied().unwrap_or_else(|| self.digest_in(snapshot, file)) {
                self.changed_digests.insert(file.clone(), was);
            }
        }
    }

    pub fn digest_in(&self, snapshot: &Snapshot, file: &str) -> Option<u64> {
        self.disk.model.digest(file, &snapshot.peek_text(file)?)
    }

    /// The files that differ between the baseline and `snapshot`, which is the disk with a candidate on it.
    pub fn texts_since_baseline(&self, snapshot: &Snapshot) -> Texts {
        let mut texts = Texts::new();
        for file in self.changed_texts.iter().chain(snapshot.overlay().keys()) {
            let before = match self.baseline.texts.get(file) {
                Some(text) => Some(text.clone()),
                None if self.changed_texts.contains(file) => None,
                None => self.disk.snapshot.peek_text(file),
            };
            let after = snapshot.peek_text(file);
            if before.as_ref().map(|text| text.hash) != after.as_ref().map(|text| text.hash) {
                texts.insert(file.clone(), (before, after));
            }
        }
        texts
    }

    pub fn baseline_info(&self) -> BaselineInfo {
        BaselineInfo {
            error_count: self.baseline.error_count(),
            id: self.baseline.id.clone(),
            changed_files: self.changed_texts.len() as u32,
        }
    }
}
