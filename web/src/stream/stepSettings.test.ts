import { expect, test } from "vitest";
import { boundsOf, keptFields, pairsOf, readCall, retyped, withKeptFields, writeCall } from "./stepSettings";

test("a join's keys and bounds are read in each of their spellings", () => {
  expect(pairsOf(["station", "part"])).toEqual({ station: "station", part: "part" });
  expect(pairsOf("plate")).toEqual({ plate: "plate" });
  expect(pairsOf({ station: "Id" })).toEqual({ station: "Id" });
  expect(["15m", ["15m"], ["-5m", "15m"], undefined].map(boundsOf)).toEqual([
    ["", "15m"],
    ["", "15m"],
    ["-5m", "15m"],
    ["", ""],
  ]);
});

test("an aggregate keeps its field when its function changes", () => {
  expect(writeCall({ ...readCall("sum([toll, net])"), name: "avg" })).toBe("avg(toll, net)");
  expect(readCall("percentileCont(toll, )")).toEqual({ name: "percentileCont", field: "toll", fraction: "" });
});

test("a window keeps its size when its type changes", () => {
  expect(retyped({ type: "tumbling", size: "1h", offset: "5m" }, "sliding", ["size"], { size: "10s" })).toEqual({
    type: "sliding",
    size: "1h",
  });
});

test("removed fields stay removed", () => {
  expect(keptFields({ keep: ["a", "b"], remove: "b" }, ["a", "b", "c"])).toEqual(["a"]);
  expect(withKeptFields({ remove: ["unknown"] }, ["a", "b"], ["a"], false)).toEqual({ remove: ["unknown", "b"] });
});
