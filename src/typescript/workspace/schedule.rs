//! The order of a clean build: each program comes after those whose output it could read.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::builds::Build;
use super::survey::Survey;
use crate::base::path::FilePath;
use crate::typescript::config::{BuildOrder, Config};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Checked,
    /// It is loaded for its output alone, and its errors are not asked for.
    Printer,
}

pub struct Step {
    pub config: Config,
    pub role: Role,
    /// The earlier steps whose output it is shown.
    pub upstream: BTreeSet<FilePath>,
    /// Its output, if another config could read that.
    pub build: Option<Rc<Build>>,
    pub is_referenced: bool,
    /// In a circle of packages, one has to read this one's output as the disk has it.
    pub is_read_too_early: bool,
}

impl Survey {
    pub fn build_order(&self) -> &BuildOrder {
        &self.discovery.order
    }

    /// For each config, the others whose output it could read.
    fn upstreams(&self) -> BTreeMap<&FilePath, BTreeSet<&FilePath>> {
        let folders = self.builds.iter().flat_map(|(config, build)| build.folders.iter().map(move |dir| (dir, config)));
        let mut builders: FxHashMap<_, Vec<&FilePath>> = FxHashMap::default();
        for (dir, config) in folders {
            builders.entry(self.areas.of_file(dir).map(|(id, _)| id)).or_default().push(config);
        }
        let mut upstreams = BTreeMap::new();
        for (config, reader) in &self.readers {
            let read = reader.needs.iter().filter_map(|area| builders.get(&Some(*area))).flatten().copied();
            let upstream = read.chain(self.discovery.order.read_by(config)).filter(|other| *other != config);
            upstreams.insert(config, upstream.collect());
        }
        upstreams
    }

    /// The steps for the `wanted` configs, and for all whose output those need.
    pub fn schedule(&self, wanted: &BTreeSet<FilePath>) -> Vec<Step> {
        let upstreams = self.upstreams();
        let is_read: BTreeSet<&FilePath> = upstreams.values().flatten().copied().collect();
        let is_of_use = |config: &&FilePath| self.is_project(config) || is_read.contains(*config);
        let needed = in_order(&upstreams, wanted.iter().filter(is_of_use));
        // All configs decide the order, so that a circle is cut at one place whatever is loaded.
        let order = in_order(&upstreams, upstreams.keys().copied());
        let comes_before = |one: &FilePath, other: &FilePath| order.get_index_of(one) < order.get_index_of(other);
        let step = |config: &FilePath| Step {
            config: self.discovery.order.config(config).cloned().unwrap_or_else(|| Config::plain(config)),
            role: if wanted.contains(config) && self.is_project(config) { Role::Checked } else { Role::Printer },
            upstream: upstreams[config].iter().filter(|it| comes_before(it, config)).map(|it| (*it).clone()).collect(),
            build: self.builds.get(config).filter(|_| is_read.contains(config)).cloned(),
            is_referenced: self.discovery.order.is_depended_on(config),
            is_read_too_early: upstreams
                .iter()
                .any(|(other, read)| read.contains(config) && comes_before(other, config)),
        };
        order.iter().filter(|config| needed.contains(**config)).map(|config| step(config)).collect()
    }
}

type Order<'s> = indexmap::IndexSet<&'s FilePath>;

fn in_order<'s>(
    upstreams: &BTreeMap<&'s FilePath, BTreeSet<&'s FilePath>>,
    starts: impl Iterator<Item = &'s FilePath>,
) -> Order<'s> {
    fn visit<'s>(
        config: &'s FilePath,
        upstreams: &BTreeMap<&'s FilePath, BTreeSet<&'s FilePath>>,
        seen: &mut BTreeSet<&'s FilePath>,
        order: &mut Order<'s>,
    ) {
        let Some(upstream) = upstreams.get(config).filter(|_| seen.insert(config)) else { return };
        for other in upstream {
            visit(other, upstreams, seen, order);
        }
        order.insert(config);
    }
    let (mut seen, mut order) = Default::default();
    for config in starts {
        visit(config, upstreams, &mut seen, &mut order);
    }
    order
}
