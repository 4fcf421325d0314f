// What a worker does for an agent's task. `src/engine/task` is the other side.
import type { BaselineInfo, Diagnostic } from "../../../index.js";
import type { Engine } from "../engine.js";
import type { Blame, Blamed, Follow, Followed, Started, TaskStart } from "../generated/engine.js";

interface Exported {
  info: BaselineInfo;
  stored: Buffer;
  diagnostics: Diagnostic[];
}

interface FollowQuestion {
  request: Follow;
  /** The task's baseline. */
  id: string;
  stored?: Buffer | string;
}

export function taskOperations(current: () => Engine) {
  const synced = (): Engine => {
    current().sync();
    return current();
  };
  const exported = (engine: Engine): Exported => ({
    info: engine.call("info", null),
    stored: engine.exportBaseline(),
    diagnostics: engine.call("diagnostics", null),
  });
  return {
    /** `version` is this worker's own, and differs after any change to what a checker reads. */
    diskState(_: null): { id: string; version: string } {
      const { id, changesSeen } = synced().call("diskState", null);
      return { id, version: `${id} ${process.pid} ${changesSeen}` };
    },

    startTask(start: TaskStart): Started & { baseline: Exported } {
      const engine = synced();
      return { ...engine.call("startTask", start), baseline: exported(engine) };
    },

    /** `null` where the worker needs the baseline's text. The answer has a baseline if that has moved. */
    followTask({ request, id, stored }: FollowQuestion): (Followed & { baseline?: Exported }) | null {
      const engine = synced();
      // Two baselines with one id can differ in what was installed, which matters here.
      if (stored !== undefined) engine.call("importBaseline", stored.toString());
      else if (engine.call("info", null).id !== id) return null;
      const followed = engine.call("followTask", request);
      return followed.moved ? { ...followed, baseline: exported(engine) } : followed;
    },

    blame: (request: Blame): Blamed => current().call("blame", request),
  };
}
