// The requests that Rust answers without a session. `src/stateless.rs` is the other side.
import { compute } from "./addon.js";
import type { Call, Reply } from "./generated/stateless.js";

type NamesOf<Variants> = Variants extends unknown ? keyof Variants : never;
type PayloadOf<Variants, Name> = Variants extends unknown ? Variants[Name & keyof Variants] : never;

export function askRust<Name extends NamesOf<Call>>(
  name: Name,
  argument: PayloadOf<Call, Name>,
): PayloadOf<Reply, Name> {
  return compute<Record<Name, PayloadOf<Reply, Name>>>(name, argument)[name];
}
