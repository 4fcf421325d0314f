//! Reads the operations of a Codex patch, and refuses what Codex refuses.

use crate::base::error::{Error, Result};
use crate::patch::markers::{ADD_FILE, DELETE_FILE, END_OF_FILE, END_PATCH, MOVE_TO, UPDATE_FILE};
use crate::patch::prose::refusal;
use crate::patch::rows::{Row, Sign, SignedRow, is_blank};

const ENVIRONMENT: &str = "*** Environment ID:";

pub struct Operation<'p> {
    pub name: &'p str,
    pub change: Change<'p>,
}

pub enum Change<'p> {
    Add { text: String },
    Delete,
    Update { move_to: Option<&'p str>, chunks: Vec<Chunk<'p>> },
}

#[derive(Default)]
pub struct Chunk<'p> {
    /// The text after `@@`: a line of the file somewhere above the chunk.
    pub anchor: Option<&'p str>,
    /// Without line ends, which are the file's to choose.
    pub lines: Vec<SignedRow<'p>>,
    pub at_end_of_file: bool,
}

/// Why a line cannot stand where it does.
type Fault = &'static str;

/// `first_index` is where `body` starts in the whole patch.
pub fn operations<'p>(body: &[&'p str], first_index: usize) -> Result<Vec<Operation<'p>>> {
    let mut operations: Vec<Operation> = Vec::new();
    for (index, line) in body.iter().enumerate() {
        // It picks one of Codex's machines, and says nothing about a file.
        let names_environment = line.trim().strip_prefix(ENVIRONMENT).is_some_and(|id| !id.is_empty());
        if index == 0 && names_environment {
            continue;
        }
        if unpadded(&operations, line) == END_PATCH && body[index + 1..].iter().all(|line| is_blank(line)) {
            break; // The first of two such markers.
        }
        read_line(&mut operations, line).map_err(|fault| refusal(first_index + index, line, fault))?;
    }
    if operations.is_empty() {
        return Err(Error::PatchFailed("the patch changes no file".into()));
    }
    for Operation { name, change } in &operations {
        if let Change::Update { chunks, .. } = change
            && chunks.last().is_none_or(|last| last.lines.is_empty())
        {
            return Err(Error::PatchFailed(format!(
                "{name} is to be updated, but no chunk follows, or its last chunk has no lines"
            )));
        }
    }
    Ok(operations)
}

/// `line` without the space that a marker may have around it. In an update, a leading space makes any line context.
fn unpadded<'p>(operations: &[Operation], line: &'p str) -> &'p str {
    match operations.last() {
        Some(Operation { change: Change::Update { .. }, .. }) => line.trim_end(),
        _ => line.trim(),
    }
}

fn read_line<'p>(operations: &mut Vec<Operation<'p>>, line: &'p str) -> Result<(), Fault> {
    let unpadded = unpadded(operations, line);
    if let Some(operation) = header(unpadded) {
        operations.push(operation);
        return Ok(());
    }
    match operations.last_mut().map(|operation| &mut operation.change) {
        Some(Change::Add { text }) => {
            text.push_str(line.strip_prefix('+').ok_or("must start with `+`, like each line of a new file")?);
            text.push('\n');
            Ok(())
        }
        Some(Change::Update { move_to, chunks }) => match unpadded.strip_prefix(MOVE_TO) {
            Some(name) if chunks.is_empty() && move_to.is_none() => {
                *move_to = Some(name);
                Ok(())
            }
            _ => read_chunk_line(chunks, line),
        },
        Some(Change::Delete) | None => Err("is not `*** Add File: `, `*** Update File: ` or `*** Delete File: `"),
    }
}

fn header(line: &str) -> Option<Operation<'_>> {
    if let Some(name) = line.strip_prefix(ADD_FILE) {
        Some(Operation { name, change: Change::Add { text: String::new() } })
    } else if let Some(name) = line.strip_prefix(DELETE_FILE) {
        Some(Operation { name, change: Change::Delete })
    } else {
        let name = line.strip_prefix(UPDATE_FILE)?;
        Some(Operation { name, change: Change::Update { move_to: None, chunks: Vec::new() } })
    }
}

fn read_chunk_line<'p>(chunks: &mut Vec<Chunk<'p>>, line: &'p str) -> Result<(), Fault> {
    let unpadded = line.trim_end();
    let is_marker = unpadded == "@@" || unpadded.starts_with("@@ ") || unpadded == END_OF_FILE;
    if is_marker && chunks.last().is_some_and(|last| last.lines.is_empty()) {
        return Err("follows an `@@` line whose chunk has no lines");
    }
    if is_marker && unpadded != END_OF_FILE {
        chunks.push(Chunk { anchor: unpadded.strip_prefix("@@ "), ..Chunk::default() });
        return Ok(());
    }
    if chunks.last().is_some_and(|last| last.at_end_of_file) {
        return if unpadded.is_empty() {
            Ok(())
        } else {
            Err("follows `*** End of File`, so it needs an `@@` above it")
        };
    }
    if unpadded == END_OF_FILE {
        if let Some(last) = chunks.last_mut() {
            last.at_end_of_file = true;
        }
        return Ok(());
    }
    let sign = match line.bytes().next() {
        Some(b'+') => Sign::Added,
        Some(b'-') => Sign::Removed,
        Some(b' ') | None => Sign::Context,
        Some(_) => return Err("must start with a space, `-` or `+`, like each line of a chunk"),
    };
    let line = SignedRow { sign, row: Row { text: line.get(1..).unwrap_or_default(), end: "" } };
    match chunks.last_mut() {
        Some(last) => last.lines.push(line),
        None => chunks.push(Chunk { lines: vec![line], ..Chunk::default() }),
    }
    Ok(())
}
