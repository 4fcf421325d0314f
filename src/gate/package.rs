//! A package.json, and the package manager that runs its scripts.

use std::fs;
use std::path::Path;

use serde_json::Value;

use super::omissions::is_absent;
use crate::base::error::{Error, Result};
use crate::base::path;
use crate::base::source::decode;
use crate::base::text::BOM;
use crate::typescript::scripts::{self, ScriptCommand};
use crate::vfs::Snapshot;

/// Each package manager, with the files that show it is in use.
const MANAGERS: [(&str, &[&str]); 4] = [
    ("pnpm", &["pnpm-lock.yaml", "pnpm-workspace.yaml"]),
    ("yarn", &["yarn.lock"]),
    ("bun", &["bun.lock", "bun.lockb"]),
    ("npm", &["package-lock.json", "npm-shrinkwrap.json"]),
];

#[derive(Debug, Clone)]
pub struct Package {
    pub dir: String,
    /// `npm`, `pnpm`, `yarn` or `bun`.
    pub manager: &'static str,
    manifest: Value,
}

impl Package {
    pub fn read(dir: &str) -> Result<Self> {
        Ok(Self { dir: dir.to_owned(), manifest: read_manifest(dir)?, manager: manager_of(dir)? })
    }

    /// This package as a scratch copy has it.
    pub fn copy_in(&self, dir: &str) -> Result<Self> {
        Ok(Self { dir: dir.to_owned(), manifest: read_manifest(dir)?, manager: self.manager })
    }

    /// Another package of its workspace, or another state of this one.
    pub fn with_manifest(&self, dir: &str, manifest: Value) -> Self {
        Self { dir: dir.to_owned(), manifest, manager: self.manager }
    }

    pub fn commands(&self, name: &str) -> Vec<ScriptCommand> {
        scripts::commands(&self.manifest, name)
    }

    /// The script's text, or why there is nothing to run.
    pub fn script(&self, name: &str) -> Result<&str, String> {
        match self.manifest["scripts"][name].as_str().map(str::trim) {
            None | Some("") => Err(format!("no \"{name}\" script in package.json")),
            Some(text) if text.starts_with("echo") && text.contains("no test specified") => {
                Err(format!("the \"{name}\" script is npm's placeholder"))
            }
            Some(text) => Ok(text),
        }
    }
}

pub fn parse_manifest(bytes: &[u8]) -> Result<Value, String> {
    match serde_json::from_str::<Value>(decode(bytes).trim_start_matches(BOM)) {
        Ok(manifest) if manifest.is_object() => Ok(manifest),
        Ok(_) => Err("it is no JSON object".to_owned()),
        Err(cause) => Err(format!("it is not valid JSON: {cause}")),
    }
}

/// `None` where it is missing or broken.
pub fn manifest_in(files: &Snapshot, dir: &str) -> Option<Value> {
    parse_manifest(&files.peek_text(&path::join(dir, "package.json"))?.to_bytes()).ok()
}

fn read_manifest(dir: &str) -> Result<Value> {
    let file = path::join(dir, "package.json");
    match fs::read(&file) {
        Ok(bytes) => parse_manifest(&bytes).map_err(|cause| Error::io("read", &file, cause)),
        Err(cause) if is_absent(&cause) => {
            Err(Error::io("read", &file, format!("{cause}; run verify in a package, or pass --cwd")))
        }
        Err(cause) => Err(Error::io("read", &file, cause)),
    }
}

/// The nearest `packageManager` field or lock file decides, up to the top of the repository.
fn manager_of(dir: &str) -> Result<&'static str> {
    for folder in path::ancestors(dir) {
        if let Some(manager) = declared_manager(folder)? {
            return Ok(manager);
        }
        let holds = |name: &str| Path::new(folder).join(name).exists();
        for (manager, files) in MANAGERS {
            if files.iter().any(|file| holds(file)) {
                return Ok(manager);
            }
        }
        if holds(".git") {
            break;
        }
    }
    Ok("npm")
}

fn declared_manager(dir: &str) -> Result<Option<&'static str>> {
    let file = path::join(dir, "package.json");
    let bytes = match fs::read(&file) {
        Ok(bytes) => bytes,
        Err(cause) if is_absent(&cause) => return Ok(None),
        Err(cause) => return Err(Error::io("read", &file, format!("{cause}; it may name the package manager"))),
    };
    let Ok(manifest) = parse_manifest(&bytes) else { return Ok(None) };
    let declared = manifest["packageManager"].as_str().or(manifest["devEngines"]["packageManager"]["name"].as_str());
    let name = declared.and_then(|name_and_version| name_and_version.split('@').next());
    Ok(MANAGERS.into_iter().map(|(manager, _)| manager).find(|manager| Some(*manager) == name))
}
