//! The `const` statements of a body that give their names a type, and leave all else in that body as it is.

use std::ops::Range;

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_syntax::scope::ScopeFlags;

use super::name::Name;

#[derive(Debug, Clone)]
pub struct Constant {
    pub range: Range<u32>,
    pub names: Vec<Name>,
}

pub fn plain_constant(statement: &Statement) -> Option<Constant> {
    let Statement::VariableDeclaration(list) = statement else { return None };
    if list.kind != VariableDeclarationKind::Const {
        return None;
    }
    let mut effects = Effects(false);
    effects.visit_variable_declaration(list);
    let ids = list.declarations.iter().flat_map(|it| it.id.get_binding_identifiers());
    let names = ids.map(|id| Name::of(&id.name)).collect();
    (!effects.0).then_some(Constant { range: list.span.start..list.span.end, names })
}

/// Whether code can narrow or evolve another name, end the flow, or give its function a type.
struct Effects(bool);

impl<'a> Visit<'a> for Effects {
    // Only one that is called on the spot takes part in the flow around it.
    fn visit_function(&mut self, _: &Function<'a>, _: ScopeFlags) {}
    fn visit_arrow_function_expression(&mut self, _: &ArrowFunctionExpression<'a>) {}

    fn visit_expression(&mut self, it: &Expression<'a>) {
        use Expression::*;
        self.0 |= matches!(
            it,
            AssignmentExpression(_)
                | UpdateExpression(_)
                | SequenceExpression(_)
                | ClassExpression(_)
                | YieldExpression(_)
        );
        // Where the branches of a type guard meet again, a name can keep the guard's type.
        self.0 |= matches!(it, ConditionalExpression(_) | LogicalExpression(_) | ChainExpression(_));
        self.0 |= matches!(it, UnaryExpression(unary) if unary.operator.is_delete());
        walk::walk_expression(self, it);
    }

    fn visit_call_expression(&mut self, it: &CallExpression<'a>) {
        let callee = it.callee.get_inner_expression();
        let method = callee.get_member_expr().and_then(MemberExpression::static_property_name);
        self.0 |= callee.is_function() || matches!(method, Some("push" | "unshift"));
        walk::walk_call_expression(self, it);
    }
}
