//! Turns a file's top-level statements into units and aliases.

use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};
use oxc_syntax::scope::ScopeFlags;
use rustc_hash::FxHashSet;

use super::assignments::showing_through;
use super::draft::{Draft, ExportStyle, FileDraft, Kind};
use super::facts::*;
use super::finish::finish;
use super::flow::{Hoisting, hoisted_by};
use super::habits::{may_narrow, shows_only_its_type};
use super::hashes::Code;
use super::lexical::{after_pragma, directive_spans, has_pragma, specifiers};
use super::scan::{Jsdoc, Scan};
use super::spelling::{dotted, entity};
use super::synonyms;
use crate::base::hash::mix;
use crate::base::source::Source;
use crate::base::text::words;
use crate::typescript::files::is_javascript;
use crate::typescript::implied_imports::jsx_runtimes;

type Label<'a> = Option<(&'a str, Span)>;

struct Extractor<'p> {
    code: Code<'p>,
    file: FileDraft,
    /// Where the statement before the current one ended.
    previous_end: u32,
    statement: Span,
    /// What the callback statements of the top level have called so far.
    called: FxHashSet<Vec<Name>>,
}

pub fn facts(path: &str, source: &Source, program: &Program, circles: Circles) -> Facts {
    let mut file = FileDraft { is_module: program.body.iter().any(marks_module), ..FileDraft::default() };
    file.scan.javascript = is_javascript(path);
    file.scan.circles = circles;
    file.scan.silenced = directive_spans(&source.text).collect();
    file.scan.silenced.extend(has_pragma(&source.text, "@ts-nocheck").then_some(0..source.text.len()));
    let code = Code::new(&source.text, &program.comments, file.scan.javascript);
    let mut extractor =
        Extractor { code, file, previous_end: 0, statement: Span::default(), called: FxHashSet::default() };
    for statement in &program.body {
        extractor.statement = statement.span();
        let units_before = extractor.file.drafts.len();
        extractor.statement(statement);
        extractor.file.synonyms.extend(synonyms::declared_by(statement));
        if extractor.file.drafts.len() == units_before {
            extractor.jsdoc_of_no_unit();
        }
        extractor.previous_end = statement.span().end;
    }
    extractor.jsdoc_types(&program.body);
    extractor.jsdoc_imports(&program.body);
    let first_token = program.directives.first().map(|it| it.span).or(program.body.first().map(GetSpan::span));
    extractor.directives(first_token.map_or(u32::MAX, |span| span.start));
    finish(extractor.file, path, source, &program.comments)
}

fn marks_module(statement: &Statement) -> bool {
    match statement {
        Statement::TSNamespaceExportDeclaration(_) => false,
        Statement::TSImportEqualsDeclaration(import) => entity(&import.module_reference).is_none(),
        _ => statement.is_module_declaration(),
    }
}

fn declared<'a>(declaration: &Declaration<'a>) -> Vec<(&'a str, Span)> {
    let label = |id: &BindingIdentifier<'a>| (id.name.as_str(), id.span);
    match declaration {
        Declaration::VariableDeclaration(list) => {
            list.declarations.iter().flat_map(|it| it.id.get_binding_identifiers()).map(label).collect()
        }
        _ => declaration.id().map(label).into_iter().collect(),
    }
}

fn inner<'s, 'a>(statement: &'s Statement<'a>) -> Option<&'s Declaration<'a>> {
    match statement {
        Statement::ExportNamedDeclaration(export) => export.declaration.as_ref(),
        _ => statement.as_declaration(),
    }
}

fn meaning_of(declaration: &Declaration) -> Meaning {
    fn holds_values(namespace: &TSModuleDeclaration) -> bool {
        match &namespace.body {
            Some(TSModuleDeclarationBody::TSModuleDeclaration(nested)) => holds_values(nested),
            Some(TSModuleDeclarationBody::TSModuleBlock(block)) => {
                block.body.iter().any(|it| inner(it).is_none_or(|it| meaning_of(it).contains(Meaning::VALUE)))
            }
            None => true,
        }
    }
    match declaration {
        Declaration::VariableDeclaration(_) | Declaration::FunctionDeclaration(_) => Meaning::VALUE,
        Declaration::TSTypeAliasDeclaration(_) | Declaration::TSInterfaceDeclaration(_) => Meaning::TYPE,
        Declaration::TSModuleDeclaration(namespace) if !holds_values(namespace) => Meaning::NAMESPACE,
        _ => Meaning::ANY,
    }
}

