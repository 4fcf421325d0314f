//! What the form of a function's `return` statements tells of its result.

use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_syntax::scope::ScopeFlags;

use super::facts::{Filling, PlainValues};

/// What the `return` statements of a function have in common.
pub enum Returns {
    /// It has none.
    Never,
    NoValue,
    /// They show the result's type by their form alone.
    Plain(Filling),
    Other,
}

#[derive(Default)]
struct Returned {
    plain: PlainValues,
    has_other: bool,
    statements: usize,
}

impl Returned {
    /// A `true` in a choice is not plain: it widens even for a `const` type parameter, and a returned `true` does not.
    fn add(&mut self, value: &Expression) {
        match value.without_parentheses() {
            Expression::JSXElement(_) | Expression::JSXFragment(_) => self.plain |= PlainValues::MARKUP,
            Expression::NullLiteral(_) => self.plain |= PlainValues::NULL,
            Expression::ConditionalExpression(choice) => {
                self.add(&choice.consequent);
                self.add(&choice.alternate);
            }
            _ => self.has_other = true,
        }
    }
}

impl<'a> Visit<'a> for Returned {
    fn visit_expression(&mut self, _: &Expression<'a>) {}
    fn visit_function(&mut self, _: &Function<'a>, _: ScopeFlags) {}
    fn visit_return_statement(&mut self, it: &ReturnStatement<'a>) {
        self.statements += 1;
        match &it.argument {
            None => self.plain |= PlainValues::NOTHING,
            Some(Expression::BooleanLiteral(literal)) if literal.value => self.plain |= PlainValues::TRUE,
            Some(Expression::BooleanLiteral(_)) => self.plain |= PlainValues::FALSE,
            Some(value) => self.add(value),
        }
    }
}

pub fn returns(body: &FunctionBody) -> Returns {
    let mut returned = Returned::default();
    returned.visit_function_body(body);
    let Returned { plain, has_other, statements } = returned;
    let is_return = |statement: &&Statement| matches!(statement, Statement::ReturnStatement(_));
    // Whether any other end can be reached, and adds `undefined`, depends on types.
    let shows_undefined = plain.contains(PlainValues::NOTHING) || body.statements.last().filter(is_return).is_some();
    // A declaration file takes the type of `{ return true; }` from its syntax, and not from the checker.
    let needs_checker =
        plain.contains(PlainValues::MARKUP) || body.statements.iter().filter(is_return).count() < statements;
    match plain {
        _ if has_other => Returns::Other,
        _ if statements == 0 => Returns::Never,
        PlainValues::NOTHING => Returns::NoValue,
        _ if shows_undefined && needs_checker => Returns::Plain(Filling::Returning(plain)),
        _ => Returns::Other,
    }
}

pub fn returns_once_with_value(body: &FunctionBody) -> bool {
    let mut returned = Returned::default();
    returned.visit_function_body(body);
    returned.statements == 1 && !returned.plain.contains(PlainValues::NOTHING)
}

/// For `() => value`.
pub fn returns_of_value(value: &Expression) -> Returns {
    let mut returned = Returned::default();
    returned.add(value);
    if returned.plain.contains(PlainValues::MARKUP) && !returned.has_other {
        return Returns::Plain(Filling::Markup { has_null: returned.plain.contains(PlainValues::NULL) });
    }
    Returns::Other
}
