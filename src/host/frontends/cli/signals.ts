import os from "node:os";

/** A signal that aborts when the user or the system asks this process to end, and the exit code that shells expect then. */
export function interruption(): { signal: AbortSignal; exitCode(): number } {
  const controller = new AbortController();
  let code = 1;
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(name, () => {
      code = 128 + os.constants.signals[name];
      controller.abort();
    });
  }
  return { signal: controller.signal, exitCode: () => code };
}
