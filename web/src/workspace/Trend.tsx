import { type Run, stateOfRun } from "../api/runs";
import "../history/history.css";
import { duration, moment } from "../ui/format";
import { STATES } from "../ui/Status";

const MOST_BARS = 14;

/** @param runs newest first */
export function Trend({ runs }: { runs: readonly Run[] }) {
  const ended = runs
    .filter((run) => run.endedOn)
    .slice(0, MOST_BARS)
    .reverse();
  const lengths = ended.map((run) => run.durationMs ?? 0);
  const longest = Math.max(1, ...lengths);
  return (
    <div className="row" style={{ justifyContent: "flex-end", gap: 10 }}>
      {ended.length > 1 && (
        <div className="trend" role="img" aria-label={`Durations, oldest first: ${lengths.map(duration).join(", ")}`}>
          {ended.map((run, i) => (
            <span
              key={run.id}
              className={run.status === "Completed" ? "accent" : STATES[stateOfRun(run)].tone}
              style={{ height: `${(100 * (lengths[i] ?? 0)) / longest}%` }}
              title={`${moment(run.requestedOn)}: ${duration(lengths[i])}`}
            />
          ))}
        </div>
      )}
      <span className="nowrap" style={{ minWidth: 50 }}>
        {duration(lengths.at(-1))}
      </span>
    </div>
  );
}
