//! What differs between two versions of one file, as seen from outside its declarations.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::typescript::syntax::{Alias, Def, Facts, Meaning, Name, Root, Target, Unit};

/// A definition, named so that two versions of a file agree on it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key<'f> {
    Local(Name, Meaning),
    Augment(&'f str, Name),
    GlobalName(Name),
    Global,
    Whole,
}

impl<'f> Key<'f> {
    pub fn of(facts: &'f Facts, def: Def) -> Self {
        match def {
            Def::Local(name, meaning) => Self::Local(name, meaning),
            Def::Augment(specifier, name) => Self::Augment(&facts.specifiers[specifier as usize], name),
            Def::GlobalName(name) => Self::GlobalName(name),
            Def::Global => Self::Global,
            Def::Whole => Self::Whole,
        }
    }
}

/// One of a file's inferences.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct InferenceAt {
    pub unit: u32,
    pub index: usize,
}

#[derive(Default)]
pub struct Diff<'f> {
    pub changed: Vec<Key<'f>>,
    /// The inferences of the new version whose code differs. The compiler may show that their types do not.
    pub suspects: Vec<InferenceAt>,
    /// Names that only one version binds.
    pub appeared: Vec<Name>,
    /// Exports that came, went or now stand for something else.
    pub exports: Vec<Name>,
    /// The specifiers of the `export *` that came or went.
    pub stars: Vec<&'f str>,
    /// The names that it offers are not the same ones in the same order.
    pub offers_other_names: bool,
    /// The control flow of the top level differs.
    pub changes_flow: bool,
}

/// The indexes of the units that have each definition, in order.
fn definers(facts: &Facts) -> FxHashMap<Key<'_>, Vec<u32>> {
    let mut definers: FxHashMap<Key, Vec<u32>> = FxHashMap::default();
    for (index, unit) in (0..).zip(&facts.units) {
        for def in &unit.defs {
            definers.entry(Key::of(facts, *def)).or_default().push(index);
        }
    }
    definers
}

fn bound_names(facts: &Facts) -> FxHashSet<Name> {
    let imported = facts.aliases.iter().filter_map(|alias| alias.to.local());
    facts.declarers.iter().map(|(name, _)| *name).chain(imported).collect()
}

pub fn diff<'f>(old: &'f Facts, new: &'f Facts) -> Diff<'f> {
    let appeared = &bound_names(old) ^ &bound_names(new);
    let mut diff = Diff::default();
    diff.compare_definitions(old, new, &appeared);
    diff.compare_aliases(old, new, &appeared);
    diff.compare_stars(old, new);
    diff.offers_other_names = !appeared.is_empty() || offered(old) != offered(new);
    let flow = |facts: &Facts| {
        facts.uses_of(Root::Local(Name::FLOW)).first().map(|used| facts.units[used.unit as usize].outward)
    };
    diff.changes_flow = flow(old) != flow(new);
    diff.appeared = appeared.into_iter().collect();
    if old.shape != new.shape {
        diff.changed.push(Key::Whole);
    }
    diff
}

impl<'f> Diff<'f> {
    fn compare_definitions(&mut self, old: &'f Facts, new: &'f Facts, appeared: &FxHashSet<Name>) {
        let (before, after) = (definers(old), definers(new));
        for key in after.keys().chain(before.keys().filter(|key| !after.contains_key(key))) {
            let stays_in_file = matches!(key, Key::Local(_, meaning) if meaning.stays_in_file());
            match (*key, before.get(key).zip(after.get(key))) {
                // The uses of a name that came or went show that in their own hashes.
                (Key::Local(name, _), _) if appeared.contains(&name) && !stays_in_file => {}
                (Key::Local(name, _), None) if !stays_in_file => self.changed.push(Key::Local(name, Meaning::ALL)),
                (_, None) => self.changed.push(*key),
                (_, Some((was, is))) => match edited_inferences(old, was, new, is) {
                    Some(edited) if edited.is_empty() => {}
                    // What a name is narrowed to is no part of any type.
                    Some(edited) if matches!(key, Key::Local(..)) && !stays_in_file => self.suspects.extend(edited),
                    _ => self.changed.push(*key),
                },
            }
        }
    }

