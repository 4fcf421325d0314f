//! Turns what the checker says of a type into a hash that is equal only for the same type.
//!
//! This is a list of what is understood. Anything else has no fingerprint, and counts as changed.

use super::transition::Transition;
use crate::base::hash::mix;
use crate::typescript::descriptions::*;
use crate::typescript::graph::Module;
use crate::typescript::program::Program;
use crate::typescript::syntax::{Circles, Def, Name, Root, Target};

/// A unit that declares a named type.
pub struct Declaration<'g> {
    pub module: &'g Module,
    pub unit: u32,
}

pub struct Fingerprint<'g> {
    pub hash: u64,
    /// The hash knows these by name alone. It stands for the type only while they stay as they are.
    pub names: Vec<Declaration<'g>>,
    /// It has members, elements or parameters, whose types a message may quote as the code spells them.
    pub is_spelt_out: bool,
}

/// Fails with what was not understood.
type Understood<T> = Result<T, &'static str>;

pub struct Reader<'g, 't> {
    program: &'g Program,
    transition: &'t Transition<'g>,
}

impl<'g, 't> Reader<'g, 't> {
    /// `program` is one side of `transition`.
    pub fn new(program: &'g Program, transition: &'t Transition<'g>) -> Self {
        Self { program, transition }
    }

    pub fn fingerprint(&self, table: &TypeTable, circles: Circles) -> Understood<Fingerprint<'g>> {
        // Where no error tells of it, a circular inference is just `any`, at a place that the order of checking decides.
        let is_any = |it: &Description| matches!(it, Description::Intrinsic { name, .. } if name == "any");
        if circles == Circles::Silent && table.0.iter().any(is_any) {
            return Err("an `any` that may stand for a circular type");
        }
        let (mut hashes, mut names) = (Vec::new(), Vec::new());
        for description in &table.0 {
            let hash = self.hash(description, &table.0, &hashes, &mut names)?;
            hashes.push(mix((std::mem::discriminant(description), hash)));
        }
        // The last one only wraps the type that was asked for.
        let is_spelt_out = table
            .0
            .iter()
            .rev()
            .skip(1)
            .any(|it| matches!(it, Description::Composite { parts, .. } if !parts.is_empty()));
        Ok(Fingerprint { hash: *hashes.last().ok_or("a name with no symbol")?, names, is_spelt_out })
    }

    /// `earlier` are the hashes of the descriptions before this one.
    fn hash(
        &self,
        description: &Description,
        all: &[Description],
        earlier: &[u64],
        names: &mut Vec<Declaration<'g>>,
    ) -> Understood<u64> {
        let hashes = |types: &[TypeIndex]| -> Understood<Vec<u64>> {
            types.iter().map(|index| earlier.get(*index).copied().ok_or("a type that holds itself")).collect()
        };
        Ok(match description {
            Description::Intrinsic { name, id } => mix((name, id)),
            // `const a = "x"` widens to `string` in `let b = a`, and `const a: "x"` does not.
            Description::Literal { flags, value, is_fresh } => mix((flags, value, is_fresh)),
            Description::Union { members } => {
                // Before 7, their order is that in which the checker happened to meet them.
                let mut members = hashes(members)?;
                members.sort_unstable();
                mix(members)
            }
            Description::Composite { form, parts } => mix((form, hashes(parts)?)),
            Description::Named { form, symbol, arguments } => {
                mix((form, self.identity(symbol, names)?, hashes(arguments)?))
            }
            Description::Parameter { label } => mix(label),
            Description::Property { key, flags, is_mapped, has_setter, value } => {
                // `{ [Tone.Ok]: 1 }` has another `keyof` than `{ ok: 1 }`, and nothing else tells them apart.
                if key.starts_with('[') || *is_mapped {
                    return Err("a computed key");
                }
                // `set size(to: string | number)` can take more than its getter gives.
                if *has_setter {
                    return Err("a setter");
                }
                mix((key, flags, hashes(&[*value])?))
            }
            Description::Signature { form, parts, result } => {
                // A call ends the flow only if the `never` is written, and not inferred.
                if matches!(all.get(*result), Some(Description::Intrinsic { name, .. }) if name == "never") {
                    return Err("a function that never returns");
                }
                mix((form, hashes(parts)?, hashes(&[*result])?))
            }
            Description::Other { .. } => return Err("a kind of type that is not described"),
        })
    }

    /// A hash that tells this symbol from every other, in both programs. Its declarations are added to `names`.
    fn identity(&self, symbol: &NamedSymbol, names: &mut Vec<Declaration<'g>>) -> Understood<u64> {
        let mut places = Vec::new();
        for declared in &symbol.declarations {
            if self.program.project.listing.libs.iter().any(|lib| lib.eq_ignore_ascii_case(&declared.file)) {
                continue;
            }
            let module = self.program.graph.get(&declared.file).ok_or("a type from outside the program")?;
            let (units, is_ambiguous) = units_that_declare(module, &symbol.name)?;
            if is_ambiguous && self.is_edited(module) {
                return Err("a name that an edited file declares in several scopes");
            }
            places.push((&declared.file, is_ambiguous.then_some(declared.place)));
            names.extend(units.into_iter().map(|unit| Declaration { module, unit }));
        }
        if symbol.declarations.is_empty() {
            return Err("a type with no declaration");
        }
        Ok(mix((&symbol.qualified_name, places)))
    }

    fn is_edited(&self, module: &Module) -> bool {
        let text_in = |program: &Program| program.graph.get(&module.path).map(|it| it.facts.source.hash);
        text_in(self.transition.old) != text_in(self.transition.new)
    }
}

/// The units that declare this name, and whether it has more than one meaning in the file.
fn units_that_declare(module: &Module, name: &str) -> Understood<(Vec<u32>, bool)> {
    let facts = &module.facts;
    // The symbol of `export default class Cart {}` is named `default`.
    let by_default = facts.aliases_to(Target::Export(Name::of("default"))).find_map(|alias| match alias.root {
        Root::Local(local) if name == "default" => Some(local),
        _ => None,
    });
    let name = by_default.unwrap_or(Name::of(name));
    let nested = facts.nested_types_named(name);
    // Such a declaration is part of inferred or sealed code, which can change while its unit does not.
    if nested.iter().any(|it| it.is_local) {
        return Err("a type that is declared in a function");
    }
    let mut units: Vec<u32> = facts.declarers_of(name).chain(nested.iter().map(|it| it.unit)).collect();
    if facts.merges.contains(&name) {
        let merges = |def: &Def| matches!(def, Def::GlobalName(merged) | Def::Augment(_, merged) if *merged == name);
        units.extend((0..).zip(&facts.units).filter(|(_, unit)| unit.defs.iter().any(merges)).map(|(index, _)| index));
    }
    if units.is_empty() {
        return Err("a type with no name of its own");
    }
    let is_ambiguous = !nested.is_empty() && units.len() > 1;
    Ok((units, is_ambiguous))
}
