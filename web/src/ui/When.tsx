import { moment, NONE, relative } from "./format";
import { useNow } from "./hooks";

export function When({ instant }: { instant: string | null | undefined }) {
  const now = useNow(5000);
  if (!instant) return <span className="muted">{NONE}</span>;
  return (
    <time className="nowrap" dateTime={instant} title={moment(instant)}>
      {relative(instant, now)}
    </time>
  );
}
