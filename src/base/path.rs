//! Paths: absolute, with forward slashes on every platform. Nothing here touches a disk.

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

pub fn extension(path: &str) -> &str {
    basename(path).rsplit_once('.').map_or("", |(_, extension)| extension)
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
}
