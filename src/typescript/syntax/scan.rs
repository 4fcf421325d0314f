//! Walks one unit of code: which names it uses, and which of its parts can be seen from outside.
//!
//! Everything is outward unless a rule here says otherwise, so syntax without a rule can only widen a check.
//! `docs/NARROWING.md` gives the reason for each rule.

use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};
use oxc_syntax::scope::ScopeFlags;
use rustc_hash::FxHashMap;

use super::facts::{Asked, Inference, Level, Meaning, Members, Name, Needs, NestedType, Region, Role, Root, Use};
use super::habits::{picks_last_overload, returns_nothing};
use super::names::{dotted, entity, leftmost, literal_text, qualified};
use crate::base::hash::hash;

/// What is collected over a whole file.
#[derive(Default)]
pub struct FileScan {
    pub specifiers: Vec<Box<str>>,
    indexes: FxHashMap<Box<str>, u32>,
    pub javascript: bool,
    pub jsx: bool,
    pub import_meta: bool,
    pub top_level_await: bool,
    pub mixed_modes: bool,
    pub requires: bool,
    pub loads_dynamically: bool,
    /// It assigns to `module.exports` or to a member of `exports`.
    pub assigns_exports: bool,
    pub needs: Needs,
    pub private_members: Vec<Name>,
    pub quoted_keys: Vec<Name>,
}

impl FileScan {
    pub fn specifier(&mut self, text: &str) -> u32 {
        *self.indexes.entry(text.into()).or_insert_with(|| {
            self.specifiers.push(text.into());
            self.specifiers.len() as u32 - 1
        })
    }
}

/// A text whose white space matters, or a fact about sealed code that shows through.
pub struct Literal {
    pub at: u32,
    pub level: Level,
    pub hash: u64,
}

/// What is collected over one unit.
#[derive(Default)]
pub struct UnitScan {
    pub uses: Vec<Use>,
    pub regions: Vec<Region>,
    pub literals: Vec<Literal>,
    pub assigned: Vec<Name>,
    /// The `f` of each `f.x = ...` outside a function.
    pub extended: Vec<Name>,
    /// The `let` and `var` outside every function, whose narrowing an assignment in sealed code ends.
    pub mutables: Vec<Name>,
    pub inferences: Vec<Inference>,
    pub nested_types: Vec<NestedType>,
    /// It takes part in the control flow of the top level.
    pub flows: bool,
    pub depends_on_order: bool,
    /// One of its functions has no written return type.
    pub leaves_out_result: bool,
    pub takes_this: bool,
}

pub struct Scan<'s> {
    file: &'s mut FileScan,
    pub unit: UnitScan,
    level: Level,
    /// Functions entered, not counting those that are called on the spot.
    depth: u32,
    /// Inside a body that a type is inferred from. A nested body can reassign what that one narrows, so none is sealed.
    in_open_body: bool,
    in_parameters: bool,
    /// The innermost function that is no arrow has said `this`.
    mentions_this: bool,
    callee: Span,
    /// The unit's own declaration, which is no nested one.
    own: Span,
    /// The class that is being walked is that declaration.
    is_in_own_class: bool,
}

/// What decides whether a function's body is sealed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ResultType {
    /// Written, or plain without looking at any other code.
    Known,
    Inferred,
}

impl ResultType {
    fn of(written: Option<&TSTypeAnnotation>) -> Self {
        if written.is_some() { Self::Known } else { Self::Inferred }
    }
}

impl<'s> Scan<'s> {
    pub fn new(file: &'s mut FileScan, own: Span) -> Self {
        let unit = UnitScan::default();
        Self {
            file,
            unit,
            level: Level::Outward,
            depth: 0,
            in_open_body: false,
            in_parameters: false,
            mentions_this: false,
            own,
            is_in_own_class: false,
            callee: Span::default(),
        }
    }

    pub fn record(&mut self, root: Root, members: &[Name], meaning: Meaning, span: Span) {
        let (members, whole) = Members::fit(members.iter().copied());
        // In JavaScript a value can stand for a type.
        let meaning = if whole && !self.file.javascript { meaning } else { Meaning::ANY };
        let (level, role) = (self.level, if span == self.callee { Role::Callee } else { Role::Plain });
        self.unit.uses.push(Use { root, members, meaning, level, role, unit: 0, start: span.start, end: span.end });
    }

    pub fn path(&mut self, names: &[Name], meaning: Meaning, span: Span) {
        if let Some((root, members)) = names.split_first() {
            self.record(Root::Local(*root), members, meaning, span);
        }
    }

    pub fn module(&mut self, specifier: &str, members: &[Name], meaning: Meaning, span: Span) {
        let index = self.file.specifier(specifier);
        self.record(Root::Module(index), members, meaning, span);
    }

