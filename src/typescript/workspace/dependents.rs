//! Which packages depend on which, for what a compiler cannot see: a run of the code, and output that cannot be printed.

use std::collections::{BTreeMap, BTreeSet};

use super::areas::Kind;
use super::survey::{Survey, is_within};
use crate::base::path::{self, FilePath};
use crate::typescript::files::is_followed;
use crate::typescript::manifest::MANIFEST;
use crate::typescript::test_files::is_test;

impl Survey {
    /// The folder of the package that holds this path.
    pub fn package_of(&self, path: &str) -> &str {
        path::ancestors(path).find_map(|dir| self.discovery.members.get(dir)).unwrap_or(&self.choice.top)
    }

    /// For each package, those that import it or list it as a dependency.
    pub(super) fn users(&self) -> BTreeMap<&str, BTreeSet<&str>> {
        let owners: Vec<&str> = self.areas.places().map(|(_, place)| self.package_of(&place.dir)).collect();
        let mut users: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        for (area, user) in owners.iter().enumerate() {
            for used in self.areas.leads(area) {
                users.entry(owners[used]).or_default().insert(user);
            }
        }
        for (config, reader) in &self.readers {
            for used in &reader.needs {
                users.entry(owners[*used]).or_default().insert(self.package_of(config));
            }
        }
        let members = || self.discovery.members.iter().map(|dir| &self.discovery.packages[dir]);
        let by_name: BTreeMap<&str, &str> = members().filter_map(|it| Some((it.name()?, &*it.dir))).collect();
        for package in members() {
            for used in package.dependencies().filter_map(|name| by_name.get(&**name)) {
                users.entry(used).or_default().insert(&package.dir);
            }
        }
        users
    }

    /// The packages whose code could run otherwise once these files have changed.
    pub fn packages_reached<'f>(&self, changed: impl Iterator<Item = &'f FilePath>) -> BTreeSet<&str> {
        let mut pending: Vec<&str> = changed.map(|file| self.package_of(file)).collect();
        if pending.contains(&&*self.choice.top) {
            // What lies outside the packages, such as a runner's config, can concern any of them.
            return self.discovery.members.iter().map(String::as_str).collect();
        }
        let (users, mut reached) = (self.users(), BTreeSet::new());
        while let Some(package) = pending.pop() {
            if reached.insert(package) {
                pending.extend(users.get(package).into_iter().flatten());
            }
        }
        reached
    }

    /// The output that may be made from this file in a way that cannot be told, if another package reads it.
    pub fn untold_output_of(&self, file: &str) -> Option<&str> {
        let package = self.package_of(file);
        let folders = self.untold.get(package).filter(|_| is_followed(file) && path::basename(file) != MANIFEST)?;
        if is_test(&path::relative(package, file)) || folders.iter().any(|dir| is_within(dir, file)) {
            return None;
        }
        let is_read = |folder: &&String| {
            let areas: Vec<_> = self.areas_where(|dir, kind| kind != Kind::Output && is_within(folder, dir)).collect();
            self.readers.values().any(|reader| areas.iter().any(|area| reader.needs.contains(area)))
        };
        folders.iter().find(is_read).map(String::as_str)
    }
}
