//! What a stream or a session keeps between candidates: the layout of its tree, scratch copies, and baseline runs.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use indexmap::IndexMap;

use super::layout::Layout;
use super::runs::Runs;
use super::scratch::Scratch;
use crate::base::error::Result;

/// Each set of reached packages or of affected files has a baseline of its own.
const MOST_BASELINES: usize = 64;

/// Locked while it is filled, so that a baseline runs once however many candidates wait for it.
type Slot = Arc<Mutex<Option<Baseline>>>;

struct Baseline {
    runs: Arc<Runs>,
    /// The call that made it.
    call: u64,
}

#[derive(Default)]
pub struct Warm {
    layout: Mutex<Option<Arc<Layout>>>,
    copies: Mutex<Copies>,
    baselines: Mutex<IndexMap<u64, Slot>>,
}

#[derive(Default)]
struct Copies {
    idle: Vec<Scratch>,
    is_closed: bool,
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Warm {
    /// The tree below `root` as it is now.
    pub(super) fn look(&self, root: &str) -> Result<Arc<Layout>> {
        let mut known = lock(&self.layout);
        if let Some(layout) = known.as_ref().filter(|layout| layout.holds_for(root)) {
            return Ok(layout.clone());
        }
        lock(&self.baselines).clear();
        Ok(known.insert(Arc::new(Layout::of(root)?)).clone())
    }

    /// Lends out a copy, in whatever state its last user left it.
    pub(super) fn with_copy<T>(&self, layout: &Layout, work: impl FnOnce(&mut Scratch) -> Result<T>) -> Result<T> {
        let idle = lock(&self.copies).idle.pop().filter(|scratch| scratch.is_copy_of(layout));
        let mut scratch = idle.map_or_else(|| Scratch::new(layout), Ok)?;
        // After an error the copy is dropped: it may be what is broken.
        let result = work(&mut scratch)?;
        let mut copies = lock(&self.copies);
        if !copies.is_closed {
            copies.idle.push(scratch);
        }
        Ok(result)
    }

    /// The baseline that `key` names. One that could not run is tried again by a later call: a service may be back.
    pub(super) fn baseline<E>(
        &self,
        key: u64,
        call: u64,
        run: impl FnOnce() -> Result<Runs, E>,
    ) -> Result<Arc<Runs>, E> {
        let slot = {
            let mut slots = lock(&self.baselines);
            if slots.len() >= MOST_BASELINES && !slots.contains_key(&key) {
                slots.shift_remove_index(0);
            }
            slots.entry(key).or_default().clone()
        };
        let mut kept = lock(&slot);
        match &*kept {
            Some(baseline) if baseline.call == call || baseline.runs.unable().is_empty() => Ok(baseline.runs.clone()),
            _ => Ok(kept.insert(Baseline { runs: Arc::new(run()?), call }).runs.clone()),
        }
    }

    /// Removes the copies. One that is in use goes when its run ends.
    pub fn close(&self) {
        *lock(&self.copies) = Copies { idle: Vec::new(), is_closed: true };
    }
}

/// Lets a limited number of runs go on at once.
#[derive(Default)]
pub struct Turns {
    taken: Mutex<usize>,
    freed: Condvar,
}

pub struct Turn<'a>(&'a Turns);

impl Turns {
    pub fn take(&self, most: usize) -> Turn<'_> {
        let waited = self.freed.wait_while(lock(&self.taken), |taken| *taken >= most);
        *waited.unwrap_or_else(PoisonError::into_inner) += 1;
        Turn(self)
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        *lock(&self.0.taken) -= 1;
        self.0.freed.notify_one();
    }
}