    fn compare_aliases(&mut self, old: &Facts, new: &Facts, appeared: &FxHashSet<Name>) {
        let says =
            |facts: &Facts, target| facts.aliases_to(target).map(|alias| alias.signature).collect::<BTreeSet<_>>();
        let targets: FxHashSet<Target> = old.aliases.iter().chain(&new.aliases).map(|alias| alias.to).collect();
        for target in targets.into_iter().filter(|target| says(old, *target) != says(new, *target)) {
            match target {
                Target::Local(name) if !appeared.contains(&name) => self.changed.push(Key::Local(name, Meaning::ALL)),
                Target::Export(name) => self.exports.push(name),
                Target::Local(_) | Target::Star => {}
            }
        }
    }

    /// Where two `export *` offer one name, the first counts. So those that stay count as changed if their order does.
    fn compare_stars(&mut self, old: &'f Facts, new: &'f Facts) {
        let (before, after) = (stars(old), stars(new));
        let (in_before, in_after): (FxHashSet<_>, FxHashSet<_>) = (before.iter().collect(), after.iter().collect());
        let stays = |star: &&(&str, u64)| in_before.contains(star) && in_after.contains(star);
        let keeps_order = before.iter().filter(stays).eq(after.iter().filter(stays));
        self.stars =
            before.iter().chain(&after).filter(|star| !keeps_order || !stays(star)).map(|star| star.0).collect();
    }
}

/// The inferences that differ between two lists of units; `None` where anything else does.
fn edited_inferences(old: &Facts, was: &[u32], new: &Facts, is: &[u32]) -> Option<Vec<InferenceAt>> {
    if was.len() != is.len() {
        return None;
    }
    let mut edited = Vec::new();
    for (&old_unit, &unit) in was.iter().zip(is) {
        let (before, after) = (&old.units[old_unit as usize], &new.units[unit as usize]);
        if before.outward != after.outward {
            return None;
        }
        let pairs = before.inferences.iter().zip(&after.inferences).enumerate();
        edited.extend(
            pairs.filter(|(_, (one, other))| one.hash != other.hash).map(|(index, _)| InferenceAt { unit, index }),
        );
    }
    Some(edited)
}

/// Whether two versions of a TypeScript source differ in nothing but sealed code, comments and layout.
pub fn is_same_unsealed(old: &Facts, new: &Facts) -> bool {
    let inferred = |unit: &Unit| unit.inferences.iter().map(|inference| inference.hash).collect::<Vec<_>>();
    let is_same =
        |(was, is): (&Unit, &Unit)| was.outward == is.outward && was.defs == is.defs && inferred(was) == inferred(is);
    let aliases = |facts| in_written_order(facts).into_iter().map(|alias| (alias.to, alias.signature));
    [old, new].iter().all(|facts| !facts.pieces.is_empty() && facts.component.get().is_none())
        && (old.shape, old.units.len()) == (new.shape, new.units.len())
        && old.units.iter().zip(&new.units).all(is_same)
        && aliases(old).eq(aliases(new))
}

/// The unit of `old` that says outwardly what this one of `new` does.
pub fn counterpart<'f>(old: &'f Facts, new: &Facts, unit: u32) -> Option<&'f Unit> {
    let after = &new.units[unit as usize];
    let name = after.declared().next()?;
    let place = new.declarers_of(name).position(|declarer| declarer == unit)?;
    old.declarations_of(name).nth(place).filter(|before| before.outward == after.outward)
}

fn in_written_order(facts: &Facts) -> Vec<&Alias> {
    let mut aliases: Vec<&Alias> = facts.aliases.iter().collect();
    aliases.sort_by_key(|alias| alias.range.start);
    aliases
}

/// The specifier and the signature of each `export *`.
fn stars(facts: &Facts) -> Vec<(&str, u64)> {
    let star = |alias: &Alias| match (alias.to, alias.root) {
        (Target::Star, Root::Module(specifier)) => Some((&*facts.specifiers[specifier as usize], alias.signature)),
        _ => None,
    };
    in_written_order(facts).into_iter().filter_map(star).collect()
}

fn offered(facts: &Facts) -> Vec<(Target, u64)> {
    in_written_order(facts)
        .into_iter()
        .filter(|alias| alias.to.local().is_none())
        .map(|alias| (alias.to, alias.signature))
        .collect()
}
