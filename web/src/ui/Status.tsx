import {
  Ban,
  CircleCheck,
  CircleDashed,
  CirclePause,
  CircleX,
  Clock,
  LoaderCircle,
  type LucideIcon,
  Radio,
  SkipForward,
  TriangleAlert,
} from "lucide-react";
import type { Tone } from "./states";

export const STATES = {
  completed: { label: "Completed", tone: "good", icon: CircleCheck },
  failed: { label: "Failed", tone: "bad", icon: CircleX },
  cancelled: { label: "Cancelled", tone: "warn", icon: Ban },
  skipped: { label: "Skipped", tone: "plain", icon: SkipForward },
  refreshing: { label: "Refreshing", tone: "info", icon: LoaderCircle },
  waiting: { label: "Waiting", tone: "plain", icon: Clock },
  never: { label: "Not refreshed", tone: "plain", icon: CircleDashed },
  broken: { label: "Needs mending", tone: "bad", icon: TriangleAlert },
  running: { label: "Running", tone: "good", icon: Radio },
  starting: { label: "Starting", tone: "info", icon: LoaderCircle },
  stopped: { label: "Stopped", tone: "plain", icon: CirclePause },
} satisfies Record<string, { label: string; tone: Tone; icon: LucideIcon }>;

export type State = keyof typeof STATES;

export function StatusIcon({ state }: { state: State }) {
  const { label, tone, icon: Icon } = STATES[state];
  return <Icon role="img" aria-label={label} className={`${tone} toned ${Icon === LoaderCircle ? "spin" : ""}`} />;
}

export function Status({ state }: { state: State }) {
  const { label, tone, icon: Icon } = STATES[state];
  return (
    <span className={`badge ${tone}`}>
      <Icon className={Icon === LoaderCircle ? "spin" : undefined} />
      {label}
    </span>
  );
}
