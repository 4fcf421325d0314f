//! Where a long line can be broken with no change of meaning.

use oxc_ast::AstKind;
use oxc_ast::ast::Program;
use oxc_ast_visit::Visit;
use oxc_span::GetSpan;

use super::lexical::directive_spans;

/// How much of a long line stays together.
const PIECE: usize = 200;

/// The starts of the nodes that come straight after a `,`, a `;` or a `}`, with no comment in between: a line end before
/// a comment would move it from the code before it to the code after.
struct Starts<'t> {
    text: &'t str,
    found: Vec<usize>,
}

impl<'a> Visit<'a> for Starts<'_> {
    fn enter_node(&mut self, kind: AstKind<'a>) {
        let start = kind.span().start as usize;
        let follows_separator = self.text[..start].trim_end_matches(' ').ends_with([',', ';']);
        // In these, the character before the node can be text, and a line end would be text too.
        let is_in_text = matches!(
            kind,
            AstKind::TemplateElement(_)
                | AstKind::JSXText(_)
                | AstKind::JSXElement(_)
                | AstKind::JSXOpeningElement(_)
                | AstKind::JSXClosingElement(_)
                | AstKind::JSXFragment(_)
                | AstKind::JSXOpeningFragment(_)
                | AstKind::JSXClosingFragment(_)
                | AstKind::JSXExpressionContainer(_)
                | AstKind::JSXSpreadChild(_)
        );
        if follows_separator && !is_in_text {
            self.found.push(start);
        }
    }

    fn visit_statement(&mut self, it: &oxc_ast::ast::Statement<'a>) {
        let start = it.span().start as usize;
        if self.text[..start].trim_end_matches(' ').ends_with('}') {
            self.found.push(start);
        }
        oxc_ast_visit::walk::walk_statement(self, it);
    }
}

/// Places in the lines that are longer than `longest`, in order.
pub fn places(program: &Program, longest: usize) -> Vec<usize> {
    let text = program.source_text;
    let mut starts = Starts { text, found: Vec::new() };
    starts.visit_program(program);
    starts.found.sort_unstable();
    let mut directives = directive_spans(text).peekable();
    let mut candidates = starts.found.into_iter().peekable();
    let (mut chosen, mut line_start) = (Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        let line_end = line_start + line.len();
        while directives.next_if(|span| span.end <= line_start).is_some() {}
        // `// @ts-ignore` covers one line, so that line has to stay whole.
        let is_covered = directives.peek().is_some_and(|span| span.start < line_end);
        let mut piece_start = line_start;
        while let Some(at) = candidates.next_if(|at| *at < line_end) {
            if line.len() > longest && !is_covered && at - piece_start >= PIECE {
                chosen.push(at);
                piece_start = at;
            }
        }
        line_start = line_end;
    }
    chosen
}
