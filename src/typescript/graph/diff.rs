//! What differs between two versions of one file, as seen from outside its declarations.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::hash::mix;
use crate::typescript::syntax::{Def, Facts, Meaning, Name, Root, Target};

/// A definition, named so that two versions of a file agree on it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key<'f> {
    Local(Name, Meaning),
    Augment(&'f str, Name),
    Global,
    Whole,
}

impl<'f> Key<'f> {
    pub fn of(facts: &'f Facts, def: Def) -> Self {
        match def {
            Def::Local(name, meaning) => Self::Local(name, meaning),
            Def::Augment(specifier, name) => Self::Augment(&facts.specifiers[specifier as usize], name),
            Def::Global => Self::Global,
            Def::Whole => Self::Whole,
        }
    }
}

#[derive(Default)]
pub struct Diff<'f> {
    pub changed: Vec<Key<'f>>,
    /// Only code that a type is inferred from differs. The compiler may show that the type itself does not.
    pub suspect: Vec<Key<'f>>,
    /// Names that only one version binds.
    pub appeared: Vec<Name>,
    /// Exports that came, went or now stand for something else.
    pub exports: Vec<Name>,
    /// The specifiers of the `export *` that came or went.
    pub stars: Vec<&'f str>,
    /// The names that it offers are not the same ones in the same order.
    pub relisted: bool,
}

#[derive(Default, PartialEq)]
struct Signature {
    outward: u64,
    inferred: u64,
    unprintable: bool,
}

struct Surface<'f> {
    definitions: FxHashMap<Key<'f>, Signature>,
    aliases: FxHashMap<Target, u64>,
    stars: FxHashSet<(&'f str, u64)>,
    bound: FxHashSet<Name>,
}

fn surface(facts: &Facts) -> Surface<'_> {
    let (definitions, aliases, stars, bound) = Default::default();
    let mut surface = Surface { definitions, aliases, stars, bound };
    for unit in &facts.units {
        surface.bound.extend(unit.declared());
        for def in &unit.defs {
            let all = surface.definitions.entry(Key::of(facts, *def)).or_default();
            all.outward = mix((all.outward, unit.outward));
            all.inferred = mix((all.inferred, unit.inferred));
            all.unprintable |= unit.unprintable;
        }
    }
    for alias in &facts.aliases {
        if let (Target::Star, Root::Module(specifier)) = (alias.to, alias.root) {
            surface.stars.insert((&facts.specifiers[specifier as usize], alias.signature));
            continue;
        }
        let all = surface.aliases.entry(alias.to).or_default();
        *all = all.wrapping_add(alias.signature);
        if let Target::Local(name) = alias.to {
            surface.bound.insert(name);
        }
    }
    surface
}

fn differing<'m, K: Copy + Eq + std::hash::Hash, V: PartialEq>(
    old: &'m FxHashMap<K, V>,
    new: &'m FxHashMap<K, V>,
) -> impl Iterator<Item = (K, Option<&'m V>, Option<&'m V>)> {
    let keys = new.keys().chain(old.keys().filter(|key| !new.contains_key(key)));
    keys.map(|key| (*key, old.get(key), new.get(key))).filter(|(_, old, new)| old != new)
}

pub fn diff<'f>(old_facts: &'f Facts, new_facts: &'f Facts) -> Diff<'f> {
    let (old, new) = (surface(old_facts), surface(new_facts));
    let mut diff = Diff { appeared: old.bound.symmetric_difference(&new.bound).copied().collect(), ..Diff::default() };
    let appeared = |name| old.bound.contains(&name) != new.bound.contains(&name);
    for (key, before, after) in differing(&old.definitions, &new.definitions) {
        let printable = before.iter().chain(&after).all(|signature| !signature.unprintable);
        let same_outward = before.zip(after).is_some_and(|(before, after)| before.outward == after.outward);
        match key {
            Key::Local(_, Meaning::NARROWED) if printable => diff.suspect.push(key),
            Key::Local(_, Meaning::NARROWED) => diff.changed.push(key),
            Key::Local(name, _) if appeared(name) => {}
            Key::Local(name, _) if before.is_none() || after.is_none() => {
                diff.changed.push(Key::Local(name, Meaning::ALL))
            }
            Key::Local(..) if printable && same_outward => diff.suspect.push(key),
            _ => diff.changed.push(key),
        }
    }
    for (target, ..) in differing(&old.aliases, &new.aliases) {
        match target {
            Target::Local(name) if !appeared(name) => diff.changed.push(Key::Local(name, Meaning::ALL)),
            Target::Export(name) => diff.exports.push(name),
            _ => {}
        }
    }
    diff.stars = old.stars.symmetric_difference(&new.stars).map(|star| star.0).collect();
    let listed = |facts: &Facts| {
        let mut names: Vec<_> =
            facts.aliases.iter().map(|alias| (alias.range.start, alias.to, alias.signature)).collect();
        names.sort_by_key(|name| name.0);
        names
            .into_iter()
            .filter(|name| !matches!(name.1, Target::Local(_)))
            .map(|name| (name.1, name.2))
            .collect::<Vec<_>>()
    };
    diff.relisted = !diff.appeared.is_empty() || listed(old_facts) != listed(new_facts);
    if old_facts.shape != new_facts.shape {
        diff.changed.push(Key::Whole);
    }
    diff
}

/// The units whose statement is new or edited, where the edit only rewrites statements and appends others.
/// `None` where anything in the file may now read differently.
pub fn edited_units(old: &Facts, new: &Facts) -> Option<FxHashSet<u32>> {
    let written = |facts: &'_ Facts| facts.units.iter().take_while(|unit| !unit.statement.is_empty()).count();
    let (before, after) = (&old.units[..written(old)], &new.units[..written(new)]);
    let in_step = before.len() <= after.len() && before.iter().zip(after).all(|(was, is)| was.defs == is.defs);
    let known: FxHashMap<Target, u64> = old.aliases.iter().map(|alias| (alias.to, alias.signature)).collect();
    let (kept, added): (Vec<_>, Vec<_>) = new.aliases.iter().partition(|alias| known.contains_key(&alias.to));
    // An old declaration that is now exported has new duties in the declaration file.
    let is_fresh = |root: Root| !matches!(root, Root::Local(name) if old.declarations_of(name).next().is_some());
    let same_names = kept.len() == old.aliases.len()
        && kept.iter().all(|alias| known[&alias.to] == alias.signature || alias.to == Target::Star)
        && added.iter().all(|alias| is_fresh(alias.root));
    if !in_step || !same_names || old.source.text.contains("@ts-nocheck") {
        return None;
    }
    let differs =
        |at: &usize| before.get(*at).is_none_or(|was| old.text(&was.statement) != new.text(&after[*at].statement));
    let bound = after[before.len()..].iter().flat_map(|unit| unit.declared()).chain(added.iter().filter_map(|alias| {
        match alias.to {
            Target::Local(name) => Some(name),
            _ => None,
        }
    }));
    let rebound = bound.flat_map(|name| new.uses_of(Root::Local(name))).map(|used| used.unit);
    Some((0..after.len()).filter(differs).map(|at| at as u32).chain(rebound).chain(old.sharing_a_directive()).collect())
}
