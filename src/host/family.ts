// The candidates of one request or stream, kept so that a later one can name its `parent`.
// `src/protocol/request.rs` has what a child is given, and `src/engine/parents.rs` what a session keeps.
import { randomUUID } from "node:crypto";
import type { Candidate, CandidateResult } from "../../index.js";

interface Member {
  key: string;
  candidate: Candidate;
  parent: Member | undefined;
  /** About the characters of its texts. */
  size: number;
  sizeWithAncestors: number;
}

/** A stream has no end, so the candidates that were named least recently are forgotten beyond these. */
const MOST_MEMBERS = 100_000;
const MOST_CHARACTERS = 128 * 2 ** 20;
/** Ancestors up to this size go with every child: that costs less than being asked for them now and then. */
const ALWAYS_SENT_CHARACTERS = 16 * 2 ** 10;
const CHARACTERS_OF_EMPTY_CANDIDATE = 100;

function sizeOf({ files = {}, patch, edits = [] }: Candidate): number {
  const texts = [patch, ...Object.values(files), ...edits.flatMap((it) => [it.oldText, it.newText, it.content])];
  return texts.reduce((sum, text) => sum + (text?.length ?? 0), CHARACTERS_OF_EMPTY_CANDIDATE);
}

function ancestorsOf({ parent }: Member): { key: string; candidate: Candidate }[] {
  const ancestors = [];
  for (let member = parent; member; member = member.parent)
    ancestors.push({ key: member.key, candidate: member.candidate });
  return ancestors.reverse();
}

/** A candidate as the engine takes it. */
export interface Descendant {
  /** Enough for a session that still has its parent. */
  brief: Candidate;
  /** With all its ancestors. */
  whole(): Candidate;
  /** Whether this result of `brief` may only mean that the session no longer has the parent. */
  needsWhole(result: CandidateResult): boolean;
}

export class Family {
  readonly #name = randomUUID();
  /** By id, with the most recently named last. */
  readonly #members = new Map<string, Member>();
  #size = 0;
  #count = 0;

  /** Takes the next candidate. One whose parent is unknown is handed on as it is, and the engine refuses it. */
  add(candidate: Candidate): Descendant {
    const parent = candidate.parent === undefined ? undefined : this.#recall(candidate.parent);
    const size = sizeOf(candidate);
    const key = `${this.#name}:${this.#count++}`;
    const member = { key, candidate, parent, size, sizeWithAncestors: size + (parent?.sizeWithAncestors ?? 0) };
    if (parent || candidate.parent === undefined) this.#remember(member);
    if (!parent) return { brief: candidate, whole: () => candidate, needsWhole: () => false };

    const withAncestors = (ancestors: object[]): Candidate =>
      Object.assign({ lineage: { key, parentKey: parent.key, ancestors } }, candidate);
    const whole = (): Candidate => withAncestors(ancestorsOf(member));
    if (parent.sizeWithAncestors <= ALWAYS_SENT_CHARACTERS) return { brief: whole(), whole, needsWhole: () => false };
    return { brief: withAncestors([]), whole, needsWhole: ({ error }) => error?.code === "parent_failed" };
  }

  #recall(id: string): Member | undefined {
    const member = this.#members.get(id);
    if (member) this.#remember(member);
    return member;
  }

  #remember(member: Member): void {
    this.#forget(member.candidate.id);
    this.#members.set(member.candidate.id, member);
    this.#size += member.size;
    while (this.#members.size > MOST_MEMBERS || this.#size > MOST_CHARACTERS)
      this.#forget(this.#members.keys().next().value as string);
  }

  #forget(id: string): void {
    this.#size -= this.#members.get(id)?.size ?? 0;
    this.#members.delete(id);
  }
}
