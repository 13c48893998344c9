import { isMapping, type Mapping, text, texts, without } from "../code/values";
import { withSetting } from "./forms";

// A step's settings can be written in several ways. These read them all, so that a card drops nothing.

/** A join's pairs of left and right fields. A name alone stands for both sides. */
export const pairsOf = (on: unknown): Mapping =>
  isMapping(on) ? on : Object.fromEntries(texts(on).map((name) => [name, name]));

/** The least and the most by which a join's right event follows. One bound alone is the most. */
export function boundsOf(within: unknown): [string, string] {
  const bounds = [within].flat().map(text);
  return [bounds.length > 1 ? (bounds[0] ?? "") : "", bounds.at(-1) ?? ""];
}

export function readCall(call: unknown) {
  const [, name = "", field = "", fraction = ""] =
    /^\s*(\w+)\s*\(\s*(.*?)\s*(?:,\s*([-\d.]*)\s*)?\)\s*$/.exec(text(call)) ?? [];
  return { name, field: field.replace(/^\[(.*)]$/, "$1").replace(/^\*$/, ""), fraction };
}

export function writeCall({ name, field, fraction }: ReturnType<typeof readCall>) {
  return /^percentile/i.test(name) ? `${name}(${field}, ${fraction})` : `${name}(${field})`;
}

/** A window of another type, with those of its settings that the type has. */
export function retyped(window: Mapping, type: string, keys: readonly string[], blank: Mapping): Mapping {
  return { type, ...blank, ...Object.fromEntries(Object.entries(window).filter(([key]) => keys.includes(key))) };
}

export const keptFields = (settings: Mapping, names: readonly string[]) =>
  (settings.keep == null ? names : texts(settings.keep)).filter((name) => !texts(settings.remove).includes(name));

/** Lists the kept fields, or else the others. A removed field that is not known just now stays removed. */
export function withKeptFields(settings: Mapping, names: readonly string[], kept: readonly string[], asKeep: boolean) {
  const rest = without(without(settings, "keep"), "remove");
  const removed = [...new Set([...texts(settings.remove), ...names])].filter((name) => !kept.includes(name));
  return asKeep ? { keep: kept, ...rest } : withSetting(rest, "remove", removed);
}
