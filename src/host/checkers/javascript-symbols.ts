// The JavaScript checker notes on a file's own symbols that they are used. A file outlives its checker here, and a
// stale note would hide "declared but never used".
import type * as ts from "typescript";

interface Bound {
  locals?: unknown;
  symbol?: { isReferenced?: number };
}

const symbolsByFile = new WeakMap<ts.SourceFile, NonNullable<Bound["symbol"]>[]>();

export function forgetUses(api: typeof ts, file: ts.SourceFile): void {
  if (file.isDeclarationFile || !(file as Bound).locals) return;
  let symbols = symbolsByFile.get(file);
  if (!symbols) {
    symbols = [];
    const pending: ts.Node[] = [file];
    for (const node of pending) {
      const { symbol } = node as Bound;
      if (symbol) symbols.push(symbol);
      api.forEachChild(node, (child) => void pending.push(child));
    }
    symbolsByFile.set(file, symbols);
  }
  for (const symbol of symbols) symbol.isReferenced = undefined;
}
