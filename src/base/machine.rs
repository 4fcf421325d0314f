//! What this machine has.

use std::sync::LazyLock;

/// Asking reads several files on Linux, so it is done once.
pub static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
