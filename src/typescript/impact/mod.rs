//! What a change does to exports, and which declarations and tests it reaches at run time.

mod affected;
mod exports;
mod reached;
mod sides;

use std::collections::BTreeSet;

pub use affected::reach;
use sides::{Sides, Spans};

use super::graph::references;
use super::solution::Solution;
use crate::base::error::Result;
use crate::language::SinceBaseline;
use crate::protocol::{ExportChange, Impact};

#[tracing::instrument(skip_all)]
pub fn impact(disk: &Solution, new: &Solution, change: &SinceBaseline) -> Result<Impact> {
    let sides = Sides::new(disk, new, change)?;
    let mut spans = Spans::default();
    let mut impact = reached::reached(&sides, &mut spans, change.workspace);
    impact.touched_files = change.texts.keys().map(|file| file.to_string()).collect();
    for file in change.texts.keys() {
        for (name, mut export) in exports::changed_exports(&sides, file)? {
            let graph = if export.kind == ExportChange::Removed { &sides.old_graph } else { sides.new_graph() };
            let mut found = BTreeSet::new();
            for (user, range) in graph.get(file).map(|module| references(graph, module, name)).unwrap_or_default() {
                found.insert(spans.of(user, user.facts.text(&range).lines().next().unwrap_or_default(), &range));
            }
            // Vue repeats a component's names in code of its own, which adds nothing to the places that were written.
            let placed: BTreeSet<_> =
                found.iter().filter(|it| it.position.is_some()).map(|it| it.file.clone()).collect();
            found.retain(|it| it.position.is_some() || !placed.contains(&it.file));
            export.references = found.into_iter().collect();
            impact.changed_exports.push(export);
        }
    }
    Ok(impact)
}
