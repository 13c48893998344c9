import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { CellError, type Rows } from "../grid/cells";
import { isMapping } from "../code/values";
import { get, send } from "./http";

/** `from` and `to` are offsets in the draft, if the problem lies in it. */
export interface DraftProblem {
  message: string;
  from: number | null;
  to: number | null;
}

export type QueryKind = "staging" | "computed" | "linked" | "parameter" | "function" | "helper";

export interface DraftCheck {
  queries: { name: string; kind: QueryKind }[];
  problems: DraftProblem[];
}

export interface Preview extends Rows {
  more: boolean;
  problem: DraftProblem | null;
}

export interface FoldedStep {
  name: string;
  runsOn: string;
  reason: string;
  advice: string;
}

export interface Folding {
  steps: FoldedStep[];
  sql: string[];
  notes: string[];
}

export interface Draft {
  /** The dataflow's address in the API. */
  path: string;
  text: string;
}

/** The answer comes with the text that it is about, as the draft may have moved on. */
function useDraft<T>({ path, text }: Draft, action: string, part: { query?: string; step?: string }, enabled: boolean) {
  return useQuery({
    queryKey: [path, action, part.query, part.step, text],
    queryFn: async ({ signal }) => ({
      ...(await send<T>("POST", `${path}/draft/${action}`, { text, ...part }, signal)),
      text,
    }),
    enabled,
    staleTime: Infinity,
    gcTime: 0,
    placeholderData: (previous, before) =>
      before?.queryKey[2] === part.query ? keepPreviousData(previous) : undefined,
  });
}

export const useDraftCheck = (draft: Draft) => useDraft<DraftCheck>(draft, "check", {}, true);

export const useFolding = (draft: Draft, query: string, step: string | undefined, enabled: boolean) =>
  useDraft<Folding>(draft, "explain", { query, step }, enabled);

export const usePreview = (draft: Draft, query: string, step: string | undefined, enabled: boolean) =>
  useDraft<Preview>(draft, "preview", { query, step }, enabled);

export const withCellErrors = (rows: unknown[][]) =>
  rows.map((row) => row.map((cell) => (isMapping(cell) ? new CellError(String(cell.error)) : cell)));

export function useLibrary() {
  const path = "/api/functions";
  return useQuery({
    queryKey: [path],
    queryFn: () => get<{ name: string; signature: string }[]>(path),
    staleTime: Infinity,
  });
}
