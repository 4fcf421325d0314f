// Asks the checker of TypeScript 5 and 6 for the types of declarations.
import type * as ts from "typescript";
import type { NamesInFile, TypeQuestion, TypeTable } from "../generated/engine.js";
import { type Checker, type Dialect, describe, type Enums, type Sym, type Type } from "./describe.js";

/** Present in 5.0 to 6.0, though absent from their declarations. */
interface SymbolInternals {
  parent?: Sym;
  links?: { checkFlags?: number };
}

const own = (type: Type): ts.Type => type as unknown as ts.Type;
const shared = <T>(value: unknown): T => value as T;

function dialectOf(api: typeof ts): Dialect {
  const checkFlags = (symbol: Sym): number => (symbol as SymbolInternals).links?.checkFlags ?? 0;
  const { Readonly } = shared<{ CheckFlags: { Readonly: number } }>(api).CheckFlags;
  return {
    alias(type) {
      const { aliasSymbol, aliasTypeArguments = [] } = own(type);
      return aliasSymbol && { symbol: aliasSymbol, typeArguments: shared(aliasTypeArguments) };
    },
    members: (type) => shared((own(type) as ts.UnionType).types),
    target: (type) => shared((own(type) as ts.TypeReference).target),
    isFresh: (type) => (own(type) as ts.LiteralType).regularType !== own(type),
    // `getConstraint` gives the last bound of a chain, and leaves the first on the type.
    constraint: (type) => shared(own(type).getConstraint() && shared<{ constraint?: Type }>(type).constraint),
    thisParameter: (signature) => shared<ts.Signature>(signature).thisParameter,
    parent: (symbol) => (symbol as SymbolInternals).parent,
    declarations: (symbol) =>
      (shared<ts.Symbol>(symbol).declarations ?? []).map((node) => ({
        file: node.getSourceFile().fileName,
        place: Math.max(0, node.pos),
      })),
    checkFlags,
    isReadonly(symbol) {
      const declaration = shared<ts.Symbol>(symbol).valueDeclaration;
      // For `Object.defineProperty(box, "size", { writable })`, it depends on the type of `writable`.
      if (declaration && api.isCallExpression(declaration)) return undefined;
      const isWritten = declaration && api.getCombinedModifierFlags(declaration) & api.ModifierFlags.Readonly;
      const isConstant =
        declaration &&
        api.getCombinedNodeFlags(declaration) & api.NodeFlags.Const &&
        api.isVariableDeclaration(declaration);
      return Boolean(checkFlags(symbol) & Readonly || isWritten || isConstant);
    },
  };
}

function symbolAt(api: typeof ts, checker: ts.TypeChecker, file: ts.SourceFile, at: number): ts.Symbol | undefined {
  const childAt = (node: ts.Node): ts.Node | undefined =>
    api.forEachChild(node, (child) => (child.pos <= at && at < child.end ? child : undefined));
  let node: ts.Node = file;
  for (let child = childAt(node); child; child = childAt(node)) node = child;
  return api.isExportAssignment(node) ? shared<{ symbol?: ts.Symbol }>(node).symbol : checker.getSymbolAtLocation(node);
}

export function typesIn(api: typeof ts, program: ts.Program, questions: TypeQuestion[]): TypeTable[] {
  const checker = program.getTypeChecker();
  const dialect = dialectOf(api);
  return questions.map((question) => {
    const file = program.getSourceFile(question.file);
    return describe(
      shared<Checker>(checker),
      shared<Enums>(api),
      dialect,
      file && symbolAt(api, checker, file, question.at),
      question,
    );
  });
}

export function printedTypesIn(api: typeof ts, program: ts.Program, { file, names }: NamesInFile): string[] {
  const checker = program.getTypeChecker();
  const source = program.getSourceFile(file);
  return names.map((at) => {
    const symbol = source && symbolAt(api, checker, source, at);
    const type = symbol && checker.getTypeOfSymbol(symbol);
    return type ? checker.typeToString(type, undefined, api.TypeFormatFlags.NoTruncation) : "";
  });
}