/// Whether, as a global, it is also a member of `globalThis` and `window`, where code can reach it without its name.
fn is_on_global_object(declaration: &Declaration) -> bool {
    match declaration {
        Declaration::VariableDeclaration(list) => list.kind.is_var(),
        Declaration::TSModuleDeclaration(_) => meaning_of(declaration).contains(Meaning::VALUE),
        Declaration::ClassDeclaration(_)
        | Declaration::TSEnumDeclaration(_)
        | Declaration::TSInterfaceDeclaration(_)
        | Declaration::TSTypeAliasDeclaration(_) => false,
        _ => true,
    }
}

/// All of a declaration but its name. An enum or a namespace has none: what it holds decides what kind of name it is.
fn blank_of(declaration: &Declaration) -> Option<Blank> {
    let (open, close) = match declaration {
        Declaration::FunctionDeclaration(_) => ("(){", "}"),
        Declaration::ClassDeclaration(_) | Declaration::TSInterfaceDeclaration(_) => ("{", "}"),
        Declaration::TSTypeAliasDeclaration(_) => ("=0", ";"),
        _ => return None,
    };
    Some(Blank { range: declaration.id()?.span.end..declaration.span().end, open: open.into(), close })
}

impl<'a> Extractor<'_> {
    fn statement(&mut self, statement: &Statement<'a>) {
        match statement {
            Statement::EmptyStatement(_) => {}
            Statement::ImportDeclaration(import) => {
                let (root, style) = self.import(&import.source, import.import_kind, import.with_clause.as_deref());
                for specifier in import.specifiers.iter().flatten() {
                    let (member, kind) = match specifier {
                        ImportDeclarationSpecifier::ImportSpecifier(named) => {
                            (Some(Name::of(&named.imported.name())), named.import_kind)
                        }
                        ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => {
                            (Some(Name::of("default")), import.import_kind)
                        }
                        ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => (None, import.import_kind),
                    };
                    let local = specifier.local();
                    self.file.alias(
                        root,
                        member.as_slice(),
                        Target::Local,
                        (&local.name, local.span),
                        mix((style, kind.is_type())),
                    );
                }
            }
            Statement::ExportAllDeclaration(export) => {
                let (root, style) = self.import(&export.source, export.export_kind, export.with_clause.as_deref());
                self.file.has_explicit_exports = true;
                match &export.exported {
                    Some(exported) => {
                        self.file.alias(root, &[], Target::Export, (&exported.name(), exported.span()), style)
                    }
                    None => self.file.alias(root, &[], |_| Target::Star, ("*", export.span), style),
                }
            }
            Statement::ExportNamedDeclaration(export) => {
                if let Some(declaration) = &export.declaration {
                    self.declaration(declaration);
                    for label in declared(declaration) {
                        self.file.export(label.0, label, ExportStyle::Declared);
                    }
                    return;
                }
                self.file.has_explicit_exports = true;
                let from = export
                    .source
                    .as_ref()
                    .map(|source| self.import(source, export.export_kind, export.with_clause.as_deref()));
                for specifier in &export.specifiers {
                    let label = (specifier.exported.name().as_str(), specifier.exported.span());
                    let is_type = specifier.export_kind.is_type() || export.export_kind.is_type();
                    match from {
                        Some((root, style)) => self.file.alias(
                            root,
                            &[Name::of(&specifier.local.name())],
                            Target::Export,
                            label,
                            mix((style, is_type)),
                        ),
                        None => self.file.export(&specifier.local.name(), label, ExportStyle::Listed { is_type }),
                    }
                }
            }
            Statement::ExportDefaultDeclaration(export) => self.default_export(export),
            Statement::TSExportAssignment(export) => {
                self.file.has_export_equals = true;
                self.unit(None, export.span, vec![Def::Whole], Kind::Other, |scan| {
                    scan.visit_ts_export_assignment(export)
                });
            }
            Statement::TSNamespaceExportDeclaration(export) => self.file.umd = Some(Name::of(&export.id.name)),
            _ => match statement.as_declaration() {
                Some(declaration) => self.declaration(declaration),
                None => self.plain_statement(statement),
            },
        }
    }

