//! Turns a file's top-level statements into units and aliases.

use std::ops::Range;

use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};
use oxc_syntax::scope::ScopeFlags;
use rustc_hash::FxHashSet;

use super::facts::*;
use super::flow::{self, Draft, Kind};
use super::lexical;
use super::scan::{FileScan, Scan, dotted, entity, name};
use crate::base::hash::hash;
use crate::base::hash::mix;
use crate::base::source::Source;
use crate::base::text::words;
use crate::typescript::files::{is_declaration, is_javascript};

type Label<'a> = Option<(&'a str, Span)>;

/// The facts of a file that is not read by name: one unit, which uses all of each module and defines everything.
pub fn opaque(source: &Source, specifiers: &[&str], global: bool) -> Facts {
    let mut file = FileScan::default();
    let mut scan = Scan::new(&mut file);
    specifiers.iter().for_each(|text| scan.module(text, &[], Meaning::ANY, Span::default()));
    scan.path(&[Name::JSX], Meaning::ANY, Span::default());
    let mut uses = scan.unit.uses;
    uses.sort_by_key(|used| used.root);
    let defs = if global { vec![Def::Whole, Def::Global] } else { vec![Def::Whole] };
    let (range, hash) = (0..source.text.len() as u32, source.hash);
    Facts {
        source: source.clone(),
        parsed: true,
        script: false,
        umd: false,
        opaque: true,
        jsx: global,
        mixed_modes: true,
        loads_dynamically: false,
        needs: if global { Needs::all() } else { Needs::empty() },
        header: 0,
        shape: 0,
        links: mix(specifiers),
        specifiers: file.specifiers,
        units: vec![Unit { range, defs, outward: hash, inferred: hash, full: hash, ..Unit::default() }],
        uses,
        aliases: Vec::new(),
        merges: if global { vec![Name::default()] } else { Vec::new() },
        takes_this: Vec::new(),
        private_members: Vec::new(),
        quoted_keys: Vec::new(),
        aliases_by_target: Vec::new(),
        declarers: Vec::new(),
    }
    .indexed()
}

struct Extractor<'p> {
    text: &'p str,
    comments: &'p [Comment],
    file: FileScan,
    drafts: Vec<Draft>,
    aliases: Vec<Alias>,
    merges: Vec<Name>,
    /// It has import or export syntax.
    module: bool,
    /// Its imports and re-exports in order, for the order in which they bring files into the program.
    imports: Vec<u64>,
    explicit_exports: bool,
    export_equals: bool,
    umd: Option<Name>,
    /// Where the statement before the current one ended.
    previous_end: u32,
    statement: Span,
}

