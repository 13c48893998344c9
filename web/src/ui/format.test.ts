import { expect, test } from "vitest";
import { bytes, duration, relative, words } from "./format";

test("durations never round up to a unit's end", () => {
  expect([0, 999.6, 1250, 59_990, 119_600, 3_599_800].map(duration)).toEqual([
    "0 ms",
    "1 s",
    "1.3 s",
    "1 min 0 s",
    "2 min 0 s",
    "1 h 0 min",
  ]);
});

test("sizes, distances in time and names read as words", () => {
  const noon = Date.parse("2024-05-01T12:00:00Z");
  expect([0, 1500, 2_000_000].map(bytes)).toEqual(["0 B", "1.5 kB", "2 MB"]);
  expect(["11:59:30Z", "11:55:00Z", "16:00:00+02:00"].map((time) => relative(`2024-05-01T${time}`, noon))).toEqual([
    "just now",
    "5 minutes ago",
    "in 2 hours",
  ]);
  expect(words("OnDemand")).toBe("On demand");
});