    fn plain_statement(&mut self, statement: &Statement<'a>) {
        let hoisted =
            hoisted_by(statement, if self.file.is_module { Hoisting::Variables } else { Hoisting::FunctionsToo });
        let mut called = std::mem::take(&mut self.called);
        let defs = hoisted.iter().map(|label| Def::Local(Name::of(label.0), Meaning::VALUE)).collect();
        self.unit(hoisted.first().copied(), statement.span(), defs, Kind::Mutable, |scan| {
            scan.within(Level::Inferred, statement.span(), |scan| {
                let stands_apart = scan.listed_statement(statement, &mut called);
                scan.unit.flows |= !stands_apart;
            })
        })
        .is_on_global_object = !hoisted.is_empty();
        self.called = called;
    }

    fn import(
        &mut self,
        source: &StringLiteral,
        kind: ImportOrExportKind,
        attributes: Option<&WithClause>,
    ) -> (Root, u64) {
        self.file.scan.mixed_modes |= attributes.is_some();
        let attributes = attributes.map(|clause| clause.span.source_text(self.code.text));
        self.file.imports.push(mix((source.value.as_str(), attributes, attributes.is_some() && kind.is_type())));
        (
            Root::Module(self.file.scan.specifier(&source.value)),
            mix((source.value.as_str(), kind.is_type(), attributes)),
        )
    }

    fn default_export(&mut self, export: &ExportDefaultDeclaration<'a>) {
        let (id, meaning, kind) = match &export.declaration {
            ExportDefaultDeclarationKind::Identifier(local) => {
                self.file.has_explicit_exports = true;
                return self.file.export(&local.name, ("default", local.span), ExportStyle::DefaultName);
            }
            ExportDefaultDeclarationKind::FunctionDeclaration(function) => {
                (function.id.as_ref(), Meaning::VALUE, Kind::Function)
            }
            ExportDefaultDeclarationKind::ClassDeclaration(class) => (class.id.as_ref(), Meaning::ANY, Kind::Other),
            ExportDefaultDeclarationKind::TSInterfaceDeclaration(interface) => {
                (Some(&interface.id), Meaning::TYPE, Kind::Other)
            }
            _ => (None, Meaning::ANY, Kind::Other),
        };
        let label = id.map_or(("default", Span::sized(export.span.start, 6)), |id| (id.name.as_str(), id.span));
        self.unit(Some(label), export.declaration.span(), vec![Def::Local(Name::of(label.0), meaning)], kind, |scan| {
            match (&export.declaration, export.declaration.as_expression()) {
                (ExportDefaultDeclarationKind::FunctionDeclaration(function), _) => {
                    scan.visit_function(function, ScopeFlags::Function)
                }
                (_, Some(value)) => {
                    scan.path(&dotted(value).unwrap_or_default(), Meaning::ANY, value.span());
                    initializer(scan, &[export.span.start], value);
                }
                (declaration, None) => scan.visit_export_default_declaration_kind(declaration),
            }
        });
        self.file.export(label.0, ("default", label.1), ExportStyle::Declared);
    }

