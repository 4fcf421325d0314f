//! The private members of a class, and where it plainly reads them. One that it reads as `this.name` is never unused.

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::GetSpan;
use oxc_syntax::scope::ScopeFlags;
use rustc_hash::FxHashMap;

use super::name::Name;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Member {
    /// Code elsewhere can read it as `box["name"]`.
    Plain(Name),
    /// `#name`
    Hard(Name),
    Computed,
}

impl Member {
    fn of(key: &PropertyKey) -> Self {
        match key.private_name() {
            Some(name) => Self::Hard(Name::of(&name)),
            None => key.static_name().map_or(Self::Computed, |name| Self::Plain(Name::of(&name))),
        }
    }
}

pub struct Private {
    pub member: Member,
    /// Where its name starts.
    pub at: u32,
    /// Where another member reads it through `this`. A static one has none.
    pub reads: Vec<u32>,
}

pub fn privates_of(class: &ClassBody) -> Vec<Private> {
    let declared: Vec<_> = class.body.iter().flat_map(declared_by).collect();
    let mut reads: FxHashMap<Member, Vec<u32>> = FxHashMap::default();
    for (member, at) in class.body.iter().filter(|_| !declared.is_empty()).flat_map(read_by) {
        reads.entry(member).or_default().push(at);
    }
    let with_reads = |(member, at, is_static): (Member, u32, bool)| Private {
        member,
        at,
        reads: reads.get(&member).filter(|_| !is_static).cloned().unwrap_or_default(),
    };
    declared.into_iter().map(with_reads).collect()
}

/// Its private members, each with its place and whether it is static.
fn declared_by(element: &ClassElement) -> Vec<(Member, u32, bool)> {
    if let ClassElement::MethodDefinition(method) = element
        && method.kind.is_constructor()
    {
        let private = method.value.params.items.iter().filter(|it| it.accessibility == Some(TSAccessibility::Private));
        let name = |it: &FormalParameter| it.pattern.get_identifier_name().map(|name| Member::Plain(Name::of(&name)));
        return private.map(|it| (name(it).unwrap_or(Member::Computed), it.pattern.span().start, false)).collect();
    }
    let is_private =
        |key: &&PropertyKey| key.is_private_identifier() || element.accessibility() == Some(TSAccessibility::Private);
    let key = element.property_key().filter(is_private);
    key.map(|key| (Member::of(key), key.span().start, element.r#static())).into_iter().collect()
}

fn read_by(element: &ClassElement) -> Vec<(Member, u32)> {
    let mut reads = ReadsOfThis(Vec::new());
    match element {
        _ if element.r#static() => {}
        ClassElement::MethodDefinition(it) if it.value.this_param.is_none() => {
            it.value.body.iter().for_each(|body| reads.visit_function_body(body));
        }
        ClassElement::PropertyDefinition(it) => it.value.iter().for_each(|value| reads.visit_expression(value)),
        _ => {}
    }
    let own = element.property_key().map(Member::of);
    reads.0.retain(|(member, _)| Some(*member) != own);
    reads.0
}

struct ReadsOfThis(Vec<(Member, u32)>);

impl<'a> Visit<'a> for ReadsOfThis {
    // Each has a `this` of its own.
    fn visit_function(&mut self, _: &Function<'a>, _: ScopeFlags) {}
    fn visit_class(&mut self, _: &Class<'a>) {}

    /// `this.list.length = 0` reads `list`, and `this.list = []` does not.
    fn visit_simple_assignment_target(&mut self, it: &SimpleAssignmentTarget<'a>) {
        it.as_member_expression().iter().for_each(|member| self.visit_expression(member.object()));
    }

    fn visit_static_member_expression(&mut self, it: &StaticMemberExpression<'a>) {
        if matches!(it.object, Expression::ThisExpression(_)) {
            self.0.push((Member::Plain(Name::of(&it.property.name)), it.span.start));
        }
        walk::walk_static_member_expression(self, it);
    }

    fn visit_private_field_expression(&mut self, it: &PrivateFieldExpression<'a>) {
        if matches!(it.object, Expression::ThisExpression(_)) {
            self.0.push((Member::Hard(Name::of(&it.field.name)), it.span.start));
        }
        walk::walk_private_field_expression(self, it);
    }
}
