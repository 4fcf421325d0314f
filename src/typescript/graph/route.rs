//! Carries one changed name through imports, re-exports and namespaces to the code that uses it.

use rustc_hash::FxHashSet;

use super::audience::{Audiences, Importer};
use super::modules::{Graph, Module};
use crate::base::path::FilePath;
use crate::typescript::syntax::{Alias, Meaning, Members, Name, Role, Root, Target, Use};

/// Which part of a name or of a module changed, and in which senses.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Change {
    pub members: Members,
    pub meaning: Meaning,
}

impl Change {
    pub const WHOLE: Self = Self::of(Meaning::ALL);

    pub const fn of(meaning: Meaning) -> Self {
        Self { members: Members::NONE, meaning }
    }

    /// The same change, seen from the thing that has it as member `name`.
    pub fn under(self, name: Name) -> Self {
        let (members, whole) = Members::fit([name].into_iter().chain(self.members.names().iter().copied()));
        Self { members, meaning: if whole { self.meaning } else { Meaning::ALL } }
    }

    /// The same change, seen from `members`; `None` where it lies elsewhere.
    fn at(self, members: Members) -> Option<Self> {
        match self.members.names().strip_prefix(members.names()) {
            Some(rest) => Some(Self { members: Members::fit(rest.iter().copied()).0, ..self }),
            None => members.names().starts_with(self.members.names()).then_some(Self::WHOLE),
        }
    }

    fn concerns(self, used: &Use) -> bool {
        let (changed, named) = (self.members.names(), used.members.names());
        if !changed.iter().zip(named).all(|(one, other)| one == other) {
            return false;
        }
        let as_type = match named.len().cmp(&changed.len()) {
            std::cmp::Ordering::Less => Meaning::empty(),
            std::cmp::Ordering::Equal => Meaning::TYPE,
            std::cmp::Ordering::Greater => Meaning::NAMESPACE,
        };
        match used.meaning {
            // Only the bare constant can be tested: `if (ok)`.
            _ if self.meaning == Meaning::CONDITION => {
                used.role == Role::Plain && named.is_empty() && used.meaning != Meaning::TYPE
            }
            Meaning::VALUE => self.meaning.intersects(Meaning::VALUE | Meaning::NARROWED | Meaning::SHAPE),
            Meaning::TYPE => self.meaning.intersects(as_type | Meaning::SHAPE),
            _ => true,
        }
    }
}

/// Where a change arrived.
#[derive(Clone, Copy)]
pub enum Hit<'g> {
    Use(&'g Use),
    Alias(&'g Alias),
    /// An `export *` passes on a name that is the same kind of thing as before.
    Star,
    /// The file imports a module that gained or lost a name.
    ExportCameOrWent,
    /// The file imports a module of which any name can be another thing now.
    AnyExportMayDiffer,
    /// Through an import that the options imply.
    Implied,
    Export(Change),
}

/// The export by which a change entered a file.
pub type Via<'g> = Option<(&'g FilePath, Name)>;

#[derive(Clone, Copy)]
pub struct Arrival<'g> {
    pub module: &'g Module,
    pub hit: Hit<'g>,
    pub via: Via<'g>,
}

/// How far a router carries a change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// To the exports of the file where it starts.
    WithinFile,
    Project,
}

#[derive(Clone, Copy)]
enum Event<'g> {
    Local(&'g Module, Name, Change, Via<'g>),
    Export(&'g FilePath, Change),
}

