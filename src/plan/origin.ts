// Review needs the line that made a node, and a stack trace costs more than a whole query. So nodes are traced only
// while a recorder is installed. It lives on the global object because a job may load its own copy of this library.

const RECORDER: unique symbol = Symbol.for("typed-hql.origins");

interface Recorder {
  origins: WeakMap<object, Error> | undefined;
  failures: Map<object, unknown> | undefined;
}

const host = globalThis as { [RECORDER]?: Recorder };
host[RECORDER] ??= { origins: undefined, failures: undefined };
const recorder = host[RECORDER];

/** Notes who made a node, if anyone is asking. */
export function traced<Node extends object>(node: Node): Node {
  recorder.origins?.set(node, new Error());
  return node;
}

/** From now on, maps each traced node to an error whose stack holds the call that made it. */
export function recordOrigins(): WeakMap<object, Error> {
  recorder.origins ??= new WeakMap();
  return recorder.origins;
}

/** Gives a changed copy of a node the origin of the node itself. */
export function inherit<Node extends object>(original: object, copy: Node): Node {
  const origin = recorder.origins?.get(original);
  if (origin !== undefined) recorder.origins?.set(copy, origin);
  return copy;
}

/** While `work` runs, a job that throws is noted in `failures` under its stand-in, so that its file goes on loading. */
export async function notingFailures<T>(failures: Map<object, unknown>, work: () => Promise<T>): Promise<T> {
  recorder.failures = failures;
  try {
    return await work();
  } finally {
    recorder.failures = undefined;
  }
}

/** Throws the error, unless failures are being noted. */
export function standingIn<StandIn extends object>(standIn: StandIn, error: unknown): StandIn {
  if (recorder.failures === undefined) throw error;
  recorder.failures.set(standIn, error);
  return standIn;
}
