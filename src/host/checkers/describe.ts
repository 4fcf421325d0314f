// Describes a type for `src/typescript/narrow/fingerprint.rs`, which decides what is understood. The JavaScript API and
// that of 7.1 have nearly the same checker; a `Dialect` has the rest.
import type { DeclaredAt, Description, NamedSymbol, TypeQuestion, TypeTable } from "../generated/engine.js";

export interface Type {
  id: number;
  flags: number;
  objectFlags?: number;
  intrinsicName?: string;
  value?: unknown;
  texts?: readonly string[];
  isThisType?: boolean;
  getSymbol(): Sym | undefined;
}

export interface Sym {
  name: string;
  flags: number;
}

export interface Signature {
  flags: number;
  declaration?: { kind: number };
  getParameters(): readonly Sym[];
  getTypeParameters(): readonly Type[] | undefined;
}

interface TupleTarget extends Type {
  elementFlags: readonly number[];
  readonly: boolean;
}

export interface Checker {
  getTypeOfSymbol(symbol: Sym): Type;
  getTypeArguments(type: Type): readonly Type[];
  getPropertiesOfType(type: Type): readonly Sym[];
  getSignaturesOfType(type: Type, kind: number): readonly Signature[];
  getIndexInfosOfType(type: Type): readonly { keyType: Type; type?: Type; valueType?: Type; isReadonly: boolean }[];
  getReturnTypeOfSignature(signature: Signature): Type;
  getTypePredicateOfSignature(signature: Signature): { kind: number; parameterIndex?: number; type?: Type } | undefined;
  getDefaultFromTypeParameter(type: Type): Type | undefined;
  getFullyQualifiedName(symbol: Sym): string;
  symbolToString(symbol: Sym): string;
  symbolToParameterDeclaration(symbol: Sym): { questionToken?: unknown } | undefined;
  typeParameterToDeclaration(type: Type): { modifiers?: readonly { kind: number }[] } | undefined;
}

type Flags<Names extends string> = Record<Names, number>;

/** The enums of one release, whose numbers differ from the next one's. */
export interface Enums {
  TypeFlags: Flags<
    | "Object"
    | "Union"
    | "Intersection"
    | "TypeParameter"
    | "TemplateLiteral"
    | "UniqueESSymbol"
    | "EnumLike"
    | "Literal"
  >;
  ObjectFlags: Record<string, number | string> &
    Flags<"Reference" | "Tuple" | "Anonymous" | "Instantiated" | "Mapped" | "ReverseMapped">;
  SymbolFlags: Flags<"Function" | "Class" | "Enum" | "EnumMember" | "ValueModule" | "SetAccessor" | "Transient">;
  CheckFlags: Flags<"Mapped" | "ReverseMapped" | "Late">;
}

export interface Dialect {
  alias(type: Type): { symbol: Sym; typeArguments: readonly Type[] } | undefined;
  /** Those of a union, an intersection or a template. */
  members(type: Type): readonly Type[];
  target(reference: Type): Type;
  isFresh(literal: Type): boolean;
  constraint(parameter: Type): Type | undefined;
  thisParameter(signature: Signature): Sym | undefined;
  parent(symbol: Sym): Sym | undefined;
  declarations(symbol: Sym): DeclaredAt[];
  checkFlags(symbol: Sym): number;
  /** Nothing where the API cannot tell. */
  isReadonly(symbol: Sym): boolean | undefined;
}

/** What an object type is. Its other flags only say what the checker has worked out so far. */
const LASTING_OBJECT_FLAGS = [
  "ObjectLiteral",
  "ObjectLiteralPatternWithComputedProperties",
  "JsxAttributes",
  "JSLiteral",
  "FreshLiteral",
  "ArrayLiteral",
  "ContainsWideningType",
  "NonInferrableType",
  "ContainsSpread",
  "ObjectRestType",
];
export const [CALL, CONSTRUCT] = [0, 1];

/** Ends a description at the first part that the host cannot describe. */
class NotDescribed {
  constructor(readonly flags: number) {}
}

export function describe(
  checker: Checker,
  enums: Enums,
  dialect: Dialect,
  symbol: Sym | undefined,
  { asked, mostParts }: TypeQuestion,
): TypeTable {
  if (!symbol) return [];
  const describer = new Describer(checker, enums, dialect, mostParts);
  try {
    const type = checker.getTypeOfSymbol(symbol);
    if (asked === "type") describer.root(type);
    else describer.results(type);
    return describer.table;
  } catch (error) {
    if (error instanceof NotDescribed) return [{ kind: "other", flags: error.flags }];
    throw error;
  }
}

class Describer {
  readonly table: Description[] = [];
  /** By type id. `undefined` while the type is being described. */
  private readonly indexes = new Map<number, number | undefined>();
  /** By type id, how many generic signatures lie around the one that binds each type parameter. */
  private readonly depths = new Map<number, number>();
  private depth = 0;

