import { isMapping, type Mapping, without } from "../code/values";

/** The merge patch that turns some settings into others: only what differs, and null for what is gone. */
export function patchOf(before: Mapping, after: Mapping): Mapping {
  const changes = [...new Set([...Object.keys(before), ...Object.keys(after)])].flatMap((key): [string, unknown][] => {
    const [old, next] = [before[key], after[key]];
    if (JSON.stringify(old) === JSON.stringify(next)) return [];
    if (!isMapping(old) || !isMapping(next)) return [[key, next ?? null]];
    const inner = patchOf(old, next);
    return Object.keys(inner).length > 0 ? [[key, inner]] : [];
  });
  return Object.fromEntries(changes);
}

export function valueAt(settings: unknown, [key, ...rest]: readonly string[]): unknown {
  return key === undefined
    ? settings
    : valueAt(isMapping(settings) && Object.hasOwn(settings, key) ? settings[key] : undefined, rest);
}

/** Undefined removes a setting, and with it any mapping that is then empty. */
export function withValue(settings: unknown, [key = "", ...rest]: readonly string[], value: unknown): Mapping {
  const own = isMapping(settings) ? settings : {};
  const inner = rest.length > 0 ? withValue(own[key], rest, value) : value;
  return inner === undefined || (isMapping(inner) && Object.keys(inner).length === 0)
    ? without(own, key)
    : { ...own, [key]: inner };
}

/** The server gives every plain value as the text that the file has. */
export const flagOf = (value: unknown, otherwise: boolean) =>
  typeof value === "string" ? /^(true|yes|on)$/i.test(value) : otherwise;
