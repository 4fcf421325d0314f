//! The facts of a file that is not read by name: one unit, which uses all of each module and defines everything.

use oxc_span::Span;

use super::facts::{Def, Facts, Meaning, Name, Needs, Unit};
use super::lexical;
use super::scan::{FileScan, Scan};
use crate::base::hash::mix;
use crate::base::source::Source;

pub fn of_json(source: &Source) -> Facts {
    as_one_unit(source, &[])
}

/// Without a tree, the file may do anything that code can.
pub fn of_unparsed(source: &Source) -> Facts {
    let mut facts = as_one_unit(source, &lexical::specifiers(&source.text));
    facts.units[0].defs.push(Def::Global);
    Facts {
        parsed: false,
        only_for: None,
        jsx: true,
        has_references: true,
        needs: Needs::all(),
        merges: vec![Name::default()],
        ..facts
    }
}

fn as_one_unit(source: &Source, specifiers: &[&str]) -> Facts {
    let mut file = FileScan::default();
    let mut scan = Scan::new(&mut file, Span::default());
    for text in specifiers {
        scan.module(text, &[], Meaning::ANY, Span::default());
    }
    scan.path(&[Name::JSX], Meaning::ANY, Span::default());
    let uses = scan.unit.uses;
    let (range, hash) = (0..source.text.len() as u32, source.hash);
    Facts {
        source: source.clone(),
        parsed: true,
        only_for: None,
        script: false,
        umd: false,
        opaque: true,
        jsx: false,
        has_silenced_markup: false,
        names_hidden_from_elements: Vec::new(),
        mixed_modes: true,
        loads_dynamically: false,
        needs: Needs::empty(),
        has_references: false,
        header: 0,
        component: Default::default(),
        shape: 0,
        links: mix(specifiers),
        specifiers: file.specifiers,
        units: vec![Unit { range, defs: vec![Def::Whole], outward: hash, full: hash, ..Unit::default() }],
        uses,
        free_uses: Vec::new(),
        pieces: Vec::new(),
        linking_comments: 0,
        prose: Vec::new(),
        callback_takers: Vec::new(),
        flow_changers: Vec::new(),
        flow_calls: Vec::new(),
        arrows_without_return: Vec::new(),
        looked_into: Vec::new(),
        predicates: Vec::new(),
        unsealed_calls: Vec::new(),
        silenced: Vec::new(),
        by_unit: Default::default(),
        aliases: Vec::new(),
        merges: Vec::new(),
        synonyms: Vec::new(),
        takes_this: Vec::new(),
        constants: Vec::new(),
        private_members: Vec::new(),
        quoted_keys: Vec::new(),
        aliases_by_target: Vec::new(),
        declarers: Vec::new(),
        order_dependent_units: Vec::new(),
        queries_in_defaults: Vec::new(),
        nested_types: Vec::new(),
    }
    .indexed()
}
