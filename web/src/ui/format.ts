const SPANS = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
] as const;

const whole = new Intl.NumberFormat("en");
const distance = new Intl.RelativeTimeFormat("en");

export const NONE = "–";

export function count(value: number | null | undefined): string {
  return value == null ? NONE : whole.format(value);
}

export function plural(amount: number, one: string, many = `${one}s`): string {
  return `${count(amount)} ${amount === 1 ? one : many}`;
}

export function duration(milliseconds: number | null | undefined): string {
  if (milliseconds == null) return NONE;
  if (milliseconds < 999.5) return `${Math.round(milliseconds)} ms`;
  if (milliseconds < 59_950) return `${Number((milliseconds / 1000).toFixed(1))} s`;
  const seconds = Math.round(milliseconds / 1000);
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (hours >= 48) return `${Math.floor(hours / 24)} days`;
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${hours} h ${minutes % 60} min`;
}

export function bytes(amount: number | null | undefined): string {
  if (amount == null) return NONE;
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, amount)) / 3));
  return `${Number((amount / 1000 ** power).toFixed(1))} ${["B", "kB", "MB", "GB", "TB"][power] ?? ""}`;
}

export function relative(instant: string, now: number): string {
  const ahead = Date.parse(instant) - now;
  const span = SPANS.find(([, length]) => Math.abs(ahead) >= length);
  if (span) return distance.format(Math.round(ahead / span[1]), span[0]);
  return ahead > 10_000 ? "within a minute" : "just now";
}

/** With the month's name, so that nobody has to guess the order of day and month. */
export function moment(instant: string | number, timeZone?: string): string {
  return new Date(instant).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium", timeZone });
}

/** "OnDemand" as "On demand". */
export function words(name: string): string {
  const spaced = name.replace(/(?<=[a-z])[A-Z](?=[a-z])/g, (letter) => ` ${letter.toLowerCase()}`);
  return spaced.charAt(0).toUpperCase() + spaced.slice(1);
}

/** A clause of the server's, to stand alone. */
export const sentence = (clause: string) => clause.charAt(0).toUpperCase() + clause.slice(1).replace(/\.?$/, ".");

/** The first of "name", "name2" and so on that is not taken. */
export function freeName(name: string, taken: readonly string[]): string {
  let candidate = name;
  for (let n = 2; taken.includes(candidate); n++) candidate = `${name}${n}`;
  return candidate;
}
