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
  typeToString: Call<[type: Type], string>;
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

/** What each signature of the name at this place returns. */
function* resultsAt(checker: NativeChecker, file: string, at: number): Steps<Type[]> {
  const symbol = yield* checker.getSymbolAtPosition.gen(file, at);
  if (!symbol) return [];
  const type = yield* checker.getTypeOfSymbol.gen(symbol);
  const results: Type[] = [];
  for (const signature of yield* checker.getSignaturesOfType.gen(type, CALL))
    results.push(yield* checker.getReturnTypeOfSignature.gen(signature));
  return results;
}

/** Has the checker infer what these ask about, which takes longer than describing it. */
export function* infer(checker: NativeChecker, questions: TypeQuestion[]): Steps {
  for (const { file, at } of questions) yield* resultsAt(checker, file, at);
}

export function* printedResult(checker: NativeChecker, file: string, at: number): Steps<string> {
  const [result] = yield* resultsAt(checker, file, at);
  return result ? yield* checker.typeToString.gen(result) : "";
}
