//! Reads a commit's files from git's objects. It runs plumbing only, which writes neither the index nor the tree.

use std::collections::BTreeMap;
use std::io::Write;
use std::process::{Command, Stdio};

use crate::base::error::{Error, Result};
use crate::base::path::{self, FilePath};
use crate::base::source::Source;
use crate::protocol::Gap;
use crate::vfs::Overlay;

/// What turns the working tree into a commit.
#[derive(Debug, Default)]
pub struct Commit {
    /// By real path. `None` hides a file or a link that the commit does not have.
    pub files: Overlay,
    /// The real path of a link, and its target in the commit, where the working tree differs.
    pub links: BTreeMap<FilePath, String>,
    /// The differences that could not be followed.
    pub gaps: Vec<Gap>,
}

fn git(top: &str, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>> {
    let failed = |cause: std::io::Error| Error::Git(format!("cannot run git, which --base needs: {cause}"));
    let mut command = Command::new("git");
    command.current_dir(top).args(["-c", "core.fsmonitor=false"]).args(arguments).env("GIT_OPTIONAL_LOCKS", "0");
    // Inside a git hook these name the repository relative to another folder, or a half-made index.
    command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().map_err(failed)?;
    let stdin = child.stdin.take();
    let output = std::thread::scope(|scope| {
        scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
        child.wait_with_output()
    });
    let output = output.map_err(failed)?;
    if output.status.success() {
        Ok(output.stdout)
    } else {
        Err(Error::Git(String::from_utf8_lossy(&output.stderr).trim().to_owned()))
    }
}

fn text(top: &str, arguments: &[&str]) -> Result<String> {
    Ok(String::from_utf8_lossy(&git(top, arguments, &[])?).into_owned())
}

fn commit(top: &str, reference: &str) -> Result<String> {
    let found =
        text(top, &["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{reference}^{{commit}}")]);
    found.map(|id| id.trim().to_owned()).or_else(|_| {
        let advice = if text(top, &["rev-parse", "--is-shallow-repository"])?.trim() == "true" {
            "this is a shallow clone, so fetch it with `git fetch --unshallow`, or check out with `fetch-depth: 0`"
        } else {
            "check its spelling, or fetch it"
        };
        Err(Error::Git(format!("git knows no commit {reference:?} in {top}: {advice}")))
    })
}

/// How `reference` differs from the working tree, for the `wanted` files. Ignored files stay as they are.
pub fn read_commit(top: &str, reference: &str, wanted: impl Fn(&str) -> bool) -> Result<Commit> {
    let commit = commit(top, reference)?;
    let wanted = |name: &str| Some(path::join(top, name)).filter(|file| wanted(file));
    let mut overlay = Overlay::new();
    let untracked = text(top, &["ls-files", "-z", "--others", "--exclude-standard", "--exclude=node_modules"])?;
    overlay.extend(untracked.split('\0').filter_map(wanted).map(|file| (file.into(), None)));
    // Each record is `:oldmode newmode oldid newid status`, then the path.
    let differences =
        text(top, &["diff-index", "-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules", &commit, "--"])?;
    let (mut fields, mut blobs) = (differences.split('\0'), Vec::new());
    while let (Some(record), Some(name)) = (fields.next(), fields.next()) {
        match (wanted(name), &record.split(' ').collect::<Vec<_>>()[..]) {
            (Some(file), [":000000", ..]) => drop(overlay.insert(file.into(), None)),
            (Some(file), [":100644" | ":100755", _, id, ..]) => blobs.push((file, *id)),
            _ => {}
        }
    }
    let contents =
        git(top, &["cat-file", "--batch"], blobs.iter().flat_map(|(_, id)| [id, "\n"]).collect::<String>().as_bytes())?;
    let mut rest = &contents[..];
    for (file, _) in blobs {
        let end = rest.iter().position(|byte| *byte == b'\n').unwrap_or_default();
        let size = String::from_utf8_lossy(&rest[..end]).split(' ').nth(2).and_then(|size| size.parse::<usize>().ok());
        let blob = size.and_then(|size| rest.get(end + 1..end + 1 + size));
        let blob = blob
            .ok_or_else(|| Error::Git(format!("git does not have {file} of {reference}: fetch that commit in full")))?;
        overlay.insert(file.into(), Some(Source::from_bytes(blob)));
        rest = rest.get(end + blob.len() + 2..).unwrap_or_default();
    }
    Ok(Commit { files: overlay, ..Commit::default() })
}
