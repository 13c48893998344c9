import { expect, test } from "vitest";
import { figureText, seriesOf } from "./series";

const columns = [
  { name: "at", type: "datetime" },
  { name: "state", type: "text" },
  { name: "toll", type: "double" },
];

test("a column of text splits a line into series, in the order of time", () => {
  const rows = [
    ["2024-01-01T00:00:10", "NY", 3],
    ["2024-01-01T00:00:00", "NY", 1],
    ["2024-01-01T00:00:00", "CT", null],
  ];
  const start = Date.parse("2024-01-01T00:00:00Z");
  expect(seriesOf({ columns, rows }, true)).toEqual({
    overTime: true,
    names: ["NY", "CT"],
    points: [
      { x: start, values: [1, null] },
      { x: start + 10_000, values: [3] },
    ],
  });
});

test("a number that is too long for JavaScript is still a number", () => {
  const average = "3.33333333333333333333";
  expect(figureText(average, "number")).toBe("3.33");
  expect(figureText("9007199254740993", "number")).toBe("9,007,199,254,740,993");
  expect(figureText("007", "text")).toBe("007");
  expect(seriesOf({ columns: columns.slice(1), rows: [["NY", average]] }, false).points[0]?.values[0]).toBeCloseTo(
    3.333,
  );
});

test("bars keep the query's order, and a repeated label loses no row", () => {
  const { points } = seriesOf(
    {
      columns: columns.slice(1),
      rows: [
        ["NY", 2],
        ["CT", 5],
        ["NY", 1],
      ],
    },
    false,
  );
  expect(points).toEqual([
    { x: "NY", values: [2] },
    { x: "CT", values: [5] },
    { x: "NY", values: [1] },
  ]);
});
