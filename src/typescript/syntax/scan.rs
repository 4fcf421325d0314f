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

use super::facts::{Level, Meaning, Members, Name, Needs, Region, Root, Use};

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

/// What is collected over one unit.
#[derive(Default)]
pub struct UnitScan {
    pub uses: Vec<Use>,
    pub regions: Vec<Region>,
    /// Texts whose white space matters, and facts about sealed code that show through, each with its level.
    pub literals: Vec<(Level, u64)>,
    pub assigned: Vec<Name>,
    /// The `f` of each `f.x = ...` outside a function.
    pub extended: Vec<Name>,
    /// The `x` of each type `typeof x` outside sealed code.
    pub queried: Vec<Name>,
    /// It takes part in the control flow of the top level.
    pub flows: bool,
    pub unprintable: bool,
    pub takes_this: bool,
    pub ambiguous_types: u32,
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
    this_count: u32,
    callee: Span,
}

pub fn name(text: &str) -> Name {
    Name::of(text)
}

/// `a.b.c` as its names, if it is nothing but names.
pub fn dotted<'a>(mut expression: &Expression<'a>) -> Option<Vec<Name>> {
    let mut names = Vec::new();
    while let Expression::StaticMemberExpression(member) = expression {
        names.push(name(&member.property.name));
        expression = &member.object;
    }
    let Expression::Identifier(root) = expression else { return None };
    names.push(name(&root.name));
    names.reverse();
    Some(names)
}

pub fn qualified(mut at: &TSTypeName) -> Vec<Name> {
    let mut names = Vec::new();
    loop {
        match at {
            TSTypeName::QualifiedName(outer) => {
                names.push(name(&outer.right.name));
                at = &outer.left;
            }
            TSTypeName::IdentifierReference(root) => break names.push(name(&root.name)),
            TSTypeName::ThisExpression(_) => return Vec::new(),
        }
    }
    names.reverse();
    names
}

fn leftmost<'e, 'a>(mut expression: &'e Expression<'a>) -> &'e Expression<'a> {
    while let Some(member) = expression.get_inner_expression().as_member_expression() {
        expression = member.object();
    }
    expression.get_inner_expression()
}

fn literal_text<'a>(expression: &Expression<'a>) -> Option<&'a str> {
    match expression {
        Expression::StringLiteral(text) => Some(text.value.as_str()),
        Expression::TemplateLiteral(text) => text.single_quasi().map(|text| text.as_str()),
        _ => None,
    }
}

impl<'s> Scan<'s> {
    pub fn new(file: &'s mut FileScan) -> Self {
        let unit = UnitScan::default();
        Self {
            file,
            unit,
            level: Level::Outward,
            depth: 0,
            in_open_body: false,
            in_parameters: false,
            this_count: 0,
            callee: Span::default(),
        }
    }

