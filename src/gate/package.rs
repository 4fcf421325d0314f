//! A package.json, and the package manager that runs its scripts.

use std::path::Path;

use serde_json::Value;

use crate::base::error::{Error, Result};
use crate::base::path;
use crate::base::source::decode;
use crate::base::text::BOM;

#[derive(Debug, Clone)]
pub struct Package {
    pub dir: String,
    /// `npm`, `pnpm`, `yarn` or `bun`.
    pub manager: &'static str,
    manifest: Value,
}

const MANAGERS: [(&str, &[&str]); 4] = [
    ("pnpm", &["pnpm-lock.yaml", "pnpm-workspace.yaml"]),
    ("yarn", &["yarn.lock"]),
    ("bun", &["bun.lock", "bun.lockb"]),
    ("npm", &["package-lock.json", "npm-shrinkwrap.json"]),
];

pub fn read_manifest(dir: &str) -> Result<Value> {
    let file = path::join(dir, "package.json");
    let bytes = std::fs::read(&file)
        .map_err(|cause| Error::io("read", &file, format!("{cause}; run verify in a package, or pass --cwd")))?;
    match serde_json::from_str::<Value>(decode(&bytes).trim_start_matches(BOM)) {
        Ok(manifest) if manifest.is_object() => Ok(manifest),
        Ok(_) => Err(Error::io("read", &file, "it is no JSON object")),
        Err(cause) => Err(Error::io("read", &file, format!("it is not valid JSON: {cause}"))),
    }
}

/// The nearest `packageManager` field or lock file decides, up to the top of the repository.
fn manager_of(dir: &str) -> &'static str {
    for at in path::ancestors(dir) {
        let holds = |name: &&str| Path::new(at).join(name).exists();
        let manifest = read_manifest(at).unwrap_or_default();
        let named = manifest["packageManager"].as_str().or(manifest["devEngines"]["packageManager"]["name"].as_str());
        let declared = MANAGERS.iter().find(|(name, _)| named.and_then(|text| text.split('@').next()) == Some(name));
        if let Some((name, _)) = declared.or_else(|| MANAGERS.iter().find(|(_, files)| files.iter().any(holds))) {
            return name;
        }
        if holds(&".git") {
            break;
        }
    }
    "npm"
}

impl Package {
    pub fn read(dir: &str) -> Result<Self> {
        Ok(Self { dir: dir.to_owned(), manifest: read_manifest(dir)?, manager: manager_of(dir) })
    }

    /// This package as a scratch copy has it.
    pub fn copy_in(&self, dir: &str) -> Result<Self> {
        Ok(Self { dir: dir.to_owned(), manifest: read_manifest(dir)?, manager: self.manager })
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
