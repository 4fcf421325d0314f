//! Finds the branch that a commit has squashed. Git keeps no record of that once the commit is made.

use super::git::{Repository, run};

/// How many branches are tried, the youngest first.
const MOST_BRANCHES: &str = "--count=30";

/// The tip of a branch whose changes are exactly those that `commit` makes to its `parent`, but none of the `later` ones.
pub fn squashed_branch(repository: &Repository, commit: &str, parent: &str, later: &[&str]) -> Option<String> {
    // A merge notes where it started, so most commits need no search.
    if repository.find_commit("ORIG_HEAD")? != parent {
        return None;
    }
    let wanted = patch_id(repository, parent, commit)?;
    let makes_same_change = |tip: &&str| {
        let base = repository.merge_base(parent, tip);
        base.is_some_and(|base| patch_id(repository, &base, tip).as_ref() == Some(&wanted))
    };
    let tips = unmerged_tips(repository, commit, parent)?;
    tips.lines().filter(|tip| !later.contains(tip)).find(makes_same_change).map(str::to_owned)
}

/// One a line: the branches that `parent` lacks, but for those that build on `commit`.
fn unmerged_tips(repository: &Repository, commit: &str, parent: &str) -> Option<String> {
    let arguments = [
        "for-each-ref",
        "--sort=-committerdate",
        MOST_BRANCHES,
        "--format=%(objectname)",
        &format!("--no-merged={parent}"),
        &format!("--no-contains={commit}"),
        "refs/heads",
        "refs/remotes",
    ];
    repository.text(&arguments).ok()
}

/// A hash of the changed lines alone, which holds wherever in their files they lie.
fn patch_id(repository: &Repository, from: &str, to: &str) -> Option<String> {
    let patch = run(repository.command(&["diff-tree", "-r", "--patch", "--unified=0", from, to]), &[]).ok()?;
    let ids = run(repository.command(&["patch-id", "--stable"]), &patch.stdout).ok()?;
    String::from_utf8_lossy(&ids.stdout).split_whitespace().next().map(str::to_owned)
}