    pub fn record(&mut self, root: Root, members: &[Name], meaning: Meaning, span: Span) {
        let (members, whole) = Members::fit(members.iter().copied());
        // In JavaScript a value can stand for a type.
        let meaning = if whole && !self.file.javascript { meaning } else { Meaning::ANY };
        let (level, called) = (self.level, span == self.callee);
        self.unit.uses.push(Use { root, members, meaning, level, called, unit: 0, start: span.start, end: span.end });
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
            self.unit.regions.push(Region { range: span.start..span.end, level });
        }
        visit(self);
        self.level = outer;
    }

    fn body<'a>(&mut self, body: &FunctionBody<'a>, sealed: bool, function: Span) {
        // The checker threads control flow through a function that is called on the spot.
        let immediate = function == self.callee;
        self.unit.flows |= immediate && self.depth == 0;
        let (outer, this_before) = ((self.depth, self.in_open_body), self.this_count);
        self.depth += u32::from(!immediate);
        self.in_open_body |= !sealed || immediate;
        let level = if self.in_open_body { Level::Inferred } else { Level::Sealed };
        self.within(level, body.span, |scan| scan.visit_function_body(body));
        (self.depth, self.in_open_body) = outer;
        // Whether a function mentions `this` decides when its type is inferred within a call.
        if self.level == Level::Inferred {
            self.unit.literals.push((self.level, u64::from(self.this_count > this_before)));
        }
    }

    fn function<'a>(&mut self, it: &Function<'a>, sealed: bool) {
        self.generator(it.r#async, it.generator);
        it.this_param.iter().for_each(|this| self.visit_ts_this_parameter(this));
        self.signature(it.type_parameters.as_deref(), &it.params, it.return_type.as_deref());
        if let Some(body) = &it.body {
            self.body(body, sealed, it.span);
        }
    }

    fn signature<'a>(
        &mut self,
        generics: Option<&TSTypeParameterDeclaration<'a>>,
        parameters: &FormalParameters<'a>,
        result: Option<&TSTypeAnnotation<'a>>,
    ) {
        generics.into_iter().for_each(|generics| self.visit_ts_type_parameter_declaration(generics));
        self.visit_formal_parameters(parameters);
        result.into_iter().for_each(|result| self.visit_ts_type_annotation(result));
    }

    fn generator(&mut self, is_async: bool, is_generator: bool) {
        self.file.needs.set(Needs::ES2015, self.file.needs.contains(Needs::ES2015) || is_async || is_generator);
        if is_async && is_generator {
            self.file.needs |= Needs::ASYNC_ITERATION;
        }
    }

    /// A declaration file prints a private member without its type, which `x["member"]` still sees.
    fn private(&mut self, private: bool, visit: impl FnOnce(&mut Self)) {
        let (uses, regions) = (self.unit.uses.len(), self.unit.regions.len());
        visit(self);
        let open = |used: &Use| used.level < Level::Sealed;
        self.unit.unprintable |= private
            && self.level < Level::Sealed
            && (self.unit.uses[uses..].iter().any(open)
                || self.unit.regions[regions..].iter().any(|part| part.level == Level::Inferred));
    }

    fn field<'a>(&mut self, it: &PropertyDefinition<'a>) {
        self.visit_decorators(&it.decorators);
        self.visit_property_key(&it.key);
        it.type_annotation.iter().for_each(|written| self.visit_ts_type_annotation(written));
        if let Some(value) = &it.value {
            let level = if it.type_annotation.is_some() { Level::Sealed } else { Level::Outward };
            self.depth += 1;
            self.within(level, value.span(), |scan| scan.visit_expression(value));
            self.depth -= 1;
        }
    }

    fn import_type<'a>(&mut self, it: &TSImportType<'a>, meaning: Meaning) {
        let (mut members, mut at) = (Vec::new(), it.qualifier.as_ref());
        while let Some(qualifier) = at {
            let (last, before) = match qualifier {
                TSImportTypeQualifier::Identifier(only) => (&only.name, None),
                TSImportTypeQualifier::QualifiedName(outer) => (&outer.right.name, Some(&outer.left)),
            };
            members.push(name(last));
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
                return self.unit.assigned.push(name(&root.name));
            }
            (_, Some(member), _) => (leftmost(member.object()), true),
            (.., Some(cast)) => (leftmost(cast), false),
            _ => return,
        };
        let Expression::Identifier(root) = root else { return };
        self.file.assigns_exports |= member && matches!(root.name.as_str(), "module" | "exports");
        if !member {
            self.unit.assigned.push(name(&root.name));
        } else if self.depth == 0 {
            self.unit.extended.push(name(&root.name));
        }
    }

    fn literal(&mut self, text: &str) {
        self.unit.literals.push((self.level, crate::base::hash::hash(text.as_bytes())));
    }
}

