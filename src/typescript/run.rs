//! Runs a job: shows the compiler its snapshot and its documents, and asks for the errors.

use std::cell::LazyCell;

use rustc_hash::FxHashMap;

use super::checker::{Lanes, Notice};
use super::codes::{self, code_of};
use super::config::Config;
use super::lanes;
use super::notice::{Difference, Imports};
use super::project::Project;
use super::solution::Solution;
use super::view::{Passes, View};
use crate::base::error::{Error, Result};
use crate::base::lines::{LineIndex, Utf16Offset};
use crate::language::{Finding, Found, GlobalPass, Job, Stage};
use crate::protocol::Category;
use crate::vfs::{Overlay, Snapshot};

const CIRCULAR_REFERENCES: u32 = 6202;

pub fn run(solution: &Solution, job: &Job, snapshot: &Snapshot) -> Result<Vec<Found>> {
    let footprint = solution.program(&job.project).and_then(|program| program.snapshot.footprint());
    let snapshot = snapshot.with_generated(job.generated.clone()).with_footprint(footprint);
    let (view, declarations) = view_for(solution, job, &snapshot)?;
    let passes =
        Passes { declarations: declarations && !job.skips_declarations, globals: job.global_pass != GlobalPass::Skip };
    let view = with_parts(view, job, &snapshot);
    let mut found = match solution.program(&job.project) {
        Some(program) => lanes::check(&view, program, job, passes)?,
        None => view.check(job.checks.iter().map(|check| check.file.clone()).collect(), passes, Lanes::ONE)?,
    };
    place_in_originals(job, &mut found);
    refuse_bad_overrides(solution, &found)?;
    if solution.order.cycle.as_ref().and_then(|cycle| cycle.first()) == Some(&job.project) {
        found.extend(circular_references(solution));
    }
    Ok(found)
}

/// The mistake is the caller's. As an old error of the tsconfig, it would only be a gap beside each verdict.
fn refuse_bad_overrides(solution: &Solution, found: &[Found]) -> Result<()> {
    let overrides = solution.compiler.rewriter.overrides.borrow();
    let is_about_one = |finding: &&Finding| {
        let quoted = finding.message.split('\'').nth(1).unwrap_or_default().trim_start_matches("--");
        codes::BAD_OPTION.contains(&codes::number(finding)) && overrides.contains_key(quoted)
    };
    match found.iter().map(|found| &found.finding).find(is_about_one) {
        Some(error) => Err(Error::InvalidRequest(format!("--compiler-options: {}", error.message))),
        None => Ok(()),
    }
}

/// The view of the job's project, and whether that project has declaration errors to report.
fn view_for(solution: &Solution, job: &Job, snapshot: &Snapshot) -> Result<(View, bool)> {
    if let Some(program) = solution.program(&job.project) {
        let difference = Difference::between(program, snapshot);
        if !difference.reloads {
            return Ok((difference.view(program, snapshot, Imports::MayDiffer), program.project.checks_declarations()));
        }
    }
    // Another process planned this job, for a config that this one has not seen.
    solution.compiler.read_build_order(snapshot, &solution.root);
    let view = View::new(&solution.compiler, &job.project, snapshot);
    let config = Config::plain(&job.project);
    let project = Project { config, listing: view.listing()?, release: solution.compiler.release.clone() };
    Ok((view, project.checks_declarations()))
}

fn with_parts(view: View, job: &Job, snapshot: &Snapshot) -> View {
    let parts = job.checks.iter().filter_map(|check| Some((check.file.clone(), check.part.as_ref()?)));
    let blanked: Overlay = parts.map(|(file, part)| (file, Some(part.document.shown_text().clone()))).collect();
    if blanked.is_empty() {
        return view;
    }
    let notice =
        Notice { edited: blanked.keys().flat_map(|file| snapshot.aliases(file)).collect(), ..Notice::default() };
    view.derive(&snapshot.with_overlay(blanked), notice)
}

/// The view knows only the text that a part shows.
fn place_in_originals(job: &Job, found: &mut [Found]) {
    let parts = job.checks.iter().filter_map(|check| Some((&check.file, &check.part.as_ref()?.document)));
    let documents: FxHashMap<_, _> =
        parts.map(|(file, it)| (file, (it, LazyCell::new(|| LineIndex::new(&it.original.text))))).collect();
    let mut pending: Vec<&mut Finding> = found.iter_mut().map(|found| &mut found.finding).collect();
    while let Some(finding) = pending.pop() {
        if let Some((document, lines)) = finding.file.as_ref().and_then(|file| documents.get(file)) {
            let end = document.nearest_original(Utf16Offset(finding.start.0 + finding.length));
            finding.start = document.nearest_original(finding.start);
            finding.length = end.0 - finding.start.0;
            finding.position = Some(lines.position(finding.start));
        }
        pending.extend(&mut finding.related);
    }
}

/// Only `tsc -b` reports this, and no program does.
fn circular_references(solution: &Solution) -> Option<Found> {
    let cycle = solution.order.cycle.as_ref()?.iter().map(|config| &**config).collect::<Vec<_>>().join("\n");
    let finding = Finding {
        stage: Stage::Project,
        code: code_of(CIRCULAR_REFERENCES),
        category: Category::Error,
        file: None,
        start: Utf16Offset(0),
        length: 0,
        position: None,
        message: format!("Project references may not form a circular graph. Cycle detected: {cycle}"),
        related: Vec::new(),
    };
    Some(Found { file: None, finding })
}
