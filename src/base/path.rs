//! Paths as TypeScript spells them: absolute, with forward slashes on every platform. Nothing here touches a disk.

use std::sync::Arc;

/// A normalised absolute path that is cheap to clone.
pub type FilePath = Arc<str>;

/// The length of the leading `/`, `C:/` or `//server/share/`; 0 for a relative path.
pub fn root_len(path: &str) -> usize {
    match path.as_bytes() {
        [b'/', b'/', ..] if cfg!(windows) => path.match_indices('/').nth(3).map_or(path.len(), |(at, _)| at + 1),
        [b'/', ..] => 1,
        [drive, b':', b'/', ..] if drive.is_ascii_alphabetic() => 3,
        _ => 0,
    }
}

/// `path` taken from `base`, with either slash accepted and `.` and `..` folded away.
pub fn resolve(base: &str, path: &str) -> String {
    let path = path.strip_prefix(r"\\?\UNC").map_or_else(|| path.to_owned(), |share| format!("/{share}"));
    let path = path.strip_prefix(r"\\?\").unwrap_or(&path).replace('\\', "/");
    let whole = if root_len(&path) > 0 { path } else { join(base, &path) };
    let (root, rest) = whole.split_at(root_len(&whole));
    let mut parts = Vec::new();
    for part in rest.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let root = if root.len() == 3 { root.to_ascii_uppercase() } else { root.to_owned() };
    root + &parts.join("/")
}

pub fn from_native(path: &std::path::Path) -> String {
    resolve("", &path.to_string_lossy())
}

pub fn join(dir: &str, name: &str) -> String {
    if dir.is_empty() || dir.ends_with('/') { format!("{dir}{name}") } else { format!("{dir}/{name}") }
}

/// The folder and the last name; `None` for a root.
pub fn split(path: &str) -> Option<(&str, &str)> {
    let root = root_len(path);
    if path.len() <= root {
        return None;
    }
    let slash = path.rfind('/')?;
    Some((&path[..slash.max(root)], &path[slash + 1..]))
}

pub fn dirname(path: &str) -> &str {
    split(path).map_or(path, |(dir, _)| dir)
}

pub fn basename(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// `path` and every folder above it.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |at| split(at).map(|(dir, _)| dir))
}

/// What follows `dir` in `path`, if `path` lies strictly below it.
pub fn below<'a>(dir: &str, path: &'a str) -> Option<&'a str> {
    path.strip_prefix(dir.trim_end_matches('/'))?.strip_prefix('/').filter(|rest| !rest.is_empty())
}

/// The deepest folder that holds, or is, both.
pub fn common<'a>(dir: &'a str, path: &str) -> &'a str {
    ancestors(dir).find(|at| *at == path || below(at, path).is_some()).unwrap_or(dir)
}

/// The way from `dir` to `path`; `path` itself where they share no root.
pub fn relative(dir: &str, path: &str) -> String {
    for (up, at) in ancestors(dir).enumerate() {
        if let Some(rest) = below(at, path) {
            return "../".repeat(up) + rest;
        }
    }
    path.to_owned()
}

pub fn in_node_modules(path: &str) -> bool {
    path.contains("/node_modules/")
}

/// Whether `path` is an installed package's, for a project in `dir`, which may itself lie under `node_modules`.
pub fn is_dependency(dir: &str, path: &str) -> bool {
    in_node_modules(path) && in_node_modules(&path[common(dir, path).trim_end_matches('/').len().min(path.len())..])
}

pub fn extension(path: &str) -> &str {
    basename(path).rsplit_once('.').map_or("", |(_, extension)| extension)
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

pub fn is_json(path: &str) -> bool {
    extension(path) == "json"
}

/// Whether a compiler can take such a file in by a glob or an import.
pub fn is_compilable(path: &str) -> bool {
    is_code(path) || is_json(path)
}

/// `a.d.ts`, `a.d.mts`, `a.d.cts` and `a.d.css.ts`.
pub fn is_declaration(path: &str) -> bool {
    let name = basename(path);
    name.ends_with(".d.mts") || name.ends_with(".d.cts") || (name.ends_with(".ts") && name.contains(".d."))
}

/// Whether node:test, Vitest or Jest would run this file by default. `relative` starts at the project's folder.
pub fn is_test(relative: &str) -> bool {
    let Some((stem, _)) = basename(relative).rsplit_once('.') else { return false };
    let named = stem == "test"
        || stem.starts_with("test-")
        || [".test", ".spec", "-test", "_test", ".test-d"].iter().any(|end| stem.ends_with(end));
    let runnable = (is_typescript(relative) && !is_declaration(relative)) || is_javascript(relative);
    runnable && (named || in_test_folder(relative))
}

/// Whether a runner loads this file for all tests: a config, a set-up file, or a mock.
pub fn configures_tests(relative: &str) -> bool {
    let name = basename(relative).to_ascii_lowercase();
    let starts = [
        "vitest.",
        "vite.config.",
        "jest.",
        ".mocharc",
        "ava.config.",
        "playwright.config.",
        "babel.config.",
        ".babelrc",
    ];
    let sets_up = is_code(&name)
        && name.contains("setup")
        && (name.contains("test") || name.contains("global") || in_test_folder(relative));
    let configures = starts.iter().any(|start| name.starts_with(start))
        || matches!(&*name, "node.config.json" | "bunfig.toml" | ".npmrc");
    (configures || sets_up || relative.split('/').any(|dir| dir == "__mocks__")) && !name.contains(".test.")
}

pub fn in_test_folder(relative: &str) -> bool {
    relative.split('/').rev().skip(1).any(|dir| matches!(dir, "test" | "tests" | "__tests__"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn resolves_either_slash_and_drive_letters() {
        assert_eq!(resolve("/a/b", r"..\c\.\d.ts"), "/a/c/d.ts");
        assert_eq!(resolve("/a", "/x/../../y"), "/y");
        assert_eq!(resolve("/a", r"\\?\c:\Users\x"), "C:/Users/x");
        assert_eq!(split("C:/a"), Some(("C:/", "a")));
        assert_eq!(split("/"), None);
    }

    #[test]
    fn a_sibling_with_the_same_prefix_is_not_below() {
        assert_eq!(below("/a/src", "/a/src2/x.ts"), None);
        assert_eq!(below("/", "/a"), Some("a"));
        assert_eq!(relative("/a/src", "/a/src2/x.ts"), "../src2/x.ts");
        assert_eq!(common("/a/b/c", "/a/b2/x.ts"), "/a");
    }

    #[test]
    fn knows_test_files() {
        assert!(is_test("src/a.test.tsx") && is_test("test/sum.js") && is_test("src/__tests__/a.ts"));
        assert!(!is_test("src/contest.ts") && !is_test("test/types.d.ts") && !is_test("test/data.json"));
    }
}
