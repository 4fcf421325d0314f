//! From the drafts of a file's units to its facts: what can only be told once all of the file is known.

use indexmap::IndexSet;
use oxc_ast::ast::Comment;
use oxc_span::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::{Draft, ExportStyle, FileDraft, Kind};
use super::facts::*;
use super::{cut, flow, synonyms};
use crate::base::hash::mix;
use crate::base::source::Source;
use crate::typescript::files::is_declaration;

pub fn finish(mut file: FileDraft, path: &str, source: &Source, comments: &[Comment]) -> Facts {
    let is_javascript = file.scan.javascript;
    let is_commonjs = is_javascript && (file.scan.assigns_exports || (file.scan.requires && !file.is_module));
    let is_script = !file.is_module && !is_commonjs;
    let declared: FxHashSet<Name> = file.drafts.iter().flat_map(|draft| draft.unit.declared()).collect();
    let imported: FxHashSet<Name> = file.aliases.iter().filter_map(|alias| alias.to.local()).collect();
    let locals = &declared | &imported;
    if is_declaration(path) && file.is_module && !file.has_explicit_exports {
        export_everything(&mut file);
    }
    if is_script {
        file.merges.extend(&declared);
        for draft in file.drafts.iter_mut().filter(|draft| draft.is_on_global_object) {
            draft.unit.defs.push(Def::Global);
        }
    }
    if is_javascript {
        add_what_assignments_declare(
            &mut file,
            &locals,
            if is_script {
                Format::Script
            } else if is_commonjs {
                Format::CommonJs
            } else {
                Format::Module
            },
        );
    }
    merge_meanings(&mut file);
    note_exports_of_merged(&mut file);
    note_merged_imports(&mut file.drafts, &imported);
    let narrowed = flow::connect(&mut file.drafts, &file.scan);
    let mut pieces = if is_javascript || is_declaration(path) {
        Vec::new()
    } else {
        cut::into_pieces(&file, &source.text, comments)
    };
    hash_what_names_mean(&mut file.drafts, &mut pieces, &locals, &narrowed);
    cut::add_surroundings(&mut pieces);
    let takers = file.drafts.iter().filter(|draft| draft.scan.takes_this);
    let takes_this =
        takers.flat_map(|draft| draft.unit.declared()).chain(file.scan.nested_takers_of_this.iter().copied()).collect();
    file.synonyms.extend(file.aliases.iter().filter_map(synonyms::made_by));
    let picked_by_arguments = file.scan.signatures.picked_by_arguments();
    // Synonyms do not tell where every function comes from, and one more name that is looked into costs little.
    let renamed = synonyms::renamed_on_their_way(&file.aliases);
    let Gathered { units, uses, free_uses, nested_types } = gather(file.drafts, &locals, &narrowed);
    let scan = file.scan;
    let mixed_modes = scan.mixed_modes || is_javascript;
    // Each of these makes a module of a file that has no import or export.
    let cues = (!file.is_module).then_some((scan.import_meta, scan.jsx, scan.top_level_await, is_commonjs));
    // Whether a module is named in a type or loaded with `import()` decides how its specifier resolves.
    let mut modes: Vec<_> = uses
        .iter()
        .filter(|used| matches!(used.root, Root::Module(_)))
        .map(|used| (used.root, used.meaning.bits()))
        .collect();
    modes.sort_unstable();
    modes.dedup();
    let loads: IndexSet<&str> = scan.loads.iter().map(|load| load.source_text(&source.text)).collect();
    Facts {
        component: Default::default(),
        source: source.clone(),
        parsed: true,
        only_for: scan.has_evident_result.then_some(scan.circles),
        script: is_script,
        umd: file.umd.is_some(),
        opaque: file.has_export_equals || is_commonjs || file.has_jsdoc_types,
        jsx: scan.jsx,
        has_silenced_markup: scan.has_silenced_markup,
        names_hidden_from_elements: scan.names_hidden_from_elements,
        mixed_modes,
        loads_dynamically: scan.loads_dynamically,
        needs: scan.needs,
        has_references: file.has_references,
        header: mix((file.directives, cues, file.umd)),
        shape: mix((is_declaration(path) && file.has_explicit_exports, file.has_export_equals, is_commonjs)),
        links: mix((&scan.specifiers, file.imports, scan.jsx, mixed_modes.then_some((modes, loads.as_slice())))),
        specifiers: scan.specifiers,
        units,
        uses,
        free_uses,
        prose: if pieces.is_empty() { Vec::new() } else { super::blank::prose(&source.text, comments) },
        pieces,
        constants: scan.constants,
        aliases: file.aliases,
        aliases_by_target: Vec::new(),
        declarers: Vec::new(),
        order_dependent_units: Vec::new(),
        queries_in_defaults: scan.queries_in_defaults,
        nested_types,
        merges: file.merges.into_iter().chain(file.umd).collect(),
        takes_this,
        synonyms: file.synonyms,
        private_members: scan.private_members,
        quoted_keys: scan.quoted_keys,
        linking_comments: hash_linking_comments(&source.text, comments),
        callback_takers: scan.callback_takers.into_iter().collect(),
        flow_changers: scan.flow_changers,
        flow_calls: scan.flow_calls,
        arrows_without_return: scan.arrows_without_return,
        looked_into: [scan.looked_into, picked_by_arguments, renamed].concat(),
        predicates: scan.predicates,
        unsealed_calls: scan.unsealed_calls,
        silenced: scan.silenced,
        by_unit: Default::default(),
    }
    .indexed()
}