    pub fn within(&mut self, level: Level, span: Span, visit: impl FnOnce(&mut Self)) {
        let outer = self.level;
        if level > outer && !(self.in_open_body && level == Level::Sealed) {
            self.level = level;
            self.unit.regions.push(Region { range: span.start..span.end, level, must_stay: false });
        }
        visit(self);
        self.level = outer;
    }

    /// Notes that the name at `name_at` takes its type from `code` alone.
    pub fn inference(&mut self, name_at: Option<u32>, asked: Asked, code: Span) {
        // In JavaScript, comments and assignments anywhere give types too.
        if self.level == Level::Outward && !self.file.javascript {
            self.unit.inferences.push(Inference { range: code.start..code.end, name_at, asked, hash: 0 });
        }
    }

    /// Walks the value of a name that has no written type. Only a function's body is then inferred code.
    pub fn untyped_value<'a>(&mut self, name_at: Option<u32>, value: &Expression<'a>) {
        let body = match value.without_parentheses() {
            Expression::ArrowFunctionExpression(arrow) => Some(arrow.body.span),
            Expression::FunctionExpression(function) => function.body.as_ref().map(|body| body.span),
            _ => None,
        };
        match body {
            Some(body) => {
                self.inference(name_at, Asked::Result, body);
                self.visit_expression(value);
            }
            None => {
                self.inference(name_at, Asked::Type, value.span());
                self.within(Level::Inferred, value.span(), |scan| scan.visit_expression(value));
            }
        }
    }

    fn body<'a>(&mut self, body: &FunctionBody<'a>, result: ResultType, function: Span) {
        // The checker threads control flow through a function that is called on the spot: `(() => { x = 1; })();`
        let is_called_here = function == self.callee;
        self.unit.flows |= is_called_here && self.depth == 0;
        let outer = (self.depth, self.in_open_body);
        self.depth += u32::from(!is_called_here);
        self.in_open_body |= result == ResultType::Inferred || is_called_here;
        let level = if self.in_open_body { Level::Inferred } else { Level::Sealed };
        self.within(level, body.span, |scan| scan.visit_function_body(body));
        (self.depth, self.in_open_body) = outer;
    }

    /// Walks a function that has a `this` of its own, and says whether it mentions that.
    fn function<'a>(&mut self, it: &Function<'a>, result: ResultType) -> bool {
        let outer = std::mem::take(&mut self.mentions_this);
        self.needs_of_function(it.r#async, it.generator);
        if let Some(this) = &it.this_param {
            self.visit_ts_this_parameter(this);
        }
        self.signature(it.type_parameters.as_deref(), &it.params, it.return_type.as_deref());
        if let Some(body) = &it.body {
            self.body(body, result, it.span);
        }
        std::mem::replace(&mut self.mentions_this, outer)
    }

    /// A function declaration or a method. With no `return value`, it returns `void` even if it always throws.
    fn declared_function<'a>(&mut self, it: &Function<'a>, name_at: Option<u32>, asked: Asked) {
        let mut result = ResultType::of(it.return_type.as_deref());
        if let (Some(body), ResultType::Inferred) = (&it.body, result) {
            self.unit.leaves_out_result |= self.level == Level::Outward;
            if self.own == it.span || self.is_in_own_class {
                self.inference(name_at, asked, body.span);
            }
            if !self.file.javascript && !it.generator && returns_nothing(body) {
                result = ResultType::Known;
            }
        }
        self.function(it, result);
    }

    /// In `define({ use(t) { return t; }, data(): number { return this ? 1 : 2; } })`, saying `this` defers `data`.
    fn function_expression<'a>(&mut self, it: &Function<'a>) {
        let regions_before = self.unit.regions.len();
        if self.function(it, ResultType::of(it.return_type.as_deref())) {
            self.unit.literals.push(Literal { at: it.span.start, level: self.level, hash: hash(b"this") });
            for region in &mut self.unit.regions[regions_before..] {
                region.must_stay = true;
            }
        }
    }

    fn signature<'a>(
        &mut self,
        generics: Option<&TSTypeParameterDeclaration<'a>>,
        parameters: &FormalParameters<'a>,
        result: Option<&TSTypeAnnotation<'a>>,
    ) {
        if let Some(generics) = generics {
            self.visit_ts_type_parameter_declaration(generics);
        }
        self.visit_formal_parameters(parameters);
        if let Some(result) = result {
            self.visit_ts_type_annotation(result);
        }
    }

    fn needs_of_function(&mut self, is_async: bool, is_generator: bool) {
        if is_async || is_generator {
            self.file.needs |= Needs::ES2015;
        }
        if is_async && is_generator {
            self.file.needs |= Needs::ASYNC_ITERATION;
        }
    }

    fn method<'a>(&mut self, it: &MethodDefinition<'a>, constructor: ResultType) {
        self.visit_decorators(&it.decorators);
        self.visit_property_key(&it.key);
        let name_at = (!it.computed).then(|| it.key.span().start);
        match it.kind {
            MethodDefinitionKind::Method => self.declared_function(&it.value, name_at, Asked::Result),
            MethodDefinitionKind::Get => self.declared_function(&it.value, name_at, Asked::Type),
            MethodDefinitionKind::Constructor => drop(self.function(&it.value, constructor)),
            MethodDefinitionKind::Set if self.file.javascript => drop(self.function(&it.value, ResultType::Inferred)),
            MethodDefinitionKind::Set => drop(self.function(&it.value, ResultType::Known)),
        }
    }

    fn field<'a>(&mut self, it: &PropertyDefinition<'a>) {
        self.visit_decorators(&it.decorators);
        self.visit_property_key(&it.key);
        if let Some(written) = &it.type_annotation {
            self.visit_ts_type_annotation(written);
        }
        let Some(value) = &it.value else { return };
        let outer_mentions_this = self.mentions_this;
        self.depth += 1;
        match &it.type_annotation {
            Some(_) => self.within(Level::Sealed, value.span(), |scan| scan.visit_expression(value)),
            None if self.is_in_own_class => self.untyped_value((!it.computed).then(|| it.key.span().start), value),
            None => self.visit_expression(value),
        }
        self.depth -= 1;
        self.mentions_this = outer_mentions_this;
    }

    fn nested_type(&mut self, name: &str, declaration: Span) {
        if declaration != self.own {
            let is_local = self.depth > 0 || self.level != Level::Outward;
            self.unit.nested_types.push(NestedType { name: Name::of(name), unit: 0, is_local });
        }
    }

    fn import_type<'a>(&mut self, it: &TSImportType<'a>, meaning: Meaning) {
        let (mut members, mut at) = (Vec::new(), it.qualifier.as_ref());
        while let Some(qualifier) = at {
            let (last, before) = match qualifier {
                TSImportTypeQualifier::Identifier(only) => (&only.name, None),
                TSImportTypeQualifier::QualifiedName(outer) => (&outer.right.name, Some(&outer.left)),
            };
            members.push(Name::of(last));
            at = before;
        }
        members.reverse();
        self.file.mixed_modes |= it.options.is_some();
        self.module(&it.source.value, &members, meaning, it.span);
        it.type_arguments.iter().for_each(|arguments| self.visit_ts_type_parameter_instantiation(arguments));
    }

    fn assignment(&mut self, target: &SimpleAssignmentTarget) {
        self.unit.flows |= self.depth == 0;
        let (root, member) = match (target, target.as_member_expression(), target.get_expression()) {
            (SimpleAssignmentTarget::AssignmentTargetIdentifier(root), ..) => {
                return self.unit.assigned.push(Name::of(&root.name));
            }
            (_, Some(member), _) => (leftmost(member.object()), true),
            (.., Some(cast)) => (leftmost(cast), false),
            _ => return,
        };
        let Expression::Identifier(root) = root else { return };
        self.file.assigns_exports |= member && matches!(root.name.as_str(), "module" | "exports");
        if !member {
            self.unit.assigned.push(Name::of(&root.name));
        } else if self.depth == 0 {
            self.unit.extended.push(Name::of(&root.name));
        }
    }

    fn literal(&mut self, text: &str, span: Span) {
        self.unit.literals.push(Literal { at: span.start, level: self.level, hash: hash(text.as_bytes()) });
    }
}

