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
    let mut inspection = Inspection { is_plain: true };
    inspection.visit_variable_declaration(list);
    let ids = list.declarations.iter().flat_map(|it| it.id.get_binding_identifiers());
    let names = ids.map(|id| Name::of(&id.name)).collect();
    inspection.is_plain.then_some(Constant { range: list.span.start..list.span.end, names })
}

/// Whether an expression, apart from its operands, leaves the flow as it is. Left out are those that assign, that can end
/// the flow or give their function a type, and branches: where those of a type guard meet, a name can keep the guard's type.
fn only_gives_a_value(expression: &Expression) -> bool {
    use Expression::*;
    match expression {
        UnaryExpression(unary) => !unary.operator.is_delete(),
        CallExpression(call) => {
            let callee = call.callee.get_inner_expression();
            let method = callee.get_member_expr().and_then(MemberExpression::static_property_name);
            // A function that is called on the spot takes part in the flow, and a `push` can evolve an array.
            !callee.is_function() && !matches!(method, Some("push" | "unshift"))
        }
        Identifier(_)
        | ThisExpression(_)
        | MetaProperty(_)
        | StaticMemberExpression(_)
        | ComputedMemberExpression(_)
        | PrivateFieldExpression(_)
        | ArrayExpression(_)
        | ObjectExpression(_)
        | TemplateLiteral(_)
        | TaggedTemplateExpression(_)
        | JSXElement(_)
        | JSXFragment(_)
        | ArrowFunctionExpression(_)
        | FunctionExpression(_)
        | NewExpression(_)
        | AwaitExpression(_)
        | BinaryExpression(_)
        | ParenthesizedExpression(_)
        | TSAsExpression(_)
        | TSSatisfiesExpression(_)
        | TSTypeAssertion(_)
        | TSNonNullExpression(_)
        | TSInstantiationExpression(_) => true,
        other => other.is_literal(),
    }
}

struct Inspection {
    is_plain: bool,
}

impl<'a> Visit<'a> for Inspection {
    // Each has a flow of its own.
    fn visit_function(&mut self, _: &Function<'a>, _: ScopeFlags) {}
    fn visit_arrow_function_expression(&mut self, _: &ArrowFunctionExpression<'a>) {}

    fn visit_expression(&mut self, it: &Expression<'a>) {
        self.is_plain &= only_gives_a_value(it);
        walk::walk_expression(self, it);
    }
}

#[cfg(test)]
mod tests {
    use crate::base::source::Source;
    use crate::typescript::syntax::read_facts;

    fn is_plain(value: &str) -> bool {
        let text = format!("async function* f(): G {{ const a = {value}; run(() => {{}}); }}");
        !read_facts("/a.tsx", &Source::new(&text)).constants.is_empty()
    }

    #[test]
    fn a_value_without_a_branch_or_an_effect_is_plain() {
        for value in [
            "1",
            "spy(shop, 'price')",
            "{ b: [c.d, `${e}`] }",
            "await new A(-b + 1)",
            "() => { b = 1; }",
            "<B c={d} />",
        ] {
            assert!(is_plain(value), "{value}");
        }
    }

    #[test]
    fn one_that_has_any_is_not() {
        let branches = ["b ? c : d", "b && c", "b ?? c", "b?.c"];
        let effects = ["b = 1", "b++", "delete b.c", "b(), c", "b.push(1)", "(() => {})()", "class {}", "yield 1"];
        for value in branches.iter().chain(&effects) {
            assert!(!is_plain(&format!("({value})")), "{value}");
            assert!(!is_plain(&format!("wrap({{ deep: [({value})] }})")), "within others: {value}");
        }
    }
}
