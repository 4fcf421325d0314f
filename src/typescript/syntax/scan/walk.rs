//! Which step each kind of node takes.

use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::GetSpan;
use oxc_syntax::scope::ScopeFlags;
use rustc_hash::FxHashSet;

use super::state::{Binder, Scan};
use crate::typescript::syntax::circles::{last_name_of, taken_for_its_value};
use crate::typescript::syntax::constants::plain_constant;
use crate::typescript::syntax::facts::{Level, Meaning, Mention, Name, Needs, NestedType, Role};
use crate::typescript::syntax::habits::picks_last_overload;
use crate::typescript::syntax::spelling::{dotted, entity, leftmost, literal_text, qualified};

/// An interface can also have call signatures, which are its own.
fn is_member_or_holds_only_members(node: AstKind) -> bool {
    use AstKind::*;
    matches!(node, TSMethodSignature(_) | TSPropertySignature(_) | Class(_) | ObjectExpression(_))
}

impl<'a> Visit<'a> for Scan<'_> {
    fn enter_node(&mut self, kind: AstKind<'a>) {
        self.way_to_result.note(kind);
        if let AstKind::VariableDeclarator(VariableDeclarator { init: Some(value), .. }) = kind {
            self.named_value = value.get_inner_expression().span();
        }
        if let Some(value) = taken_for_its_value(kind) {
            self.plain_value = value.span();
        }
        if is_member_or_holds_only_members(kind) && !self.outermost_holder_of_members.contains_inclusive(kind.span()) {
            self.outermost_holder_of_members = kind.span();
        }
        match kind {
            AstKind::StringLiteral(text) => self.literal(&text.value, text.span),
            AstKind::TemplateElement(text) => self.literal(&text.value.raw, text.span),
            AstKind::ComputedMemberExpression(member) => {
                self.file.quoted_keys.extend(literal_text(member.expression.get_inner_expression()).map(Name::of))
            }
            AstKind::UpdateExpression(it) => self.updated = it.argument.span(),
            AstKind::AssignmentExpression(it) if !it.operator.is_assign() && !it.operator.is_logical() => {
                self.updated = it.left.span()
            }
            AstKind::BindingIdentifier(it) => {
                (self.declaring, self.declared_at) = (Name::of(&it.name), it.span.start);
                self.unit.binders.push(Binder { name: self.declaring, at: it.span.start, reach: self.reach });
            }
            // Before 7, `/** @type {number} */ make.size;` declares that member.
            AstKind::ExpressionStatement(it) if self.file.javascript && it.expression.is_member_expression() => {
                if let Expression::Identifier(root) = leftmost(&it.expression) {
                    self.extends(root);
                }
            }
            AstKind::ObjectProperty(it) => {
                self.declares_member(&it.key);
                self.named_value = it.value.get_inner_expression().span();
                if it.method {
                    self.object_method = it.value.span();
                }
            }
            AstKind::TSPropertySignature(it) => self.declares_member(&it.key),
            AstKind::TSMethodSignature(it) => {
                self.declares_member(&it.key);
                self.note_effect(it.type_parameters.as_deref(), &it.params, it.return_type.as_deref());
            }
            AstKind::TSFunctionType(it) => {
                self.note_nameless_effect(it.type_parameters.as_deref(), &it.params, Some(&it.return_type))
            }
            AstKind::Decorator(it) => self.callee = it.expression.get_inner_expression().span(),
            AstKind::ThisExpression(_) | AstKind::TSThisType(_) | AstKind::Super(_) => {
                (self.mentions_this, self.unit.has_this_anywhere) = (true, true)
            }
            AstKind::TSThisParameter(it) if self.level < Level::Sealed && !self.in_parameters => {
                if self.outermost_holder_of_members.contains_inclusive(it.span) {
                    self.unit.has_member_that_takes_this = true;
                } else {
                    self.unit.takes_this = true;
                }
            }
            AstKind::TSEnumDeclaration(it) => {
                self.nested_type(&it.id.name, it.span);
                self.skipped.push(it.span);
            }
            AstKind::Class(it) => self.skipped.extend(it.super_class.as_ref().map(GetSpan::span)),
            AstKind::TSInstantiationExpression(it) => self.skipped.push(it.span),
            AstKind::TSInterfaceDeclaration(it) => {
                self.nested_type(&it.id.name, it.span);
                self.declaring = Name::of(&it.id.name);
                self.note_call_signatures(&it.body.body);
            }
            AstKind::TSTypeAliasDeclaration(it) => self.nested_type(&it.id.name, it.span),
            AstKind::TSModuleDeclaration(it) => self.nested_type(&it.id.name(), it.span),
            AstKind::TSTypeParameter(TSTypeParameter { default: Some(default), .. }) => self.default = default.span(),
            AstKind::TSTypeQuery(it) if self.default.contains_inclusive(it.span) => {
                self.file.queries_in_defaults.push(it.span.start)
            }
            AstKind::TSConditionalType(it) => self.unit.depends_on_order |= picks_last_overload(it),
            AstKind::SequenceExpression(_) => self.unit.flows |= self.depth == 0,
            AstKind::AwaitExpression(_) => self.file.top_level_await |= self.depth == 0,
            AstKind::MetaProperty(meta) => self.file.import_meta |= meta.meta.name == "import",
            AstKind::AssignmentTargetPropertyIdentifier(target) => self.assigns(&target.binding, false),
            AstKind::ObjectAssignmentTarget(_) => self.unit.flows |= self.depth == 0,
            AstKind::ForOfStatement(each) => {
                self.needs_of_function(each.r#await, true);
                self.file.top_level_await |= each.r#await && self.depth == 0;
            }
            AstKind::ArrayPattern(_) | AstKind::ArrayAssignmentTarget(_) | AstKind::SpreadElement(_) => {
                self.file.needs |= Needs::ES2015
            }
            AstKind::VariableDeclarator(variable) if variable.kind.is_using() => self.file.needs |= Needs::DISPOSAL,
            AstKind::VariableDeclarator(variable)
                if !variable.kind.is_const() && self.depth == 0 && !self.in_function =>
            {
                self.unit.mutables.extend(variable.id.get_binding_identifiers().iter().map(|id| Name::of(&id.name)));
            }
            AstKind::JSXElement(_) | AstKind::JSXFragment(_) => self.markup(kind.span()),
            AstKind::ImportExpression(import) => {
                self.file.loads_dynamically |= literal_text(&import.source).is_none();
                self.file.mixed_modes = true;
                self.file.needs |= Needs::ES2015;
                if let Some(text) = literal_text(&import.source) {
                    self.file.loads.push(import.span);
                    self.module(text, &[], Meaning::VALUE, import.span);
                }
            }
            // These occur here only inside `declare module` and namespaces; `extract` reads those of the top level.
            AstKind::ImportDeclaration(ImportDeclaration { source, .. })
            | AstKind::ExportAllDeclaration(ExportAllDeclaration { source, .. })
            | AstKind::ExportNamedDeclaration(ExportNamedDeclaration { source: Some(source), .. })
            | AstKind::TSExternalModuleReference(TSExternalModuleReference { expression: source, .. }) => {
                self.file.mixed_modes = true;
                self.module(&source.value, &[], Meaning::ANY, source.span);
            }
            AstKind::ExportSpecifier(export) => self.path(&[Name::of(&export.local.name())], Meaning::ANY, export.span),
            AstKind::TSExportAssignment(export) => {
                self.path(&dotted(&export.expression).unwrap_or_default(), Meaning::ANY, export.span)
            }
            AstKind::ExportDefaultDeclaration(export) => {
                self.path(
                    &export.declaration.as_expression().and_then(dotted).unwrap_or_default(),
                    Meaning::ANY,
                    export.span,
                );
            }
            _ => {}
        }
    }

    fn visit_statements(&mut self, list: &oxc_allocator::Vec<'a, Statement<'a>>) {
        for statement in list {
            // In a branch, a call that never returns narrows the code after it: `if (!a) { stop(() => {}); }`
            self.listed_statement(statement, &mut FxHashSet::default());
        }
    }

    fn visit_function_body(&mut self, it: &FunctionBody<'a>) {
        self.visit_directives(&it.directives);
        let (mut called, pieces_before) = (FxHashSet::default(), self.unit.pieces.len());
        for statement in &it.statements {
            self.listed_statement(statement, &mut called);
        }
        // They are kept only where there is something to spare.
        if self.unit.pieces.len() > pieces_before {
            let constants = it.statements.iter().filter_map(plain_constant);
            self.file.constants.extend(constants.map(|constant| (it.span.start, constant)));
        }
    }

    fn visit_identifier_reference(&mut self, it: &IdentifierReference<'a>) {
        self.path(&[Name::of(&it.name)], Meaning::VALUE, it.span);
    }

    fn visit_static_member_expression(&mut self, it: &StaticMemberExpression<'a>) {
        // A long chain of calls is walked once: the search stops at the first part that is not a name.
        match dotted(&it.object) {
            Some(mut names) => {
                names.push(Name::of(&it.property.name));
                self.path(&names, Meaning::VALUE, it.span);
            }
            None => self.visit_expression(&it.object),
        }
    }

    fn visit_call_expression(&mut self, it: &CallExpression<'a>) {
        let named = it.arguments.first().and_then(Argument::as_expression).and_then(literal_text).is_some();
        let is_require = it.callee.is_specific_id("require");
        // The compiler does not follow `(require)("./a")`.
        let is_followed = is_require && self.file.javascript && it.callee.is_identifier_reference();
        self.file.loads_dynamically |= is_require && !(named && is_followed);
        if is_followed && let [only] = &it.arguments[..] {
            self.file.requires = true;
            self.file.mixed_modes = true;
            if let Some(text) = only.as_expression().and_then(literal_text) {
                self.file.loads.push(it.span);
                self.module(text, &[], Meaning::ANY, it.span);
            }
        }
        if it.callee.is_specific_member_access("Object", "defineProperty")
            && let Some(Expression::Identifier(root)) =
                it.arguments.first().and_then(Argument::as_expression).map(leftmost)
            && self.file.javascript
        {
            self.file.assigns_exports |= matches!(root.name.as_str(), "module" | "exports");
            self.extends(root);
        }
        // `all.push(1)` gives a type to `const all = []`, wherever it stands.
        let method = it
            .callee
            .get_member_expr()
            .filter(|member| member.object().get_inner_expression().is_identifier_reference());
        self.unit.flows |=
            self.depth == 0 && matches!(method.and_then(|it| it.static_property_name()), Some("push" | "unshift"));
        if self.level < Level::Sealed && it.span != self.plain_value {
            self.file.unsealed_calls.extend(last_name_of(it).map(|name| Mention { name, at: it.span.start }));
        }
        self.callee = it.callee.get_inner_expression().span();
        walk::walk_call_expression(self, it);
    }

    fn visit_tagged_template_expression(&mut self, it: &TaggedTemplateExpression<'a>) {
        self.callee = it.tag.get_inner_expression().span();
        walk::walk_tagged_template_expression(self, it);
    }

    fn visit_simple_assignment_target(&mut self, it: &SimpleAssignmentTarget<'a>) {
        self.assignment(it);
        walk::walk_simple_assignment_target(self, it);
    }

    fn visit_jsx_member_expression(&mut self, it: &JSXMemberExpression<'a>) {
        match &it.object {
            JSXMemberExpressionObject::IdentifierReference(root) => {
                self.path(&[Name::of(&root.name), Name::of(&it.property.name)], Meaning::VALUE, it.span);
            }
            _ => walk::walk_jsx_member_expression(self, it),
        }
    }

    fn visit_ts_type_name(&mut self, it: &TSTypeName<'a>) {
        self.path(&qualified(it), Meaning::TYPE, it.span());
    }

    fn visit_ts_type_query_expr_name(&mut self, it: &TSTypeQueryExprName<'a>) {
        match it {
            TSTypeQueryExprName::TSImportType(import) => self.import_type(import, Meaning::VALUE),
            _ => {
                let names = qualified(it.to_ts_type_name());
                self.path(&names, Meaning::VALUE, it.span());
                match self.unit.uses.last_mut() {
                    Some(used) if !names.is_empty() => used.role = Role::Queried,
                    _ => self.mentions_this = true,
                }
            }
        }
    }

    fn visit_ts_import_type(&mut self, it: &TSImportType<'a>) {
        self.import_type(it, Meaning::TYPE);
    }

    fn visit_ts_interface_heritage(&mut self, it: &TSInterfaceHeritage<'a>) {
        match dotted(&it.expression) {
            Some(names) => self.path(&names, Meaning::TYPE, it.expression.span()),
            None => self.visit_expression(&it.expression),
        }
        it.type_arguments.iter().for_each(|arguments| self.visit_ts_type_parameter_instantiation(arguments));
    }

    fn visit_ts_module_reference(&mut self, it: &TSModuleReference<'a>) {
        match entity(it) {
            Some(names) => self.path(&names, Meaning::ANY, it.span()),
            None => walk::walk_ts_module_reference(self, it),
        }
    }

    fn visit_formal_parameters(&mut self, it: &FormalParameters<'a>) {
        let outer = (self.in_parameters, self.reach, self.declaring);
        self.in_parameters = true;
        if it.kind == FormalParameterKind::Signature {
            self.reach = it.span;
        }
        walk::walk_formal_parameters(self, it);
        (self.in_parameters, self.reach, self.declaring) = outer;
    }

    fn visit_ts_type_literal(&mut self, it: &TSTypeLiteral<'a>) {
        let outer = self.declaring;
        self.note_call_signatures(&it.members);
        walk::walk_ts_type_literal(self, it);
        self.declaring = outer;
    }

    fn visit_ts_type_parameter_declaration(&mut self, it: &TSTypeParameterDeclaration<'a>) {
        let outer = self.declaring;
        walk::walk_ts_type_parameter_declaration(self, it);
        self.declaring = outer;
    }

    fn visit_function(&mut self, it: &Function<'a>, _: ScopeFlags) {
        if it.is_expression() {
            self.function_expression(it);
        } else {
            let outer = std::mem::take(&mut self.is_in_own_class);
            self.function_declaration(it);
            self.is_in_own_class = outer;
        }
    }

    fn visit_arrow_function_expression(&mut self, it: &ArrowFunctionExpression<'a>) {
        self.arrow(it);
    }

    fn visit_class(&mut self, it: &Class<'a>) {
        if let Some(id) = it.id.as_ref().filter(|_| it.span != self.own) {
            let is_local = self.depth > 0 || self.level != Level::Outward || it.is_expression();
            self.unit.nested_types.push(NestedType { name: Name::of(&id.name), unit: 0, is_local });
        }
        let outer = std::mem::replace(&mut self.is_in_own_class, it.span == self.own && it.is_declaration());
        walk::walk_class(self, it);
        self.is_in_own_class = outer;
    }

    fn visit_class_body(&mut self, it: &ClassBody<'a>) {
        self.class_body(it);
    }
}
