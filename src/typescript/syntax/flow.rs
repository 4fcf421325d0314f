//! What the top level's control flow adds to a file's facts.
//!
//! A statement can narrow a name (`if (!x) throw ...`), assign it, or give a function a property, and so change the
//! type of a declaration whose text is untouched. All such statements define `Name::FLOW`, and one further unit passes
//! a change of `FLOW` on to the names that they mention.

use std::hash::BuildHasher;

use oxc_ast::ast::{Expression, Function, Statement, StaticBlock, VariableDeclarator};
use oxc_ast_visit::Visit;
use oxc_span::Span;
use oxc_syntax::scope::ScopeFlags;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::facts::{Def, Level, Meaning, Name, Root, Unit, Use};
use super::scan::UnitScan;
use crate::base::hash::mix;

/// A unit before the rest of its file is known.
pub struct Draft {
    pub unit: Unit,
    pub scan: UnitScan,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Other,
    /// `let` or `var`
    Mutable,
    /// A function declaration, or a constant that holds a function: it can be given properties.
    Function,
    /// A constant that can stand for a condition on other names, as `const ok = typeof x === "string"` does.
    Condition,
}

/// What a statement declares for the whole file from inside its blocks: each `var`, and in `sloppy` code each function.
pub fn hoisted<'a>(statement: &Statement<'a>, sloppy: bool) -> Vec<(&'a str, Span)> {
    struct Finder<'a>(Vec<(&'a str, Span)>, bool);
    impl<'a> Visit<'a> for Finder<'a> {
        fn visit_expression(&mut self, _: &Expression<'a>) {}
        fn visit_static_block(&mut self, _: &StaticBlock<'a>) {}
        fn visit_function(&mut self, it: &Function<'a>, _: ScopeFlags) {
            self.0.extend(it.id.iter().filter(|_| self.1).map(|id| (id.name.as_str(), id.span)));
        }
        fn visit_variable_declarator(&mut self, it: &VariableDeclarator<'a>) {
            let ids = it.id.get_binding_identifiers().into_iter().filter(|_| it.kind.is_var());
            self.0.extend(ids.map(|id| (id.name.as_str(), id.span)));
        }
    }
    let mut finder = Finder(Vec::new(), sloppy);
    finder.visit_statement(statement);
    finder.0
}

impl Draft {
    /// The values that its type can depend on.
    fn values(&self) -> impl Iterator<Item = Name> {
        self.scan.uses.iter().filter_map(|used| match used.root {
            Root::Local(name) if used.level < Level::Sealed && used.meaning.contains(Meaning::VALUE) => Some(name),
            _ => None,
        })
    }
}

/// The inferred declarations that the flow consults and that come after its start. Their types pass through that flow
/// in turn, and such a circle makes them `any`, with no error unless `noImplicitAny` is on.
fn consulted_early(drafts: &[Draft]) -> Vec<Def> {
    let Some(first) = drafts.iter().position(|draft| draft.scan.flows) else { return Vec::new() };
    let mut unseen: FxHashMap<Name, Vec<usize>> = FxHashMap::default();
    for (index, draft) in drafts.iter().enumerate() {
        draft.unit.declared().for_each(|name| unseen.entry(name).or_default().push(index));
    }
    let mut pending: Vec<usize> = (first..drafts.len()).filter(|index| drafts[*index].scan.flows).collect();
    let mut found = Vec::new();
    while let Some(index) = pending.pop() {
        let Draft { unit, scan, .. } = &drafts[index];
        if index > first && unit.infers {
            found.extend(
                unit.defs
                    .iter()
                    .filter(|def| matches!(def, Def::Local(_, meaning) if meaning.contains(Meaning::VALUE))),
            );
        }
        for used in scan.uses.iter().filter(|used| used.level < Level::Sealed) {
            if let Root::Local(name) = used.root {
                pending.extend(unseen.remove(&name).into_iter().flatten());
            }
        }
    }
    found
}

