//! The files that a checker sees, as snapshots: the disk, with a candidate or a commit laid over it. Nothing here writes.

mod changes;
pub mod commit;
mod disk;
mod errands;
mod file_system;
mod footprint;
mod layer;
mod read_set;
mod snapshot;
mod stamps;
mod walk;

pub use changes::Changes;
pub use disk::{Disk, stamp_of};
pub use errands::Errands;
pub use file_system::{Entry, FileSystem, Stamp};
pub use footprint::Footprint;
pub use layer::{Contents, Layer, Overlay, overlay_hash};
pub use snapshot::{Children, Snapshot};
pub use walk::{Met, Visitor, walk};
