import { type HiveType, STRING } from "../../../schema/hive-type.js";

type Shape = HiveType | "array" | "map" | { readonly names: readonly string[] };

/**
 * The types that a script does not state: those of its variables and of its own functions. Each starts as a default,
 * and its first telling use decides. A script is read again after a change, so that all uses agree.
 */
export class Guesses {
  /** Whether a type changed during this reading. */
  revised = false;
  private readonly decided = new Map<string, Shape>();
  private readonly defaults = new Map<string, HiveType>();
  private readonly choices = new Map<string, { at: number; readonly count: number }>();
  /** A guessed type is an object of its own, so it is known again after any number of subqueries. */
  private readonly keys = new WeakMap<HiveType, string>();

  /** A `preferred` default replaces the usual one, which is string. */
  typeOf(key: string, preferred?: HiveType): HiveType {
    if (!this.defaults.has(key)) this.defaults.set(key, preferred ?? STRING);
    else if (preferred !== undefined && this.defaults.get(key) === STRING) {
      this.defaults.set(key, preferred);
      this.revised ||= !this.decided.has(key);
    }
    const shape = this.decided.get(key);
    if (typeof shape === "object" && "kind" in shape) return shape;
    const type = this.typeFrom(key, shape);
    this.keys.set(type, key);
    return type;
  }

  private typeFrom(key: string, shape: Exclude<Shape, HiveType> | undefined): HiveType {
    if (shape === undefined) return { ...(this.defaults.get(key) as HiveType) };
    if (shape === "array") return { kind: "array", element: this.typeOf(`${key}[]`) };
    if (shape === "map") return { kind: "map", key: STRING, value: this.typeOf(`${key}[]`) };
    return { kind: "struct", fields: shape.names.map((name) => ({ name, type: this.typeOf(`${key}.${name}`) })) };
  }

  isGuess(type: HiveType): boolean {
    return this.keys.has(type);
  }

  /** The keys of variables start with `$`. */
  isVariable(type: HiveType): boolean {
    return this.keys.get(type)?.startsWith("$") === true;
  }

  /** Settles a guessed type. Gives the type that it will have in the next reading, or `undefined` if it is no guess. */
  decide(type: HiveType, wanted: HiveType | "array" | "map"): HiveType | undefined {
    const key = this.keys.get(type);
    if (key === undefined) return undefined;
    const before = this.decided.get(key);
    const completes = typeof wanted === "object" && wanted.kind === type.kind && before !== undefined;
    if (before === undefined || (completes && !(typeof before === "object" && "kind" in before))) {
      this.decided.set(key, typeof wanted === "object" ? { ...wanted } : wanted);
      this.revised ||= JSON.stringify(wanted) !== JSON.stringify(type);
    }
    return this.typeOf(key);
  }

  /** Which of several definitions of a table to try. */
  choice(key: string, count: number): number {
    if (!this.choices.has(key)) this.choices.set(key, { at: 0, count });
    return this.choices.get(key)?.at ?? 0;
  }

  /** Moves on to the next combination of choices, and forgets the types that followed from this one. */
  chooseAgain(): boolean {
    for (const choice of [...this.choices.values()].reverse()) {
      choice.at = (choice.at + 1) % choice.count;
      if (choice.at === 0) continue;
      this.decided.clear();
      return true;
    }
    return false;
  }

  /** Makes a guessed type a struct that has this field. */
  addField(type: HiveType, name: string): HiveType | undefined {
    const key = this.keys.get(type);
    const shape = key === undefined ? undefined : (this.decided.get(key) ?? { names: [] });
    if (key === undefined || typeof shape !== "object" || !("names" in shape)) return undefined;
    if (!shape.names.includes(name)) {
      this.decided.set(key, { names: [...shape.names, name] });
      this.revised = true;
    }
    return this.typeOf(key);
  }
}