/// Adds the flow's definitions and hashes, and returns the names that it can narrow, globals among them.
pub fn connect(drafts: &mut Vec<Draft>, javascript: bool) -> FxHashSet<Name> {
    let named =
        |kind| drafts.iter().filter(|it| it.kind == kind).flat_map(|it| it.unit.declared()).collect::<FxHashSet<_>>();
    let (mutable, functions) = (named(Kind::Mutable), named(Kind::Function));
    let (mut mentioned, mut extended, mut hashes) = (FxHashSet::default(), FxHashSet::default(), Vec::new());
    for draft in drafts.iter_mut() {
        if draft.scan.flows {
            draft.unit.pinned = true;
            draft.unit.defs.push(Def::Local(Name::FLOW, Meaning::NARROWED));
            mentioned.extend(draft.values());
            extended.extend(draft.scan.extended.iter().copied());
            hashes.push(draft.unit.inferred);
        }
        // A closure keeps the narrowing of a `let` only while nothing assigns it, even in a sealed body.
        for name in draft.scan.assigned.iter().filter(|name| mutable.contains(name)) {
            draft.unit.pinned = true;
            mentioned.insert(*name);
            hashes.push(draft.unit.full);
        }
    }
    let mut conditions: Vec<&Draft> = drafts.iter().filter(|draft| draft.kind == Kind::Condition).collect();
    while let Some(found) = conditions.iter().position(|it| it.unit.declared().any(|name| mentioned.contains(&name))) {
        let condition = conditions.swap_remove(found);
        mentioned.extend(condition.values().chain(condition.unit.declared()));
    }
    // An initializer narrows its variable, and a static block types a field, only in code that can be reached.
    let mut reachable = Vec::new();
    for (draft, def) in drafts.iter().flat_map(|draft| draft.unit.defs.iter().map(move |def| (draft, *def))) {
        match def {
            Def::Local(Name::FLOW, _) => {}
            Def::Local(name, Meaning::NARROWED) => drop(mentioned.insert(name)),
            Def::Local(..) if draft.scan.flows => reachable.push(def),
            _ => {}
        }
    }
    let flow = mix(&hashes);
    let mut declared_at = FxHashMap::default();
    for (index, draft) in drafts.iter().enumerate().filter(|(_, draft)| draft.kind != Kind::Function) {
        declared_at.extend(draft.unit.declared().map(|name| (name, index)));
    }
    reachable.extend(consulted_early(drafts));
    let mut flows_before = 0;
    for (index, draft) in drafts.iter_mut().enumerate() {
        let place =
            |name| (mentioned.contains(&name).then_some(flows_before), declared_at.get(&name).map(|at| *at < index));
        let places = FxBuildHasher.hash_one(draft.values().chain(draft.unit.declared()).map(place).collect::<Vec<_>>());
        draft.unit.inferred = mix((draft.unit.inferred, places));
        // `typeof x` is narrowed too, yet prints as it is written.
        draft.unit.unprintable |= draft.scan.queried.iter().any(|name| mentioned.contains(name));
        flows_before += u32::from(draft.scan.flows);
    }
    let meaning = |name: &Name| match extended.contains(name) {
        true if javascript => Meaning::ANY,
        true if functions.contains(name) => Meaning::VALUE,
        _ => Meaning::NARROWED,
    };
    let defs = mentioned.iter().map(|name| Def::Local(*name, meaning(name))).chain(reachable).collect();
    let (root, members) = (Root::Local(Name::FLOW), Default::default());
    let used = Use {
        root,
        members,
        meaning: Meaning::VALUE,
        level: Level::Inferred,
        called: false,
        unit: 0,
        start: 0,
        end: 0,
    };
    let scan = UnitScan { uses: vec![used], ..UnitScan::default() };
    drafts.push(Draft { unit: Unit { defs, inferred: flow, ..Unit::default() }, scan, kind: Kind::Other });
    mentioned
}
