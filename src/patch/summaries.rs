//! The lines with which `diff` and git name a change that they do not show, such as `Only in a/src: old.ts`.

use super::draft::Draft;
use crate::base::path::{self, FilePath};

/// How many folders can stand before the part of a path that lies in the workspace.
const MOST_PREFIXES: usize = 32;

/// The file or folder that `line` says has changed, if it is such a line.
pub fn file_named_in(draft: &Draft, line: &str) -> Option<FilePath> {
    let written = written_path(line.trim_end())?.replace(['"', '\''], "");
    let (folder, name) = written.rsplit_once('/').unwrap_or(("", &written));
    let folder = path::resolve(&draft.base, without_prefix(draft, folder));
    draft.check_path(name, path::join(&folder, name)).ok()
}

fn written_path(line: &str) -> Option<String> {
    let after = |start: &str| line.strip_prefix(start);
    if let Some(rest) = after("Only in ") {
        let (folder, name) = rest.split_once(": ")?;
        return Some(format!("{}/{name}", folder.trim_end_matches('/')));
    }
    let name = if let Some(both) = after("Files ").or(after("Binary files ")).or(after("Symbolic links ")) {
        both.strip_suffix(" differ")?.rsplit_once(" and ")?.1
    } else if let Some(both) = after("File ") {
        // `File a/x is a directory while file b/x is a regular file`.
        both.split_once(" while file ")?.1.rsplit_once(" is a ")?.0
    } else if let Some(rest) = after("Submodule ") {
        rest.split(' ').next()?
    } else if let Some(arguments) = after("diff -") {
        arguments.rsplit_once(' ')?.1
    } else {
        after("rename from ").or(after("rename to ")).or(after("copy to "))?
    };
    Some(name.to_owned())
}

/// `diff -r` starts each path with one of its arguments. What is left without that is a folder on both sides.
fn without_prefix<'f>(draft: &Draft, folder: &'f str) -> &'f str {
    let has_prefix = matches!(folder.split('/').next(), Some("" | "a" | "b" | ".."));
    let shorter = folder.match_indices('/').map(|(at, _)| &folder[at + 1..]);
    let mut endings = [folder].into_iter().filter(|_| !has_prefix).chain(shorter).take(MOST_PREFIXES);
    endings.find(|ending| !ending.starts_with("..") && draft.is_folder(ending)).unwrap_or_default()
}
