const TARGETS: Partial<Record<string, string>> = {
  source: "Source",
  h2: "H2",
  duckdb: "DuckDB",
  spark: "Spark",
  mashup: "Mashup",
};

export const targetName = (target: string) => TARGETS[target] ?? target;

export function RunsOn({ target }: { target: string }) {
  const folds = target !== "mashup";
  return (
    <span
      className={`badge ${folds ? "good" : "plain"}`}
      title={folds ? "Folds to SQL" : "Runs row by row, in the mashup engine"}
    >
      {targetName(target)}
    </span>
  );
}