/// Each with the code that follows it, since a comment that documents nothing is not read.
fn hash_linking_comments(text: &str, comments: &[Comment]) -> u64 {
    let in_place = |comment: &Comment| {
        let next_line = text[comment.span.end as usize..].trim_start().lines().next();
        (comment.span.source_text(text), comment.preceded_by_newline(), next_line)
    };
    let linking = comments.iter().filter(|comment| comment.span.source_text(text).contains("@link"));
    mix(linking.map(in_place).collect::<Vec<_>>())
}

/// A declaration file exports every declaration, unless it lists its exports.
fn export_everything(file: &mut FileDraft) {
    let labels: Vec<_> = file.drafts.iter().filter_map(|draft| draft.unit.label.clone()).collect();
    for (label, at) in labels {
        file.export(&label, (&label, Span::new(at.start, at.end)), ExportStyle::Declared);
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Script,
    CommonJs,
    Module,
}

/// In JavaScript an assignment can declare: `window.app = {}` a member of a global, and `exports.a = 1` an export.
fn add_what_assignments_declare(file: &mut FileDraft, locals: &FxHashSet<Name>, format: Format) {
    let is_global = |root: &Name| !locals.contains(root) && !["module", "exports"].map(Name::of).contains(root);
    for draft in &mut file.drafts {
        let may_declare =
            !draft.unit.defs.is_empty() || !draft.scan.extended.is_empty() || draft.scan.has_this_anywhere;
        if (format == Format::Script && may_declare) || draft.scan.extended.iter().any(is_global) {
            draft.unit.defs.push(Def::Global);
            file.merges.push(Name::default());
        }
        if format == Format::CommonJs {
            draft.unit.defs.push(Def::Whole);
        }
    }
}

/// What merges with a class, an enum or a namespace of values shows through that value too. In JavaScript any value can be
/// a type: `/** @constructor */ function Point() { this.x = 1; }`
fn merge_meanings(file: &mut FileDraft) {
    let defs = file.drafts.iter().flat_map(|draft| &draft.unit.defs);
    let merged: FxHashSet<Def> = defs.filter(|def| matches!(def, Def::Local(_, Meaning::ANY))).copied().collect();
    for def in file.drafts.iter_mut().flat_map(|draft| &mut draft.unit.defs) {
        if let Def::Local(name, meaning) = def
            && !meaning.stays_in_file()
            && (file.scan.javascript || merged.contains(&Def::Local(*name, Meaning::ANY)))
        {
            *meaning = Meaning::ANY;
        }
    }
}

/// In `export class Cart {} interface Cart { size: 1 }` the two do not merge, as they would if both were exported.
fn note_exports_of_merged(file: &mut FileDraft) {
    let mut counts: FxHashMap<Name, u32> = FxHashMap::default();
    for draft in file.drafts.iter().filter(|draft| !draft.unit.is_initializer) {
        draft.unit.declared().for_each(|name| *counts.entry(name).or_default() += 1);
    }
    let exports = file.aliases.iter().filter(|alias| matches!(alias.to, Target::Export(_)));
    let exported_at: FxHashMap<u32, Target> = exports.map(|alias| (alias.range.start, alias.to)).collect();
    for Draft { unit, .. } in &mut file.drafts {
        if unit.declared().any(|name| counts.get(&name).is_some_and(|count| *count > 1)) {
            unit.outward = mix((unit.outward, unit.label.as_ref().and_then(|(_, at)| exported_at.get(&at.start))));
        }
    }
}

/// With `import { Token } from "./a"; type Token = string;` the checker keeps what it first found of that name.
fn note_merged_imports(drafts: &mut [Draft], imported: &FxHashSet<Name>) {
    for draft in drafts {
        let merges_with_import = draft.unit.declared().any(|name| imported.contains(&name));
        draft.unit.depends_on_order |= merges_with_import;
    }
}

/// Equal text can mean something else. A name that stops being declared here means a global, and a value is narrowed
/// by the statements above its use.
fn hash_what_names_mean(
    drafts: &mut [Draft],
    pieces: &mut [Piece],
    locals: &FxHashSet<Name>,
    narrowed: &FxHashSet<Name>,
) {
    let mut declared_at = FxHashMap::default();
    for (index, draft) in drafts.iter().enumerate().filter(|(_, draft)| draft.kind != Kind::Function) {
        declared_at.extend(draft.unit.declared().map(|name| (name, index)));
    }
    let mut flows_above = 0;
    for (index, Draft { unit, scan, .. }) in drafts.iter_mut().enumerate() {
        let place = |name: Name| {
            (narrowed.contains(&name).then_some(flows_above), declared_at.get(&name).map(|at| *at < index))
        };
        let mut outward = vec![mix(unit.declared().map(place).collect::<Vec<_>>())];
        for used in &scan.uses {
            let Root::Local(name) = used.root else { continue };
            let (narrowing, order) = if used.meaning.contains(Meaning::VALUE) { place(name) } else { (None, None) };
            let meaning = fast_mix((locals.contains(&name), narrowing, order));
            if let Some(piece) = piece_at(pieces, used.start) {
                pieces[piece].key = fast_mix((pieces[piece].key, meaning));
            }
            if used.level == Level::Sealed {
                continue;
            }
            let inferences: Vec<usize> = unit.inferences_at(used.start).collect();
            if inferences.is_empty() {
                outward.push(meaning);
            }
            for inference in inferences {
                unit.inferences[inference].hash = fast_mix((unit.inferences[inference].hash, meaning));
            }
        }
        unit.outward = mix((unit.outward, outward));
        flows_above += u32::from(scan.flows);
    }
}

/// For each use of a name, where `mix` would be most of the time that reading a file takes.
fn fast_mix(parts: impl std::hash::Hash) -> u64 {
    std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, parts)
}

#[derive(Default)]
struct Gathered {
    units: Vec<Unit>,
    uses: Vec<Use>,
    free_uses: Vec<FreeUse>,
    nested_types: Vec<NestedType>,
}

/// Keeps each use of a module, and of a name that this file binds or narrows. Of other names it keeps who uses them.
fn gather(drafts: Vec<Draft>, locals: &FxHashSet<Name>, narrowed: &FxHashSet<Name>) -> Gathered {
    let is_followed =
        |name| matches!(name, Name::FLOW | Name::JSX) || locals.contains(&name) || narrowed.contains(&name);
    let mut gathered = Gathered::default();
    for (index, Draft { unit, scan, .. }) in (0..).zip(drafts) {
        for used in &scan.uses {
            match used.root {
                Root::Local(name) if !is_followed(name) => {
                    gathered.free_uses.push(FreeUse { name, unit: index, level: used.level })
                }
                _ => gathered.uses.push(Use { unit: index, ..*used }),
            }
        }
        gathered.nested_types.extend(scan.nested_types.iter().map(|nested| NestedType { unit: index, ..*nested }));
        gathered.units.push(unit);
    }
    gathered
}
