import type { Target } from "../target.js";

/** The client's side of a SASL exchange. The first challenge is empty. */
export interface Mechanism {
  readonly name: string;
  respond(challenge: Buffer): Promise<Buffer>;
}

/** A server with no authentication still refuses an empty password. */
export function loginPassword(target: Target): string {
  return target.password ?? "anonymous";
}

export function plainMechanism(target: Target): Mechanism {
  return { name: "PLAIN", respond: async () => Buffer.from(`\0${target.user}\0${loginPassword(target)}`) };
}
