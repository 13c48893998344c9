import { expect, test } from "vitest";
import { layOut, lineageOf, NODE } from "./graph";

const link = (source: string, target: string) => ({ source, target });

test("a node's lineage leaves out its siblings", () => {
  const links = [link("source", "a"), link("source", "sibling"), link("a", "b"), link("other", "b")];
  expect([...lineageOf(["a"], links)].sort()).toEqual(["a", "b", "source"]);
});

test("200 nodes flow from left to right, do not overlap, and fill a window rather than a column", () => {
  const ids = Array.from({ length: 200 }, (_, i) => `n${i}`);
  const links = ids.flatMap((id, i) => (i % 5 === 0 ? [] : link(`n${i - 1 - (i % 5 === 4 ? 2 : 0)}`, id)));
  const places = layOut(ids, links);
  const points = [...places.values()];
  expect(points).toHaveLength(200);
  expect(links.filter(({ source, target }) => Number(places.get(source)?.x) >= Number(places.get(target)?.x))).toEqual(
    [],
  );
  expect(
    points.filter((a) =>
      points.some((b) => a !== b && Math.abs(a.x - b.x) < NODE.width && Math.abs(a.y - b.y) < NODE.height),
    ),
  ).toEqual([]);
  expect(Math.max(...points.map(({ x }) => x))).toBeGreaterThan(Math.max(...points.map(({ y }) => y)));
});
