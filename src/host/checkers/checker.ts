// The `Checker` trait of `src/typescript/checker.rs`, which documents each call.
import type { Category } from "../../../index.js";
import type { CheckerCall, Notice, ViewId } from "../generated/engine.js";

type Calls = Omit<CheckerCall, "fixes" | "generate">;

/** A call whose reply is `null` in Rust returns nothing. */
export type Adapter = {
  [Name in keyof Calls]: Calls[Name] extends (argument: infer Argument) => null
    ? (argument: Argument) => void
    : Calls[Name];
} & {
  /** Only under vue-tsc. */
  generate?: CheckerCall["generate"];
  /** Asks whether the compiler's process is alive now. The answer can be fetched later, after other calls. */
  ping(): () => boolean;
  /** Frees all that it holds. The next `open` starts it again. */
  close(): void;
};

export function categoryOf(category: number): Category {
  return (["warning", "error", "suggestion", "message"] as const)[category] ?? "error";
}

export function changesNames({ created, deleted }: Notice): boolean {
  return created.length > 0 || deleted.length > 0;
}

export function viewIn<View>(views: Map<ViewId, View>, id: ViewId): View {
  const view = views.get(id);
  if (!view) throw new Error(`view ${id} is not open`);
  return view;
}
