//! Pairs the errors of two states.

use std::sync::Arc;

use super::forest::Forest;
use super::marks::{Mark, Paired, Sort, pair_marks};
use super::matching::LazyMatching;
use super::sequence::Unpaired;
use super::versions::Versions;
use crate::language::{Complaint, Finding, Findings, Stage, Syntax};

#[derive(Default)]
pub struct Outcome<'f> {
    pub new: Vec<&'f Finding>,
    pub gone: Vec<&'f Finding>,
    pub reworded: Vec<(&'f Finding, &'f Finding)>,
}

impl<'f> Outcome<'f> {
    fn add(&mut self, old: &[&'f Finding], new: &[&'f Finding], paired: Paired) {
        self.gone.extend(paired.left.old.iter().map(|&at| old[at]));
        self.new.extend(paired.left.new.iter().map(|&at| new[at]));
        let pairs = paired.pairs.iter().map(|&(was, is)| (old[was], new[is]));
        self.reworded.extend(pairs.filter(|(was, is)| was.code != is.code || was.wording() != is.wording()));
    }
}

pub fn pair<'f>(
    before: &'f Findings,
    after: &'f Findings,
    versions: &Versions,
    matching: &LazyMatching,
) -> Outcome<'f> {
    let mut outcome = Outcome::default();
    let (mut old, mut new) = (Vec::new(), Vec::new());
    for file in before.keys().chain(after.keys().filter(|file| !before.contains_key(*file))) {
        let (was, is) = (before.get(file), after.get(file));
        let all = |list: Option<&'f Arc<Vec<Finding>>>| list.into_iter().flat_map(|list| list.iter());
        if !versions.is_untouched(file) {
            old.extend(all(was));
            new.extend(all(is));
        } else if !was.zip(is).is_some_and(|(was, is)| Arc::ptr_eq(was, is)) {
            let (was, is): (Vec<_>, Vec<_>) = (all(was).collect(), all(is).collect());
            outcome.add(&was, &is, pair_in_place(&was, &is, versions.syntax));
        }
    }
    if old.is_empty() || new.is_empty() {
        outcome.gone.extend(old);
        outcome.new.extend(new);
        return outcome;
    }

    // An error in a file whose text is not known cannot be placed, and so has no partner.
    let (old, unplaced): (Vec<_>, Vec<_>) = old.into_iter().partition(|it| versions.old.contains_key(it.place()));
    outcome.gone.extend(unplaced);
    let (new, unplaced): (Vec<_>, Vec<_>) = new.into_iter().partition(|it| versions.new.contains_key(it.place()));
    outcome.new.extend(unplaced);

    let matching = matching.get();
    let old_marks: Vec<Mark> = old.iter().filter_map(|it| mark(it, &matching.old.nodes, versions.syntax)).collect();
    let new_marks: Vec<Mark> = new.iter().filter_map(|it| mark(it, &matching.new.nodes, versions.syntax)).collect();
    outcome.add(&old, &new, pair_marks(matching, Sort::Error, &old_marks, &new_marks));
    outcome
}

/// `None` if the error's file is not in `nodes`.
pub fn mark<'v>(finding: &Finding, nodes: &Forest<'v>, syntax: &dyn Syntax) -> Option<Mark<'v>> {
    let root = nodes.root(finding.place())?;
    let version = nodes.version_of(root);
    let range = finding.bytes(version.lines());
    let node = nodes.node_at(root, &range);
    Some(Mark {
        file: version.file,
        range,
        node,
        code: if nodes.is_leaf(node) { nodes.subject(node) } else { node },
        group: u64::from(finding.stage == Stage::Syntax),
        complaint: syntax.complaint(finding),
    })
}

/// In a file whose text is unchanged, one span is one node. The closest likeness pairs first.
fn pair_in_place(old: &[&Finding], new: &[&Finding], syntax: &dyn Syntax) -> Paired {
    let mut left = Unpaired { old: (0..old.len()).collect(), new: (0..new.len()).collect() };
    let span = |it: &Finding| (it.start, it.length);
    let mut pairs = left.by_key(
        |at| Some((span(old[at]), (&old[at].code, &old[at].message))),
        |at| Some((span(new[at]), (&new[at].code, &new[at].message))),
    );
    let by_meaning = |it: &Finding| {
        let Complaint { family, meaning, .. } = syntax.complaint(it);
        Some((span(it), (family, meaning)))
    };
    pairs.extend(left.by_key(|at| by_meaning(old[at]), |at| by_meaning(new[at])));

    // An error with no place has only its words to be known by.
    let by_family = |it: &Finding| Some((it.position?, (it.length, syntax.complaint(it).family)));
    pairs.extend(left.by_key(|at| by_family(old[at]), |at| by_family(new[at])));
    let by_place = |it: &Finding| Some((it.position?, (it.length, it.stage == Stage::Syntax)));
    let is_same_code = |was: usize, is: usize| {
        syntax.is_source(old[was].place()) && !syntax.complaint(old[was]).loses_binding(&syntax.complaint(new[is]))
    };
    pairs.extend(left.by_key_if(|at| by_place(old[at]), |at| by_place(new[at]), is_same_code));
    Paired { pairs, left }
}
