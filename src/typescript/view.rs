//! The compiler's view of one project in one snapshot.
//!
//! A view is opened when it is first asked something, from the nearest view that the compiler still has. It reads through
//! its own snapshot alone and lives no longer than that does, so nothing that the compiler remembers can be stale.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;

use super::checker::*;
use super::codes::code_of;
use super::compiler::Compiler;
use super::component::{Component, Generated};
use super::config::REDIRECT_OPTION;
use super::descriptions::TypeTable;
use super::files::is_vue;
use super::residents::Resident;
use super::syntax::{Asked, Circles, Facts};
use crate::base::error::{Error, Result};
use crate::base::hash::hash;
use crate::base::lines::{LineIndex, Utf16Offset};
use crate::base::path::FilePath;
use crate::base::source::Source;
use crate::base::text::utf16_len;
use crate::language::{Document, Finding, Found};
use crate::protocol::Category;
use crate::vfs::Snapshot;

#[derive(Clone)]
pub struct View(Rc<State>);

struct State {
    compiler: Rc<Compiler>,
    config: FilePath,
    snapshot: RefCell<Snapshot>,
    id: Cell<Option<ViewId>>,
    /// The view to start from, and what differs from that. The disk's views forget it once they are open, or each would
    /// keep all earlier ones alive.
    origin: RefCell<Option<(View, Notice)>>,
    /// The disk's view is asked the same by one candidate after another.
    types: RefCell<FxHashMap<TypeKey, Rc<TypeTable>>>,
    printed_types: RefCell<FxHashMap<(FilePath, u32), String>>,
    declaration_hashes: RefCell<FxHashMap<FilePath, Option<u64>>>,
}

/// A file, a byte, and the most parts that were allowed.
type TypeKey = (FilePath, u32, usize);

/// Asks for the type of the name that starts at this byte.
pub struct Question<'a> {
    pub file: &'a FilePath,
    pub facts: &'a Facts,
    pub byte: u32,
    pub asked: Asked,
}

impl Question<'_> {
    fn key(&self, most_parts: usize) -> TypeKey {
        (self.file.clone(), self.byte, most_parts)
    }
}

impl Drop for State {
    fn drop(&mut self) {
        self.compiler.released.borrow_mut().extend(self.id.get());
    }
}

impl Resident for State {
    fn close(&self) {
        self.compiler.released.borrow_mut().extend(self.id.take());
    }
}

impl Notice {
    pub fn is_empty(&self) -> bool {
        self.edited.is_empty() && !self.changes_names()
    }

    pub fn changes_names(&self) -> bool {
        !self.created.is_empty() || !self.deleted.is_empty()
    }
}

impl View {
    /// A view for which the compiler reads everything again.
    pub fn new(compiler: &Rc<Compiler>, config: &FilePath, snapshot: &Snapshot) -> Self {
        Self(Rc::new(State {
            compiler: compiler.clone(),
            config: config.clone(),
            snapshot: RefCell::new(snapshot.clone()),
            id: Cell::new(None),
            origin: RefCell::new(None),
            types: RefCell::default(),
            printed_types: RefCell::default(),
            declaration_hashes: RefCell::default(),
        }))
    }

    pub fn compiler(&self) -> &Rc<Compiler> {
        &self.0.compiler
    }

    /// The view of a snapshot that differs from this one's by `notice`.
    pub fn derive(&self, snapshot: &Snapshot, notice: Notice) -> Self {
        if notice.is_empty() {
            if snapshot.is_disk() {
                // Whatever the compiler reads from now on has to be swept with the newer disk.
                self.0.snapshot.replace(snapshot.clone());
            }
            return self.clone();
        }
        let derived = Self::new(&self.0.compiler, &self.0.config, snapshot);
        derived.0.origin.replace(self.origin_of_child(snapshot, notice));
        derived
    }

