import { cellText, compareCells, isNumeric, type Rows } from "../grid/cells";

export interface Series {
  /** Whether the first column holds times, which are then given as milliseconds. */
  overTime: boolean;
  names: string[];
  points: { x: string | number; values: (number | null)[] }[];
}

/** A time without an offset is drawn as it is written, by taking it for UTC both here and on the axis. */
const instant = (text: string) =>
  Date.parse(/[T ]\d\d:\d\d(:[\d.]+)?$/.test(text) ? `${text.replace(" ", "T")}Z` : text);

const number = (cell: unknown) => (cell == null ? null : Number(cell));

/** A cell as a tile's one big figure. A long decimal comes as text, and a long whole number keeps all its digits. */
export function figureText(cell: unknown, type: string): string {
  if (!isNumeric(type)) return cellText(cell);
  if (typeof cell === "string" && /^-?\d+$/.test(cell)) return BigInt(cell).toLocaleString("en");
  const value = Number(cell);
  return value.toLocaleString(
    "en",
    Math.abs(value) < 1 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 2 },
  );
}

/**
 * The first column is the axis, and each column of numbers is a series. With one more column that holds no numbers,
 * there is a series for each of its values. Lines are put in the order of the axis; bars keep that of the query.
 */
export function seriesOf({ columns, rows }: Rows, line: boolean): Series {
  const axisType = columns[0]?.type ?? "";
  const overTime = line && /^(date|timestamp)/i.test(axisType);
  const rest = [...columns.entries()].slice(1);
  const measures = rest.filter(([, { type }]) => isNumeric(type));
  const splitter = rest.find(([, { type }]) => !isNumeric(type))?.[0];
  const ordered =
    overTime || (line && isNumeric(axisType))
      ? rows.filter((row) => row[0] != null).sort((a, b) => compareCells(a[0], b[0], axisType))
      : rows;
  const names: string[] = [];
  const points: Series["points"] = [];
  const lastAt = new Map<string, Series["points"][number]>();
  for (const row of ordered) {
    const label = cellText(row[0]);
    for (const [at, { name }] of measures) {
      const full = splitter === undefined ? name : cellText(row[splitter]) + (measures.length > 1 ? ` ${name}` : "");
      const series = names.includes(full) ? names.indexOf(full) : names.push(full) - 1;
      let point = lastAt.get(label);
      // A second row for the same place gets a point of its own, and hides nothing.
      if (!point || point.values[series] !== undefined) {
        point = { x: overTime ? instant(label) : label, values: [] };
        points.push(point);
        lastAt.set(label, point);
      }
      point.values[series] = number(row[at]);
    }
  }
  return { overTime, names, points };
}