    fn declaration(&mut self, declaration: &Declaration<'a>) {
        let label = declared(declaration).into_iter().next();
        match declaration {
            Declaration::VariableDeclaration(list) => {
                for variable in &list.declarations {
                    self.variable(list, variable);
                }
            }
            Declaration::TSGlobalDeclaration(global) => self.globals(&global.body.body),
            Declaration::TSModuleDeclaration(module) if label.is_none() => match &module.body {
                Some(TSModuleDeclarationBody::TSModuleBlock(block)) if self.file.is_module => {
                    self.augmentation(&module.id.name(), block)
                }
                _ => {
                    // In quotes, since `declare module "path"` makes no global named `path`.
                    self.file.merges.push(Name::of(&format!("\"{}\"", module.id.name())));
                    self.unit(None, declaration.span(), vec![Def::Global], Kind::Other, |scan| {
                        scan.visit_declaration(declaration)
                    });
                }
            },
            Declaration::TSImportEqualsDeclaration(import) => {
                let label = (import.id.name.as_str(), import.id.span);
                match (&import.module_reference, entity(&import.module_reference).as_deref()) {
                    (TSModuleReference::ExternalModuleReference(from), _) => {
                        self.file.scan.mixed_modes = true;
                        let (root, style) = self.import(&from.expression, import.import_kind, None);
                        self.file.imports.push(0);
                        self.file.alias(root, &[], Target::Local, label, !style);
                    }
                    (_, Some([root, members @ ..])) => {
                        self.file.alias(Root::Local(*root), members, Target::Local, label, 0)
                    }
                    _ => {}
                }
            }
            _ => {
                let defs =
                    label.map(|label| Def::Local(Name::of(label.0), meaning_of(declaration))).into_iter().collect();
                let kind = if matches!(declaration, Declaration::FunctionDeclaration(_)) {
                    Kind::Function
                } else {
                    Kind::Other
                };
                let draft =
                    self.unit(label, declaration.span(), defs, kind, |scan| scan.visit_declaration(declaration));
                draft.unit.blank = blank_of(declaration);
                draft.is_on_global_object = is_on_global_object(declaration);
                if kind == Kind::Function {
                    self.note_overload();
                }
            }
        }
    }

