import { expect, test } from "vitest";
import { CellError } from "../grid/cells";
import { profileOf } from "./profile";

test("a profile tells values from errors and empties, and orders numbers by size", () => {
  expect(profileOf([10, 9, null, new CellError("No"), 10, ""], "number")).toEqual({
    total: 6,
    errors: 1,
    empty: 2,
    distinct: 2,
    least: "9",
    most: "10",
    commonest: [
      ["10", 2],
      ["9", 1],
    ],
  });
});
