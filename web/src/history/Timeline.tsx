import { ChevronDown, ChevronRight, Route } from "lucide-react";
import { type ReactNode, useState } from "react";
import { IconButton } from "../ui/Button";
import { count, duration, NONE, plural } from "../ui/format";
import { STATES, StatusIcon } from "../ui/Status";
import "./history.css";
import { type Lane, lastToEnd, lengthOf, type Piece, ticks } from "./lanes";

interface Props<P extends Piece> {
  lanes: readonly Lane<P>[];
  length: number;
  critical: readonly Lane[];
  /** The lanes of the run to compare with. */
  earlier: readonly Lane[] | undefined;
  details: (piece: P) => ReactNode;
}

export function Timeline<P extends Piece>({ lanes, length: ownLength, critical, earlier, details }: Props<P>) {
  const [opened, setOpened] = useState<readonly string[]>([]);
  const toggle = (key: string) =>
    setOpened(opened.includes(key) ? opened.filter((other) => other !== key) : [...opened, key]);
  const length = Math.max(1, ownLength, ...(earlier ?? []).map((lane) => lane.end ?? 0));
  const spansDataflows = lanes.some((lane) => lane.dataflow !== lanes[0]?.dataflow);
  const marks = ticks(length);
  const at = (from: number, to: number) => ({
    left: `${(100 * from) / length}%`,
    width: `${(100 * (to - from)) / length}%`,
  });

  function row(
    key: string,
    label: ReactNode,
    name: string,
    shown: Lane | Piece,
    before: Lane | Piece | undefined,
    onPath: boolean,
  ) {
    const pieces = "pieces" in shown ? shown.pieces : [shown];
    const open = opened.includes(key);
    const timed = pieces.flatMap(({ start, end, waited, state }) =>
      start === undefined ? [] : { start, work: start + waited, end: end ?? ownLength, state },
    );
    return (
      <tr key={key} className={"pieces" in shown ? undefined : "partition"}>
        <td>
          <div className="row" style={{ gap: 6 }}>
            <IconButton
              label={`Details of ${name}`}
              icon={open ? ChevronDown : ChevronRight}
              aria-expanded={open}
              onClick={() => toggle(key)}
            />
            <StatusIcon state={shown.state} />
            <span className="clip" title={name}>
              {label}
            </span>
            {onPath && <Route className="violet toned" role="img" aria-label="On the critical path" />}
          </div>
        </td>
        <td className="track">
          <div style={{ backgroundSize: `${(100 * (marks[1] ?? length)) / length}% 100%` }}>
            <span className="upstream" style={at(0, shown.start ?? ownLength)} />
            {timed.map(
              ({ start, work }, i) => work - start >= 1 && <span key={i} className="queued" style={at(start, work)} />,
            )}
            {timed.map(({ work, end, state }, i) => (
              <span
                key={i}
                className={`working ${onPath && state === "completed" ? "violet" : STATES[state].tone}`}
                style={at(work, Math.max(work, end))}
              />
            ))}
            {before?.start !== undefined && before.end !== undefined && (
              <span className="earlier" style={at(before.start, before.end)} />
            )}
          </div>
        </td>
        <td className="number">{count(shown.rows)}</td>
        <td className="number">{duration(lengthOf(shown))}</td>
        {earlier && (
          <td className="number">
            <Change now={lengthOf(shown)} before={before && lengthOf(before)} />
          </td>
        )}
      </tr>
    );
  }

  const detailsRow = (key: string, piece: P) =>
    opened.includes(key) && (
      <tr key={`${key} details`}>
        <td colSpan={earlier ? 5 : 4} className="opened">
          {details(piece)}
        </td>
      </tr>
    );

  return (
    <table className="table timeline">
      <thead>
        <tr>
          <th style={{ width: "29%" }}>Entity</th>
          <th className="track">
            <span className="unseen">Time</span>
            <div aria-hidden>
              {marks.map((mark) => (
                <span key={mark} style={at(mark, mark)}>
                  {mark === 0 ? 0 : duration(mark)}
                </span>
              ))}
            </div>
          </th>
          <th className="number" style={{ width: 96 }}>
            Rows
          </th>
          <th className="number" style={{ width: 96 }}>
            Duration
          </th>
          {earlier && (
            <th className="number" style={{ width: 96 }}>
              Change
            </th>
          )}
        </tr>
      </thead>
      <tbody>
        {lanes.flatMap((lane) => {
          const before = earlier?.find((other) => other.id === lane.id);
          const onPath = critical.includes(lane);
          const whole = lane.pieces.length === 1 && !lane.pieces[0]?.partition ? lane.pieces[0] : undefined;
          const label = (
            <>
              {lane.entity}{" "}
              <span className="hint">
                {whole ? spansDataflows && lane.dataflow : plural(lane.pieces.length, "partition")}
              </span>
            </>
          );
          const last = lastToEnd(lane.pieces);
          const partitions = () =>
            lane.pieces.flatMap((piece) => {
              const key = lane.id + piece.partition;
              return [
                row(
                  `${key}.`,
                  piece.partition || "Whole entity",
                  `${lane.entity} ${piece.partition}`,
                  piece,
                  before?.pieces.find((other) => other.partition === piece.partition),
                  onPath && piece === last,
                ),
                detailsRow(`${key}.`, piece),
              ];
            });
          return [
            row(lane.id, label, `${lane.dataflow} / ${lane.entity}`, lane, before, onPath),
            ...(whole ? [detailsRow(lane.id, whole)] : opened.includes(lane.id) ? partitions() : []),
          ];
        })}
      </tbody>
    </table>
  );
}

/** A change is coloured only if it is a fifth or more, and long enough to matter. */
function Change({ now, before }: { now: number | undefined; before: number | undefined }) {
  if (now === undefined || before === undefined) return NONE;
  const change = now - before;
  const tone = Math.abs(change) < Math.max(50, before / 5) ? "plain" : change > 0 ? "bad" : "good";
  return (
    <span className={`${tone} toned`}>
      {change < 0 ? "−" : "+"}
      {duration(Math.abs(change))}
    </span>
  );
}

export function TimelineLegend({ compares }: { compares: boolean }) {
  const entries = [
    ["upstream", "Waiting for inputs"],
    ["queued", "Waiting for a slot"],
    ["working good", "Working"],
    ["working violet", "Critical path"],
    ...(compares ? [["earlier", "Earlier run"]] : []),
  ];
  return (
    <ul className="legend timeline-legend">
      {entries.map(([look, meaning]) => (
        <li key={look}>
          <span className={look} />
          {meaning}
        </li>
      ))}
    </ul>
  );
}