impl<'a> Visit<'a> for Scan<'_> {
    fn enter_node(&mut self, kind: AstKind<'a>) {
        match kind {
            AstKind::StringLiteral(text) => self.literal(&text.value, text.span),
            AstKind::TemplateElement(text) => self.literal(&text.value.raw, text.span),
            AstKind::ComputedMemberExpression(member) => {
                self.file.quoted_keys.extend(literal_text(&member.expression).map(Name::of))
            }
            AstKind::FormalParameter(it) if it.accessibility == Some(TSAccessibility::Private) => {
                self.file.private_members.extend(it.pattern.get_identifier_name().map(|it| Name::of(&it)));
            }
            AstKind::ThisExpression(_) | AstKind::TSThisType(_) | AstKind::Super(_) => self.mentions_this = true,
            AstKind::TSThisParameter(_) => self.unit.takes_this |= self.level < Level::Sealed && !self.in_parameters,
            AstKind::TSEnumDeclaration(it) => self.nested_type(&it.id.name, it.span),
            AstKind::TSInterfaceDeclaration(it) => self.nested_type(&it.id.name, it.span),
            AstKind::TSTypeAliasDeclaration(it) => self.nested_type(&it.id.name, it.span),
            AstKind::TSModuleDeclaration(it) => self.nested_type(&it.id.name(), it.span),
            AstKind::TSConditionalType(it) => self.unit.depends_on_order |= picks_last_overload(it),
            AstKind::SequenceExpression(_) => self.unit.flows |= self.depth == 0,
            AstKind::AwaitExpression(_) => self.file.top_level_await |= self.depth == 0,
            AstKind::MetaProperty(meta) => self.file.import_meta |= meta.meta.name == "import",
            AstKind::AssignmentTargetPropertyIdentifier(target) => {
                self.unit.assigned.push(Name::of(&target.binding.name))
            }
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
                if !variable.kind.is_const() && self.depth == 0 && !self.in_open_body =>
            {
                self.unit.mutables.extend(variable.id.get_binding_identifiers().iter().map(|id| Name::of(&id.name)));
            }
            AstKind::JSXElement(_) | AstKind::JSXFragment(_) => {
                self.file.jsx = true;
                self.path(&[Name::JSX], Meaning::ANY, kind.span());
            }
            AstKind::ImportExpression(import) => {
                self.file.loads_dynamically |= literal_text(&import.source).is_none();
                self.file.mixed_modes = true;
                self.file.needs |= Needs::ES2015;
                literal_text(&import.source)
                    .into_iter()
                    .for_each(|text| self.module(text, &[], Meaning::VALUE, import.span));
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
        self.file.loads_dynamically |= it.callee.is_specific_id("require") && !(named && self.file.javascript);
        if self.file.javascript
            && it.callee.is_specific_id("require")
            && let [only] = &it.arguments[..]
        {
            self.file.requires = true;
            self.file.mixed_modes = true;
            only.as_expression()
                .and_then(literal_text)
                .into_iter()
                .for_each(|text| self.module(text, &[], Meaning::ANY, it.span));
        }
        if it.callee.is_specific_member_access("Object", "defineProperty")
            && let Some(Expression::Identifier(root)) =
                it.arguments.first().and_then(Argument::as_expression).map(leftmost)
            && self.file.javascript
        {
            self.file.assigns_exports |= matches!(root.name.as_str(), "module" | "exports");
            self.unit.extended.push(Name::of(&root.name));
        }
        // `all.push(1)` gives a type to `const all = []`, wherever it stands.
        let method = it
            .callee
            .get_member_expr()
            .filter(|member| member.object().get_inner_expression().is_identifier_reference());
        self.unit.flows |=
            self.depth == 0 && matches!(method.and_then(|it| it.static_property_name()), Some("push" | "unshift"));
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
        let outer = std::mem::replace(&mut self.in_parameters, true);
        walk::walk_formal_parameters(self, it);
        self.in_parameters = outer;
    }

    fn visit_function(&mut self, it: &Function<'a>, _: ScopeFlags) {
        if it.is_expression() {
            self.function_expression(it);
        } else {
            let outer = std::mem::take(&mut self.is_in_own_class);
            self.declared_function(it, it.id.as_ref().map(|id| id.span.start), Asked::Result);
            self.is_in_own_class = outer;
        }
    }

    fn visit_arrow_function_expression(&mut self, it: &ArrowFunctionExpression<'a>) {
        self.needs_of_function(it.r#async, false);
        self.signature(it.type_parameters.as_deref(), &it.params, it.return_type.as_deref());
        self.body(&it.body, ResultType::of(it.return_type.as_deref()), it.span);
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
        // A field with neither a type nor a value takes its type from the constructor: `class A { x; constructor() { this.x = 1; } }`
        let is_bare = |element: &ClassElement| match element {
            ClassElement::PropertyDefinition(field) => field.type_annotation.is_none() && field.value.is_none(),
            ClassElement::AccessorProperty(field) => field.type_annotation.is_none() && field.value.is_none(),
            _ => false,
        };
        let constructor =
            if self.file.javascript || it.body.iter().any(is_bare) { ResultType::Inferred } else { ResultType::Known };
        for element in &it.body {
            if element.accessibility() == Some(TSAccessibility::Private) {
                self.file.private_members.extend(element.static_name().map(|name| Name::of(&name)));
            }
            match element {
                ClassElement::MethodDefinition(method) => self.method(method, constructor),
                ClassElement::PropertyDefinition(field) => self.field(field),
                ClassElement::StaticBlock(block) => {
                    self.unit.flows |= self.depth == 0;
                    self.within(Level::Inferred, block.span, |scan| scan.visit_static_block(block));
                }
                _ => self.visit_class_element(element),
            }
        }
    }
}
