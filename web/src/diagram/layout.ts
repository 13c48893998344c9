import dagre from "@dagrejs/dagre";

export interface Point {
  x: number;
  y: number;
}

export interface Link {
  source: string;
  target: string;
}

interface Size {
  width: number;
  height: number;
}

/** The top left corner of each node, with data flowing from left to right. */
export function arrange(ids: readonly string[], links: readonly Link[], size: Size, gap: Size): Map<string, Point> {
  // Dagre keeps its nodes in plain objects, where a name such as "constructor" would not be safe.
  const numbers = new Map(ids.map((id, i) => [id, `n${i}`]));
  const graph = new dagre.graphlib.Graph().setGraph({
    rankdir: "LR",
    ranksep: gap.width,
    nodesep: gap.height,
    edgesep: 4,
  });
  numbers.forEach((number) => graph.setNode(number, { ...size }));
  for (const link of links) {
    const [source, target] = [numbers.get(link.source), numbers.get(link.target)];
    if (source && target) graph.setEdge(source, target, {});
  }
  dagre.layout(graph);
  return new Map(
    [...numbers].map(([id, number]) => {
      const centre = graph.node(number) as Point;
      return [id, { x: centre.x - size.width / 2, y: centre.y - size.height / 2 }];
    }),
  );
}
