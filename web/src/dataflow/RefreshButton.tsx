import { useMutation } from "@tanstack/react-query";
import { RefreshCw, X } from "lucide-react";
import type { Dataflow } from "../api/dataflows";
import { cancelRun, isOpen, startRun } from "../api/runs";
import { useWorkspace } from "../api/session";
import { Button } from "../ui/Button";

/** Refreshes a dataflow, or without one the whole workspace. While a dataflow is being refreshed, it cancels. */
export function RefreshButton({
  dataflow,
  look,
  disabled,
}: {
  dataflow?: Dataflow;
  look?: "primary" | "quiet";
  disabled?: boolean;
}) {
  const workspace = useWorkspace();
  const open = dataflow?.runs.find(isOpen);
  const act = useMutation({
    mutationFn: () => (open ? cancelRun(workspace, open.id) : startRun(workspace, { dataflow: dataflow?.name })),
  });
  if (!workspace.canEdit) return null;
  return (
    <Button
      look={open && look === "primary" ? undefined : look}
      icon={open ? X : RefreshCw}
      busy={act.isPending}
      disabled={disabled && !open}
      onClick={() => act.mutate()}
    >
      {open ? "Cancel" : dataflow ? "Refresh" : "Refresh all"}
      {dataflow && <span className="unseen"> {dataflow.name}</span>}
    </Button>
  );
}
