import { expect, test } from "vitest";
import { criticalPath, entityId, lanesOf, type Piece, ticks } from "./lanes";

const piece = (
  entity: string,
  start: number | undefined,
  end: number | undefined,
  more: Partial<Piece> = {},
): Piece => ({ dataflow: "D", entity, partition: "", state: "completed", start, end, waited: 0, rows: 1, ...more });

test("an entity's lane spans its partitions, and fails if one of them does", () => {
  const lanes = lanesOf([
    piece("Never", undefined, undefined),
    piece("A", 5, 9),
    piece("A", 2, 7, { state: "failed", rows: null }),
    piece("A", 6, 8),
  ]);
  expect(lanes.map(({ entity, state, start, end, rows }) => [entity, state, start, end, rows])).toEqual([
    ["A", "failed", 2, 9, 2],
    ["Never", "completed", undefined, undefined, 1],
  ]);
});

test("the critical path follows the input that ended last, and not the longest entity", () => {
  const lanes = lanesOf([piece("Quick", 0, 1), piece("Slow", 0, 6), piece("Apart", 0, 8), piece("Join", 6, 9)]);
  const reads = (id: string) => (id === entityId("D", "Join") ? [entityId("D", "Quick"), entityId("D", "Slow")] : []);
  expect(criticalPath(lanes, reads).map((lane) => lane.entity)).toEqual(["Slow", "Join"]);
});

test("an axis has a few round marks", () => {
  expect(ticks(4300)).toEqual([0, 1000, 2000, 3000]);
  expect(ticks(9 * 60_000)).toEqual([0, 2, 4, 6, 8].map((minutes) => minutes * 60_000));
});
