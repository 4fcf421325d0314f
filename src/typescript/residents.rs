//! Keeps the projects that compilers hold within a budget, by closing the views of those that were used longest ago.
//!
//! A closed view opens again when it is next asked, so the budget costs time and never changes a result.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use indexmap::IndexMap;

use crate::base::path::FilePath;

/// A compiler tells no size for a project, so that is estimated from its text: so much, and so much for each byte.
const BYTES_OF_A_PROJECT: usize = 4 << 20;
const BYTES_FOR_A_BYTE: usize = 24;

/// What can be told to let go of the compiler's memory.
pub trait Resident {
    fn close(&self);
}

#[derive(Default)]
struct Held {
    bytes: usize,
    views: Vec<Weak<dyn Resident>>,
}

#[derive(Default)]
pub struct Residents {
    /// Without one, nothing is closed.
    budget: Option<usize>,
    /// By config, the most recently used last.
    projects: RefCell<IndexMap<FilePath, Held>>,
}

impl Residents {
    pub fn within(budget: usize) -> Self {
        Self { budget: Some(budget), projects: RefCell::default() }
    }

    pub fn weigh(&self, config: &FilePath, text_bytes: usize) {
        self.projects.borrow_mut().entry(config.clone()).or_default().bytes =
            BYTES_OF_A_PROJECT + BYTES_FOR_A_BYTE * text_bytes;
    }

    /// Makes room for a view that is about to open. Its own project stays, whatever its size.
    pub fn admit(&self, config: &FilePath, view: Weak<dyn Resident>) {
        let Some(budget) = self.budget else { return };
        let mut projects = self.projects.borrow_mut();
        let mut own = projects.shift_remove(config).unwrap_or_default();
        own.views.retain(|view| view.strong_count() > 0);
        own.views.push(view);
        let mut used = own.bytes.max(BYTES_OF_A_PROJECT);
        let mut closing: Vec<Rc<dyn Resident>> = Vec::new();
        for held in projects.values_mut().rev().filter(|held| !held.views.is_empty()) {
            used += held.bytes;
            if used > budget {
                closing.extend(held.views.drain(..).filter_map(|view| view.upgrade()));
            }
        }
        projects.insert(config.clone(), own);
        drop(projects);
        closing.iter().for_each(|view| view.close());
    }
}
