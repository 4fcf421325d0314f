// Asks the checker of TypeScript 7.1 for the types of declarations.
import type { TypeQuestion, TypeTable } from "../generated/engine.js";
import {
  CALL,
  type Checker,
  type Dialect,
  describe,
  type Enums,
  type Signature,
  type Sym,
  type Type,
} from "./describe.js";
import type { Call, Steps } from "./native-wire.js";

export interface NativeChecker extends Checker {
  getSymbolAtPosition: Call<[file: string, position: number], Sym | undefined>;
  getTypeOfSymbol: Call<[symbol: Sym], Type>;
  getSignaturesOfType: Call<[type: Type, kind: number], readonly Signature[]>;
  getReturnTypeOfSignature: Call<[signature: Signature], Type>;
  getTypeAtPosition(file: string, positions: number[]): (Type | undefined)[];
  typeToString: Call<[type: Type, enclosing: undefined, flags: number], string>;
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

/** Of `TypeFormatFlags`. */
const NO_TRUNCATION = 1;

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

/** Has the checker infer what these ask about, which takes longer than describing it. */
export function* infer(checker: NativeChecker, questions: TypeQuestion[]): Steps {
  for (const { file, at } of questions) {
    const symbol = yield* checker.getSymbolAtPosition.gen(file, at);
    if (!symbol) continue;
    const type = yield* checker.getTypeOfSymbol.gen(symbol);
    for (const signature of yield* checker.getSignaturesOfType.gen(type, CALL))
      yield* checker.getReturnTypeOfSignature.gen(signature);
  }
}

export function* printed(checker: NativeChecker, type: Type | undefined): Steps<string> {
  return type ? yield* checker.typeToString.gen(type, undefined, NO_TRUNCATION) : "";
}
