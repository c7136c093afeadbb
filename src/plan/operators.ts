// Typed constructors for expressions. The builder, the parser and the rewrites all make their nodes here.

import { type CalendarFormat, DAY_FORMATS, HOUR_FORMATS, isHourFormat } from "../schema/calendar.js";
import { HqlError, showValue } from "../schema/error.js";
import {
  BOOLEAN,
  calendarOf,
  describeType,
  type HiveType,
  INT,
  isComplex,
  isFloating,
  isInteger,
  isNumeric,
  isText,
  MAX_DECIMAL_PRECISION,
  STRING,
  sameType,
  VOID,
} from "../schema/hive-type.js";
import {
  type Arithmetic,
  anyNullable,
  type CalendarOperation,
  type CalendarStep,
  type Comparison,
  deeper,
  depthOver,
  type Expression,
  type Field,
  isOperation,
  type Operation,
  type Operator,
  Trait,
  traitsOf,
} from "./expression.js";
import { exactDecimal, FALSE, literal, scalarLiteral, scalarOf, TRUE, valueMismatch } from "./literal.js";
import { ruleError } from "./rules.js";
import { arithmeticType, castBehaviour, commonType, comparable } from "./type-rules.js";

/** Checks nothing: for callers that know the operands are sound. */
export function operation(
  operator: Operator,
  args: readonly Expression[],
  type: HiveType,
  nullable?: boolean,
): Operation {
  // Whole-number arithmetic on parameters is folded, so that it can bound a partition.
  const foldable = (operator === "+" || operator === "-" || operator === "*") && isInteger(type);
  let traits = (foldable ? 0 : Trait.computed) | (operator === "startsWith" ? Trait.prefixTest : 0);
  // One pass and not three, since most nodes are made here and an IN list is long.
  let depth = 0;
  let anyNull = false;
  for (let i = 0; i < args.length; i++) {
    const arg = args[i] as Expression;
    traits |= arg.traits;
    anyNull ||= arg.nullable;
    depth = Math.max(depth, arg.depth);
  }
  return {
    kind: "operation",
    type,
    nullable: nullable ?? anyNull,
    traits,
    depth: deeper(depth, "An expression"),
    args,
    operator,
  };
}

/** Names an operand in an error message. */
export function describe(node: Expression): string {
  const type = describeType(node.type);
  if (node.kind === "column") return `${node.range.alias}.${node.name} (${type})`;
  if (node.kind === "literal") return `${showValue(node.value)} (${type})`;
  return node.kind === "parameter" || node.kind === "output" ? `${node.name} (${type})` : `an expression of ${type}`;
}

function expectType(node: Expression, accepts: (type: HiveType) => boolean, need: string): Expression {
  if (accepts(node.type) || node.type.kind === "void") return node;
  throw ruleError("type-mismatch", `${need}, but got ${describe(node)}.`);
}

export function expectPredicate(node: Expression): Expression {
  return node.type.kind === "boolean" ? node : expectType(node, () => false, "A condition must be boolean");
}

/** A plain literal takes on the day format of what it meets, so that a wrong format cannot match nothing silently. */
function checkFormat(node: Expression, other: HiveType): void {
  if (node.kind !== "literal" || calendarOf(other) === undefined || node.type === other) return;
  if (scalarOf(node.value, other) === undefined) throw valueMismatch(node.value, other);
}

export function expectComparable(left: Expression, right: Expression, allowNull: boolean = false): void {
  if (!allowNull && right.kind === "literal" && right.value === null) {
    throw ruleError("type-mismatch", `Comparing ${describe(left)} with NULL is never true.`);
  }
  if (!comparable(left.type, right.type) || left.type.kind === "map") {
    const format = calendarOf(right.type) && left.type.kind === "string" ? calendarOf(left.type) : undefined;
    const fix = format && `use .format("${format}") on the second. Days in different formats are never equal.`;
    throw ruleError("type-mismatch", `${describe(left)} cannot be compared with ${describe(right)}.`, fix);
  }
  checkFormat(left, right.type);
  checkFormat(right, left.type);
}

export function compare(operator: Comparison, left: Expression, right: Expression): Operation {
  const nullSafe = operator === "<=>";
  expectComparable(left, right, nullSafe);
  return operation(operator, [left, right], BOOLEAN, !nullSafe && (left.nullable || right.nullable));
}

export function between(value: Expression, low: Expression, high: Expression): Operation {
  expectComparable(value, low);
  expectComparable(value, high);
  return operation("between", [value, low, high], BOOLEAN);
}

/** An empty list matches nothing. */
export function inList(value: Expression, list: readonly Expression[]): Expression {
  if (list.length === 0) return FALSE;
  const isDay = calendarOf(value.type) !== undefined;
  let checked: HiveType | undefined;
  for (const item of list) {
    // In a long list nearly every item has the type of the one before, and only a day's format needs its value.
    if (isDay || item.type !== checked || item.nullable) expectComparable(value, item);
    checked = item.type;
  }
  return operation("in", [value].concat(list), BOOLEAN);
}

