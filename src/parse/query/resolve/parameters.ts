import { type Expression, type Parameter, parameter } from "../../../plan/expression.js";
import { calendarOf, type HiveType, INT, isNumeric, STRING } from "../../../schema/hive-type.js";
import type { Guesses } from "./guesses.js";

/** `env:run.day` gives `run_day`. */
export function parameterName(variable: string): string {
  const name = variable
    .replace(/^(?:given:)?(?:env:|system:)?/, "")
    .replace(/\W+/g, "_")
    .replace(/^_+|_+$/g, "");
  return /^[a-z]/i.test(name) ? name : name === "" ? "value" : `value_${name}`;
}

/** A script's variables as typed parameters. */
export class Parameters {
  private readonly uses = new Map<string, { readonly node: Parameter; count: number }>();
  /** For the text of a number, the parameter that holds the number. */
  private readonly numbers = new Map<string, string>();
  private readonly bareNames = new Set<string>();

  constructor(private readonly guesses: Guesses) {}

  all(): Parameter[] {
    return [...this.uses.values()].flatMap(({ node, count }) => (count > 0 ? [node] : []));
  }

  private use(name: string, type: HiveType): Parameter {
    const known = this.uses.get(name);
    this.uses.set(name, { node: parameter(name, type), count: (known?.count ?? 0) + 1 });
    return parameter(name, type);
  }

  /** `${name}` outside quotes, which is a number unless its use says otherwise. */
  bare(variable: string): Parameter {
    const name = parameterName(variable);
    this.bareNames.add(name);
    return this.use(name, this.guesses.typeOf(`$${name}`, INT));
  }

  /** `${name}` inside quotes. A number loses its leading zeros, so its text is a parameter of its own. */
  quoted(variable: string): Parameter {
    const name = parameterName(variable);
    const type = this.guesses.typeOf(`$${name}`);
    if (!isNumeric(type) || calendarOf(type) !== undefined || /year$/i.test(name)) return this.use(name, type);
    this.numbers.set(`${name}_text`, name);
    return this.use(`${name}_text`, STRING);
  }

  /** A variable that is text wherever it stands, such as a database's name. */
  text(variable: string): Parameter {
    const name = parameterName(variable);
    this.guesses.decide(this.guesses.typeOf(`$${name}`), STRING);
    return this.use(name, STRING);
  }

  /** The number behind a quoted variable, for a place where leading zeros make no difference. */
  asNumber(node: Expression): Expression {
    const name = node.kind === "parameter" ? this.numbers.get(node.name) : undefined;
    if (name === undefined) return node;
    (this.uses.get(`${name}_text`) as { count: number }).count--;
    return this.use(name, this.guesses.typeOf(`$${name}`));
  }

  /** Whether the script leaves the quotes to whoever passes this parameter, so that it may be of any type. */
  isBare({ name }: Parameter): boolean {
    return this.bareNames.has(name);
  }
}