    /// A view that was never opened is skipped, unless it is the disk's and more candidates will start from it.
    fn origin_of_child(&self, snapshot: &Snapshot, notice: Notice) -> Option<(Self, Notice)> {
        let serves_others = self.0.snapshot.borrow().is_disk() && !snapshot.is_disk();
        if self.is_open() || serves_others {
            return Some((self.clone(), notice));
        }
        match self.0.origin.borrow().clone() {
            Some((parent, mut earlier)) if !earlier.changes_names() && !notice.changes_names() => {
                earlier.edited.extend(notice.edited);
                earlier.edited.sort_unstable();
                earlier.edited.dedup();
                earlier.imports_differ |= notice.imports_differ;
                Some((parent, earlier))
            }
            _ => None,
        }
    }

    pub fn is_open(&self) -> bool {
        self.open_id().is_some()
    }

    fn open_id(&self) -> Option<ViewId> {
        self.0.id.get().filter(|id| self.0.compiler.has_view(*id))
    }

    fn open(&self) -> Result<ViewId> {
        if let Some(id) = self.open_id() {
            return Ok(id);
        }
        let State { compiler, config, .. } = &*self.0;
        let is_disk = self.0.snapshot.borrow().is_disk();
        let origin = if is_disk { self.0.origin.take() } else { self.0.origin.borrow().clone() };
        let from = match &origin {
            Some((parent, notice)) => {
                Some(Derivation { parent: parent.open_as_parent(notice)?, notice: notice.clone() })
            }
            None => None,
        };
        let _span = tracing::debug_span!("open", %config, derived = from.is_some()).entered();
        let view = ViewId(compiler.next_id());
        compiler.residents.admit(config, Rc::<State>::downgrade(&self.0));
        let mut released = compiler.released.take();
        released.extend(self.0.id.get());
        let request = OpenView { view, config: config.clone(), from, released, heap: compiler.heap() };
        self.call::<()>(CheckerCall::Open(request))?;
        self.0.id.set(Some(view));
        Ok(view)
    }

    fn open_as_parent(&self, notice: &Notice) -> Result<ViewId> {
        let id = self.open()?;
        if notice.changes_names() || notice.imports_differ {
            self.call::<()>(CheckerCall::ExpectRebuild(id))?;
        }
        Ok(id)
    }

    fn call<T: DeserializeOwned>(&self, call: CheckerCall) -> Result<T> {
        let snapshot = self.0.snapshot.borrow().clone();
        self.0.compiler.ask(&snapshot, &call)
    }

    #[tracing::instrument(skip_all)]
    pub fn listing(&self) -> Result<ProjectListing> {
        let mut listing: ProjectListing = self.call(CheckerCall::Listing(self.open()?))?;
        listing.options.shift_remove(REDIRECT_OPTION);
        Ok(listing)
    }

    #[tracing::instrument(skip_all, fields(files = imports.len()))]
    pub fn resolve(&self, imports: Vec<ImportsOf>) -> Result<Vec<Vec<Vec<FilePath>>>> {
        let count = imports.len();
        if count == 0 {
            return Ok(Vec::new());
        }
        let targets: Vec<_> = self.call(CheckerCall::Resolve(ResolveRequest { view: self.open()?, imports }))?;
        if targets.len() != count {
            return Err(Error::Checker("it did not resolve the imports of every file".into()));
        }
        Ok(targets)
    }

    /// The errors that the compiler finds, at their places in the snapshot's own texts.
    #[tracing::instrument(skip_all, fields(files = files.len(), lanes = lanes.count))]
    pub fn check(&self, files: Vec<FilePath>, passes: Passes, lanes: Lanes) -> Result<Vec<Found>> {
        let Passes { declarations, globals } = passes;
        let request = CheckFiles { view: self.open()?, files, declarations, globals, lanes };
        let raw: Vec<RawDiagnostic> = self.call(CheckerCall::Check(request))?;
        let mut placer = Placer { view: self, files: FxHashMap::default() };
        let errors = raw.into_iter().filter(|raw| raw.category == Category::Error);
        Ok(errors.map(|raw| Found { file: raw.file.clone(), finding: placer.place(raw) }).collect())
    }

    pub fn declarations(&self, files: Vec<FilePath>) -> Result<Vec<Printed>> {
        self.print(files, PrintedBy::AnyChecker)
    }

