//! The one bit of a file's mode that git keeps.

use std::fs::Permissions;

/// Without `executable`, they stay as they are.
#[cfg(unix)]
pub fn with_executable(permissions: Permissions, executable: Option<bool>) -> Permissions {
    use std::os::unix::fs::PermissionsExt;
    let mode = permissions.mode();
    Permissions::from_mode(match executable {
        // As git does it: whoever may read it may run it.
        Some(true) => mode | (mode & 0o444) >> 2,
        Some(false) => mode & !0o111,
        None => mode,
    })
}

#[cfg(not(unix))]
pub fn with_executable(permissions: Permissions, _executable: Option<bool>) -> Permissions {
    permissions
}
