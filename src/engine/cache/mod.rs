//! The errors of states that were checked before, by any process and in any checkout. Whatever is doubtful is a miss.

mod entry;
mod folder;
mod replay;

use std::path::{Path, PathBuf};

use entry::{Checking, Entry, Head};
use folder::Folder;

use super::advance::Unchecked;
use super::analysis::Analysis;
use super::requests::CacheSettings;
use crate::base::error::Result;
use crate::base::hash::mix;
use crate::base::place::Place;
use crate::language::{Errors, Finding, GlobalPass, Job, Model, Scope};

/// One project's states, as one checker and one build of ours found them.
pub struct Cache {
    folder: Folder,
    place: Place,
    checking: Checking,
}

/// Whether the cache has the very state that was asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Recalled {
    Exactly,
    NotExactly,
}

/// A folder that appears inside the project once that is loaded would make the checker load it again.
pub fn prepare(settings: &CacheSettings) {
    if let Err(cause) = folder::create(&settings.dir) {
        tracing::info!(%cause, "the cache's folder cannot be made");
    }
}

impl Cache {
    pub fn new(CacheSettings { dir, checker_files, workers }: &CacheSettings, disk: &Unchecked, place: Place) -> Self {
        let checker: Vec<_> = checker_files.iter().map(|file| Some(disk.snapshot.peek_text(file)?.hash)).collect();
        let project = mix((env!("VEREDICTO_BUILD"), checker, disk.planned.model.name()));
        let checking = if *workers > 1 { Checking::InShares } else { Checking::Whole };
        Self { folder: Folder::new(dir, project), place, checking }
    }

    /// The part for one project of a workspace, which one process checks whole.
    pub fn of_project(&self, config: &str, model: &dyn Model) -> Self {
        let folder = self.folder.part(mix((self.place.portable(config), model.name())));
        Self { folder, place: self.place.clone(), checking: Checking::Whole }
    }

    /// Takes from the plan of a start all that the cache makes needless. The model must be settled.
    #[tracing::instrument(name = "recall", skip_all)]
    pub fn shorten_start(&self, disk: &mut Unchecked) -> Recalled {
        let state = disk.planned.model.portable_fingerprint(&self.place);
        if let Some(head) = self.exact(disk, state) {
            self.carry(&head, head.errors(&self.place), disk);
            return Recalled::Exactly;
        }
        let texts = disk.planned.model.texts();
        let entries: Vec<(PathBuf, Entry)> =
            self.folder.files().into_iter().filter_map(|file| Some((file.clone(), self.read(&file)?))).collect();
        let distances =
            entries.iter().map(|(file, entry)| (file, entry, replay::differences(entry, &texts, &self.place)));
        // With no difference in the user's files, it is in something that cannot be laid over the disk.
        let near = distances.filter(|(.., differences)| (1..=texts.len() / 2).contains(&differences.len()));
        if let Some((file, entry, differences)) = near.min_by_key(|(.., differences)| differences.len())
            && disk.snapshot.unreadable().is_empty()
            // A checker that fails on the cached state may still get through the disk.
            && let Ok(Some(errors)) = replay::replay(entry, &differences, disk, state, &self.place)
        {
            folder::mark_used(file);
            self.carry(&entry.head, errors, disk);
        }
        Recalled::NotExactly
    }

    /// Checks a state that is reached from another, unless the cache has it.
    pub fn check(&self, unchecked: Unchecked) -> Result<Analysis> {
        if unchecked.planned.plan.jobs.is_empty() {
            return unchecked.check(Vec::new());
        }
        let state = unchecked.planned.model.portable_fingerprint(&self.place);
        if let Some(head) = self.exact(&unchecked, state) {
            let errors = head.errors(&self.place);
            if !errors.values().flat_map(|errors| errors.all()).any(|finding| self.may_read_otherwise(&head, finding)) {
                return Ok(Analysis::new(unchecked.snapshot, unchecked.planned.model, errors, Vec::new()));
            }
        }
        let analysis = unchecked.check(Vec::new())?;
        self.keep(&analysis);
        Ok(analysis)
    }

    #[tracing::instrument(skip_all)]
    pub fn keep(&self, analysis: &Analysis) {
        if !analysis.snapshot.unreadable().is_empty() {
            return;
        }
        let state = analysis.model.portable_fingerprint(&self.place);
        if let Err(cause) =
            self.folder.write(state, |out| entry::write(out, analysis, state, &self.place, self.checking))
        {
            tracing::info!(%cause, "nothing was cached");
        }
    }

    fn read(&self, file: &Path) -> Option<Entry> {
        let entry = folder::open(file).and_then(Entry::read);
        let entry = entry.inspect_err(|cause| tracing::debug!(%cause, ?file, "a miss")).ok()?;
        (entry.head.checking == Checking::Whole || self.checking == Checking::InShares).then_some(entry)
    }

    fn exact(&self, Unchecked { snapshot, .. }: &Unchecked, state: u64) -> Option<Head> {
        let file = self.folder.file_of(state);
        let head = self.read(&file)?.head;
        if head.state != state || !head.is_true_of(snapshot, &self.place) || !snapshot.unreadable().is_empty() {
            return None;
        }
        folder::mark_used(&file);
        Some(head)
    }

    /// Gives the start these `errors`. Their projects then check only the files whose messages are in doubt.
    fn carry(&self, head: &Head, errors: Errors, disk: &mut Unchecked) {
        let is_in_doubt = |findings: &[Finding]| findings.iter().any(|finding| self.may_read_otherwise(head, finding));
        disk.planned.plan.jobs.retain_mut(|job| {
            let Some(errors) = errors.get(&job.project) else { return true };
            let checks = job.checks.iter().filter(|check| is_in_doubt(errors.of_file(&check.file))).cloned().collect();
            *job = Job { scope: Scope::Files, ..job.limited_to(checks, GlobalPass::Skip) };
            !job.checks.is_empty() || is_in_doubt(&errors.overall)
        });
        disk.planned.carried = errors;
    }

    /// A message from another checkout is exact unless it has a path: one that only looks like the project's, one that
    /// climbs out of it with `..`, or one whose length decides where the checker cuts the message short with `...`.
    fn may_read_otherwise(&self, head: &Head, finding: &Finding) -> bool {
        let has_path = finding.message.contains(self.place.top()) || finding.message.contains("..");
        !head.was_written_at(&self.place)
            && (has_path || finding.related.iter().any(|related| self.may_read_otherwise(head, related)))
    }
}