  constructor(
    private readonly checker: Checker,
    private readonly enums: Enums,
    private readonly dialect: Dialect,
    private readonly mostParts: number,
  ) {}

  root(type: Type): void {
    this.composite("type", [this.type(type)]);
  }

  results(type: Type): void {
    const signatures = this.checker.getSignaturesOfType(type, CALL);
    if (signatures.length === 0) throw new NotDescribed(type.flags);
    // A method's `T` is not its class's.
    for (const parameter of signatures.flatMap((it) => it.getTypeParameters() ?? [])) this.depths.set(parameter.id, 0);
    const results = signatures.flatMap((it) => [
      this.type(this.checker.getReturnTypeOfSignature(it)),
      this.predicate(it),
    ]);
    this.composite("results", results);
  }

  private add(description: Description): number {
    if (this.table.length === this.mostParts) throw new NotDescribed(0);
    return this.table.push(description) - 1;
  }

  private composite(form: string, parts: (number | undefined)[]): number {
    const present = parts.filter((part) => part !== undefined);
    return this.add({
      kind: "composite",
      form: `${form} ${parts.map((part) => Number(part !== undefined)).join("")}`,
      parts: present,
    });
  }

  private type(type: Type): number {
    if (this.indexes.has(type.id)) {
      const known = this.indexes.get(type.id);
      if (known === undefined) throw new NotDescribed(type.flags);
      return known;
    }
    this.indexes.set(type.id, undefined);
    const index = this.newType(type);
    this.indexes.set(type.id, index);
    return index;
  }

  private optional(type: Type | undefined): number | undefined {
    return type && this.type(type);
  }

  private all(types: readonly Type[]): number[] {
    return types.map((type) => this.type(type));
  }

  private newType(type: Type): number {
    const { TypeFlags } = this.enums;
    const { flags, id, intrinsicName } = type;
    // The native compiler gives every lone surrogate as this one character.
    if (`${type.value} ${type.texts}`.includes("\uFFFD")) throw new NotDescribed(flags);
    const alias = this.dialect.alias(type);
    if (flags & (TypeFlags.EnumLike | TypeFlags.UniqueESSymbol)) {
      return this.named(
        `${flags} ${!(flags & (TypeFlags.Union | TypeFlags.UniqueESSymbol)) && this.dialect.isFresh(type)}`,
        type.getSymbol(),
        [],
      );
    }
    if (alias) return this.named(`alias ${flags}`, alias.symbol, alias.typeArguments);
    if (flags & TypeFlags.Union) return this.add({ kind: "union", members: this.all(this.dialect.members(type)) });
    if (flags & TypeFlags.Literal) {
      const value = JSON.stringify(type.value ?? intrinsicName, (_, part) =>
        typeof part === "bigint" ? `${part}n` : part,
      );
      return this.add({ kind: "literal", flags, value: `${type.value} ${value}`, isFresh: this.dialect.isFresh(type) });
    }
    if (intrinsicName !== undefined) return this.add({ kind: "intrinsic", name: intrinsicName, id });
    if (flags & (TypeFlags.Intersection | TypeFlags.TemplateLiteral)) {
      return this.composite(`${flags} ${JSON.stringify(type.texts)}`, this.all(this.dialect.members(type)));
    }
    if (flags & TypeFlags.TypeParameter) {
      return this.add({
        kind: "parameter",
        label: `${type.isThisType ? "this " : ""}${type.getSymbol()?.name} ${this.depths.get(id)}`,
      });
    }
    if (flags & TypeFlags.Object) return this.object(type);
    throw new NotDescribed(flags);
  }

  private named(form: string, symbol: Sym | undefined, typeArguments: readonly Type[]): number {
    if (!symbol) throw new NotDescribed(0);
    const owner = symbol.flags & this.enums.SymbolFlags.EnumMember ? this.dialect.parent(symbol) : symbol;
    const named: NamedSymbol = {
      name: owner?.name ?? "",
      qualifiedName: this.checker.getFullyQualifiedName(symbol),
      declarations: this.dialect.declarations(symbol),
    };
    return this.add({ kind: "named", form, symbol: named, arguments: this.all(typeArguments) });
  }

