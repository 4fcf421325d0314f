//! What one of several readers of a snapshot has asked. A change anywhere else cannot alter what that reader saw.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::path;

/// It holds real paths, and only grows: too much in it costs time, and never a verdict.
#[derive(Default)]
pub struct Footprint {
    pub(super) asked: RefCell<FxHashSet<Box<str>>>,
    listed: RefCell<FxHashSet<Box<str>>>,
    /// Each link that was followed, with the real path that it leads to.
    pub(super) links: RefCell<FxHashMap<String, String>>,
}

fn add(paths: &RefCell<FxHashSet<Box<str>>>, path: &str) {
    if !paths.borrow().contains(path) {
        paths.borrow_mut().insert(path.into());
    }
}

impl Footprint {
    pub(super) fn note_question(&self, real: &str) {
        add(&self.asked, real);
    }

    pub(super) fn note_listing(&self, dir: &str) {
        add(&self.listed, dir);
    }

    pub fn has_asked(&self, real: &str) -> bool {
        self.asked.borrow().contains(real)
    }

    /// Whether the reader knows what is at this path, by a question or from the listing of its folder.
    pub(super) fn has_met(&self, real: &str) -> bool {
        self.has_asked(real) || self.listed.borrow().contains(path::dirname(real))
    }
}
