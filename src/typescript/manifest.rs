//! The files of a package manager, and the fields of a package.json that the compiler reads.

use serde_json::Value;

use crate::vfs::Snapshot;

pub const MANIFEST: &str = "package.json";

pub const LOCK_FILES: &[&str] =
    &["package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb"];

pub const PNPM_WORKSPACE: &str = "pnpm-workspace.yaml";

/// They decide a file's module format, and tell the copies of a package apart.
pub const IDENTITY_FIELDS: &[&str] = &["type", "name", "version"];
pub const RESOLUTION_FIELDS: &[&str] = &["exports", "imports", "main", "types", "typings", "typesVersions"];
/// A declaration file names a module by these too.
pub const NEEDED_PACKAGES_FIELDS: &[&str] = &["dependencies", "peerDependencies", "optionalDependencies"];

/// True also where one of the two is missing, or is no JSON.
pub fn fields_differ(snapshots: [&Snapshot; 2], manifest: &str, fields: &[&str]) -> bool {
    let parsed = snapshots.map(|snapshot| serde_json::from_str::<Value>(&snapshot.peek_text(manifest)?.text).ok());
    let [Some(before), Some(after)] = parsed else { return true };
    // The order of conditions decides, so the texts are compared and not the maps.
    let written = |manifest: &Value| fields.iter().map(|field| manifest[field].to_string()).collect::<Vec<_>>();
    written(&before) != written(&after)
}
