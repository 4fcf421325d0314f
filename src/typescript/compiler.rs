//! One compiler, and what all views of it share.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::{Arc, Weak};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::de::DeserializeOwned;

use super::checker::{Checker, CheckerCall, Heap, OpenView, ViewId};
use super::config::{BuildOrder, Config};
use super::outline::KnownAliases;
use super::read_ahead::parsing_during;
use super::release::Release;
use super::residents::Residents;
use super::shown::{Rewriter, ShownFiles};
use super::syntax::{Circles, Facts, Name, read_all_facts};
use crate::base::error::{Error, Result};
use crate::base::path::FilePath;
use crate::base::source::Source;
use crate::vfs::Snapshot;

pub struct Compiler {
    checker: Box<dyn Checker>,
    pub release: Release,
    pub rewriter: Rc<Rewriter>,
    /// Shared by all compilers of a session.
    pub residents: Rc<Residents>,
    heap: Cell<Option<Heap>>,
    last_id: Cell<u32>,
    /// The views with ids up to this one were lost with the compiler's process.
    lost_up_to: Cell<u32>,
    /// Views are dropped at any time, and the compiler can only be told during a request.
    pub released: RefCell<Vec<ViewId>>,
    /// The files whose latest check found an error that depends on the order of checking.
    pub checked_in_order: RefCell<FxHashSet<FilePath>>,
    /// The names that its own `lib` files declare, once they are needed.
    pub library_globals: OnceCell<FxHashSet<Name>>,
    /// Candidate after candidate casts to the same few types.
    pub known_aliases: Rc<KnownAliases>,
    /// Several projects hold the same libraries, which are then parsed once.
    facts: RefCell<FxHashMap<FilePath, Weak<Facts>>>,
    /// Keeps what was parsed during a load alive until `facts_of` asks for it.
    parsed_ahead: RefCell<Vec<Arc<Facts>>>,
}

impl Compiler {
    pub fn new(checker: Box<dyn Checker>, release: Release, residents: Rc<Residents>) -> Self {
        let (last_id, lost_up_to, released, checked_in_order, facts, parsed_ahead) = Default::default();
        Self {
            checker,
            rewriter: Rc::new(Rewriter::new(release.clone())),
            release,
            residents,
            heap: Cell::new(None),
            last_id,
            lost_up_to,
            released,
            library_globals: OnceCell::new(),
            known_aliases: Rc::default(),
            checked_in_order,
            facts,
            parsed_ahead,
        }
    }

    pub fn heap(&self) -> Heap {
        self.heap.get().unwrap_or(Heap::Tight)
    }

    /// Only the first guess counts, since it is made before the compiler starts.
    pub fn guess_heap(&self, guess: impl FnOnce() -> Heap) {
        if self.heap.get().is_none() && self.release.has_lanes() {
            self.heap.set(Some(guess()));
        }
    }

    pub fn tighten_heap(&self) {
        if self.heap.replace(Some(Heap::Tight)) == Some(Heap::Roomy) {
            self.forget_views();
        }
    }

    pub fn next_id(&self) -> u32 {
        self.last_id.set(self.last_id.get() + 1);
        self.last_id.get()
    }

    /// The compiler has been started again, or cannot be trusted. Each view opens anew when it is next asked.
    pub fn forget_views(&self) {
        self.lost_up_to.set(self.last_id.get());
    }

    pub fn has_view(&self, id: ViewId) -> bool {
        id.0 > self.lost_up_to.get()
    }

    pub fn read_build_order(&self, snapshot: &Snapshot, root: &FilePath) -> BuildOrder {
        let order = BuildOrder::read(snapshot, root);
        order.configs.iter().for_each(|config| self.note_config(config));
        order
    }

    /// From now on it is shown with the options that we add.
    pub fn note_config(&self, config: &Config) {
        self.rewriter.configs.borrow_mut().insert(config.path.clone());
        if !config.references.is_empty() {
            self.rewriter.referring_configs.borrow_mut().insert(config.path.clone());
        }
    }

    pub fn ask<T: DeserializeOwned>(&self, snapshot: &Snapshot, call: &CheckerCall) -> Result<T> {
        let files = ShownFiles { snapshot: snapshot.clone(), rewriter: Some(self.rewriter.clone()) };
        if !matches!(call, CheckerCall::Open(OpenView { from: None, .. }) | CheckerCall::Listing(_)) {
            return self.ask_showing(&files, call);
        }
        let (reply, parsed) = parsing_during(snapshot, || self.ask_showing(&files, call));
        for (file, facts) in parsed {
            self.facts.borrow_mut().insert(file, Arc::downgrade(&facts));
            self.parsed_ahead.borrow_mut().push(facts);
        }
        reply
    }

    pub fn ask_showing<T: DeserializeOwned>(&self, files: &ShownFiles, call: &CheckerCall) -> Result<T> {
        let unreadable = |cause| Error::Checker(format!("its answer cannot be read: {cause}"));
        let reply = self.checker.call(files, call).and_then(|json| serde_json::from_str(&json).map_err(unreadable));
        reply.inspect_err(|_| self.forget_views())
    }

    /// The facts of each file with that text.
    #[tracing::instrument(name = "parse", skip_all, fields(files = files.len()))]
    pub fn facts_of(&self, files: &[(FilePath, Source)], circles: Circles) -> Vec<Arc<Facts>> {
        let mut latest = self.facts.borrow_mut();
        let known = |(file, source): &(FilePath, Source)| {
            latest.get(file)?.upgrade().filter(|facts| facts.source.hash == source.hash && facts.hold_for(circles))
        };
        let known: Vec<Option<Arc<Facts>>> = files.iter().map(known).collect();
        self.parsed_ahead.take();
        let unknown = files.iter().zip(&known).filter(|(_, known)| known.is_none());
        let mut parsed =
            read_all_facts(&unknown.map(|((file, source), _)| (&**file, source)).collect::<Vec<_>>(), circles)
                .into_iter();
        let mut all = Vec::with_capacity(files.len());
        for ((file, _), known) in files.iter().zip(known) {
            let facts = known.unwrap_or_else(|| Arc::new(parsed.next().expect("each unknown file was parsed")));
            latest.insert(file.clone(), Arc::downgrade(&facts));
            all.push(facts);
        }
        all
    }
}
