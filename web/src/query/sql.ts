import { completeFromList } from "@codemirror/autocomplete";
import { sql, StandardSQL } from "@codemirror/lang-sql";
import { useMemo } from "react";
import { useTables } from "../api/reading";
import { useWorkspace } from "../api/session";
import { sqlName } from "./names";

/** Completes the workspace's tables and their columns. */
export function useSqlLanguage() {
  const tables = useTables(useWorkspace());
  const names = JSON.stringify(tables.map(({ name, columns }) => [name, columns.map((column) => column.name)]));
  return useMemo(() => {
    const schema = JSON.parse(names) as [string, string[]][];
    const support = sql({ schema: Object.fromEntries(schema), upperCaseKeywords: true });
    const columns = [...new Set(schema.flatMap(([, own]) => own))].map((label) => ({
      label,
      apply: /^\w+$/.test(label) ? label : sqlName(label),
    }));
    return [support, StandardSQL.language.data.of({ autocomplete: completeFromList(columns) })];
  }, [names]);
}
