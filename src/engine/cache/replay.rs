//! From a state that the cache has to the disk. The state is laid over the disk, and the way back is an ordinary advance.

use std::collections::BTreeMap;

use super::entry::{Entry, KeptText};
use crate::base::error::Result;
use crate::base::path::FilePath;
use crate::base::place::Place;
use crate::base::source::Source;
use crate::engine::advance::Unchecked;
use crate::engine::analysis::Analysis;
use crate::language::{Errors, Job, Reasons, Scope};
use crate::vfs::Overlay;

/// The files that differ between an entry and the disk, each with the text that the entry has.
pub type Differences<'e> = BTreeMap<FilePath, Option<&'e KeptText>>;

/// `texts` are those of the disk's model.
pub fn differences<'e>(entry: &'e Entry, texts: &BTreeMap<FilePath, Source>, place: &Place) -> Differences<'e> {
    let mut kept: BTreeMap<FilePath, &KeptText> =
        entry.head.texts.iter().map(|text| (place.local(&text.file).into(), text)).collect();
    let mut differences = Differences::new();
    for (file, source) in texts {
        let then = kept.remove(file);
        if then.is_none_or(|then| then.hash != source.hash) {
            differences.insert(file.clone(), then);
        }
    }
    differences.extend(kept.into_iter().map(|(file, then)| (file, Some(then))));
    differences
}

/// The errors of the disk, for those projects where that takes less than checking them whole. `state` is the disk's.
/// `None` where more has changed than the user's own files.
#[tracing::instrument(skip_all, err, fields(files = differences.len()))]
pub fn replay(
    entry: &Entry,
    differences: &Differences,
    disk: &Unchecked,
    state: u64,
    place: &Place,
) -> Result<Option<Errors>> {
    let Some(old) = analysis_of(entry, differences, disk, place)? else { return Ok(None) };
    // The checker loads the disk's own snapshot anew where files came or went, and patches one that has an overlay.
    let as_on_disk = differences.keys().map(|file| (file.clone(), disk.snapshot.peek_text(file))).collect();
    let mut back = Unchecked::after(&old, old.snapshot.with_overlay(as_on_disk), Reasons::Unwanted)?;
    if back.planned.model.portable_fingerprint(place) != state {
        return Ok(None);
    }
    // What is wide is left to the start's own plan, which a pool spreads over its workers.
    let wide: Vec<Job> = back.planned.plan.jobs.extract_if(.., |job| is_wide(job, disk)).collect();
    let Analysis { snapshot, mut errors, .. } = back.check(Vec::new())?;
    errors.retain(|project, _| wide.iter().all(|job| job.project != *project));
    disk.snapshot.repeat_look_ups(&snapshot.look_ups_for_overlay());
    Ok(Some(errors))
}

/// The entry's state, if its texts on the disk prove to be that state again.
fn analysis_of(entry: &Entry, differences: &Differences, disk: &Unchecked, place: &Place) -> Result<Option<Analysis>> {
    let mut overlay = Overlay::new();
    for (file, kept) in differences {
        let Ok(text) = kept.map(|kept| entry.text(kept)).transpose() else { return Ok(None) };
        overlay.insert(file.clone(), text);
    }
    let snapshot = disk.snapshot.with_overlay(overlay);
    if !entry.head.is_true_of(&snapshot, place) {
        return Ok(None);
    }
    // Its errors are known, so only the model is wanted, and not the plan.
    let mut model = disk.planned.model.plan(&Errors::new(), &snapshot, Reasons::Unwanted)?.model;
    if model.portable_fingerprint(place) != entry.head.state {
        return Ok(None);
    }
    model.settle();
    Ok(Some(Analysis::new(snapshot, model, entry.head.errors(place), Vec::new())))
}

fn is_wide(job: &Job, disk: &Unchecked) -> bool {
    let mut whole = disk.planned.plan.jobs.iter().filter(|whole| whole.project == job.project);
    job.scope != Scope::Files || whole.any(|whole| job.cost() * 4 > whole.cost() * 3)
}
