//! A git commit, as its difference from the working tree.
//!
//! It shows what a checkout of the commit would put there, submodules included. It runs plumbing only, which writes
//! neither the index nor the tree. Files that git ignores on both sides stay as they are.

mod checkout;
mod compare;
mod git;
mod history;
mod ignores;
mod listing;
mod squash;
#[cfg(test)]
mod tests;

pub use compare::Commit;
use git::Repository;
pub use history::{History, LoggedCommit, Move, Pending, Tip};

use crate::base::error::{Error, Result};
use crate::base::path::FilePath;

/// The text that `reference` has for a file in `dir`, if git knows both.
pub fn text_at(dir: &str, reference: &str, name: &str) -> Option<String> {
    let repository = Repository::checked_out(dir);
    repository.text(&["cat-file", "blob", &format!("{}:./{name}", repository.find_commit(reference)?)]).ok()
}

/// The files that `reference` has as executable, without those of its submodules.
pub fn executables(top: &str, reference: &str) -> Result<std::collections::BTreeSet<String>> {
    let listing = Repository::checked_out(top).text(&["ls-tree", "-r", "-z", "--end-of-options", reference])?;
    let entries = listing.split('\0').filter_map(|entry| entry.strip_prefix("100755 ")?.split_once('\t'));
    Ok(entries.map(|(_, name)| crate::base::path::join(top, name)).collect())
}

/// How `reference` differs from the working tree at `top`: in every link, and in the `wanted` files.
pub fn read_commit(top: &str, reference: &str, wanted: impl Fn(&str) -> bool) -> Result<Commit> {
    let repository = Repository::checked_out(top);
    let Some(id) = repository.find_commit(reference) else {
        let advice = if repository.text(&["rev-parse", "--is-shallow-repository"])?.trim() == "true" {
            "this is a shallow clone, so fetch it with `git fetch --unshallow`, or check out with `fetch-depth: 0`"
        } else {
            "check its spelling, or fetch it"
        };
        return Err(Error::Git(format!("git knows no commit {reference:?} in {top}: {advice}")));
    };
    compare::compare(&repository, Some(&id), &wanted)
}

impl Commit {
    /// Adds its version of those `files` that were written at or after the second `since`, or are gone. Git finds no
    /// difference in a file whose edit is stashed just then, or in a new one that a checkout has just removed.
    pub fn add_rewritten<'f>(
        &mut self,
        top: &str,
        files: impl Iterator<Item = &'f FilePath>,
        since: u64,
    ) -> Result<()> {
        let is_listed = |file: &str| {
            self.files.contains_key(file) || self.links.contains_key(file) || self.gaps.iter().any(|it| it.file == file)
        };
        let texts = History::of(top).texts_of_rewritten(&self.id, files.filter(|file| !is_listed(file)), since)?;
        self.files.extend(texts);
        Ok(())
    }
}
