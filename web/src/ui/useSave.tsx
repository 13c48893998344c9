import { useMutation } from "@tanstack/react-query";
import { Save } from "lucide-react";
import { Button } from "./Button";
import { useShortcut } from "./hooks";
import { Unsaved } from "./Unsaved";

/** A page's Save button, which Ctrl+S also presses, and why the last save failed. */
export function useSave(dirty: boolean, write: () => Promise<void>, allowed = true) {
  const { mutate, isPending, error, reset } = useMutation({ mutationFn: write, meta: { showsError: true } });
  const possible = dirty && allowed && !isPending;
  useShortcut("s", () => {
    if (possible) mutate();
  });
  const button = (
    <>
      {dirty && <Unsaved />}
      <Button
        icon={Save}
        look={dirty ? "primary" : undefined}
        disabled={!possible}
        busy={isPending}
        onClick={() => mutate()}
      >
        Save
      </Button>
    </>
  );
  return { button, error: dirty ? error : null, reset };
}