function junction(operator: "and" | "or", terms: readonly Expression[]): Expression {
  const flat: Expression[] = [];
  for (const term of terms) {
    if (isOperation(term, operator)) for (const inner of term.args) flat.push(inner);
    else flat.push(expectPredicate(term));
  }
  return flat.length > 1 ? operation(operator, flat, BOOLEAN) : (flat[0] ?? (operator === "and" ? TRUE : FALSE));
}

export function and(terms: readonly Expression[]): Expression {
  return junction("and", terms);
}

export function or(terms: readonly Expression[]): Expression {
  return junction("or", terms);
}

/** The AND of the predicates that are there. */
export function both(a: Expression | undefined, b: Expression | undefined): Expression | undefined {
  return a === undefined ? b : b === undefined ? a : and([a, b]);
}

/** The terms of an AND, or the predicate itself. */
export function conjuncts(predicate: Expression | undefined): readonly Expression[] {
  if (predicate === undefined) return [];
  return isOperation(predicate, "and") ? predicate.args : [predicate];
}

export function not(predicate: Expression): Operation {
  return operation("not", [expectPredicate(predicate)], BOOLEAN);
}

export function nullTest(operator: "isNull" | "isNotNull", value: Expression): Operation {
  return operation(operator, [value], BOOLEAN, false);
}

export type TextTest = "like" | "rlike" | "contains" | "startsWith" | "endsWith";

export function textTest(operator: TextTest, text: Expression, pattern: Expression): Operation {
  const need = `${operator} needs text`;
  return operation(operator, [expectType(text, isText, need), expectType(pattern, isText, need)], BOOLEAN);
}

/** NULL, empty or nothing but spaces. */
export function isBlank(text: Expression): Operation {
  return operation("isBlank", [expectType(text, isText, "isBlank needs text")], BOOLEAN, false);
}

/** Beside a decimal, engines take a written whole number as a decimal of its own digits. */
function besideDecimal(node: Expression, other: Expression): Expression {
  if (node.kind !== "literal" || other.type.kind !== "decimal" || !isInteger(node.type)) return node;
  const exact = exactDecimal(node.value);
  return exact === undefined ? node : literal(exact.text, exact.type);
}

export function arithmetic(operator: Arithmetic, first: Expression, second: Expression): Operation {
  const left = besideDecimal(first, second);
  const right = besideDecimal(second, first);
  const type = arithmeticType(operator, left.type, right.type);
  if (type === undefined) {
    const hint = calendarOf(left.type) === undefined ? "" : " Days move with .plusDays and .minusDays.";
    throw ruleError("type-mismatch", `${operator} does not apply to ${describe(left)} and ${describe(right)}.${hint}`);
  }
  const divides = operator === "/" || operator === "%" || operator === "div";
  const overflows = type.kind === "decimal" && type.precision === MAX_DECIMAL_PRECISION;
  const byZero = divides && !(right.kind === "literal" && Number(right.value) !== 0);
  return operation(operator, [left, right], type, byZero || overflows || left.nullable || right.nullable);
}

export function negate(value: Expression): Operation {
  return operation("negate", [expectType(value, isNumeric, "Negation needs a number")], value.type);
}

export function cast(value: Expression, type: HiveType): Expression {
  if (sameType(value.type, type) && calendarOf(value.type) === calendarOf(type)) return value;
  const behaviour = castBehaviour(value.type, type);
  if (behaviour === undefined) {
    throw new HqlError(`${describe(value)} cannot be cast to ${describeType(type)}.`, { rule: "type-mismatch" });
  }
  const retyped = retypedLiteral(value, type);
  if (retyped !== undefined) return retyped;
  const format = calendarOf(type);
  if (format !== undefined && calendarOf(value.type) !== undefined) {
    return calendarNode({ kind: "format", pattern: format }, [value], type);
  }
  return operation("cast", [value], type, value.nullable || behaviour === "lossy");
}

/** A literal as another type of its own family, if the value survives. */
export function retypedLiteral(node: Expression, type: HiveType): Expression | undefined {
  if (node.kind !== "literal" || !comparable(node.type, type)) return undefined;
  const value = scalarOf(isFloating(type) && node.value !== null ? Number(node.value) : node.value, type);
  return value === undefined ? undefined : literal(value, type);
}

/** A bigint or a double keeps its type where another would be read as another kind of JavaScript value. */
function adopts(node: Expression, type: HiveType): boolean {
  if (node.type.kind === "bigint" && isInteger(type)) return false;
  if (isFloating(node.type) && (type.kind === "decimal" || type.kind === "bigint")) return false;
  return retypedLiteral(node, type) !== undefined;
}

/** The type that holds every one of these. A literal that fits the others' type does not widen it. */
export function unifiedType(nodes: readonly Expression[], what: string): HiveType {
  let type: HiveType = VOID;
  for (const literals of [false, true]) {
    for (const node of nodes) {
      if ((node.kind === "literal") !== literals || adopts(node, type)) continue;
      const next = commonType(type, node.type);
      if (next === undefined) {
        throw ruleError("type-mismatch", `${what} mixes ${describeType(type)} with ${describe(node)}.`);
      }
      type = next;
    }
  }
  return type;
}

