/** What a YAML or JSON file holds, when a person may have written anything. */
export type Mapping = Record<string, unknown>;

export const isMapping = (value: unknown): value is Mapping =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** A copy with one key renamed, in its place. */
export function renamed<T>(entries: Record<string, T>, from: string, to: string): Record<string, T> {
  return Object.fromEntries(Object.entries(entries).map(([key, value]) => [key === from ? to : key, value]));
}

export function without<T>(entries: Record<string, T>, key: string): Record<string, T> {
  return Object.fromEntries(Object.entries(entries).filter(([other]) => other !== key));
}

export const mapping = (value: unknown): Mapping => (isMapping(value) ? value : {});

export const text = (value: unknown): string =>
  value == null ? "" : typeof value === "string" ? value : JSON.stringify(value);

/** People may write one item without its list. */
export const texts = (value: unknown): string[] => [value ?? []].flat().map(text).filter(Boolean);
