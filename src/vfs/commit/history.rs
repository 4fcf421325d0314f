//! Where a checkout stands, how it came there, and what its commits hold.
// Git works on the real disk, whatever the rest of the engine is shown.
#![allow(clippy::disallowed_methods)]

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::time::{Duration, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use super::checkout::{self, Blob, Content};
use super::git::{Repository, run};
use super::{listing, squash};
use crate::base::error::Result;
use crate::base::path::{self, FilePath};
use crate::base::source::Source;
use crate::vfs::layer::Overlay;

/// How far back from a tip commits are looked at.
const MOST_COMMITS: &str = "--max-count=5000";

/// The commits that a working tree is made from. A task's trail stores it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tip {
    pub head: String,
    pub pending: Option<Pending>,
}

/// A commit whose changes are in the working tree, and are not committed yet.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Pending {
    Merge(String),
    /// By a cherry-pick or a rebase.
    Pick(String),
}

impl Pending {
    pub fn commit(&self) -> &str {
        let (Self::Merge(id) | Self::Pick(id)) = self;
        id
    }
}

/// An entry of `HEAD`'s reflog.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Move {
    pub to: String,
    /// In seconds since 1970.
    pub at: u64,
    /// Such as `commit (amend)` or `pull --rebase (pick)`.
    pub action: String,
}

#[derive(Debug, Clone)]
pub struct LoggedCommit {
    pub id: String,
    pub parents: Vec<String>,
    pub authored_at: u64,
    /// Its author, date and subject, which a rebase or a cherry-pick keeps.
    pub identity: String,
}

pub struct History {
    repository: Repository,
    /// By object and name, which decides the filters.
    texts: BTreeMap<(String, String), Option<Source>>,
}

impl History {
    pub fn of(top: &str) -> Self {
        Self { repository: Repository::checked_out(top), texts: BTreeMap::new() }
    }

    /// `None` before the first commit, and where git does not run.
    pub fn tip(&self) -> Option<Tip> {
        let found = self.repository.text(&["rev-parse", "--absolute-git-dir", "--verify", "HEAD"]).ok()?;
        let (git_folder, head) = found.trim_end().rsplit_once('\n')?;
        Some(Tip { head: head.to_owned(), pending: pending(git_folder) })
    }

    /// The oldest first. Empty where git keeps no reflog.
    pub fn moves(&self) -> Vec<Move> {
        let format = "--format=%H %gd %gs";
        let log = self.repository.text(&[
            "log",
            "--walk-reflogs",
            "--no-show-signature",
            "--date=unix",
            format,
            "HEAD",
            "--",
        ]);
        let parse = |line: &str| {
            let (to, rest) = line.split_once(" HEAD@{")?;
            let (at, message) = rest.split_once('}')?;
            let action = message.split(':').next()?.trim().to_owned();
            Some(Move { to: to.to_owned(), at: at.parse().ok()?, action })
        };
        log.unwrap_or_default().lines().rev().filter_map(parse).collect()
    }

    /// The commits that `revisions` reach, the newest first. One that starts with `^` leaves out what it reaches.
    pub fn log(&self, revisions: &[&str]) -> Result<Vec<LoggedCommit>> {
        self.commits(MOST_COMMITS, revisions)
    }

    /// Those of these commits that git still has.
    pub fn describe(&self, ids: &[&str]) -> Result<Vec<LoggedCommit>> {
        if ids.is_empty() { Ok(Vec::new()) } else { self.commits("--no-walk", ids) }
    }

    fn commits(&self, extent: &str, revisions: &[&str]) -> Result<Vec<LoggedCommit>> {
        let arguments = ["rev-list", extent, "--ignore-missing", "--format=%H %P%x00%at%x00%ae %s", "--stdin"];
        let output = run(self.repository.command(&arguments), (revisions.join("\n") + "\n").as_bytes())?;
        let parse = |line: &str| {
            let (ids, identity) = line.split_once('\0')?;
            let mut ids = ids.split_whitespace().map(str::to_owned);
            Some(LoggedCommit {
                id: ids.next()?,
                parents: ids.collect(),
                authored_at: identity.split('\0').next()?.parse().ok()?,
                identity: identity.replace('\0', " "),
            })
        };
        Ok(String::from_utf8_lossy(&output.stdout).lines().filter_map(parse).collect())
    }

    pub fn merge_base(&self, one: &str, other: &str) -> Option<String> {
        self.repository.merge_base(one, other)
    }

    /// What the working tree was made from, if `commit` is all that `git merge --squash` had put there.
    /// The `later` moves may have made copies of it, which are not its source.
    pub fn before_squash(&self, commit: &LoggedCommit, later: &[Move]) -> Option<Tip> {
        let [parent] = &commit.parents[..] else { return None };
        let later: Vec<&str> = later.iter().map(|entry| &*entry.to).collect();
        let branch = squash::squashed_branch(&self.repository, &commit.id, parent, &later)?;
        Some(Tip { head: parent.clone(), pending: Some(Pending::Merge(branch)) })
    }

