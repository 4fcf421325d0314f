// One agent's task in one project: takes its baseline, moves it, and checks the disk against it. `src/engine/task` decides.
import { messageOf } from "../errors.js";
import type { TaskStart, Turn } from "../generated/engine.js";
import type { TaskCheck } from "../generated/stateless.js";
import type { Baseline } from "../pool/child.js";
import type { Pool } from "../pool/pool.js";
import { askRust } from "../stateless.js";
import { MARK, TRAIL } from "./places.js";
import { compress, type StoredTask, TaskFiles } from "./task-file.js";
import { judgeUnread } from "./unread.js";
import type { TaskOpening, TaskQuestion } from "./wire.js";

export type OpenPool = () => Promise<Pool>;

export class Task {
  private readonly files: TaskFiles;
  private stored: StoredTask | undefined;
  private trail: string | undefined;
  /** The last check. It holds while neither the disk nor the baseline moves. */
  private last: { version: string; account: string } | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(stem: string) {
    this.files = new TaskFiles(stem);
  }

  /** Hooks of parallel edits arrive at once, and each may move the baseline. */
  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.queue.then(work);
    this.queue = done.catch(() => {});
    return done;
  }

  /** A session starts, or a turn. Where git can record the disk, this does not wait for the project to load. */
  open({ turn, checkout }: TaskOpening, openPool: OpenPool): Promise<void> {
    return this.inTurn(async () => {
      const isMarked = this.files.read(MARK) !== undefined;
      if (this.files.hasBaseline && turn === "person") return this.follow(await openPool(), "person", []);
      // A task keeps its first baseline, so that resuming forgives nothing.
      const isNew = !this.files.hasBaseline && (!isMarked || turn === "person");
      const mark = isNew && checkout !== undefined ? askRust("markDisk", checkout) : null;
      if (isNew && mark === null) return this.start(await openPool(), "now");
      if (mark !== null) this.files.write(MARK, mark);
      // A failure comes again at the first check, which reports it.
      openPool()
        .then((pool) => this.inTurn(() => this.load(pool, undefined)))
        .catch(() => {});
    });
  }

  check(question: TaskQuestion, pool: Pool, signal: AbortSignal): Promise<TaskCheck> {
    return this.inTurn(async () => {
      await this.load(pool, question.beganAt);
      this.files.markUsed();
      const { id: disk, version } = await pool.ask("diskState", null);
      // A commit changes no file, so the end of a turn always looks at git.
      if (version !== this.last?.version || question.endsTurn) await this.follow(pool, "agent", question.otherStems);
      const account = version === this.last?.version ? this.last.account : await this.judge(pool, version, signal);
      const unread = await judgeUnread(pool, question.edited, this.baseline, signal);
      return { account, disk, note: this.stored?.note ?? null, ...unread };
    });
  }

  /** Takes a baseline that was made for several tasks. */
  replace(compressed: Buffer, trail: string): Promise<void> {
    return this.inTurn(async () => {
      this.files.writeBaseline(compressed);
      this.keepTrail(trail);
      [this.stored, this.last] = [undefined, undefined];
    });
  }

  private get baseline(): Baseline {
    const { info, stored } = this.stored as StoredTask;
    return { info, stored, diagnostics: [] };
  }

  private async load(pool: Pool, beganAt: number | undefined): Promise<void> {
    if (this.stored) return;
    const stored = await this.files.readBaseline();
    this.trail = this.files.read(TRAIL);
    if (stored === "damaged") return this.heal(pool);
    this.stored = stored;
    if (stored) return;
    const mark = this.files.read(MARK);
    if (mark !== undefined) return this.start(pool, { marked: mark });
    // A trail is written only after its baseline.
    if (this.trail !== undefined) return this.heal(pool);
    return this.start(pool, { missed: { beganAt: beganAt ?? Number.MAX_SAFE_INTEGER } });
  }

  private heal(pool: Pool): Promise<void> {
    return this.start(pool, { damaged: { trail: this.trail ?? null } });
  }

  private async start(pool: Pool, start: TaskStart): Promise<void> {
    const { baseline, trail, note } = await pool.ask("startTask", start);
    await this.keepBaseline(baseline, note ?? undefined);
    this.keepTrail(trail);
  }

  private async follow(pool: Pool, turn: Turn, otherStems: string[]): Promise<void> {
    await this.load(pool, undefined);
    const otherTrails = otherStems.flatMap((stem) => new TaskFiles(stem).read(TRAIL) ?? []);
    const ask = async () => {
      const question = { request: { trail: this.trail ?? null, otherTrails, turn }, id: this.baseline.info.id };
      // The text of a baseline is large, so it is sent only to a worker that lacks it.
      return (
        (await pool.ask("followTask", question)) ??
        pool.ask("followTask", { ...question, stored: this.baseline.stored })
      );
    };
    const followed = await ask().catch(async (error) => {
      if (!messageOf(error).startsWith("the stored baseline cannot be read")) throw error;
      await this.heal(pool);
      return ask();
    });
    if (!followed) throw new Error("the checker did not take the task's baseline");
    const note = followed.note ?? this.stored?.note;
    if (followed.baseline || note !== this.stored?.note)
      await this.keepBaseline(followed.baseline ?? this.baseline, note);
    this.keepTrail(followed.trail);
  }

  private async judge(pool: Pool, version: string, signal: AbortSignal): Promise<string> {
    const options = { against: this.baseline, withFixes: true, quickFixes: true, frames: true, signal };
    const result = await (await pool.request(options)).judge({ id: "disk", files: {} }, "withRequest");
    const { account, trail } = await pool.ask("blame", { result, trail: this.trail as string });
    this.keepTrail(trail);
    this.last = result.error ? undefined : { version, account };
    return account;
  }

  private async keepBaseline({ info, stored }: Baseline, note: string | undefined): Promise<void> {
    const task = { info, stored: stored.toString(), note };
    this.files.writeBaseline(await compress(task));
    [this.stored, this.last] = [task, undefined];
  }

  private keepTrail(trail: string): void {
    if (trail !== this.trail) this.files.write(TRAIL, trail);
    this.trail = trail;
  }
}