    #[tracing::instrument(skip_all, fields(files = files.len()))]
    fn print(&self, files: Vec<FilePath>, by: PrintedBy) -> Result<Vec<Printed>> {
        if files.is_empty() || !self.0.compiler.release.has_full_api() {
            return Ok(Vec::new());
        }
        self.call(CheckerCall::Declarations(PrintFiles { view: self.open()?, files, by }))
    }

    /// `None` where the file's declarations cannot be printed, or only in part.
    pub fn declaration_hash(&self, file: &FilePath) -> Result<Option<u64>> {
        if let Some(known) = self.0.declaration_hashes.borrow().get(file) {
            return Ok(*known);
        }
        self.renew_declaration_hash(file, PrintedBy::AnyChecker)
    }

    /// Prints the file's declarations, and keeps their hash in place of any earlier one.
    pub fn renew_declaration_hash(&self, file: &FilePath, by: PrintedBy) -> Result<Option<u64>> {
        let printed = self.print(vec![file.clone()], by)?.pop().filter(|it| !it.text.contains("/*elided*/"));
        let hash = printed.map(|it| hash(it.text.as_bytes()));
        self.0.declaration_hashes.borrow_mut().insert(file.clone(), hash);
        Ok(hash)
    }

    /// The facts of each file with that text. A component's are those of its generated code.
    pub fn facts_of(&self, files: &[(FilePath, Source)], circles: Circles) -> Result<Vec<Arc<Facts>>> {
        let components = files.iter().filter(|(file, _)| is_vue(file));
        let components: Vec<_> = components.map(|(file, source)| (file.clone(), source.text.to_string())).collect();
        if components.is_empty() {
            return Ok(self.0.compiler.facts_of(files, circles));
        }
        let generated: Vec<Generated> =
            self.call(CheckerCall::Generate(GenerateCode { view: self.open()?, components }))?;
        let (mut generated, mut codes, mut components) = (generated.into_iter(), files.to_vec(), Vec::new());
        for (index, (file, source)) in codes.iter_mut().enumerate().filter(|(_, (file, _))| is_vue(file)) {
            let code = generated.next().ok_or_else(|| Error::Checker(format!("it generated no code for {file}")))?;
            let (component, code) = Component::new(source.clone(), code);
            (*file, *source) = (format!("{file}{}", component.extension).into(), code);
            components.push((index, component));
        }
        let facts = self.0.compiler.facts_of(&codes, circles);
        for (index, component) in components {
            facts[index].component.get_or_init(|| component);
        }
        Ok(facts)
    }

    pub fn knows_types(&self, questions: &[Question], most_parts: usize) -> bool {
        questions.iter().all(|question| self.0.types.borrow().contains_key(&question.key(most_parts)))
    }

    /// Lets the compiler work on these while it is asked about another view.
    pub fn expect_types(&self, questions: &[Question], most_parts: usize) -> Result<()> {
        self.call(CheckerCall::ExpectTypes(self.request_for(questions.iter(), most_parts)?))
    }

    #[tracing::instrument(skip_all, fields(questions = questions.len()))]
    pub fn types(&self, questions: Vec<Question>, most_parts: usize) -> Result<Vec<Rc<TypeTable>>> {
        let key = |question: &Question| question.key(most_parts);
        let open: Vec<&Question> =
            questions.iter().filter(|it| !self.0.types.borrow().contains_key(&key(it))).collect();
        if !open.is_empty() {
            let request = self.request_for(open.iter().copied(), most_parts)?;
            let tables: Vec<TypeTable> = self.call(CheckerCall::Types(request))?;
            self.0.types.borrow_mut().extend(open.into_iter().map(key).zip(tables.into_iter().map(Rc::new)));
        }
        let known = self.0.types.borrow();
        Ok(questions.iter().map(|question| known.get(&key(question)).cloned().unwrap_or_default()).collect())
    }