    /// What a checkout of `commit` would hold in each of `files`.
    pub fn texts(&mut self, commit: &str, files: &BTreeSet<FilePath>) -> Result<Overlay> {
        let Self { repository, texts } = self;
        let named: Vec<(&FilePath, &str)> = files
            .iter()
            .filter_map(|file| Some((file, path::below(&repository.folder, file)?)))
            .filter(|(_, name)| !name.contains(['\n', '\r']))
            .collect();
        let input: String = named.iter().map(|(_, name)| format!("{commit}:{name}\n")).collect();
        let output =
            run(repository.command(&["cat-file", "--batch-check=%(objecttype) %(objectname)"]), input.as_bytes())?;
        let answers = String::from_utf8_lossy(&output.stdout);
        let present: Vec<(&FilePath, Blob)> = named
            .iter()
            .zip(answers.lines())
            .filter_map(|((file, name), answer)| Some((*file, Blob { name, id: answer.strip_prefix("blob ")? })))
            .collect();

        let key = |blob: &Blob| (blob.id.to_owned(), blob.name.to_owned());
        let unread = present.iter().filter(|(_, blob)| !texts.contains_key(&key(blob)));
        let unread: Vec<Blob> = unread.map(|(_, blob)| Blob { name: blob.name, id: blob.id }).collect();
        for (blob, content) in unread.iter().zip(checkout::contents(repository, commit, &unread)?) {
            let text = if let Content::Bytes(bytes) = content { Some(Source::from_bytes(&bytes)) } else { None };
            texts.insert(key(blob), text);
        }
        let mut found: Overlay = files.iter().map(|file| (file.clone(), None)).collect();
        found.extend(present.iter().map(|(file, blob)| ((*file).clone(), texts[&key(blob)].clone())));
        Ok(found)
    }

    /// What `commit` holds in those of `files` that were written at or after the second `since`, or are gone. It says
    /// nothing of a file that git would not list: one that is ignored, or lies elsewhere or in another repository.
    pub fn texts_of_rewritten<'f>(
        &mut self,
        commit: &str,
        files: impl Iterator<Item = &'f FilePath>,
        since: u64,
    ) -> Result<Overlay> {
        let since = UNIX_EPOCH + Duration::from_secs(since);
        let is_rewritten = |file: &&FilePath| match fs::symlink_metadata(&***file) {
            Ok(found) => found.is_file() && !found.modified().is_ok_and(|at| at < since),
            // Git removes a file before it writes another in its place.
            Err(_) => true,
        };
        let rewritten: BTreeSet<FilePath> = files.filter(is_rewritten).cloned().collect();
        if rewritten.is_empty() {
            return Ok(Overlay::new());
        }
        let mut texts = self.texts(commit, &rewritten)?;
        texts.retain(|file, text| text.is_some() || self.is_in_own_tree(file));
        let lacking = texts.iter().filter(|(_, text)| text.is_none()).map(|(file, _)| &**file).collect();
        let ignored: BTreeSet<FilePath> = self.ignored(&lacking).into_iter().map(FilePath::from).collect();
        texts.retain(|file, _| !ignored.contains(file));
        Ok(texts)
    }

    fn is_in_own_tree(&self, file: &str) -> bool {
        let has_repository = |folder: &&str| fs::symlink_metadata(path::join(folder, ".git")).is_ok();
        path::ancestors(file).skip(1).find(has_repository) == Some(&*self.repository.folder)
    }

    /// What turns `commit` into the working tree. `None` where that is more than `most_bytes`, or more than plain files.
    pub fn uncommitted(&self, commit: &str, most_bytes: u64) -> Option<Overlay> {
        let (mut files, mut bytes) = (Overlay::new(), 0);
        for (name, versions) in listing::differences(&self.repository, Some(commit)).ok()? {
            let file = path::join(&self.repository.folder, &name);
            let text = match fs::symlink_metadata(&file) {
                Ok(found) if found.is_file() && bytes + found.len() <= most_bytes => {
                    bytes += found.len();
                    Some(Source::from_bytes(&fs::read(&file).ok()?))
                }
                Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => None,
                _ => return None,
            };
            if text.is_some() || !versions.is_outside_checkout {
                files.insert(file.into(), text);
            }
        }
        Some(files)
    }

    /// Those of `files` that git ignores. A tracked file never is.
    pub fn ignored<'f>(&self, files: &BTreeSet<&'f str>) -> BTreeSet<&'f str> {
        let inside: Vec<&str> =
            files.iter().copied().filter(|file| path::below(&self.repository.folder, file).is_some()).collect();
        let ask = |files: &[&'f str]| -> Option<Vec<&'f str>> {
            let input: String = files.iter().flat_map(|file| [*file, "\0"]).collect();
            match run(self.repository.command(&["check-ignore", "-z", "--stdin"]), input.as_bytes()) {
                Ok(output) => {
                    let listed = String::from_utf8_lossy(&output.stdout);
                    let listed: BTreeSet<&str> = listed.split('\0').collect();
                    Some(files.iter().copied().filter(|file| listed.contains(file)).collect())
                }
                // It fails without a word when it ignores none of them.
                Err(cause) => cause.to_string().is_empty().then(Vec::new),
            }
        };
        // One file in a submodule makes git refuse the whole list.
        let one_by_one = || inside.chunks(1).filter_map(ask).flatten().collect();
        ask(&inside).unwrap_or_else(one_by_one).into_iter().collect()
    }
}

fn pending(git_folder: &str) -> Option<Pending> {
    let commit_in = |name: &str, prefix: &str| {
        let text = fs::read_to_string(path::join(git_folder, name)).ok()?;
        let id = text.lines().find_map(|line| line.strip_prefix(prefix))?.split(' ').next()?;
        (id.len() >= 40 && id.bytes().all(|byte| byte.is_ascii_hexdigit())).then(|| id.to_owned())
    };
    // `REBASE_HEAD` can outlive its rebase.
    let is_rebasing =
        ["rebase-merge", "rebase-apply"].iter().any(|name| fs::exists(path::join(git_folder, name)).unwrap_or(false));
    let merged = commit_in("MERGE_HEAD", "").or_else(|| commit_in("SQUASH_MSG", "commit "));
    let picked = || commit_in("CHERRY_PICK_HEAD", "").or_else(|| commit_in("REBASE_HEAD", "").filter(|_| is_rebasing));
    merged.map(Pending::Merge).or_else(|| picked().map(Pending::Pick))
}
