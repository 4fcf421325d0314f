// Asks the checker of TypeScript 7.1 for the types of declarations.
import type { TypeQuestion, TypeTable } from "../generated/engine.js";
import { type Checker, type Dialect, describe, type Enums, type Signature, type Sym, type Type } from "./describe.js";

export interface NativeChecker extends Checker {
  getSymbolAtPosition(file: string, position: number): Sym | undefined;
  getConstraintOfTypeParameter(type: Type): Type | undefined;
  isReadonlySymbol(symbol: Sym): boolean;
}

interface NativeType extends Type {
  getAliasSymbol(): Sym | undefined;
  getAliasTypeArguments(): readonly Type[];
  getTypes(): readonly Type[];
  getTarget(): Type;
  getRegularType(): Type | undefined;
}

interface NativeSymbol extends Sym {
  checkFlags: number;
  declarations: readonly { path: string; index: number }[];
  getParent(): Sym | undefined;
}

function dialectOf(checker: NativeChecker): Dialect {
  return {
    alias(type) {
      const symbol = (type as NativeType).getAliasSymbol();
      return symbol && { symbol, typeArguments: (type as NativeType).getAliasTypeArguments() };
    },
    members: (type) => (type as NativeType).getTypes(),
    target: (type) => (type as NativeType).getTarget(),
    isFresh: (type) => ((type as NativeType).getRegularType() ?? type).id !== type.id,
    constraint: (type) => checker.getConstraintOfTypeParameter(type),
    thisParameter: (signature) => (signature as Signature & { getThisParameter(): Sym | undefined }).getThisParameter(),
    parent: (symbol) => (symbol as NativeSymbol).getParent(),
    declarations: (symbol) =>
      (symbol as NativeSymbol).declarations.map(({ path, index }) => ({ file: path, place: index })),
    checkFlags: (symbol) => (symbol as NativeSymbol).checkFlags,
    isReadonly: (symbol) => checker.isReadonlySymbol(symbol),
  };
}

export function typesIn(checker: NativeChecker, enums: Enums, questions: TypeQuestion[]): TypeTable[] {
  const dialect = dialectOf(checker);
  return questions.map((question) =>
    describe(checker, enums, dialect, checker.getSymbolAtPosition(question.file, question.at), question),
  );
}