    /// The statements of `declare global`.
    fn globals(&mut self, statements: &[Statement<'a>]) {
        for statement in statements {
            let declaration = inner(statement);
            let names: Vec<Name> = declaration.into_iter().flat_map(declared).map(|label| Name::of(label.0)).collect();
            let is_seen_only_by_name = !names.is_empty() && declaration.is_some_and(|it| !is_on_global_object(it));
            let defs = if is_seen_only_by_name {
                names.iter().copied().map(Def::GlobalName).collect()
            } else {
                vec![Def::Global]
            };
            self.file.merges.extend(names);
            self.unit(None, statement.span(), defs, Kind::Other, |scan| scan.visit_statement(statement));
        }
    }

    fn augmentation(&mut self, specifier: &str, block: &TSModuleBlock<'a>) {
        let index = self.file.scan.specifier(specifier);
        self.file.imports.push(!mix(specifier));
        for statement in &block.body {
            let mut names: Vec<Name> =
                inner(statement).into_iter().flat_map(declared).map(|label| Name::of(label.0)).collect();
            self.file.merges.extend(&names);
            let mut defs: Vec<Def> = names.iter().map(|name| Def::Augment(index, *name)).collect();
            if defs.is_empty() {
                defs.push(Def::Global);
            }
            self.unit(None, statement.span(), defs, Kind::Other, |scan| {
                scan.visit_statement(statement);
                // The exports of the augmented module are in scope here.
                names.extend(scan.unit.uses.iter().filter_map(|used| match used.root {
                    Root::Local(name) => Some(name),
                    Root::Module(_) => None,
                }));
                names.iter().for_each(|name| scan.module(specifier, &[*name], Meaning::ANY, statement.span()));
            });
        }
    }

    /// A body is hidden behind its overloads only if nothing, not even a second `;`, stands between them.
    fn note_overload(&mut self) {
        if let [.., before, last] = &mut self.file.drafts[..] {
            let is_adjacent =
                before.unit.statement.end == last.unit.statement.start && before.unit.defs == last.unit.defs;
            if is_adjacent {
                last.unit.outward = mix((last.unit.outward, "overload"));
            }
        }
    }

    fn variable(&mut self, list: &VariableDeclaration<'a>, variable: &VariableDeclarator<'a>) {
        let ids = variable.id.get_binding_identifiers();
        let label = ids.first().map(|id| (id.name.as_str(), id.span));
        let defs = |meaning| ids.iter().map(|id| Def::Local(Name::of(&id.name), meaning)).collect::<Vec<_>>();
        let kind = kind_of_variable(list, variable);
        let is_pattern = !variable.id.is_binding_identifier();
        let written = if is_pattern { None } else { variable.type_annotation.as_ref() };
        let span = written.map_or(variable.span, |written| Span::new(variable.span.start, written.span.end));
        let is_exported = self.statement != list.span;
        let draft = self.unit(label, span, defs(Meaning::VALUE), kind, |scan| {
            if list.kind.is_using() {
                scan.enter_node(oxc_ast::AstKind::VariableDeclarator(variable));
            }
            scan.visit_binding_pattern(&variable.id);
            if let Some(annotation) = &variable.type_annotation {
                scan.visit_ts_type_annotation(annotation);
            }
            if let (Some(value), None) = (&variable.init, written) {
                initializer(scan, &ids.iter().map(|id| id.span.start).collect::<Vec<_>>(), value);
            }
        });
        if let (Some((_, name)), false) = (label, is_pattern) {
            // A constant without a value is an error, and hundreds of those take time to report.
            let open = if list.kind.is_const() && variable.init.is_some() { ":any=0" } else { ":any" };
            draft.unit.blank = Some(Blank { range: name.end..span.end, open: open.into(), close: "" });
        }
        draft.is_on_global_object = list.kind.is_var();
        draft.scan.takes_this |= is_pattern && draft.scan.has_member_that_takes_this;
        draft.unit.infers |= written.is_none() && kind != Kind::Function;
        // `let on = true` is a `boolean` that its initializer narrows, and `const { kind, value } = event` narrow each other.
        if written.is_none() && variable.init.is_some() && (kind == Kind::Mutable || is_pattern) {
            draft.unit.defs.extend(defs(Meaning::NARROWED));
        } else if kind == Kind::Condition {
            draft.unit.defs.extend(defs(Meaning::CONDITION));
        }
        // An exported variable takes no type from later assignments, and narrows nothing as a named condition.
        draft.unit.outward = mix((draft.unit.outward, list.kind.as_str(), list.declare, is_exported));
        if let (Some(written), Some(value)) = (written, &variable.init) {
            let defs = if may_narrow(&written.type_annotation) { defs(Meaning::NARROWED) } else { Vec::new() };
            let visit =
                |scan: &mut Scan| scan.within(Level::Inferred, value.span(), |scan| scan.visit_expression(value));
            let unit = &mut self.unit(label, value.span(), defs, Kind::Other, visit).unit;
            unit.is_initializer = true;
            unit.blank = Some(Blank { range: unit.range.clone(), open: "0 as never".into(), close: "" });
        }
    }

    fn unit(
        &mut self,
        label: Label,
        span: Span,
        defs: Vec<Def>,
        kind: Kind,
        visit: impl FnOnce(&mut Scan),
    ) -> &mut Draft {
        let statement = self.previous_end..self.statement.end;
        let comments = self.code.jsdoc(statement.clone());
        let mut scan = Scan::new(&mut self.file.scan, span);
        visit(&mut scan);
        let has_outward_jsdoc = scan.finish_with_jsdoc(&comments);
        let mut scan = scan.unit;
        let inferred = scan.inferences.iter().map(|inference| inference.range.clone());
        let outward_jsdoc = has_outward_jsdoc.then(|| self.code.hash_verbatim(&statement, inferred));
        let all_jsdoc = (!comments.is_empty()).then(|| self.code.hash_verbatim(&statement, []));
        scan.literals.extend(showing_through(&scan, self.code.text));
        let hashes = self.code.hashes(span, &mut scan);
        // A closure keeps the narrowing of a namespace's `let` only while nothing assigns it, even in sealed code.
        let assigns_own_variable = scan.assignments.iter().any(|it| scan.mutables.contains(&it.name));
        let unit = Unit {
            label: label.map(|(text, span)| (text.into(), span.start..span.end)),
            range: span.start..span.end,
            defs,
            outward: mix((if assigns_own_variable { hashes.full } else { hashes.outward }, outward_jsdoc)),
            full: mix((hashes.full, all_jsdoc)),
            infers: scan.regions.iter().any(|region| region.level == Level::Inferred) || scan.leaves_out_result,
            regions: std::mem::take(&mut scan.regions),
            inferences: std::mem::take(&mut scan.inferences),
            depends_on_order: scan.depends_on_order,
            is_initializer: false,
            statement,
            blank: None,
            has_doubtful_member: scan.has_doubtful_member,
            pinned: assigns_own_variable || scan.uses.iter().any(|used| matches!(used.root, Root::Module(_))),
        };
        self.file.drafts.push(Draft { unit, scan, kind, is_on_global_object: false });
        self.file.drafts.last_mut().expect("just pushed")
    }

    /// `/** @type {Config} */ export default config;` declares nothing, and its comment still counts.
    fn jsdoc_of_no_unit(&mut self) {
        if !self.code.jsdoc(self.previous_end..self.statement.end).is_empty() {
            self.unit(None, self.statement, vec![Def::Whole], Kind::Other, |_| {});
        }
    }

    /// Types that JSDoc declares belong to no statement, and are exported without a word.
    fn jsdoc_types(&mut self, statements: &[Statement]) {
        let mut comments = self.code.jsdoc(0..u32::MAX);
        comments.retain(Jsdoc::declares_types);
        // The compiler also resolves the imports of a comment that no statement follows.
        comments.extend(self.code.jsdoc(self.previous_end..u32::MAX));
        if comments.is_empty() {
            return;
        }
        self.file.has_jsdoc_types = true;
        (self.previous_end, self.statement) = (0, Span::default());
        let visit = |scan: &mut Scan| comments.iter().for_each(|comment| scan.jsdoc(comment.text, Span::default()));
        let hash = self.code.hash_in_place(statements, comments.iter());
        self.unit(None, Span::default(), vec![Def::Whole], Kind::Other, visit).unit.outward = hash;
    }

    /// Whether the compiler reads such a comment decides whether the file that it names is in the program.
    fn jsdoc_imports(&mut self, statements: &[Statement]) {
        let comments = self.code.jsdoc(0..u32::MAX);
        let importing = comments.iter().filter(|comment| !specifiers(comment.text).is_empty());
        self.file.imports.push(self.code.hash_in_place(statements, importing));
    }

    /// `/// <reference>` and `@jsx` count only above all code, so their place is part of what they say.
    fn directives(&mut self, first_token: u32) {
        for comment in self.code.comments {
            let text = comment.span.source_text(self.code.text);
            let is_reference = text.starts_with("///") && text.contains('<');
            if is_reference || has_pragma(text, "@jsx") {
                self.file.directives.push(mix((text, comment.span.end <= first_token)));
                self.file.has_references |= is_reference;
                after_pragma(text, "@jsx").for_each(|pragma| self.jsx_pragma(pragma));
            }
        }
    }

    /// `@jsx h` and `@jsxImportSource ui` name what each element of this file uses.
    fn jsx_pragma(&mut self, pragma: &str) {
        let (kind, value) = pragma.split_once(char::is_whitespace).unwrap_or_default();
        let value = value.split_whitespace().next().unwrap_or_default().trim_end_matches("*/");
        let mut runtimes =
            |package: &str| jsx_runtimes(package).map(|runtime| Root::Module(self.file.scan.specifier(&runtime)));
        let roots = match &*kind.to_ascii_lowercase() {
            "importsource" => runtimes(value).to_vec(),
            "runtime" => runtimes("react").to_vec(),
            _ => words(value).take(1).map(|factory| Root::Local(Name::of(factory))).collect(),
        };
        for root in roots {
            self.file.alias(root, &[], |_| Target::Local(Name::JSX), ("JSX", Span::default()), 0);
        }
    }
}

fn kind_of_variable(list: &VariableDeclaration, variable: &VariableDeclarator) -> Kind {
    match variable.init.as_ref().map(Expression::get_inner_expression) {
        _ if list.kind != VariableDeclarationKind::Const => Kind::Mutable,
        Some(value) if value.is_function() => Kind::Function,
        Some(Expression::ObjectExpression(_) | Expression::ArrayExpression(_) | Expression::NewExpression(_))
        | None => Kind::Other,
        Some(_) if variable.type_annotation.is_some() && variable.id.is_binding_identifier() => Kind::Other,
        Some(_) => Kind::Condition,
    }
}

/// The value from which the names at `names` take their types.
fn initializer(scan: &mut Scan, names: &[u32], value: &Expression) {
    match names {
        _ if !shows_only_its_type(value) => scan.visit_expression(value),
        [name] if value.without_parentheses().is_function() => scan.untyped_value(Some(*name), value),
        _ => {
            for name in names {
                scan.inference(Some(*name), Asked::Type, value.span());
            }
            scan.within(Level::Inferred, value.span(), |scan| scan.visit_expression(value));
        }
    }
}
