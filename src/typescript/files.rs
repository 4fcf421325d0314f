//! What a file's name says about it.

use crate::base::path::{basename, common, extension};

pub fn in_node_modules(path: &str) -> bool {
    path.contains("/node_modules/")
}

/// Whether `path` is an installed package's, for a project in `dir`, which may itself lie under `node_modules`.
pub fn is_dependency(dir: &str, path: &str) -> bool {
    in_node_modules(path) && in_node_modules(&path[common(dir, path).trim_end_matches('/').len().min(path.len())..])
}

pub fn is_javascript(path: &str) -> bool {
    matches!(extension(path), "js" | "jsx" | "mjs" | "cjs")
}

pub fn is_typescript(path: &str) -> bool {
    matches!(extension(path), "ts" | "tsx" | "mts" | "cts")
}

pub fn is_code(path: &str) -> bool {
    is_typescript(path) || is_javascript(path)
}

/// A file of markup with scripts in it.
pub fn is_component(path: &str) -> bool {
    is_vue(path) || extension(path) == "svelte"
}

pub fn is_vue(path: &str) -> bool {
    extension(path) == "vue"
}

pub fn is_json(path: &str) -> bool {
    extension(path) == "json"
}

/// Whether a compiler can take such a file in by a glob or an import.
pub fn is_compilable(path: &str) -> bool {
    is_code(path) || is_json(path)
}

/// Whether it is code, under one compiler or another.
pub fn may_import(path: &str) -> bool {
    is_code(path) || is_vue(path)
}

/// Whether a change to such a file can reach a project that is not loaded, and whose compiler is not known yet.
pub fn is_followed(path: &str) -> bool {
    is_compilable(path) || is_vue(path)
}

/// `a.d.ts`, `a.d.mts`, `a.d.cts` and `a.d.css.ts`.
pub fn is_declaration(path: &str) -> bool {
    let name = basename(path);
    name.ends_with(".d.mts") || name.ends_with(".d.cts") || (name.ends_with(".ts") && name.contains(".d."))
}

/// The `@scope/name` of `@scope/name/entry`.
pub fn package_of(specifier: &str) -> &str {
    let slashes = usize::from(specifier.starts_with('@'));
    specifier.match_indices('/').nth(slashes).map_or(specifier, |(at, _)| &specifier[..at])
}

/// Without `.d.ts` and the like too. A name that is no code's stays as it is.
pub fn without_extension(path: &str) -> &str {
    let Some((stem, _)) = path.rsplit_once('.').filter(|_| is_code(path)) else { return path };
    stem.strip_suffix(".d").filter(|_| is_typescript(path)).unwrap_or(stem)
}

/// The `m` of `.mts` and `.mjs`, the `c` of `.cts` and `.cjs`, or nothing.
pub fn format_letter(path: &str) -> &'static str {
    match extension(path) {
        "mts" | "mjs" => "m",
        "cts" | "cjs" => "c",
        _ => "",
    }
}

/// The declaration file that goes with a source or a JavaScript file.
pub fn declaration_beside(path: &str) -> String {
    format!("{}.d.{}ts", without_extension(path), format_letter(path))
}