impl<'a> Visit<'a> for Scan<'_> {
    fn enter_node(&mut self, kind: AstKind<'a>) {
        match kind {
            AstKind::StringLiteral(text) => self.literal(&text.value),
            AstKind::TemplateElement(text) => self.literal(&text.value.raw),
            AstKind::ComputedMemberExpression(member) => {
                self.file.quoted_keys.extend(literal_text(&member.expression).map(name))
            }
            AstKind::FormalParameter(it) if it.accessibility == Some(TSAccessibility::Private) => {
                self.file.private_members.extend(it.pattern.get_identifier_name().map(|it| name(&it)));
            }
            AstKind::ThisExpression(_) => self.this_count += 1,
            AstKind::TSThisParameter(_) => self.unit.takes_this |= self.level < Level::Sealed && !self.in_parameters,
            AstKind::TSAnyKeyword(_) | AstKind::TSLiteralType(_) => {
                self.unit.ambiguous_types += u32::from(self.level == Level::Outward)
            }
            AstKind::Class(_) | AstKind::TSEnumDeclaration(_) | AstKind::TSInterfaceDeclaration(_) => {
                self.unit.unprintable |= self.level == Level::Inferred;
            }
            AstKind::SequenceExpression(_) => self.unit.flows |= self.depth == 0,
            AstKind::AwaitExpression(_) => self.file.top_level_await |= self.depth == 0,
            AstKind::MetaProperty(meta) => self.file.import_meta |= meta.meta.name == "import",
            AstKind::AssignmentTargetPropertyIdentifier(target) => self.unit.assigned.push(name(&target.binding.name)),
            AstKind::ObjectAssignmentTarget(_) => self.unit.flows |= self.depth == 0,
            AstKind::ForOfStatement(each) => {
                self.generator(each.r#await, true);
                self.file.top_level_await |= each.r#await && self.depth == 0;
            }
            AstKind::ArrayPattern(_) | AstKind::ArrayAssignmentTarget(_) | AstKind::SpreadElement(_) => {
                self.file.needs |= Needs::ES2015
            }
            AstKind::VariableDeclarator(variable) if variable.kind.is_using() => self.file.needs |= Needs::DISPOSAL,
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
            AstKind::ExportSpecifier(export) => self.path(&[name(&export.local.name())], Meaning::ANY, export.span),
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
        self.path(&[name(&it.name)], Meaning::VALUE, it.span);
    }

    fn visit_static_member_expression(&mut self, it: &StaticMemberExpression<'a>) {
        // A long chain of calls is walked once: the search stops at the first part that is not a name.
        match dotted(&it.object) {
            Some(mut names) => {
                names.push(name(&it.property.name));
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
            self.unit.extended.push(name(&root.name));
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
                self.path(&[name(&root.name), name(&it.property.name)], Meaning::VALUE, it.span);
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
                self.unit.queried.extend(names.first().filter(|_| self.level < Level::Sealed));
                self.path(&names, Meaning::VALUE, it.span());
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
        self.function(it, it.return_type.is_some());
    }

    fn visit_arrow_function_expression(&mut self, it: &ArrowFunctionExpression<'a>) {
        self.generator(it.r#async, false);
        self.signature(it.type_parameters.as_deref(), &it.params, it.return_type.as_deref());
        self.body(&it.body, it.return_type.is_some(), it.span);
    }

    fn visit_class_body(&mut self, it: &ClassBody<'a>) {
        // A field with neither a type nor a value takes its type from the constructor.
        let constructor_infers = self.file.javascript
            || it.body.iter().any(|element| match element {
                ClassElement::PropertyDefinition(field) => field.type_annotation.is_none() && field.value.is_none(),
                ClassElement::AccessorProperty(field) => field.type_annotation.is_none() && field.value.is_none(),
                _ => false,
            });
        for element in &it.body {
            let private = element.accessibility() == Some(TSAccessibility::Private);
            self.file.private_members.extend(element.static_name().filter(|_| private).map(|it| name(&it)));
            self.unit.unprintable |= private && constructor_infers && self.level < Level::Sealed;
            self.private(private, |scan| match element {
                ClassElement::MethodDefinition(method) => {
                    scan.visit_decorators(&method.decorators);
                    scan.visit_property_key(&method.key);
                    let sealed = match method.kind {
                        MethodDefinitionKind::Constructor => !constructor_infers,
                        MethodDefinitionKind::Set => !scan.file.javascript,
                        _ => method.value.return_type.is_some(),
                    };
                    let typed_privately =
                        method.value.params.items.iter().any(|it| it.accessibility == Some(TSAccessibility::Private));
                    scan.private(typed_privately, |scan| scan.function(&method.value, sealed));
                }
                ClassElement::PropertyDefinition(field) => scan.field(field),
                ClassElement::StaticBlock(block) => {
                    scan.unit.flows |= scan.depth == 0;
                    scan.within(Level::Inferred, block.span, |scan| scan.visit_static_block(block));
                }
                _ => scan.visit_class_element(element),
            });
        }
    }
}

/// The `a.b` of `import x = a.b`.
pub fn entity(reference: &TSModuleReference) -> Option<Vec<Name>> {
    match reference {
        TSModuleReference::ExternalModuleReference(_) => None,
        TSModuleReference::IdentifierReference(root) => Some(vec![name(&root.name)]),
        TSModuleReference::QualifiedName(outer) => {
            Some([qualified(&outer.left), vec![name(&outer.right.name)]].concat())
        }
    }
}
