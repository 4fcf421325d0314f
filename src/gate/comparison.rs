//! The fate of each test and each other failure, between a run without a candidate and one with it.

use std::collections::{BTreeMap, BTreeSet};

use super::test_run::{Fault, Outcome, TestRun, full_name};
use crate::protocol::{TestDelta, TestId};

#[derive(Default)]
pub struct Comparison {
    pub delta: TestDelta,
    /// Passed before, and neither passes nor fails now.
    pub unproven: Vec<TestId>,
}

/// The outcomes of the tests that share a file and a name, in their order.
type Namesakes = BTreeMap<TestId, Vec<Outcome>>;

struct Comparer<'a> {
    after: &'a TestRun,
    is_edited: &'a dyn Fn(&str) -> bool,
    result: Comparison,
}

/// `is_edited` tells whether the candidate itself changed a file.
pub fn compare(before: &TestRun, after: &TestRun, is_edited: &dyn Fn(&str) -> bool) -> Comparison {
    let mut comparer = Comparer { after, is_edited, result: Comparison::default() };
    let (old, new) = (namesakes(before), namesakes(after));
    for id in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
        let [was, is] = [&old, &new].map(|side| side.get(id).map_or(&[][..], Vec::as_slice));
        if is.is_empty() && after.unselected.contains(&id.file) {
            continue;
        }
        for (index, (was, is)) in paired(was, is).into_iter().enumerate() {
            comparer.add_test(numbered(id, index), was, is);
        }
    }
    comparer.add_faults(&before.faults);
    comparer.result
}

fn namesakes(run: &TestRun) -> Namesakes {
    let mut tests: Vec<_> = run.tests.iter().collect();
    tests.sort_by_key(|test| &test.project); // Projects finish in any order.
    let mut found = Namesakes::new();
    for test in tests {
        found.entry(TestId { file: test.file.clone(), name: full_name(&test.titles) }).or_default().push(test.outcome);
    }
    found
}

fn numbered(id: &TestId, index: usize) -> TestId {
    let name = if index == 0 { id.name.clone() } else { format!("{} #{}", id.name, index + 1) };
    TestId { file: id.file.clone(), name }
}

/// Namesakes are told apart by their order. Where their number has changed, that says nothing, so they are paired in
/// the way that is worst for the candidate: a failure is taken for a test that passed, as long as there is one.
fn paired(was: &[Outcome], is: &[Outcome]) -> Vec<(Option<Outcome>, Option<Outcome>)> {
    let (mut was, mut is) = (was.to_vec(), is.to_vec());
    if was.len() != is.len() {
        let passes = |list: &[Outcome]| list.iter().filter(|outcome| **outcome == Outcome::Passed).count();
        let loses_a_pass = passes(&is) < passes(&was);
        let rank = |outcome: &Outcome| match outcome {
            Outcome::Passed => u8::from(!loses_a_pass),
            Outcome::Failed => u8::from(loses_a_pass),
            Outcome::Skipped => 2,
        };
        was.sort_by_key(rank);
        is.sort_by_key(rank);
    }
    (0..was.len().max(is.len())).map(|at| (was.get(at).copied(), is.get(at).copied())).collect()
}

impl Comparer<'_> {
    fn add_test(&mut self, id: TestId, was: Option<Outcome>, is: Option<Outcome>) {
        let Comparison { delta, unproven } = &mut self.result;
        match (was, is) {
            (Some(Outcome::Failed), Some(Outcome::Failed)) => delta.already_failing.push(id),
            (_, Some(Outcome::Failed)) => delta.new_failures.push(id),
            (_, Some(Outcome::Passed)) => {
                if was == Some(Outcome::Failed) {
                    delta.fixed.push(id.clone());
                }
                delta.passed.push(id);
            }
            // It is still there, and the run did not get through it.
            (Some(Outcome::Passed), None) if self.after.broke_off(&id.file) => delta.new_failures.push(id),
            (Some(Outcome::Passed), _) => {
                if !(self.is_edited)(&id.file) {
                    delta.new_failures.push(id.clone());
                }
                unproven.push(id.clone());
                delta.removed.push(id);
            }
            (Some(Outcome::Failed), _) => delta.removed.push(id),
            _ => {}
        }
    }

    /// Each old fault excuses one like it.
    fn add_faults(&mut self, before: &[Fault]) {
        let (delta, after) = (&mut self.result.delta, self.after);
        let mut old: BTreeMap<_, Vec<&Fault>> = BTreeMap::new();
        for fault in before {
            old.entry(likeness(fault)).or_default().push(fault);
        }
        for fault in &after.faults {
            let is_old = old.get_mut(&likeness(fault)).and_then(Vec::pop).is_some();
            let list = if is_old { &mut delta.already_failing } else { &mut delta.new_failures };
            list.push(id_of(fault));
        }
        let still_fails = |old: &Fault| after.faults.iter().any(|new| new.file == old.file && new.titles == old.titles);
        let has_run = |file: &str| after.tests.iter().any(|test| test.file.starts_with(file)) && !after.broke_off(file);
        let gone = old.into_values().flatten().filter(|fault| !still_fails(fault));
        delta.fixed.extend(gone.filter(|fault| has_run(&fault.file)).map(id_of));
    }
}

