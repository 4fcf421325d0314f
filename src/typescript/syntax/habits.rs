//! Questions about one piece of syntax whose answers follow from the checker's habits.

use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_syntax::scope::ScopeFlags;

/// Whether no `return` of this body has a value.
pub fn returns_nothing(body: &FunctionBody) -> bool {
    struct Finder(bool);
    impl<'a> Visit<'a> for Finder {
        fn visit_expression(&mut self, _: &Expression<'a>) {}
        fn visit_function(&mut self, _: &Function<'a>, _: ScopeFlags) {}
        fn visit_return_statement(&mut self, it: &ReturnStatement<'a>) {
            self.0 |= it.argument.is_some();
        }
    }
    let mut found_value = Finder(false);
    found_value.visit_function_body(body);
    !found_value.0
}

/// `Meet<U> extends () => infer R ? R : never` infers from the last of several signatures. Where those were made from a
/// union, which is last depends on the order in which the checker met the union's members.
pub fn picks_last_overload(conditional: &TSConditionalType) -> bool {
    struct Finder(bool);
    impl<'a> Visit<'a> for Finder {
        fn visit_ts_infer_type(&mut self, _: &TSInferType<'a>) {
            self.0 = true;
        }
    }
    let is_computed = match conditional.check_type.without_parenthesized() {
        TSType::TSTypeReference(reference) => reference.type_arguments.is_some(),
        // Only the second step of the idiom: the first, `(U extends U ? (k: U) => 0 : 0) extends (k: infer I) => 0`, keeps all.
        TSType::TSConditionalType(inner) => {
            matches!(inner.true_type.without_parenthesized(), TSType::TSTypeReference(_))
        }
        _ => false,
    };
    let TSType::TSFunctionType(signature) = conditional.extends_type.without_parenthesized() else { return false };
    let mut found_infer = Finder(false);
    found_infer.visit_ts_function_type(signature);
    is_computed && found_infer.0
}

/// Whether an initializer can leave a variable of this type narrower than it is written: `const x: 1 | 2 = 1`.
pub fn may_narrow(written: &TSType) -> bool {
    use TSType::*;
    !matches!(
        written,
        TSFunctionType(_)
            | TSConstructorType(_)
            | TSTypeLiteral(_)
            | TSArrayType(_)
            | TSStringKeyword(_)
            | TSNumberKeyword(_)
            | TSAnyKeyword(_)
    )
}

/// Whether only the type of this initializer can be seen from another file. Enums and templates also evaluate constants,
/// as in `const SIZE = BASE + 1`, and no type shows that value.
pub fn shows_only_its_type(value: &Expression) -> bool {
    use Expression::*;
    matches!(
        value.without_parentheses(),
        ObjectExpression(_)
            | ArrayExpression(_)
            | CallExpression(_)
            | NewExpression(_)
            | AwaitExpression(_)
            | JSXElement(_)
            | JSXFragment(_)
            | ConditionalExpression(_)
            | TaggedTemplateExpression(_)
            | TSSatisfiesExpression(_)
            | TSAsExpression(_)
            | ArrowFunctionExpression(_)
            | FunctionExpression(_)
    )
}
