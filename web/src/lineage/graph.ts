import { arrange, type Link, type Point } from "../diagram/layout";

export const NODE = { width: 212, height: 50 };

const GAP = { width: 44, height: 14 };
const BETWEEN_PARTS = 44;
const SHAPE_OF_A_WINDOW = 1.9;

/** The ids that can be reached from some, along the links or against them, and those ids too. */
export function reach(
  from: Iterable<string>,
  links: readonly Link[],
  direction: "upstream" | "downstream" | "both",
): Set<string> {
  const found = new Set(from);
  for (const id of found) {
    for (const { source, target } of links) {
      if (source === id && direction !== "upstream") found.add(target);
      if (target === id && direction !== "downstream") found.add(source);
    }
  }
  return found;
}

/** Some nodes with all that they are made from, and all that is made from them. */
export const lineageOf = (ids: readonly string[], links: readonly Link[]) =>
  new Set([...reach(ids, links, "upstream"), ...reach(ids, links, "downstream")]);

/** Parts that have nothing to do with each other go side by side, since one tall column could not be read. */
export function layOut(ids: readonly string[], links: readonly Link[]): Map<string, Point> {
  const left = new Set(ids);
  const parts = [];
  for (const id of left) {
    const members = reach([id], links, "both");
    members.forEach((member) => left.delete(member));
    const points = arrange(
      ids.filter((each) => members.has(each)),
      links,
      NODE,
      GAP,
    );
    const extent = (side: "x" | "y") => Math.max(...[...points.values()].map((point) => point[side]));
    parts.push({
      points,
      width: extent("x") + NODE.width + 2 * BETWEEN_PARTS,
      height: extent("y") + NODE.height + BETWEEN_PARTS,
    });
  }
  const area = parts.reduce((sum, { width, height }) => sum + width * height, 0);
  const tallest = Math.max(900, Math.sqrt(area / SHAPE_OF_A_WINDOW));
  const places = new Map<string, Point>();
  let [x, y, columnWidth] = [0, 0, 0];
  for (const { points, width, height } of parts) {
    if (y > 0 && y + height > tallest) [x, y, columnWidth] = [x + columnWidth, 0, 0];
    points.forEach((point, id) => places.set(id, { x: x + point.x, y: y + point.y }));
    y += height;
    columnWidth = Math.max(columnWidth, width);
  }
  return places;
}
