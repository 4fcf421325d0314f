//! Work on the disk that is done while the compiler works.

use std::sync::mpsc;

use super::file_system::FileSystem;
use crate::base::machine::give_way;

/// Gives an errand's outcome, and does what is left for that.
pub type Pending<T> = Box<dyn FnOnce(&dyn FileSystem) -> T>;

/// They share one thread, since several would push the caller off its core. That thread takes only the time that the
/// compiler leaves, so nobody waits for it: whoever needs an outcome does what is left.
#[derive(Default)]
pub struct Errands(Vec<Box<dyn FnOnce() + Send>>);

impl Errands {
    /// It is left out where no other thread can read `fs`.
    pub(super) fn add(&mut self, fs: &dyn FileSystem, errand: impl FnOnce(&dyn FileSystem) + Send + 'static) {
        if let Some(fs) = fs.for_threads() {
            self.0.push(Box::new(move || errand(fs)));
        }
    }

    /// For work that is done whole or not at all. The caller does it too, if the thread has not finished by then.
    pub(super) fn add_whole<T: Send + 'static>(
        &mut self,
        fs: &dyn FileSystem,
        work: impl FnOnce(&dyn FileSystem) -> T + Clone + Send + 'static,
    ) -> Pending<T> {
        let (done, outcome) = mpsc::channel();
        let copy = work.clone();
        self.add(fs, move |fs| drop(done.send(copy(fs))));
        Box::new(move |fs| outcome.try_recv().unwrap_or_else(|_| work(fs)))
    }

    pub fn start(self) {
        if !self.0.is_empty() {
            std::thread::spawn(move || {
                give_way();
                self.0.into_iter().for_each(|errand| errand());
            });
        }
    }
}