pub fn facts(file: &str, source: &Source, program: &Program) -> Facts {
    let mut scan = FileScan::default();
    scan.javascript = is_javascript(file);
    let mut extractor = Extractor {
        text: &source.text,
        comments: &program.comments,
        file: scan,
        drafts: Vec::new(),
        aliases: Vec::new(),
        merges: Vec::new(),
        module: program.body.iter().any(marks_module),
        imports: Vec::new(),
        explicit_exports: false,
        export_equals: false,
        umd: None,
        previous_end: 0,
        statement: Span::default(),
    };
    for statement in &program.body {
        extractor.statement = statement.span();
        extractor.statement(statement);
        extractor.previous_end = statement.span().end;
    }
    extractor.finish(file, source)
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

/// All of a declaration but its name. An enum or a namespace has none: what it holds decides what kind of name it is.
fn blank_of(declaration: &Declaration) -> Option<Blank> {
    let (open, close) = match declaration {
        Declaration::FunctionDeclaration(_) => ("(){", "}"),
        Declaration::ClassDeclaration(_) | Declaration::TSInterfaceDeclaration(_) => ("{", "}"),
        Declaration::TSTypeAliasDeclaration(_) => ("=0", ";"),
        _ => return None,
    };
    Some(Blank { range: declaration.id()?.span.end..declaration.span().end, open, close })
}

/// Whether an initializer can leave a variable of this type narrower than it is written.
fn may_narrow(written: &TSType) -> bool {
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

/// Enums and template types evaluate constants across files, and a declaration file shows no such value.
fn initializer_level(value: &Expression) -> Level {
    use Expression::*;
    match value.without_parentheses() {
        ObjectExpression(_)
        | ArrayExpression(_)
        | CallExpression(_)
        | NewExpression(_)
        | AwaitExpression(_)
        | JSXElement(_)
        | ConditionalExpression(_)
        | TSSatisfiesExpression(_) => Level::Inferred,
        _ => Level::Outward,
    }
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
                            (Some(name(&named.imported.name())), named.import_kind)
                        }
                        ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => {
                            (Some(name("default")), import.import_kind)
                        }
                        ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => (None, import.import_kind),
                    };
                    let local = specifier.local();
                    self.alias(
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
                self.explicit_exports = true;
                match &export.exported {
                    Some(exported) => self.alias(root, &[], Target::Export, (&exported.name(), exported.span()), style),
                    None => self.alias(root, &[], |_| Target::Star, ("*", export.span), style),
                }
            }
            Statement::ExportNamedDeclaration(export) => {
                if let Some(declaration) = &export.declaration {
                    self.declaration(declaration);
                    return declared(declaration).into_iter().for_each(|label| self.export(label.0, label, 0));
                }
                self.explicit_exports = true;
                let from = export
                    .source
                    .as_ref()
                    .map(|source| self.import(source, export.export_kind, export.with_clause.as_deref()));
                for specifier in &export.specifiers {
                    let label = (specifier.exported.name().as_str(), specifier.exported.span());
                    let kind = u64::from(specifier.export_kind.is_type() || export.export_kind.is_type());
                    match from {
                        Some((root, style)) => {
                            self.alias(root, &[name(&specifier.local.name())], Target::Export, label, style ^ kind)
                        }
                        None => self.export(&specifier.local.name(), label, kind),
                    }
                }
            }
            Statement::ExportDefaultDeclaration(export) => self.default_export(export),
            Statement::TSExportAssignment(export) => {
                self.export_equals = true;
                self.unit(None, export.span, vec![Def::Whole], Kind::Other, |scan| {
                    scan.visit_ts_export_assignment(export)
                });
            }
            Statement::TSNamespaceExportDeclaration(export) => self.umd = Some(name(&export.id.name)),
            _ => match statement.as_declaration() {
                Some(declaration) => self.declaration(declaration),
                None => {
                    let visit = |scan: &mut Scan| {
                        scan.within(Level::Inferred, statement.span(), |scan| scan.visit_statement(statement))
                    };
                    let hoisted = flow::hoisted(statement, !self.module);
                    let defs = hoisted.iter().map(|label| Def::Local(name(label.0), Meaning::VALUE)).collect();
                    self.unit(hoisted.first().copied(), statement.span(), defs, Kind::Mutable, visit).scan.flows = true;
                }
            },
        }
    }

    fn import(
        &mut self,
        source: &StringLiteral,
        kind: ImportOrExportKind,
        attributes: Option<&WithClause>,
    ) -> (Root, u64) {
        self.file.mixed_modes |= attributes.is_some();
        let attributes = attributes.map(|clause| clause.span.source_text(self.text));
        self.imports.push(mix((source.value.as_str(), attributes, attributes.is_some() && kind.is_type())));
        (Root::Module(self.file.specifier(&source.value)), mix((source.value.as_str(), kind.is_type(), attributes)))
    }

    fn alias(
        &mut self,
        root: Root,
        members: &[Name],
        to: impl Fn(Name) -> Target,
        (label, span): (&str, Span),
        style: u64,
    ) {
        let local = matches!(root, Root::Local(_)).then_some(root);
        let (signature, members) = (mix((local, members, style)), Members::fit(members.iter().copied()).0);
        self.aliases.push(Alias {
            root,
            members,
            to: to(name(label)),
            label: label.into(),
            range: span.start..span.end,
            signature,
        });
    }

    fn export(&mut self, local: &str, label: (&str, Span), style: u64) {
        self.alias(Root::Local(name(local)), &[], Target::Export, label, style);
    }

    fn default_export(&mut self, export: &ExportDefaultDeclaration<'a>) {
        let (id, meaning, kind) = match &export.declaration {
            ExportDefaultDeclarationKind::Identifier(local) => {
                self.explicit_exports = true;
                return self.export(&local.name, ("default", local.span), 2);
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
        self.unit(
            Some(label),
            export.declaration.span(),
            vec![Def::Local(name(label.0), meaning)],
            kind,
            |scan| match (&export.declaration, export.declaration.as_expression()) {
                (ExportDefaultDeclarationKind::FunctionDeclaration(function), _) => {
                    scan.visit_function(function, ScopeFlags::Function)
                }
                (_, Some(value)) => {
                    scan.path(&dotted(value).unwrap_or_default(), Meaning::ANY, value.span());
                    scan.within(initializer_level(value), value.span(), |scan| scan.visit_expression(value));
                }
                (declaration, None) => scan.visit_export_default_declaration_kind(declaration),
            },
        );
        self.export(label.0, ("default", label.1), 0);
    }

    fn declaration(&mut self, declaration: &Declaration<'a>) {
        let label = declared(declaration).into_iter().next();
        match declaration {
            Declaration::VariableDeclaration(list) => {
                list.declarations.iter().for_each(|variable| self.variable(list, variable))
            }
            Declaration::TSGlobalDeclaration(global) => self.global(declaration, &global.body.body),
            Declaration::TSModuleDeclaration(module) if label.is_none() => match &module.body {
                Some(TSModuleDeclarationBody::TSModuleBlock(block)) if self.module => {
                    self.augmentation(&module.id.name(), block)
                }
                _ => {
                    self.merges.push(name(&module.id.name()));
                    self.global(declaration, &[]);
                }
            },
            Declaration::TSImportEqualsDeclaration(import) => {
                let label = (import.id.name.as_str(), import.id.span);
                match (&import.module_reference, entity(&import.module_reference).as_deref()) {
                    (TSModuleReference::ExternalModuleReference(from), _) => {
                        self.file.mixed_modes = true;
                        let (root, style) = self.import(&from.expression, import.import_kind, None);
                        self.imports.push(0);
                        self.alias(root, &[], Target::Local, label, !style);
                    }
                    (_, Some([root, members @ ..])) => self.alias(Root::Local(*root), members, Target::Local, label, 0),
                    _ => {}
                }
            }
            _ => {
                let defs = label.map(|label| Def::Local(name(label.0), meaning_of(declaration))).into_iter().collect();
                let kind = if matches!(declaration, Declaration::FunctionDeclaration(_)) {
                    Kind::Function
                } else {
                    Kind::Other
                };
                let draft =
                    self.unit(label, declaration.span(), defs, kind, |scan| scan.visit_declaration(declaration));
                draft.unit.blank = blank_of(declaration);
            }
        }
    }

    fn global(&mut self, declaration: &Declaration<'a>, body: &[Statement<'a>]) {
        self.merges.extend(body.iter().filter_map(inner).flat_map(declared).map(|label| name(label.0)));
        self.unit(None, declaration.span(), vec![Def::Global], Kind::Other, |scan| scan.visit_declaration(declaration));
    }

    fn augmentation(&mut self, specifier: &str, block: &TSModuleBlock<'a>) {
        let index = self.file.specifier(specifier);
        self.imports.push(!mix(specifier));
        for statement in &block.body {
            let mut names: Vec<Name> =
                inner(statement).into_iter().flat_map(declared).map(|label| name(label.0)).collect();
            self.merges.extend(&names);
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

    fn variable(&mut self, list: &VariableDeclaration<'a>, variable: &VariableDeclarator<'a>) {
        let ids = variable.id.get_binding_identifiers();
        let label = ids.first().map(|id| (id.name.as_str(), id.span));
        let defs = |meaning| ids.iter().map(|id| Def::Local(name(&id.name), meaning)).collect::<Vec<_>>();
        let kind = match variable.init.as_ref().map(Expression::get_inner_expression) {
            _ if list.kind != VariableDeclarationKind::Const => Kind::Mutable,
            Some(value) if value.is_function() => Kind::Function,
            Some(Expression::ObjectExpression(_) | Expression::ArrayExpression(_) | Expression::NewExpression(_))
            | None => Kind::Other,
            Some(_) if variable.type_annotation.is_some() && variable.id.is_binding_identifier() => Kind::Other,
            Some(_) => Kind::Condition,
        };
        let written = variable.type_annotation.as_ref().filter(|_| variable.id.is_binding_identifier());
        let span = written.map_or(variable.span, |written| Span::new(variable.span.start, written.span.end));
        let exported = self.statement != list.span;
        let draft = self.unit(label, span, defs(Meaning::VALUE), kind, |scan| {
            if list.kind.is_using() {
                scan.enter_node(oxc_ast::AstKind::VariableDeclarator(variable));
            }
            scan.visit_binding_pattern(&variable.id);
            variable.type_annotation.iter().for_each(|written| scan.visit_ts_type_annotation(written));
            if let Some(value) = variable.init.as_ref().filter(|_| written.is_none()) {
                scan.within(initializer_level(value), value.span(), |scan| scan.visit_expression(value));
                scan.unit.ambiguous_types += u32::from(value.is_literal());
            }
        });
        let only_name = label.filter(|_| variable.id.is_binding_identifier());
        draft.unit.blank = only_name.map(|(_, name)| Blank { range: name.end..span.end, open: ":any", close: "" });
        draft.unit.infers |= written.is_none() && kind != Kind::Function;
        // `let on = true` is a `boolean` that its initializer narrows.
        if written.is_none() && variable.init.is_some() && (kind == Kind::Mutable || only_name.is_none()) {
            draft.unit.defs.extend(defs(Meaning::NARROWED));
        }
        // An exported variable takes no type from later assignments, and narrows nothing as a named condition.
        draft.unit.outward = mix((draft.unit.outward, list.kind.as_str(), list.declare, exported));
        if let (Some(written), Some(value)) = (written, &variable.init) {
            let defs = if may_narrow(&written.type_annotation) { defs(Meaning::NARROWED) } else { Vec::new() };
            let visit =
                |scan: &mut Scan| scan.within(Level::Inferred, value.span(), |scan| scan.visit_expression(value));
            let unit = &mut self.unit(label, value.span(), defs, Kind::Other, visit).unit;
            (unit.is_initializer, unit.blank) = (true, Some(Blank::expression(unit.range.clone())));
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
        let jsdoc: Vec<&str> = self.jsdoc(self.previous_end..self.statement.end).collect();
        let mut scan = Scan::new(&mut self.file);
        visit(&mut scan);
        jsdoc.iter().for_each(|comment| scan_jsdoc(&mut scan, comment));
        let mut scan = scan.unit;
        let hash_without = |hidden: Option<Level>| {
            let shown = |level: &Level| hidden.is_none_or(|hidden| *level < hidden);
            let cuts = scan.regions.iter().filter(|region| !shown(&region.level)).map(|region| region.range.clone());
            let literals: Vec<u64> = scan.literals.iter().filter(|it| shown(&it.0)).map(|it| it.1).collect();
            mix((self.hash_code(span, cuts), literals, &jsdoc))
        };
        let full = hash_without(None);
        let has = |level| scan.regions.iter().any(|region| region.level == level);
        let inferred = if has(Level::Sealed) { hash_without(Some(Level::Sealed)) } else { full };
        let unit = Unit {
            label: label.map(|(text, span)| (text.into(), span.start..span.end)),
            range: span.start..span.end,
            defs,
            outward: if has(Level::Inferred) { hash_without(Some(Level::Inferred)) } else { inferred },
            inferred,
            full,
            infers: has(Level::Inferred),
            regions: std::mem::take(&mut scan.regions),
            unprintable: scan.unprintable,
            ambiguous_types: scan.ambiguous_types,
            is_initializer: false,
            statement: self.previous_end..self.statement.end,
            blank: None,
            pinned: scan.uses.iter().any(|used| matches!(used.root, Root::Module(_))),
        };
        self.drafts.push(Draft { unit, scan, kind });
        self.drafts.last_mut().expect("just pushed")
    }
}

fn scan_jsdoc(scan: &mut Scan, comment: &str) {
    words(comment).for_each(|word| scan.path(&[name(word)], Meaning::ANY, Span::default()));
    lexical::specifiers(comment).into_iter().for_each(|text| scan.module(text, &[], Meaning::ANY, Span::default()));
}

impl<'p> Extractor<'p> {
    fn comments_in(&self, range: Range<u32>) -> &'p [Comment] {
        let from = &self.comments[self.comments.partition_point(|comment| comment.span.start < range.start)..];
        &from[..from.partition_point(|comment| comment.span.end <= range.end)]
    }

    /// The comments that can hold types.
    fn jsdoc(&self, range: Range<u32>) -> impl Iterator<Item = &'p str> + use<'p> {
        let (text, comments) = (self.text, self.comments_in(if self.file.javascript { range } else { 0..0 }));
        comments
            .iter()
            .map(move |comment| comment.span.source_text(text))
            .filter(|it| it.starts_with("/**") && it.contains('@'))
    }

    /// Hashes `span` without `cuts` and comments. Each run of white space counts as one space or one line end.
    fn hash_code(&self, span: Span, cuts: impl Iterator<Item = Range<u32>>) -> u64 {
        let comments = self.comments_in(span.start..span.end).iter();
        let blank = |comment: &Comment| if comment.is_multiline_block() { b'\n' } else { b' ' };
        let mut gaps: Vec<_> =
            comments.map(|it| (it.span.start..it.span.end, blank(it))).chain(cuts.map(|cut| (cut, 0))).collect();
        gaps.sort_by_key(|(gap, _)| (gap.start, std::cmp::Reverse(gap.end)));
        gaps.push((span.end..span.end, 0));
        let (mut code, mut at) = (Vec::<u8>::with_capacity(256), span.start);
        for (gap, filler) in gaps {
            if gap.start < at {
                continue;
            }
            for &byte in self.text.as_bytes()[at as usize..gap.start as usize].iter().chain([&filler]) {
                let blank = if byte == b'\n' || byte == b'\r' { b'\n' } else { b' ' };
                match code.last_mut() {
                    _ if !byte.is_ascii_whitespace() => code.push(byte),
                    Some(last @ (b' ' | b'\n')) => *last = blank.min(*last),
                    _ => code.push(blank),
                }
            }
            at = gap.end;
        }
        hash(&code)
    }

    /// Types that JSDoc declares belong to no statement, and are exported without a word.
    fn jsdoc_types(&mut self) -> bool {
        let declares =
            |comment: &&str| ["@typedef", "@callback", "@import", "@enum"].iter().any(|tag| comment.contains(tag));
        let comments: Vec<&str> = self.jsdoc(0..u32::MAX).filter(declares).collect();
        // The compiler also resolves the imports of a comment that no statement follows.
        let loose: Vec<&str> = self.jsdoc(self.previous_end..u32::MAX).collect();
        self.file.mixed_modes |= self.file.javascript;
        if comments.is_empty() && loose.is_empty() {
            return false;
        }
        (self.previous_end, self.statement) = (0, Span::default());
        let visit = |scan: &mut Scan| comments.iter().chain(&loose).for_each(|comment| scan_jsdoc(scan, comment));
        let unit = &mut self.unit(None, Span::default(), vec![Def::Whole], Kind::Other, visit).unit;
        unit.outward = mix((&comments, &loose));
        true
    }

    fn finish(mut self, file: &str, source: &Source) -> Facts {
        let directives = self.comments.iter().map(|comment| comment.span.source_text(self.text));
        let directives: Vec<&str> =
            directives.filter(|it| it.contains("@jsx") || (it.starts_with("///") && it.contains('<'))).collect();
        let jsdoc_types = self.jsdoc_types();
        let mut locals: FxHashSet<Name> = self.drafts.iter().flat_map(|draft| draft.unit.declared()).collect();
        let declared: Vec<(Box<str>, Range<u32>)> =
            self.drafts.iter().filter_map(|draft| draft.unit.label.clone()).collect();
        if is_declaration(file) && self.module && !self.explicit_exports {
            declared.iter().for_each(|(label, at)| self.export(label, (label, Span::new(at.start, at.end)), 0));
        }
        let javascript = self.file.javascript;
        let commonjs = javascript && (self.file.assigns_exports || (self.file.requires && !self.module));
        let script = !self.module && !commonjs;
        if script {
            self.merges.extend(&locals);
        }
        locals.extend(
            self.aliases.iter().filter_map(|alias| if let Target::Local(name) = alias.to { Some(name) } else { None }),
        );
        self.jsx_pragmas(&directives);
        for draft in self.drafts.iter_mut().filter(|_| javascript) {
            let outside = |root: &Name| !locals.contains(root) && ![name("module"), name("exports")].contains(root);
            // In JavaScript an assignment can declare: a member of a global, or an export.
            if script || draft.scan.extended.iter().any(outside) {
                draft.unit.defs.push(Def::Global);
                self.merges.push(Name::default());
            }
            if commonjs {
                draft.unit.defs.push(Def::Whole);
            }
        }
        self.merge_meanings();
        let narrowed = flow::connect(&mut self.drafts, javascript);
        let (mut units, mut uses, mut takes_this) = (Vec::new(), Vec::new(), Vec::new());
        for Draft { mut unit, scan, .. } in self.drafts {
            // A name that stops being declared here now means a global, with no change to the text that uses it.
            let is_local = |used: &Use| if let Root::Local(name) = used.root { locals.contains(&name) } else { true };
            let binding = |level| scan.uses.iter().filter(|used| used.level == level).map(is_local).collect::<Vec<_>>();
            unit.outward = mix((unit.outward, binding(Level::Outward)));
            unit.inferred = mix((unit.inferred, binding(Level::Inferred)));
            let special = |used: &Use| matches!(used.root, Root::Local(name) if name == Name::FLOW || name == Name::JSX || narrowed.contains(&name));
            uses.extend(
                scan.uses
                    .iter()
                    .filter(|used| is_local(used) || special(used))
                    .map(|used| Use { unit: units.len() as u32, ..*used }),
            );
            takes_this.extend(unit.declared().filter(|_| scan.takes_this));
            units.push(unit);
        }
        uses.sort_unstable_by_key(|used| (used.root, used.members, used.start));
        let renamed =
            self.aliases.iter().filter(|alias| matches!(alias.root, Root::Local(name) if takes_this.contains(&name)));
        takes_this.extend(renamed.map(|alias| name(&alias.label)).collect::<Vec<_>>());
        // Each of these makes a module of a file that has no import or export.
        let cues =
            (!self.module).then_some((self.file.import_meta, self.file.jsx, self.file.top_level_await, commonjs));
        let dynamic: Vec<_> = uses
            .iter()
            .filter(|used| matches!(used.root, Root::Module(_)))
            .map(|used| (used.root, used.meaning))
            .collect();
        Facts {
            source: source.clone(),
            parsed: true,
            script,
            umd: self.umd.is_some(),
            opaque: self.export_equals || commonjs || jsdoc_types,
            jsx: self.file.jsx,
            mixed_modes: self.file.mixed_modes,
            loads_dynamically: self.file.loads_dynamically,
            needs: self.file.needs,
            header: mix((directives, cues, self.umd)),
            shape: mix((is_declaration(file) && self.explicit_exports, self.export_equals, commonjs)),
            links: mix((&self.file.specifiers, self.imports, self.file.jsx, self.file.mixed_modes.then_some(dynamic))),
            specifiers: self.file.specifiers,
            units,
            uses,
            aliases: self.aliases,
            merges: self.merges.into_iter().chain(self.umd).collect(),
            takes_this,
            private_members: self.file.private_members,
            quoted_keys: self.file.quoted_keys,
            aliases_by_target: Vec::new(),
            declarers: Vec::new(),
        }
        .indexed()
    }

    /// What merges with a class, an enum or a namespace of values shows through that value too.
    fn merge_meanings(&mut self) {
        let defs = self.drafts.iter().flat_map(|draft| &draft.unit.defs);
        let merged: FxHashSet<Def> = defs.filter(|def| matches!(def, Def::Local(_, Meaning::ANY))).copied().collect();
        for def in self.drafts.iter_mut().flat_map(|draft| &mut draft.unit.defs) {
            if let Def::Local(name, meaning) = def
                && *meaning != Meaning::NARROWED
                && merged.contains(&Def::Local(*name, Meaning::ANY))
            {
                *meaning = Meaning::ANY;
            }
        }
    }

    /// `@jsx h` and `@jsxImportSource ui` name what each element of this file uses.
    fn jsx_pragmas(&mut self, directives: &[&str]) {
        for pragma in directives.iter().flat_map(|comment| comment.split("@jsx").skip(1)) {
            let (kind, value) = pragma.split_once(char::is_whitespace).unwrap_or_default();
            let value = value.split_whitespace().next().unwrap_or_default().trim_end_matches("*/");
            let roots = if kind.eq_ignore_ascii_case("ImportSource") || kind.eq_ignore_ascii_case("Runtime") {
                let from = if kind.eq_ignore_ascii_case("Runtime") { "react" } else { value };
                ["jsx-runtime", "jsx-dev-runtime"]
                    .map(|entry| Root::Module(self.file.specifier(&format!("{from}/{entry}"))))
                    .to_vec()
            } else {
                words(value).take(1).map(|word| Root::Local(name(word))).collect()
            };
            roots
                .into_iter()
                .for_each(|root| self.alias(root, &[], |_| Target::Local(Name::JSX), ("JSX", Span::default()), 0));
        }
    }
}
