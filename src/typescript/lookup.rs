//! Follows a type's name from the file that writes it to the file that declares it.

use super::graph::{Graph, Module, Origin, origins, origins_of_local};
use super::outline::{TypeDeclaration, TypeLookup};
use super::solution::Solution;
use super::syntax::Name;

impl TypeLookup for Solution {
    fn declaration_of(&self, file: &str, path: &[&str]) -> Option<TypeDeclaration> {
        let (program, module) = self.module_at(file)?;
        let (first, members) = path.split_first()?;
        let mut origin = *origins_of_local(&program.graph, module, Name::of(first)).first()?;
        if matches!(origin, Origin::Unknown) && members.is_empty() {
            return global(&program.graph, first);
        }
        for member in members {
            let Origin::Namespace(namespace) = origin else { return None };
            origin = *origins(&program.graph, namespace, Name::of(member)).first()?;
        }
        let Origin::Declaration(home, name) = origin else { return None };
        let (label, _) = home.facts.declarations_of(name).next()?.label.as_ref()?;
        Some(declared_in(home, label))
    }
}

fn global(graph: &Graph, name: &str) -> Option<TypeDeclaration> {
    graph.modules().find(|module| module.facts.merges.contains(&Name::of(name))).map(|home| declared_in(home, name))
}

fn declared_in(home: &Module, name: &str) -> TypeDeclaration {
    // The text is a component's generated code, which is read by the extension that it has.
    let extension = home.facts.component.get().map_or("", |component| &component.extension);
    TypeDeclaration {
        file: format!("{}{extension}", home.real).into(),
        source: home.facts.source.clone(),
        name: name.to_owned(),
    }
}
