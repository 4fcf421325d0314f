//! Which new syntax node each old one became: first declarations, then the statements in each, then expressions.

mod declarations;
mod expressions;
mod links;
mod renames;
mod statements;

use std::cell::OnceCell;

pub use links::{Half, Matching};

use super::versions::Versions;

/// Matching parses every file that differs, so it waits until it is needed.
pub struct LazyMatching<'v> {
    versions: &'v Versions<'v>,
    matching: OnceCell<Matching<'v>>,
}

impl<'v> LazyMatching<'v> {
    pub fn new(versions: &'v Versions<'v>) -> Self {
        Self { versions, matching: OnceCell::new() }
    }

    pub fn get(&self) -> &Matching<'v> {
        self.matching.get_or_init(|| {
            let mut matching = Matching::unlinked(self.versions);
            for (old, new) in declarations::link(&mut matching) {
                statements::link(&mut matching, old, new);
            }
            matching
        })
    }
}
