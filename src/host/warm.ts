// What `verify` keeps for as long as a session is open. `src/gate/warm.rs` has what that is.
import { addon, type NativeWarm } from "./addon.js";

const kept = new WeakMap<object, NativeWarm>();

export function warmOf(session: object): NativeWarm {
  const warm = kept.get(session) ?? new (addon().Warm)();
  kept.set(session, warm);
  return warm;
}

export function releaseWarm(session: object): void {
  kept.get(session)?.close();
  kept.delete(session);
}