  private object(type: Type): number {
    const { ObjectFlags, SymbolFlags } = this.enums;
    const flags = type.objectFlags ?? 0;
    const form = LASTING_OBJECT_FLAGS.filter((name) => flags & Number(ObjectFlags[name])).join();
    if (flags & ObjectFlags.Reference) return this.reference(type, form);
    if (flags & (ObjectFlags.Mapped | ObjectFlags.ReverseMapped)) throw new NotDescribed(type.flags);
    const symbol = type.getSymbol();
    // What is left of the kinds that are not anonymous is an interface with no type parameter and no `this`.
    if (!(flags & ObjectFlags.Anonymous)) return this.named(`interface ${form}`, symbol, []);
    const symbolFlags = (symbol?.flags ?? 0) & ~SymbolFlags.Transient;
    if (
      symbolFlags & (SymbolFlags.Class | SymbolFlags.Enum | SymbolFlags.ValueModule) &&
      !(symbolFlags & SymbolFlags.Function)
    ) {
      if (flags & ObjectFlags.Instantiated || flags & Number(ObjectFlags.InstantiationExpressionType))
        throw new NotDescribed(type.flags);
      return this.named("value", symbol, []);
    }
    const parts = this.members(type);
    // The checker has several empty types with no symbol, and they behave differently: `{}`, and `unknown` without `null`.
    const identity = symbol ? `${symbolFlags} ${symbol.name}` : parts.length === 0 ? type.id : "";
    return this.composite(`object ${form} ${identity}`, parts);
  }

  private reference(type: Type, form: string): number {
    const target = this.dialect.target(type);
    const typeArguments = this.checker.getTypeArguments(type);
    if (!((target.objectFlags ?? 0) & this.enums.ObjectFlags.Tuple))
      return this.named(`reference ${form}`, target.getSymbol(), typeArguments);
    // The labels of `[x: number, y: number]` only show in messages.
    const { elementFlags, readonly } = target as TupleTarget;
    return this.composite(`tuple ${form} ${elementFlags} ${readonly}`, this.all(typeArguments));
  }

  private members(type: Type): number[] {
    const { checker } = this;
    const properties = checker.getPropertiesOfType(type).map((property) => this.property(property));
    const signatures = [CALL, CONSTRUCT].flatMap((kind) =>
      checker.getSignaturesOfType(type, kind).map((it) => this.signature(it, kind)),
    );
    const indexes = checker
      .getIndexInfosOfType(type)
      .map((info) =>
        this.composite(`index ${info.isReadonly}`, [
          this.type(info.keyType),
          this.optional(info.type ?? info.valueType),
        ]),
      );
    return [...properties, ...signatures, ...indexes];
  }

  private property(symbol: Sym): number {
    const { CheckFlags, SymbolFlags } = this.enums;
    const derived = CheckFlags.Mapped | CheckFlags.ReverseMapped | CheckFlags.Late;
    const isReadonly = this.dialect.isReadonly(symbol);
    if (isReadonly === undefined) throw new NotDescribed(symbol.flags);
    return this.add({
      kind: "property",
      key: this.checker.symbolToString(symbol),
      flags: `${symbol.flags & ~SymbolFlags.Transient} ${isReadonly}`,
      isMapped: (this.dialect.checkFlags(symbol) & derived) !== 0 || this.dialect.declarations(symbol).length === 0,
      hasSetter: (symbol.flags & SymbolFlags.SetAccessor) !== 0,
      value: this.type(this.checker.getTypeOfSymbol(symbol)),
    });
  }

  /** The kind of its declaration counts: a method takes narrower parameters too, and a function does not. */
  private signature(signature: Signature, kind: number): number {
    const { checker, dialect } = this;
    const generics = signature.getTypeParameters() ?? [];
    this.depth++;
    for (const parameter of generics) this.depths.set(parameter.id, this.depth);
    const parts = generics.map((parameter) => {
      const modifiers = checker.typeParameterToDeclaration(parameter)?.modifiers?.map((modifier) => modifier.kind);
      const bounds = [dialect.constraint(parameter), checker.getDefaultFromTypeParameter(parameter)];
      return this.composite(`generic ${modifiers}`, [
        this.type(parameter),
        ...bounds.map((type) => this.optional(type)),
      ]);
    });
    const self = dialect.thisParameter(signature);
    for (const parameter of self ? [self, ...signature.getParameters()] : signature.getParameters()) {
      const isOptional = Boolean(checker.symbolToParameterDeclaration(parameter)?.questionToken);
      parts.push(
        this.composite(`parameter ${parameter.name} ${isOptional}`, [this.type(checker.getTypeOfSymbol(parameter))]),
      );
    }
    parts.push(this.predicate(signature));
    const result = this.type(checker.getReturnTypeOfSignature(signature));
    this.depth--;
    return this.add({
      kind: "signature",
      form: `${kind} ${signature.flags} ${signature.declaration?.kind}`,
      parts,
      result,
    });
  }

  private predicate(signature: Signature): number {
    const predicate = this.checker.getTypePredicateOfSignature(signature);
    return this.composite(`predicate ${predicate?.kind} ${predicate?.parameterIndex}`, [
      this.optional(predicate?.type),
    ]);
  }
}
