import { isMapping, type Mapping } from "../code/values";

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** An object, an array of objects, or JSON Lines. Undefined if it is none of them. */
export function readSample(text: string): Mapping[] | undefined {
  const events = [
    parse(text) ??
      text
        .split("\n")
        .filter((line) => line.trim())
        .map(parse),
  ].flat();
  return events.every(isMapping) ? events : undefined;
}
