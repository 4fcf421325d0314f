//! A session's start: the project is loaded, and then checked as far as neither the cache nor another worker has done that.

use std::collections::BTreeSet;

use super::advance::{Unchecked, answer};
use super::cache::{self, Cache, Recalled};
use super::requests::CacheSettings;
use super::session::Session;
use super::sharing::{Answers, answers_about};
use super::workspace::Workspace;
use crate::base::error::Result;
use crate::base::path;
use crate::base::place::Place;
use crate::language::{Language, Share};
use crate::patch::Roots;
use crate::vfs::{Entry, Snapshot};

/// A session whose project is loaded, and not yet checked.
pub struct Starting {
    language: Box<dyn Language>,
    unchecked: Unchecked,
    fingerprint: u64,
    roots: Roots,
    cache: Option<Cache>,
    /// Of the workers that start together, only the first writes to the cache, and only what that lacks.
    fills_cache: bool,
}

impl Starting {
    /// Relative paths in candidates start at `home`.
    pub fn load(
        language: Box<dyn Language>,
        disk: Snapshot,
        home: &str,
        cache: Option<&CacheSettings>,
    ) -> Result<Self> {
        cache.inspect(|settings| cache::prepare(settings));
        let mut unchecked = Unchecked::from_scratch(&*language, disk, "the session starts")?;
        unchecked.planned.model.require_inputs()?;
        unchecked.planned.model.settle();
        let fingerprint = unchecked.planned.model.fingerprint();
        let roots = roots_of(&unchecked, home);
        let cache = cache.map(|settings| Cache::new(settings, &unchecked, Place::new(home, &roots.workspace)));
        Ok(Self { language, unchecked, fingerprint, roots, cache, fills_cache: false })
    }

    /// See `Roots::package`.
    pub fn opened_in(mut self, package: Option<String>) -> Self {
        self.roots.package = package;
        self
    }

    pub fn file_count(&self) -> u32 {
        self.unchecked.planned.model.file_count()
    }

    pub fn roots(&self) -> &Roots {
        &self.roots
    }

    /// Checks this worker's share of what the cache leaves open.
    pub fn check_share(&mut self, share: Share) -> Result<Answers> {
        if let Some(cache) = &self.cache
            && self.unchecked.planned.model.on_demand().is_none()
        {
            self.fills_cache = cache.shorten_start(&mut self.unchecked) != Recalled::Exactly && share.index == 0;
        }
        let Unchecked { snapshot, planned } = &self.unchecked;
        let look_ups_for_others = || if share.count > 1 { snapshot.look_ups() } else { BTreeSet::new() };
        let earlier = look_ups_for_others();
        let projects = answer(&*planned.model, snapshot, &planned.plan.share(share))?;
        Ok(Answers { about: self.name(), projects, look_ups: &look_ups_for_others() - &earlier })
    }

    fn name(&self) -> String {
        format!("{:x}", self.fingerprint)
    }

    /// Checks what `answers` leave open, and takes the result as the baseline.
    pub fn finish(self, answers: Vec<Answers>) -> Result<Session> {
        for Answers { look_ups, .. } in &answers {
            self.unchecked.snapshot.repeat_look_ups(look_ups);
        }
        let answers = answers_about(&self.name(), answers);
        let disk = self.unchecked.check(answers)?;
        disk.model.free_checkers()?;
        if let Some(cache) = &self.cache
            && self.fills_cache
        {
            cache.keep(&disk);
        }
        Ok(Session::new(self.language, Workspace::new(disk, self.fingerprint, self.roots), self.cache))
    }
}

fn roots_of(Unchecked { snapshot, planned }: &Unchecked, home: &str) -> Roots {
    let git = path::ancestors(home).find(|dir| snapshot.peek(&path::join(dir, ".git")).1 != Entry::Missing);
    let workspace = git.map_or_else(|| planned.model.workspace(), str::to_owned);
    Roots { project: home.to_owned(), package: None, git: git.map(str::to_owned), workspace }
}
