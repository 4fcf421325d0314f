// One line of `veredicto doctor`.

export type Finding =
  | { level: "ok"; message: string }
  /** A limit that the user should know, and may have chosen. */
  | { level: "note"; message: string; next?: string }
  | { level: "fault"; message: string; next: string };

export const ok = (message: string): Finding => ({ level: "ok", message });
export const note = (message: string, next?: string): Finding => ({ level: "note", message, next });
export const fault = (message: string, next: string): Finding => ({ level: "fault", message, next });
