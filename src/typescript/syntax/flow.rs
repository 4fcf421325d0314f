//! What the top level's control flow adds to a file's facts.
//!
//! A statement can narrow a name (`if (!x) throw ...`), assign it, or give a function a property, and so change the
//! type of a declaration whose text is untouched. All such statements define `Name::FLOW`, and one further unit passes
//! a change of `FLOW` on to the names that they mention.

use std::collections::BTreeSet;

use oxc_ast::ast::{Expression, Function, Statement, StaticBlock, VariableDeclarator};
use oxc_ast_visit::Visit;
use oxc_span::Span;
use oxc_syntax::scope::ScopeFlags;
use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::{Draft, Kind};
use super::facts::{Def, Level, Meaning, Members, Name, Role, Root, Unit, Use};
use super::scan::{FileScan, UnitScan};
use crate::base::hash::mix;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hoisting {
    Variables,
    /// As in a script, which need not be strict.
    FunctionsToo,
}

/// What a statement declares for the whole file from inside its blocks: `if (a) { var b = 1; }`
pub fn hoisted_by<'a>(statement: &Statement<'a>, hoisting: Hoisting) -> Vec<(&'a str, Span)> {
    struct Finder<'a>(Vec<(&'a str, Span)>, Hoisting);
    impl<'a> Visit<'a> for Finder<'a> {
        fn visit_expression(&mut self, _: &Expression<'a>) {}
        fn visit_static_block(&mut self, _: &StaticBlock<'a>) {}
        fn visit_function(&mut self, it: &Function<'a>, _: ScopeFlags) {
            if let (Some(id), Hoisting::FunctionsToo) = (&it.id, self.1) {
                self.0.push((id.name.as_str(), id.span));
            }
        }
        fn visit_variable_declarator(&mut self, it: &VariableDeclarator<'a>) {
            if it.kind.is_var() {
                self.0.extend(it.id.get_binding_identifiers().into_iter().map(|id| (id.name.as_str(), id.span)));
            }
        }
    }
    let mut finder = Finder(Vec::new(), hoisting);
    finder.visit_statement(statement);
    finder.0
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

/// What the statements that take part in the flow do.
#[derive(Default)]
struct Flow {
    /// The names that it can narrow, globals among them.
    narrowed: FxHashSet<Name>,
    /// The `f` of each `f.x = 1`.
    extended: FxHashSet<Name>,
    hashes: Vec<u64>,
}

/// Adds the flow's unit, and returns the names that it can narrow.
pub fn connect(drafts: &mut Vec<Draft>, file: &FileScan) -> FxHashSet<Name> {
    let mut flow = Flow::default();
    flow.take_statements(drafts);
    flow.take_assignments(drafts);
    flow.follow_conditions(drafts);
    flow.take_initializers(drafts);
    let unit = flow.unit(drafts, file);
    drafts.push(unit);
    flow.narrowed
}

pub fn names_of(drafts: &[Draft], kind: Kind) -> FxHashSet<Name> {
    drafts.iter().filter(|draft| draft.kind == kind).flat_map(|draft| draft.unit.declared()).collect()
}

impl Flow {
    fn take_statements(&mut self, drafts: &mut [Draft]) {
        for draft in drafts.iter_mut().filter(|draft| draft.scan.flows) {
            draft.unit.pinned = true;
            draft.unit.defs.push(Def::Local(Name::FLOW, Meaning::NARROWED));
            self.narrowed.extend(draft.values());
            self.extended.extend(&draft.scan.extended);
            self.hashes.push(draft.unit.outward);
            self.hashes.extend(draft.unit.inferences.iter().map(|inference| inference.hash));
        }
    }

    /// A closure keeps the narrowing of a `let` only while nothing assigns it, even in a sealed body.
    fn take_assignments(&mut self, drafts: &mut [Draft]) {
        let mutable = names_of(drafts, Kind::Mutable);
        let mut assigned_in_functions = BTreeSet::new();
        for Draft { unit, scan, .. } in drafts {
            for assignment in scan.assignments.iter().filter(|it| mutable.contains(&it.name)) {
                unit.pinned = true;
                self.narrowed.insert(assignment.name);
                // Of an assignment in a function, only that it is there counts. But it may be to a variable of its own.
                let may_be_own = || scan.binders.iter().any(|it| it.may_be_target_of(assignment));
                if assignment.is_in_function && assignment.is_counted && !may_be_own() {
                    assigned_in_functions.insert((assignment.name, assignment.is_definite));
                } else {
                    self.hashes.push(unit.full);
                }
            }
        }
        self.hashes.push(mix(assigned_in_functions));
    }

    /// `const ok = isText(x); if (!ok) throw 0;` narrows `x`.
    fn follow_conditions(&mut self, drafts: &[Draft]) {
        let mut conditions: FxHashMap<Name, &Draft> = FxHashMap::default();
        for draft in drafts.iter().filter(|draft| draft.kind == Kind::Condition) {
            conditions.extend(draft.unit.declared().map(|name| (name, draft)));
        }
        let mut pending: Vec<Name> = self.narrowed.iter().copied().collect();
        while let Some(name) = pending.pop() {
            let Some(condition) = conditions.remove(&name) else { continue };
            pending
                .extend(condition.values().chain(condition.unit.declared()).filter(|name| self.narrowed.insert(*name)));
        }
    }

    /// An initializer narrows its variable only in code that can be reached.
    fn take_initializers(&mut self, drafts: &[Draft]) {
        for def in drafts.iter().flat_map(|draft| &draft.unit.defs) {
            if let Def::Local(name, Meaning::NARROWED) = *def
                && name != Name::FLOW
            {
                self.narrowed.insert(name);
            }
        }
    }

    /// The unit that passes a change of the flow on to all that depends on it.
    fn unit(&self, drafts: &[Draft], file: &FileScan) -> Draft {
        let functions = names_of(drafts, Kind::Function);
        let meaning = |name: &Name| match self.extended.contains(name) {
            true if file.javascript => Meaning::ANY,
            true if functions.contains(name) => Meaning::VALUE,
            _ => Meaning::NARROWED,
        };
        let mut defs: Vec<Def> = self.narrowed.iter().map(|name| Def::Local(*name, meaning(name))).collect();
        // A static block types a field only in code that can be reached.
        let of_flowing_units = drafts.iter().filter(|draft| draft.scan.flows).flat_map(|draft| &draft.unit.defs);
        defs.extend(of_flowing_units.filter(|def| matches!(def, Def::Local(_, meaning) if !meaning.stays_in_file())));
        defs.extend(consulted_early(drafts));
        let used = Use {
            root: Root::Local(Name::FLOW),
            members: Members::NONE,
            meaning: Meaning::VALUE,
            level: Level::Inferred,
            role: Role::Plain,
            unit: 0,
            start: 0,
            end: 0,
        };
        let scan = UnitScan { uses: vec![used], ..UnitScan::default() };
        Draft {
            unit: Unit { defs, outward: mix(&self.hashes), ..Unit::default() },
            scan,
            kind: Kind::Other,
            is_on_global_object: false,
        }
    }
}
