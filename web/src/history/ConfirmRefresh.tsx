import { startRun, useFullRefreshEffects } from "../api/runs";
import { useWorkspace } from "../api/session";
import { Dialog } from "../ui/Dialog";
import { EffectsDialog } from "./EffectsDialog";

/** The options of a refresh that lose stored history, with the labels of their buttons. */
export const CONFIRMED = { full: "Full refresh", allowExpiry: "Allow expiry" };

export type Confirmed = keyof typeof CONFIRMED;

export const isConfirmed = (option: string | undefined): option is Confirmed => !!option && option in CONFIRMED;

interface Props {
  option: Confirmed;
  /** Without one, the whole workspace. */
  dataflow: string | undefined;
  onStarted: (run: string) => unknown;
  onClose: () => void;
}

/** Asks before a refresh that loses stored history, and then starts it. */
export function ConfirmRefresh({ option, dataflow, onStarted, onClose }: Props) {
  const workspace = useWorkspace();
  const run = async () => {
    await onStarted((await startRun(workspace, { dataflow, [option]: true })).id);
  };
  return option === "full" ? (
    <FullRefreshDialog dataflow={dataflow} run={run} onClose={onClose} />
  ) : (
    <Dialog title="Let old history expire?" onClose={onClose} action={{ label: "Refresh", danger: true, run }}>
      <p>
        This refresh drops every row that has left its store window, in {dataflow ?? workspace.name} and what depends on
        it, even if that is all of them. Check the server's clock first.
      </p>
    </Dialog>
  );
}

function FullRefreshDialog({ dataflow, run, onClose }: Pick<Props, "dataflow" | "onClose"> & { run: () => unknown }) {
  const workspace = useWorkspace();
  return (
    <EffectsDialog
      title={`Reload all of ${dataflow ?? workspace.name}?`}
      label="Reload everything"
      effects={useFullRefreshEffects(workspace, dataflow)}
      run={run}
      onClose={onClose}
    >
      Each of its entities will hold only what its source has now.{dataflow && " Other dataflows keep their history."}
    </EffectsDialog>
  );
}
