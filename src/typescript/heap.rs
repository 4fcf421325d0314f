//! Chooses the native compiler's `Heap`.
//!
//! Half as much memory again makes a wide check about a sixth faster, which is a good trade only for a small project. Go
//! reads that setting as its process starts, so the project's size is guessed first, and confirmed once it is loaded.

use super::checker::Heap;
use super::config::BuildOrder;
use super::solution::Solution;
use super::workspace::lists_at_most;
use crate::base::path::FilePath;
use crate::vfs::Snapshot;

/// The most bytes of the user's own code in a small project. Checking that takes some hundreds of MiB.
const SMALL: usize = 4 << 20;

/// By the files that `root` and its references list.
pub fn guess(snapshot: &Snapshot, root: &FilePath) -> Heap {
    // No result depends on what is read here, so no sweep has to look at it.
    let disk = snapshot.reopened();
    let order = BuildOrder::read(&disk, root);
    let configs = order.configs.iter().filter(|config| !config.is_solution).map(|config| &config.path);
    if lists_at_most(&disk, configs, SMALL) { Heap::Roomy } else { Heap::Tight }
}

/// Whether the listed files import so much more that it is worth loading all again, with a tight heap.
pub fn is_far_from_small(solution: &Solution) -> bool {
    let own = solution.programs.iter().flat_map(|program| program.graph.modules().filter(|it| program.owns(it)));
    own.map(|module| module.facts.source.text.len()).sum::<usize>() > SMALL + SMALL / 2
}
