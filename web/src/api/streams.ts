import { useQuery } from "@tanstack/react-query";
import type { Rows } from "../grid/cells";
import { get, segment } from "./http";
import type { Workspace } from "./session";

export interface Field {
  name: string;
  type: string;
  fields?: Field[] | null;
}

export interface Problem {
  section: string;
  name: string;
  line: number | null;
  message: string;
}

export interface InputStatus {
  name: string;
  events: number;
  eventsPerSecond: number;
  lagSeconds: number | null;
  late: number;
  outOfOrder: number;
  dropped: number;
  problem: string | null;
}

/** An input that feeds an output. One that reads a table of the workspace names it. */
export interface Feeder {
  input: string;
  type: string;
  table: { dataflow: string; entity: string } | null;
}

export interface StreamStatus {
  name: string;
  state: "stopped" | "starting" | "running" | "failed";
  since: string | null;
  error: string | null;
  inputs: InputStatus[];
  outputs: { name: string; rows: number; fields: Field[]; feeders: Feeder[] }[];
  runtimeErrors: number;
}

export interface SavedStream {
  version: string;
  yaml: string;
}

export interface StreamCheck {
  problems: Problem[];
  fields: Partial<Record<string, Field[]>>;
}

export interface RuntimeError {
  time: string;
  step: string;
  message: string;
  data: string;
}

export interface StreamPreview {
  fields: Field[];
  rows: Record<string, unknown>[];
  errors: RuntimeError[];
}

export interface PushDataset {
  id: string;
  name: string;
  tables: { name: string; rows: number; fields: Field[] }[];
}

export const streamPath = (workspace: Workspace, stream: string) => `${workspace.api}/streams/${segment(stream)}`;

export const isActive = (status: StreamStatus | undefined) =>
  status?.state === "running" || status?.state === "starting";

export const asRows = ({ fields, rows }: StreamPreview): Rows => ({
  columns: fields,
  rows: rows.map((row) => fields.map(({ name }) => row[name])),
});

export function useStreams(workspace: Workspace) {
  const path = `${workspace.api}/streams`;
  return useQuery({
    queryKey: [path],
    queryFn: () => get<StreamStatus[]>(path),
    refetchInterval: ({ state }) => (state.data?.some(isActive) ? 1000 : 5000),
  });
}

export function usePushDatasets(workspace: Workspace) {
  const path = `${workspace.api}/datasets`;
  return useQuery({ queryKey: [path], queryFn: () => get<PushDataset[]>(path), refetchInterval: 5000 });
}
