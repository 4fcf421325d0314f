// Starts the process of TypeScript 7.1, behind its own API class.
import os from "node:os";
import type { Heap } from "../generated/engine.js";
import { type Steps, type Task, Wire } from "./native-wire.js";

type Callbacks = Record<string, unknown>;

/** What the package's own clients start their server with. It exports none of this by name. */
interface Launcher {
  resolveExePath(options: object): string;
  getAPIProcessArgs(options: object, isAsync: boolean): string[];
  configureFileSystemCallbacks(fs: Callbacks): { arguments: string[] };
  encodeFileSystemCallbackResult(name: string, result: unknown): unknown;
}

export interface Server<Api> {
  api: Api;
  /** Whether what is begun runs beside other requests. If not, `begin` runs it to its end. */
  isConcurrent: boolean;
  begin(steps: Steps<unknown>): Task;
  close(): void;
}

interface BasicApi {
  batch(...steps: Steps<unknown>[]): unknown;
  close(): void;
}

/** With more cores than these, the lanes leave some free. */
const FEW_CORES = 4;

/**
 * Go runs as many goroutines at once as there are cores. While the lanes and the collector take all of those, the one that
 * reads the next request waits for up to 10 ms, and a lane with it. Go also records the stack of some allocations, for a
 * heap profile that nobody asks for, and a checker's stacks are deep.
 */
function environment(heap: Heap): NodeJS.ProcessEnv {
  const cores = os.availableParallelism();
  const moreThreads = cores > FEW_CORES ? {} : { GOMAXPROCS: String(cores + 2) };
  const moreGarbage = heap === "roomy" ? { GOGC: "200" } : {};
  return { GODEBUG: "memprofilerate=0", ...moreThreads, ...moreGarbage, ...process.env };
}

/** None on Windows, whose pipes have no descriptors, or for a release that keeps these files elsewhere. */
function launcherOf(load: (name: string) => unknown): Launcher | undefined {
  if (process.platform === "win32") return undefined;
  try {
    return { ...(load("./dist/api/options.js") as Launcher), ...(load("./dist/api/fsCallbacks.js") as object) };
  } catch {
    return undefined;
  }
}

export function startServer<Api extends BasicApi>(
  load: (name: string) => unknown,
  cwd: string,
  fs: Callbacks,
  heap: Heap,
): Server<Api> {
  const { API } = load("typescript/sync") as { API: new (options: object) => Api };
  const launcher = launcherOf(load);
  if (!launcher) {
    const api = new API({ cwd, fs });
    const begin = (steps: Steps<unknown>): Task => {
      api.batch(steps);
      return { wait() {} };
    };
    return { api, isConcurrent: false, begin, close: () => api.close() };
  }
  const callbacks = `--callbacks=${launcher.configureFileSystemCallbacks(fs).arguments.join(",")}`;
  const wire = new Wire(
    launcher.resolveExePath({}),
    [...launcher.getAPIProcessArgs({ cwd }, true), callbacks],
    environment(heap),
    (name, file) => launcher.encodeFileSystemCallbackResult(name, (fs[name] as (file: unknown) => unknown)(file)),
  );
  return {
    api: new API({ transport: wire }),
    isConcurrent: true,
    begin: (steps) => wire.begin(steps),
    close: () => wire.close(),
  };
}
