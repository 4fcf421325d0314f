//! The bytes that a checkout would write for a commit's files: after git's filters, and its conversions of line ends,
//! encodings and `$Id$`.

use std::hash::{BuildHasher, RandomState};
use std::process::Output;

use super::git::{Repository, run};
use crate::base::error::{Error, Result};

const LFS_POINTER: &[u8] = b"version https://git-lfs.github.com/spec/";

pub struct Blob<'a> {
    /// From the repository's folder. It decides which attributes apply.
    pub name: &'a str,
    pub id: &'a str,
}

pub enum Content {
    Bytes(Vec<u8>),
    /// The object is there, but could not be converted. This says why.
    Unconverted(String),
}

/// The content of each of `blobs`, under the attributes of `commit`.
pub fn contents(repository: &Repository, commit: &str, blobs: &[Blob]) -> Result<Vec<Content>> {
    if blobs.is_empty() {
        return Ok(Vec::new());
    }
    match all_at_once(repository, commit, blobs) {
        Some(all) => Ok(all.into_iter().map(unless_pointer).collect()),
        None => blobs.iter().map(|blob| one(repository, commit, blob)).collect(),
    }
}

/// An object as it is stored. That of a link is its target.
pub fn stored(repository: &Repository, commit: &str, blob: &Blob) -> Result<Vec<u8>> {
    let output = run(repository.command(&["cat-file", "blob", blob.id]), &[]);
    let missing = |_| Error::Git(format!("git does not have {} of {commit}: fetch that commit in full", blob.name));
    Ok(output.map_err(missing)?.stdout)
}

/// `None` if any of them fails, or has a name that cannot stand on a line of git's input.
fn all_at_once(repository: &Repository, commit: &str, blobs: &[Blob]) -> Option<Vec<Vec<u8>>> {
    if blobs.iter().any(|blob| blob.name.contains(['\n', '\r']) || blob.name.starts_with([' ', '\t'])) {
        return None;
    }
    // Git states each size as it was before the filters, so a line that no file holds must divide the files.
    let boundary = format!("boundary-{:016x}", RandomState::new().hash_one(commit));
    let input: String = blobs.iter().map(|blob| format!("{} {}\n", blob.id, blob.name)).collect();
    let output = convert(repository, commit, &[&format!("--batch={boundary}")], input.as_bytes()).ok()?;
    let header = format!("{boundary}\n");
    let mut rest = output.strip_prefix(header.as_bytes())?;
    let mut all = Vec::new();
    while let Some(end) = memchr::memmem::find(rest, header.as_bytes()) {
        all.push(rest[..end].strip_suffix(b"\n")?.to_vec());
        rest = &rest[end + header.len()..];
    }
    all.push(rest.strip_suffix(b"\n")?.to_vec());
    if all.len() == blobs.len() { Some(all) } else { None }
}

fn one(repository: &Repository, commit: &str, blob: &Blob) -> Result<Content> {
    match convert(repository, commit, &[&format!("--path={}", blob.name), blob.id], &[]) {
        Ok(bytes) => Ok(unless_pointer(bytes)),
        Err(cause) => {
            stored(repository, commit, blob)?;
            Ok(Content::Unconverted(cause.to_string().lines().last().unwrap_or_default().to_owned()))
        }
    }
}

fn convert(repository: &Repository, commit: &str, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>> {
    let mut command = repository.command(&["cat-file", "--filters"]);
    command.args(arguments).env("GIT_ATTR_SOURCE", commit).env("LANGUAGE", "en");
    // Git LFS would download the file, and write it into the repository.
    command.env("GIT_LFS_SKIP_SMUDGE", "1");
    let Output { stdout, stderr, .. } = run(command, input)?;
    // When a filter that is not `required` fails, git says so, gives the stored bytes, and succeeds.
    match String::from_utf8_lossy(&stderr).lines().rfind(|line| line.starts_with("error: ")) {
        Some(complaint) => Err(Error::Git(complaint.to_owned())),
        None => Ok(stdout),
    }
}

fn unless_pointer(bytes: Vec<u8>) -> Content {
    if bytes.starts_with(LFS_POINTER) { Content::Unconverted("Git LFS holds it".into()) } else { Content::Bytes(bytes) }
}
