//! What a file's name means in a Python project.

use crate::base::hash::hash;
use crate::base::path::{basename, extension};
use crate::base::source::Source;

const MANIFEST: &str = "pyproject.toml";
const LOCK_FILES: &[&str] = &["uv.lock", "poetry.lock", "pdm.lock", "Pipfile.lock", "pylock.toml"];
/// Where a manifest says what is to be installed.
const DEPENDENCIES: &[&str] = &[
    "/project/dependencies",
    "/project/optional-dependencies",
    "/dependency-groups",
    "/tool/uv/sources",
    "/tool/uv/dev-dependencies",
    "/tool/poetry/dependencies",
    "/tool/poetry/group",
];

/// Code in which every checker finds an error.
const PROBE: &str = "probe: int = \"\"\n";
const NOTEBOOK_PROBE: &str = r#"{"cells":[{"cell_type":"code","execution_count":null,"metadata":{},"outputs":[],"source":["probe: int = \"\""]}],"metadata":{},"nbformat":4,"nbformat_minor":4}"#;

pub fn is_code(file: &str) -> bool {
    matches!(extension(file), "py" | "pyi" | "pyw")
}

pub fn is_notebook(file: &str) -> bool {
    extension(file) == "ipynb"
}

/// A module that can be imported, and has no source to read.
pub fn is_compiled(file: &str) -> bool {
    matches!(extension(file), "so" | "pyd" | "pyc")
}

pub fn is_data(file: &str) -> bool {
    matches!(basename(file), "py.typed" | "VERSIONS" | ".env")
}

pub fn is_config(file: &str) -> bool {
    matches!(basename(file), MANIFEST | ".python-version")
}

pub fn probe(file: &str) -> &'static str {
    if is_notebook(file) { NOTEBOOK_PROBE } else { PROBE }
}

pub fn lists_dependencies(file: &str) -> bool {
    let name = basename(file);
    name == MANIFEST || LOCK_FILES.contains(&name) || (name.starts_with("requirements") && name.ends_with(".txt"))
}

pub fn manifest_names() -> impl Iterator<Item = &'static str> {
    LOCK_FILES.iter().copied().chain([MANIFEST])
}

/// Of a manifest, only the dependencies count. The tool itself reads the rest.
pub fn digest(file: &str, text: &Source) -> Option<u64> {
    if basename(file) != MANIFEST {
        return Some(text.hash);
    }
    let manifest: serde_json::Value = toml::from_str(&text.text).ok()?;
    let parts: Vec<_> = DEPENDENCIES.iter().filter_map(|at| Some((at, manifest.pointer(at)?))).collect();
    (!parts.is_empty()).then(|| hash(serde_json::json!(parts).to_string().as_bytes()))
}
