import type { State } from "../ui/Status";

/** The work on one entity or partition. Times are milliseconds since the run was requested. */
export interface Piece {
  dataflow: string;
  entity: string;
  /** Empty for an entity that is loaded whole. */
  partition: string;
  state: State;
  start: number | undefined;
  end: number | undefined;
  /** How long after its start it waited for a free slot. */
  waited: number;
  rows: number | null;
}

export interface Lane<P extends Piece = Piece> {
  id: string;
  dataflow: string;
  entity: string;
  pieces: P[];
  state: State;
  start: number | undefined;
  end: number | undefined;
  rows: number | null;
}

export const entityId = (dataflow: string, entity: string) => JSON.stringify([dataflow, entity]);

/** An entity is in the first of these states that any of its partitions is in. */
const GRAVITY: State[] = ["failed", "refreshing", "waiting", "cancelled", "completed", "skipped"];

export const overall = (states: readonly State[]) => GRAVITY.find((state) => states.includes(state)) ?? "waiting";

export const lengthOf = ({ start, end }: Pick<Piece, "start" | "end">) =>
  start === undefined || end === undefined ? undefined : end - start;

/** A lane for each entity, in the order in which they started. */
export function lanesOf<P extends Piece>(pieces: readonly P[]): Lane<P>[] {
  const lanes = new Map<string, Lane<P>>();
  for (const piece of pieces) {
    const id = entityId(piece.dataflow, piece.entity);
    const lane = lanes.get(id) ?? { ...piece, id, pieces: [], rows: null };
    lane.pieces.push(piece);
    lane.state = overall([lane.state, piece.state]);
    if (piece.start !== undefined) lane.start = Math.min(lane.start ?? Infinity, piece.start);
    if (piece.end !== undefined) lane.end = Math.max(lane.end ?? 0, piece.end);
    if (piece.rows !== null) lane.rows = (lane.rows ?? 0) + piece.rows;
    lanes.set(id, lane);
  }
  const startOf = (lane: Lane) => lane.start ?? Number.MAX_SAFE_INTEGER;
  return [...lanes.values()].sort((a, b) => startOf(a) - startOf(b));
}

export function lastToEnd<T extends Pick<Piece, "end">>(candidates: readonly T[]): T | undefined {
  return candidates.filter(({ end }) => end !== undefined).sort((a, b) => (b.end ?? 0) - (a.end ?? 0))[0];
}

/** The entity that ended last, the one that it waited for longest, and so on back: only these hold up the run. */
export function criticalPath(lanes: readonly Lane[], reads: (id: string) => readonly string[]): Lane[] {
  const path: Lane[] = [];
  for (let lane = lastToEnd(lanes); lane;) {
    path.unshift(lane);
    const inputs = reads(lane.id);
    lane = lastToEnd(lanes.filter((other) => inputs.includes(other.id) && !path.includes(other)));
  }
  return path;
}

/** Round times at which to mark an axis. */
export function ticks(length: number): number[] {
  const steps = [
    1,
    2,
    5,
    10,
    20,
    50,
    100,
    200,
    500,
    ...[1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600].map((seconds) => seconds * 1000),
  ];
  const step = steps.find((size) => length / size <= 6) ?? 3_600_000 * Math.ceil(length / 6 / 3_600_000);
  return Array.from({ length: Math.ceil((length * 0.92) / step) }, (_, i) => i * step);
}
