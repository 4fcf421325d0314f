//! What this machine has.

use std::sync::LazyLock;
use std::time::{SystemTime, UNIX_EPOCH};

/// Asking reads several files on Linux, so it is done once.
pub static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));

/// Since 1970.
pub fn seconds_now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs())
}

/// From now on, this thread runs only on a core that nothing else wants. Elsewhere than on Linux it runs as before.
pub fn give_way() {
    #[cfg(target_os = "linux")]
    // SAFETY: a `sched_param` is plain numbers, and this policy wants them to be zero. The call only reads it.
    unsafe {
        libc::sched_setscheduler(0, libc::SCHED_IDLE, &std::mem::zeroed());
    }
}
