import type { Connector, Grant } from "../api/access";

/** What can be told of a source without reading it. The server alone decides, at a refresh. */
export interface Standing {
  /** Where it is read from, after the workspace's map. */
  place: string;
  verdict: "uploaded" | "missing" | "allowed" | "forbidden";
  /** What an admin would have to grant. */
  needs?: { list: "paths" | "hosts"; entry: string };
}

const slashed = (path: string) => path.replaceAll("\\", "/").replace(/\/+$/, "");

const isWithin = (path: string, folder: string) =>
  `${slashed(path)}/`.toLowerCase().startsWith(`${slashed(folder)}/`.toLowerCase());

export function mapped(location: string, map: Record<string, string>): string {
  const [from, to] =
    Object.entries(map)
      .filter(([prefix]) => isWithin(location, prefix))
      .sort(([a], [b]) => b.length - a.length)[0] ?? [];
  return from === undefined || to === undefined
    ? location
    : slashed(to) + slashed(location).slice(slashed(from).length);
}

function allowsHost(pattern: string, host: string) {
  const [name = "", port] = pattern.toLowerCase().split(":");
  const [wanted = "", wantedPort] = host.toLowerCase().split(":");
  return (
    (name.startsWith("*") ? wanted.endsWith(name.slice(1)) : wanted === name) &&
    (!port || !wantedPort || port === wantedPort)
  );
}

export function standingOf(
  address: Connector["address"],
  location: string,
  map: Record<string, string>,
  files: readonly string[],
  grant: Pick<Grant, "paths" | "hosts">,
): Standing {
  const place = mapped(location, map);
  const host =
    address === "SERVER"
      ? place.replace(/^tcp:|\\.*/g, "").replace(",", ":")
      : /^https?:\/\/([^/?#]+)/i.exec(place)?.[1];
  if (host)
    return {
      place,
      verdict: grant.hosts.some((pattern) => allowsHost(pattern, host)) ? "allowed" : "forbidden",
      needs: { list: "hosts", entry: host },
    };
  if (place.startsWith("/"))
    return {
      place,
      verdict: grant.paths.some((path) => isWithin(place, path)) ? "allowed" : "forbidden",
      needs: { list: "paths", entry: place },
    };
  const relative = slashed(place).replace(/^\.(\/|$)/, "");
  return { place, verdict: files.some((file) => relative === "" || isWithin(file, relative)) ? "uploaded" : "missing" };
}

/**
 * Where to keep the files that are uploaded for a source: under its own name, in a folder where no other source's are.
 * A source that has such a place to itself keeps it.
 */
export function uploadPlace(
  location: string,
  folder: string,
  name: string,
  map: Record<string, string>,
  files: readonly string[],
): string {
  const others = Object.entries(map).flatMap(([from, to]) => (from === location ? [] : [to]));
  for (let number = 1; ; number++) {
    const place = `${folder}${number === 1 ? "" : ` ${number}`}/${name}`;
    const taken = map[location] === place ? others : [...others, ...files];
    if (!taken.some((path) => isWithin(path, place))) return place;
  }
}

/** The folders that hold several of some sources, since each can be located with all that is in it. */
export function sharedFolders(locations: readonly string[]): string[] {
  const folders = locations.flatMap((location) => /^(.*[^/:])[\\/][^\\/]+\.\w+$/.exec(location)?.[1] ?? []);
  return [...new Set(folders.filter((folder, i) => folders.indexOf(folder) !== i))];
}