/** Converts to a type known to hold the value, which is no work at all if only a day format differs. */
export function widen(node: Expression, type: HiveType): Expression {
  return sameType(node.type, type) ? node : (retypedLiteral(node, type) ?? operation("cast", [node], type));
}

export function caseWhen(
  branches: readonly (readonly [condition: Expression, result: Expression])[],
  otherwise: Expression | undefined,
): Operation {
  const results = branches.map(([, result]) => result);
  if (otherwise !== undefined) results.push(otherwise);
  const type = unifiedType(results, "A CASE");
  const args = branches.flatMap(([condition, result]) => [expectPredicate(condition), widen(result, type)]);
  if (otherwise !== undefined) args.push(widen(otherwise, type));
  return operation("case", args, type, otherwise === undefined || anyNullable(results));
}

export function field(struct: Expression, name: string): Field {
  const fields = struct.type.kind === "struct" ? struct.type.fields : [];
  const found = fields.find((each) => each.name.toLowerCase() === String(name).toLowerCase());
  if (found === undefined) throw new HqlError(`${describe(struct)} has no field ${showValue(name)}.`);
  const args = [struct];
  const traits = struct.traits | Trait.computed;
  return { kind: "field", type: found.type, nullable: true, traits, depth: depthOver(args), args, name: found.name };
}

/** An array's element, counting from 0, or a map's value; NULL if there is none. */
export function index(container: Expression, key: Expression): Operation {
  const { type } = container;
  if (type.kind === "array") {
    const position = expectType(key, isInteger, "An array index must be a whole number");
    return operation("index", [container, cast(position, INT)], type.element, true);
  }
  if (type.kind !== "map") throw ruleError("type-mismatch", `${describe(container)} is not an array or a map.`);
  expectType(key, (keyType) => comparable(keyType, type.key), `The map's keys are ${describeType(type.key)}`);
  return operation("index", [container, cast(key, type.key)], type.value, true);
}

/** A constant of any type, nested ones included, from the JavaScript value that the type is read as. */
export function constant(value: unknown, type: HiveType, place?: string): Expression {
  if (value === null || !isComplex(type)) return scalarLiteral(value, type, place);
  const member = (item: unknown, itemType: HiveType): Expression => constant(item, itemType, place);
  if (type.kind === "array" && Array.isArray(value)) {
    const items = Array.from(value, (item) => member(item, type.element));
    return operation("array", items, type, false);
  }
  if (type.kind === "map" && value instanceof Map) {
    const entries = [...value].flatMap(([key, item]) => [member(key, type.key), member(item, type.value)]);
    return operation("map", entries, type, false);
  }
  if (type.kind === "struct" && typeof value === "object") {
    const fields = type.fields.map((each) => member((value as Record<string, unknown>)[each.name], each.type));
    return operation("struct", fields, type, false);
  }
  throw valueMismatch(value, type, place);
}

function calendarNode(step: CalendarStep, args: readonly Expression[], type: HiveType): CalendarOperation {
  const nullable = anyNullable(args);
  const traits = traitsOf(args) | (args[0]?.kind === "column" ? Trait.prefixTest : 0);
  return { kind: "calendar", type, nullable, traits, depth: depthOver(args), args, step };
}

const CALENDAR_FORMATS: readonly string[] = [...DAY_FORMATS, ...HOUR_FORMATS];
const PATTERN = /^(?:[-/_. :]*(yyyy|MM|dd|HH)(?!.*\1))+$/;

export function calendar(step: CalendarStep, value: Expression, amount?: Expression): CalendarOperation {
  const format = calendarOf(value.type);
  if (format === undefined) throw ruleError("type-mismatch", `${describe(value)} is not a t.day or a t.hour.`);
  const needsHour = "unit" in step ? step.unit === "hour" : step.kind === "format" && step.pattern.includes("HH");
  if (needsHour && !isHourFormat(format)) {
    throw new HqlError(`${describe(value)} has no hour. Give it one with .atHour().`, { rule: "type-mismatch" });
  }
  const args = amount === undefined ? [value] : [value, expectType(amount, isInteger, "A whole number is needed")];
  if (step.kind === "part") return calendarNode(step, args, INT);
  if (step.kind === "atHour") return calendarNode(step, args, { kind: "string", calendar: "yyyyMMddHH" });
  if (step.kind !== "format") return calendarNode(step, args, value.type);
  if (!PATTERN.test(step.pattern)) {
    throw new HqlError(`The pattern ${showValue(step.pattern)} may hold only yyyy, MM (months), dd, HH and - / _ . :`);
  }
  const known = CALENDAR_FORMATS.includes(step.pattern);
  return calendarNode(step, args, known ? { kind: "string", calendar: step.pattern as CalendarFormat } : STRING);
}
