//! Holds stamps against the disk while the compiler works.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Weak};

use super::errands::{Errands, Pending};
use super::file_system::{FileSystem, Stamp};

/// A list of paths, each with its stamp if that can be trusted.
pub trait Stamped: Send + Sync + 'static {
    /// `None` past its end.
    fn stamp_at(&self, index: usize) -> Option<(&str, Option<Stamp>)>;
}

struct Comparison<List> {
    known: List,
    same_up_to: AtomicUsize,
}

/// Whether each path still has its stamp.
pub fn compare(known: impl Stamped, fs: &dyn FileSystem, errands: &mut Errands) -> Pending<bool> {
    let comparison = Arc::new(Comparison { known, same_up_to: AtomicUsize::new(0) });
    let shared = Arc::downgrade(&comparison);
    errands.add(fs, move |fs| while compare_next(&shared, fs).is_some() {});
    Box::new(move |fs| comparison.finish(fs))
}

/// `None` at the end, at a difference, and once nobody waits. The list is not held during the `stat`: this thread can be
/// left there for long, and the list's owner would have to copy it to change it.
fn compare_next(shared: &Weak<Comparison<impl Stamped>>, fs: &dyn FileSystem) -> Option<()> {
    let (path, stamp) = {
        let comparison = shared.upgrade()?;
        let (path, stamp) = comparison.known.stamp_at(comparison.same_up_to.load(Ordering::Relaxed))?;
        (path.to_owned(), stamp)
    };
    if stamp.is_some() && fs.stamp(&path) != stamp {
        return None;
    }
    shared.upgrade()?.same_up_to.fetch_add(1, Ordering::Relaxed);
    Some(())
}

impl<List: Stamped> Comparison<List> {
    fn finish(&self, fs: &dyn FileSystem) -> bool {
        let rest = (self.same_up_to.load(Ordering::Relaxed)..).map_while(|index| self.known.stamp_at(index));
        let (paths, stamps): (Vec<&str>, Vec<Option<Stamp>>) = rest.filter(|(_, stamp)| stamp.is_some()).unzip();
        fs.stamps(&paths) == stamps
    }
}
