import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { Effect } from "../api/runs";
import { Dialog } from "../ui/Dialog";
import { Loaded } from "../ui/states";

/** Asks before stored data is replaced. Its button works only once it has shown what each entity will lose. */
export function EffectsDialog({
  title,
  label,
  effects,
  run,
  onClose,
  children,
}: {
  title: string;
  label: string;
  effects: UseQueryResult<Effect[]>;
  run: () => unknown;
  onClose: () => void;
  children: ReactNode;
}) {
  const danger = effects.data?.some(({ action }) => action !== "KEEP");
  return (
    <Dialog title={title} onClose={onClose} action={{ label, run, danger, disabled: !effects.data }}>
      <p>{children}</p>
      <Loaded query={effects}>
        {(list) =>
          list.length === 0 ? (
            <p>No stored history is lost.</p>
          ) : (
            <ul className="stack tight" aria-label="What changes">
              {list.map(({ dataflow, entity, action, description }) => (
                <li key={`${dataflow}/${entity}`} className={action === "KEEP" ? "hint" : undefined}>
                  <strong>{`${dataflow} / ${entity}`}</strong> {description}
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
    </Dialog>
  );
}
