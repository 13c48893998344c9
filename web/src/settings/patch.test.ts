import { expect, test } from "vitest";
import { patchOf, withValue } from "./patch";

const SETTINGS = { id: "1", schedule: { cron: "0 0 6 * * ?", timeZone: "UTC" }, entities: { A: { load: "false" } } };

test("a patch has only what changed", () => {
  const changed = withValue(withValue(SETTINGS, ["schedule", "cron"], undefined), ["schedule", "times"], ["06:00"]);
  expect(patchOf(SETTINGS, changed)).toEqual({ schedule: { cron: null, times: ["06:00"] } });
  expect(patchOf(SETTINGS, { ...SETTINGS, schedule: { timeZone: "UTC", cron: "0 0 6 * * ?" } })).toEqual({});
});

test("removing the last setting of a mapping removes the mapping", () => {
  expect(patchOf(SETTINGS, withValue(SETTINGS, ["entities", "A", "load"], undefined))).toEqual({ entities: null });
});