    fn request_for<'q>(
        &self,
        questions: impl Iterator<Item = &'q Question<'q>>,
        most_parts: usize,
    ) -> Result<TypeQuestions> {
        let mut placer = Placer { view: self, files: FxHashMap::default() };
        let placed = |question: &Question| {
            let at = if question.facts.component.get().is_some() {
                Utf16Offset(utf16_len(&question.facts.source.text[..question.byte as usize]))
            } else {
                placer.file(question.file.clone()).shown_at(question.byte)
            };
            TypeQuestion { file: question.file.clone(), at, asked: question.asked, most_parts }
        };
        Ok(TypeQuestions { questions: questions.map(placed).collect(), view: self.open()? })
    }

    /// The type of the name that starts at this byte, if `print_types` has been asked for it.
    pub fn printed_type(&self, file: &FilePath, name_at: u32) -> Option<String> {
        self.0.printed_types.borrow().get(&(file.clone(), name_at)).cloned()
    }

    #[tracing::instrument(skip_all, fields(questions = names_at.len()))]
    pub fn print_types(&self, file: &FilePath, names_at: &[u32]) -> Result<()> {
        let mut placer = Placer { view: self, files: FxHashMap::default() };
        let names = names_at.iter().map(|byte| placer.file(file.clone()).shown_at(*byte)).collect();
        let request = NamesInFile { view: self.open()?, file: file.clone(), names };
        let printed: Vec<String> = self.call(CheckerCall::PrintTypes(request))?;
        self.0.printed_types.borrow_mut().extend(names_at.iter().map(|byte| (file.clone(), *byte)).zip(printed));
        Ok(())
    }

    /// Closes a candidate's view, which can be opened again from its parent. The disk's stays.
    pub fn release(&self) {
        if !self.0.snapshot.borrow().is_disk() {
            self.0.close();
        }
    }

    /// An open view needs its origin only if the compiler is lost, and can then be opened from nothing.
    pub fn forget_origin(&self) {
        if self.is_open() {
            self.0.origin.take();
        }
    }

    pub fn free_checker(&self) -> Result<()> {
        self.open_id().map_or(Ok(()), |id| self.call(CheckerCall::FreeChecker(id)))
    }

    pub fn warm_up(&self) -> Result<()> {
        self.call(CheckerCall::WarmUp(self.open()?))
    }

    fn document(&self, file: &str) -> Document {
        let original = self.0.snapshot.borrow().peek_text(file).unwrap_or_else(|| Source::new(""));
        self.0.compiler.rewriter.document(file, original)
    }
}

/// The passes of a check besides the syntactic and the semantic one.
#[derive(Clone, Copy)]
pub struct Passes {
    pub declarations: bool,
    pub globals: bool,
}

struct PlacedFile {
    real: FilePath,
    document: Document,
    lines: LineIndex,
}

impl PlacedFile {
    fn shown_at(&self, byte: u32) -> Utf16Offset {
        self.document.to_shown(self.lines.utf16(byte as usize)).expect("a rewriting only inserts")
    }
}

struct Placer<'v> {
    view: &'v View,
    files: FxHashMap<FilePath, PlacedFile>,
}

impl Placer<'_> {
    fn file(&mut self, name: FilePath) -> &PlacedFile {
        self.files.entry(name).or_insert_with_key(|name| {
            let document = self.view.document(name);
            let real = self.view.0.snapshot.borrow().peek(name).0.into();
            PlacedFile { real, lines: LineIndex::new(&document.original.text), document }
        })
    }

    fn place(&mut self, raw: RawDiagnostic) -> Finding {
        let mut finding = Finding {
            stage: raw.stage,
            code: code_of(raw.code),
            category: raw.category,
            file: None,
            start: raw.start,
            length: raw.length,
            position: None,
            message: raw.message,
            related: raw.related.into_iter().map(|related| self.place(related)).collect(),
        };
        if let Some(name) = raw.file {
            let PlacedFile { real, document, lines } = self.file(name);
            let start = document.to_original(raw.start).unwrap_or_default();
            let end = document.to_original(Utf16Offset(raw.start.0 + raw.length)).unwrap_or(start);
            finding.file = Some(real.clone());
            finding.start = start;
            finding.length = end.0.saturating_sub(start.0);
            finding.position = Some(lines.position(start));
        }
        finding
    }
}
