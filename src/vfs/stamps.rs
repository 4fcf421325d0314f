//! Holds stamps against the disk while the compiler works.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Weak};

use super::file_system::{FileSystem, Pending, Stamp};
use crate::base::machine::give_way;

/// A list of paths, each with its stamp if that can be trusted.
pub trait Stamped: Send + Sync + 'static {
    /// `None` past its end.
    fn stamp_at(&self, index: usize) -> Option<(&str, Option<Stamp>)>;
}

struct Comparison<List> {
    known: List,
    same_up_to: AtomicUsize,
}

/// Begins to find out whether each path still has its stamp. The thread takes only the time that the compiler leaves, so
/// whoever waits for it does the rest.
pub fn compare(known: impl Stamped, fs: &dyn FileSystem) -> Pending {
    let comparison = Arc::new(Comparison { known, same_up_to: AtomicUsize::new(0) });
    let Some(fs) = fs.for_threads() else {
        let are_same = comparison.finish(fs);
        return Box::new(move || are_same);
    };
    let shared = Arc::downgrade(&comparison);
    std::thread::spawn(move || {
        give_way();
        while compare_next(&shared, fs).is_some() {}
    });
    Box::new(move || comparison.finish(fs))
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