/// Numbers are left out: a line, a port, a time or a percentage differs between two runs of one fault.
fn likeness(fault: &Fault) -> (&str, &[String], String) {
    (&fault.file, &fault.titles, fault.message.replace(|letter: char| letter.is_ascii_digit() || letter == '.', ""))
}

fn id_of(fault: &Fault) -> TestId {
    let name = full_name(&fault.titles);
    // These have no place of their own to be known by.
    let is_of_the_run = fault.titles.len() == 1 && name.starts_with('(') && name != "(file)";
    TestId { file: fault.file.clone(), name: if is_of_the_run { format!("{name} {}", fault.message) } else { name } }
}

impl Comparison {
    /// Takes in a second run of the candidate, held against the same baseline. What only one run shows is flaky.
    pub fn confirm_with(&mut self, again: &Self) {
        let failed_again: BTreeSet<&TestId> = again.delta.new_failures.iter().collect();
        let failed_first: BTreeSet<TestId> = self.delta.new_failures.iter().cloned().collect();
        let mut flaky: BTreeSet<TestId> =
            failed_first.iter().filter(|id| !failed_again.contains(id)).cloned().collect();
        if failed_again.iter().any(|id| !failed_first.contains(id)) {
            // Both runs are red, in other ways. An error's text may just differ each time, so nothing is excused.
            flaky.retain(|id| again.delta.passed.contains(id));
            flaky.extend(failed_again.into_iter().filter(|id| self.delta.passed.contains(id)).cloned());
        }
        self.excuse(flaky);
    }

    /// Takes in the same run of the candidate, held against a second run of the baseline.
    pub fn confirm_against(&mut self, second_baseline: &Self) {
        let fails_there_too = |id: &&TestId| second_baseline.delta.already_failing.contains(id);
        self.excuse(self.delta.new_failures.iter().filter(fails_there_too).cloned().collect());
    }

    fn excuse(&mut self, flaky: BTreeSet<TestId>) {
        let delta = &mut self.delta;
        for list in [&mut delta.new_failures, &mut delta.passed, &mut delta.fixed] {
            list.retain(|id| !flaky.contains(id));
        }
        delta.flaky.extend(flaky);
    }
}

#[cfg(test)]
mod tests {
    use super::Outcome::{Failed, Passed, Skipped};
    use super::*;
    use crate::gate::test_run::Test;

    fn run(outcomes: &[Outcome]) -> TestRun {
        let test = |outcome: &Outcome| Test {
            file: "/a".into(),
            titles: vec!["t".into()],
            outcome: *outcome,
            project: String::new(),
        };
        TestRun { tests: outcomes.iter().map(test).collect(), ..TestRun::default() }
    }

    fn all_lists(length: usize) -> Vec<Vec<Outcome>> {
        let Some(shorter) = length.checked_sub(1).map(all_lists) else { return vec![Vec::new()] };
        let longer =
            shorter.iter().flat_map(|list| [Passed, Failed, Skipped].map(|last| [&list[..], &[last]].concat()));
        longer.chain([Vec::new()]).collect()
    }

    #[test]
    fn namesakes_never_hide_a_lost_pass_or_an_added_failure() {
        let count = |list: &[Outcome], wanted| list.iter().filter(|outcome| **outcome == wanted).count();
        for was in all_lists(3) {
            for is in all_lists(3) {
                let Comparison { delta, unproven } = compare(&run(&was), &run(&is), &|_| true);
                let lost = count(&was, Passed).saturating_sub(count(&is, Passed));
                assert!(delta.new_failures.len() + unproven.len() >= lost, "{was:?} {is:?}");
                assert!(delta.already_failing.len() <= count(&was, Failed), "{was:?} {is:?}");
                assert_eq!(delta.new_failures.len() + delta.already_failing.len(), count(&is, Failed));
                assert!(was != is || (delta.new_failures.is_empty() && delta.removed.is_empty()), "{was:?}");
            }
        }
    }
}