#[derive(Clone)]
pub struct Router<'g> {
    graph: &'g Graph,
    extent: Extent,
    queue: Vec<Event<'g>>,
    seen: FxHashSet<(&'g str, Name, Change)>,
    passed_as_this: FxHashSet<(&'g str, Name)>,
    arrivals: Vec<Arrival<'g>>,
    /// The files whose importers all know that a name came or went.
    reshaped: FxHashSet<&'g str>,
    audiences: Audiences<'g>,
}

impl<'g> Router<'g> {
    pub fn new(graph: &'g Graph, extent: Extent) -> Self {
        let (queue, seen, passed_as_this, arrivals, reshaped, audiences) = Default::default();
        Self { graph, extent, queue, seen, passed_as_this, arrivals, reshaped, audiences }
    }

    pub fn local(&mut self, module: &'g Module, name: Name, change: Change) {
        self.enqueue_local(module, name, change, None);
    }

    fn enqueue_local(&mut self, module: &'g Module, name: Name, change: Change, via: Via<'g>) {
        if self.seen.insert((&module.path, name, change)) {
            self.queue.push(Event::Local(module, name, change, via));
        }
    }

    pub fn export(&mut self, file: &'g FilePath, change: Change) {
        let change = if Name::interop().contains(&change.members.head()) { Change::WHOLE } else { change };
        if self.seen.insert((file, Name::default(), change)) {
            self.queue.push(Event::Export(file, change));
        }
    }

    /// One of the module's specifiers now means another file.
    pub fn retarget(&mut self, module: &'g Module, specifier: u32) {
        self.arrive(module, specifier, Change::WHOLE, None);
    }

    /// A name that nothing had bound, or that nothing binds any more. Its uses show that in their own hashes.
    pub fn appeared(&mut self, module: &'g Module, name: Name) {
        self.through_aliases(module, Root::Local(name), Change::WHOLE, None);
    }

    /// Delivers all that is queued, and tells where it arrived.
    pub fn run(&mut self) -> Vec<Arrival<'g>> {
        while let Some(event) = self.queue.pop() {
            match event {
                Event::Local(module, name, change, via) => self.deliver(module, Root::Local(name), change, via),
                Event::Export(file, change) => self.publish(file, change),
            }
        }
        std::mem::take(&mut self.arrivals)
    }

    fn publish(&mut self, file: &'g FilePath, change: Change) {
        let (graph, default) = (self.graph, Name::of("default"));
        let exporter = graph.get(file);
        self.arrivals.extend(exporter.map(|module| Arrival { module, hit: Hit::Export(change), via: None }));
        if self.extent == Extent::WithinFile {
            return;
        }
        let via = Some((file, change.members.head()));
        for (importer, specifier) in self.importers_for(file, change) {
            self.arrive(importer, specifier, change, via);
        }
        if change.members != Members::NONE && !graph.has_own_default(file) {
            let change = change.under(default);
            for (importer, specifier) in self.audiences.of_name(graph, file, default) {
                self.deliver(importer, Root::Module(specifier), change, via);
            }
        }
    }

    /// At least those that the change concerns. That some name came or went concerns them all, but only once.
    fn importers_for(&mut self, file: &'g str, change: Change) -> Vec<Importer<'g>> {
        let is_for_all =
            change.members == Members::NONE || (change.meaning.contains(Meaning::SHAPE) && self.reshaped.insert(file));
        if is_for_all {
            return self.graph.importers(file).collect();
        }
        self.audiences.of_name(self.graph, file, change.members.head())
    }

    fn arrive(&mut self, importer: &'g Module, specifier: u32, change: Change, via: Via<'g>) {
        if specifier as usize >= importer.facts.specifiers.len() {
            self.arrivals.push(Arrival { module: importer, hit: Hit::Implied, via });
            return self.enqueue_local(importer, Name::JSX, Change::WHOLE, via);
        }
        if change.meaning.contains(Meaning::SHAPE) {
            let hit = if change.members == Members::NONE { Hit::AnyExportMayDiffer } else { Hit::ExportCameOrWent };
            self.arrivals.push(Arrival { module: importer, hit, via });
        }
        self.deliver(importer, Root::Module(specifier), change, via);
    }

    fn deliver(&mut self, module: &'g Module, root: Root, change: Change, via: Via<'g>) {
        let concerned = module.facts.uses_near(root, change.members).filter(|used| change.concerns(used));
        self.arrivals.extend(concerned.map(|used| Arrival { module, hit: Hit::Use(used), via }));
        if let Root::Local(name) = root
            && change.members != Members::NONE
            && change.meaning.contains(Meaning::VALUE)
            && self.passed_as_this.insert((&module.path, name))
        {
            let takers = self.graph.takers_of_this();
            let passes = |used: &&Use| used.passes_this(takers);
            self.arrivals.extend(module.facts.uses_of(root).iter().filter(passes).map(|used| Arrival {
                module,
                hit: Hit::Use(used),
                via,
            }));
        }
        if !change.meaning.stays_in_file() {
            self.through_aliases(module, root, change, via);
        }
    }

    fn through_aliases(&mut self, module: &'g Module, root: Root, change: Change, via: Via<'g>) {
        if matches!(root, Root::Local(name) if self.graph.settings.jsx_factories.contains(&name)) {
            self.enqueue_local(module, Name::JSX, Change::WHOLE, via);
        }
        for alias in module.facts.aliases_near(root, change.members) {
            let Some(change) = change.at(alias.members) else { continue };
            match alias.to {
                Target::Star if change.members.head() == Name::of("default") => continue,
                Target::Star => self.export(&module.path, change),
                Target::Export(name) => self.export(&module.path, change.under(name)),
                Target::Local(name) => self.enqueue_local(module, name, change, via),
            }
            // A namespace as such is none the worse for a change in one of its members.
            if alias.to == Target::Star && !change.meaning.contains(Meaning::SHAPE) {
                self.arrivals.push(Arrival { module, hit: Hit::Star, via });
            } else if change.members == Members::NONE || alias.to == Target::Star {
                self.arrivals.push(Arrival { module, hit: Hit::Alias(alias), via });
            }
        }
    }
}
