import { expect, test } from "vitest";
import { renamed } from "./values";
import { readYaml, writeYaml } from "./yaml";

const TEXT = `# Why we do this
computeEngine: on # warm
steps:
  # Only those who paid
  paid: {from: tolls, filter: "[toll] > 0"}
unknown: [1, 2]
`;

test("a change keeps the comments and the spelling of the rest", () => {
  expect(writeYaml(TEXT, { ...readYaml(TEXT), computeEngine: "off" })).toBe(TEXT.replace("on #", "off #"));
});

test("a renamed key keeps its comment and its place", () => {
  const value = readYaml(TEXT) as { steps: Record<string, unknown> };
  expect(writeYaml(TEXT, { ...value, steps: renamed(value.steps, "paid", "charged") })).toBe(
    TEXT.replace("paid:", "charged:"),
  );
});

test("new values are written as people write them, and undefined ones are left out", () => {
  expect(writeYaml("", { schedule: { days: ["Monday"], times: ["06:00"], cron: undefined } })).toBe(
    "schedule: {days: [Monday], times: [06:00]}\n",
  );
  expect(writeYaml("a: 1\nb: 2\n", { a: undefined, b: 2 })).toBe("b: 2\n");
});

test.each(["007", "true", "null", "", "a: b", "[x] > 1", "1e3", "# no"])("the text %j stays text", (text) => {
  expect(readYaml(writeYaml("a: old\nb: {c: old}\n", { a: text, b: { c: text }, d: text }))).toEqual({
    a: text,
    b: { c: text },
    d: text,
  });
});

test.each(["a: [", "- a", "a: *missing"])("%j is not read", (text) => {
  expect(readYaml(text)).toBeUndefined();
});
