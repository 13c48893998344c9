import { CalendarX, RefreshCw } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { useDataflow } from "../dataflow/DataflowBar";
import { CONFIRMED, type Confirmed, ConfirmRefresh } from "../history/ConfirmRefresh";
import { Button } from "../ui/Button";

/** The refreshes that lose stored history. Each asks first. */
export function Reload({ disabled }: { disabled: boolean }) {
  const navigate = useNavigate();
  const { name, page } = useDataflow();
  const [asking, setAsking] = useState<Confirmed>();

  return (
    <>
      <div className="row">
        <p className="grow">Reload everything from the sources, and discard the incremental history.</p>
        <Button icon={RefreshCw} disabled={disabled} onClick={() => setAsking("full")}>
          {CONFIRMED.full}
        </Button>
      </div>
      <div className="row">
        <p className="grow">Go on after a long pause, in which most of the history has expired.</p>
        <Button icon={CalendarX} disabled={disabled} onClick={() => setAsking("allowExpiry")}>
          {CONFIRMED.allowExpiry}
        </Button>
      </div>
      {asking && (
        <ConfirmRefresh
          option={asking}
          dataflow={name}
          onStarted={() => navigate(`${page}/history`)}
          onClose={() => setAsking(undefined)}
        />
      )}
    </>
  );
}
