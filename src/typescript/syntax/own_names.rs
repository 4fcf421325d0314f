//! Where a name is certainly a function's own variable, and no name from around it. Elsewhere scopes are ignored.

use oxc_ast::AstKind;
use oxc_ast::ast::{ClassElement, FormalParameters, Statement};
use oxc_ast_visit::Visit;
use oxc_span::Span;
use rustc_hash::FxHashMap;

use super::name::Name;

/// For each name, the code in which it means a parameter, or a variable of a block.
#[derive(Default)]
pub struct OwnNames(FxHashMap<Name, Vec<Span>>);

impl OwnNames {
    pub fn of(element: &ClassElement) -> Self {
        let mut names = Self::default();
        names.visit_class_element(element);
        names
    }

    pub fn has(&self, name: Name, byte: u32) -> bool {
        self.0.get(&name).is_some_and(|scopes| scopes.iter().any(|scope| (scope.start..scope.end).contains(&byte)))
    }

    fn parameters(&mut self, parameters: &FormalParameters, body: Span) {
        for name in parameters.iter_bindings().flat_map(|pattern| pattern.get_binding_identifiers()) {
            self.0.entry(Name::of(&name.name)).or_default().push(body);
        }
    }

    fn variables(&mut self, statements: &[Statement], block: Span) {
        for statement in statements {
            let Statement::VariableDeclaration(list) = statement else { continue };
            for name in list.declarations.iter().flat_map(|it| it.id.get_binding_identifiers()) {
                self.0.entry(Name::of(&name.name)).or_default().push(block);
            }
        }
    }
}

impl<'a> Visit<'a> for OwnNames {
    fn enter_node(&mut self, kind: AstKind<'a>) {
        match kind {
            AstKind::ArrowFunctionExpression(it) => self.parameters(&it.params, it.body.span),
            AstKind::Function(it) => it.body.iter().for_each(|body| self.parameters(&it.params, body.span)),
            AstKind::FunctionBody(it) => self.variables(&it.statements, it.span),
            AstKind::BlockStatement(it) => self.variables(&it.body, it.span),
            _ => {}
        }
    }
}
