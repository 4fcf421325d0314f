//! From the drafts of a file's units to its facts: what can only be told once all of the file is known.

use oxc_span::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::{Draft, ExportStyle, FileDraft, Kind};
use super::facts::*;
use super::flow;
use crate::base::hash::mix;
use crate::base::source::Source;
use crate::typescript::files::is_declaration;

pub fn finish(mut file: FileDraft, path: &str, source: &Source) -> Facts {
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
    note_merged_imports(&mut file.drafts, &imported);
    let narrowed = flow::connect(&mut file.drafts, &file.scan);
    hash_what_names_mean(&mut file.drafts, &locals, &narrowed);
    let takes_this = takers_of_this(&file);
    let Gathered { units, uses, nested_types } = gather(file.drafts, &locals, &narrowed);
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
    Facts {
        source: source.clone(),
        parsed: true,
        script: is_script,
        umd: file.umd.is_some(),
        opaque: file.has_export_equals || is_commonjs || file.has_jsdoc_types,
        jsx: scan.jsx,
        mixed_modes,
        loads_dynamically: scan.loads_dynamically,
        needs: scan.needs,
        has_references: file.has_references,
        header: mix((file.directives, cues, file.umd)),
        shape: mix((is_declaration(path) && file.has_explicit_exports, file.has_export_equals, is_commonjs)),
        links: mix((&scan.specifiers, file.imports, scan.jsx, mixed_modes.then_some(modes))),
        specifiers: scan.specifiers,
        units,
        uses,
        aliases: file.aliases,
        aliases_by_target: Vec::new(),
        declarers: Vec::new(),
        order_dependent_units: Vec::new(),
        nested_types,
        merges: file.merges.into_iter().chain(file.umd).collect(),
        takes_this,
        private_members: scan.private_members,
        quoted_keys: scan.quoted_keys,
    }
    .indexed()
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
        if format == Format::Script || draft.scan.extended.iter().any(is_global) {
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

/// With `import { Token } from "./a"; type Token = string;` the checker keeps what it first found of that name.
fn note_merged_imports(drafts: &mut [Draft], imported: &FxHashSet<Name>) {
    for draft in drafts {
        let merges_with_import = draft.unit.declared().any(|name| imported.contains(&name));
        draft.unit.depends_on_order |= merges_with_import;
    }
}

/// Equal text can mean something else. A name that stops being declared here means a global, and a value is narrowed
/// by the statements above its use.
fn hash_what_names_mean(drafts: &mut [Draft], locals: &FxHashSet<Name>, narrowed: &FxHashSet<Name>) {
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
        for used in scan.uses.iter().filter(|used| used.level < Level::Sealed) {
            let Root::Local(name) = used.root else { continue };
            let (narrowing, order) = if used.meaning.contains(Meaning::VALUE) { place(name) } else { (None, None) };
            let meaning = fast_mix((locals.contains(&name), narrowing, order));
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

/// The names of the functions that declare a `this` parameter, and those that they are exported under.
fn takers_of_this(file: &FileDraft) -> Vec<Name> {
    let takers = file.drafts.iter().filter(|draft| draft.scan.takes_this);
    let mut names: Vec<Name> = takers.flat_map(|draft| draft.unit.declared()).collect();
    let renamed = file.aliases.iter().filter(|alias| matches!(alias.root, Root::Local(name) if names.contains(&name)));
    names.extend(renamed.map(|alias| Name::of(&alias.label)).collect::<Vec<_>>());
    names
}

struct Gathered {
    units: Vec<Unit>,
    uses: Vec<Use>,
    nested_types: Vec<NestedType>,
}

/// Keeps the uses through which a change can come: those of modules, and of the names that this file binds or narrows.
fn gather(drafts: Vec<Draft>, locals: &FxHashSet<Name>, narrowed: &FxHashSet<Name>) -> Gathered {
    let can_change = |used: &&Use| match used.root {
        Root::Module(_) | Root::Local(Name::FLOW | Name::JSX) => true,
        Root::Local(name) => locals.contains(&name) || narrowed.contains(&name),
    };
    let mut gathered = Gathered { units: Vec::new(), uses: Vec::new(), nested_types: Vec::new() };
    for (index, Draft { unit, scan, .. }) in (0..).zip(drafts) {
        gathered.uses.extend(scan.uses.iter().filter(can_change).map(|used| Use { unit: index, ..*used }));
        gathered.nested_types.extend(scan.nested_types.iter().map(|nested| NestedType { unit: index, ..*nested }));
        gathered.units.push(unit);
    }
    gathered
}
