//! The questions that are put to a checker: what is wrong in a tree, and which of its files are checked at all.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use super::runner::{Installed, Runner};
use super::tool::{Report, Severity};
use super::tree::{Item, Kind, Tree};
use crate::base::error::Result;
use crate::base::path::FilePath;
use crate::base::source::Source;

pub struct Checker {
    pub installed: Rc<Installed>,
    /// Each is made when it is first needed, and again after a failure.
    runner: RefCell<Option<Runner>>,
    /// It has a mirror of its own, so that the other stays warm.
    prober: RefCell<Option<Runner>>,
}

impl Checker {
    pub fn new(installed: Installed) -> Self {
        Self { installed: Rc::new(installed), runner: RefCell::default(), prober: RefCell::default() }
    }

    pub fn forget(&self) {
        self.runner.take();
        self.prober.take();
    }

    pub fn check(&self, tree: &Rc<Tree>) -> Result<Vec<Report>> {
        self.using(&self.runner, |runner| runner.check(tree))
    }

    /// The sources whose errors the tool would report. Each tool has its own rules for that, and no way to list them.
    /// So it is shown a tree in which every source is one short mistake, and is taken at its word.
    #[tracing::instrument(name = "probe", skip_all)]
    pub fn checked_files(&self, tree: &Tree) -> Result<BTreeSet<FilePath>> {
        let family = self.installed.site.tool.family;
        let (mut probes, mut checked) = (tree.clone(), BTreeSet::new());
        for file in tree.sources() {
            match family.probe(file) {
                Some(text) => drop(probes.items.insert(file.clone(), Item::File(Kind::Source, Source::new(text)))),
                None => drop(checked.insert(file.clone())),
            }
        }
        if tree.sources().next().is_none() {
            return Ok(checked);
        }
        // A config that is code can import a source, and then needs its real text.
        let answer = self.using(&self.prober, |runner| runner.check_by_command(&Rc::new(probes)));
        let reports = answer.or_else(|_| self.probe_whole_texts(tree))?;
        if reports.iter().any(|report| report.severity == Severity::Fatal) {
            // It stops in the same way when it checks, and that is reported then.
            return Ok(tree.sources().cloned().collect());
        }
        checked.extend(reports.into_iter().filter_map(|report| report.file.map(FilePath::from)));
        checked.retain(|file| tree.kind(file) == Some(Kind::Source));
        Ok(checked)
    }

    /// The same with each mistake added to its source, which costs as much as a check.
    fn probe_whole_texts(&self, tree: &Tree) -> Result<Vec<Report>> {
        let mut probes = tree.clone();
        for (file, _, text) in tree.files().filter(|(_, kind, _)| *kind == Kind::Source) {
            if let Some(probe) = self.installed.site.tool.family.probe(file) {
                let longer = Source::new(&format!("{}\n{probe}", text.text));
                probes.items.insert(file.clone(), Item::File(Kind::Source, longer));
            }
        }
        self.using(&self.prober, |runner| runner.check_by_command(&Rc::new(probes)))
    }

    fn using<T>(&self, slot: &RefCell<Option<Runner>>, work: impl FnOnce(&mut Runner) -> Result<T>) -> Result<T> {
        let mut runner = slot.take().map_or_else(|| Runner::new(&self.installed), Ok)?;
        let answer = work(&mut runner)?;
        slot.replace(Some(runner));
        Ok(answer)
    }
}
