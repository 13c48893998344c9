import { CalendarX, RefreshCw } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { startRun, useFullRefreshEffects } from "../api/runs";
import { useWorkspace } from "../api/session";
import { useDataflow } from "../dataflow/DataflowBar";
import { EffectsDialog } from "../history/EffectsDialog";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";

/** The refreshes that lose stored history. Each asks first. */
export function Reload({ disabled }: { disabled: boolean }) {
  const workspace = useWorkspace();
  const navigate = useNavigate();
  const { name, page } = useDataflow();
  const [asking, setAsking] = useState<"full" | "allowExpiry">();
  const close = () => setAsking(undefined);
  const run = async () => {
    await startRun(workspace, { dataflow: name, full: asking === "full", allowExpiry: asking === "allowExpiry" });
    await navigate(`${page}/history`);
  };
  return (
    <>
      <div className="row">
        <p className="grow">Reload everything from the sources, and discard the incremental history.</p>
        <Button icon={RefreshCw} disabled={disabled} onClick={() => setAsking("full")}>
          Full refresh
        </Button>
      </div>
      <div className="row">
        <p className="grow">Go on after a long pause, in which most of the history has expired.</p>
        <Button icon={CalendarX} disabled={disabled} onClick={() => setAsking("allowExpiry")}>
          Allow expiry
        </Button>
      </div>
      {asking === "full" && <FullRefreshDialog name={name} run={run} onClose={close} />}
      {asking === "allowExpiry" && (
        <Dialog title="Let old history expire?" onClose={close} action={{ label: "Refresh", danger: true, run }}>
          <p>
            This refresh drops every row that has left its store window, in {name} and what depends on it, even if that
            is all of them. Check the server's clock first.
          </p>
        </Dialog>
      )}
    </>
  );
}

function FullRefreshDialog({ name, run, onClose }: { name: string; run: () => unknown; onClose: () => void }) {
  return (
    <EffectsDialog
      title={`Reload all of ${name}?`}
      label="Reload everything"
      effects={useFullRefreshEffects(useWorkspace(), name)}
      run={run}
      onClose={onClose}
    >
      Each of its entities will hold only what its source has now. Other dataflows keep their history.
    </EffectsDialog>
  );
}
