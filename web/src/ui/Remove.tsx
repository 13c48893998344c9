import { Trash2 } from "lucide-react";
import { useState } from "react";
import { Button, IconButton } from "./Button";
import { Dialog } from "./Dialog";

/** A button that asks before it removes something. Its children say what that will mean. */
export function Remove({
  what,
  verb = "Remove",
  spelt,
  run,
  children,
}: {
  what: string;
  verb?: string;
  /** Whether the button has its verb on it, and not only an icon. */
  spelt?: boolean;
  run: () => unknown;
  children: string;
}) {
  const [asking, setAsking] = useState(false);
  return (
    <>
      {spelt ? (
        <Button icon={Trash2} onClick={() => setAsking(true)}>
          {verb}
        </Button>
      ) : (
        <IconButton label={`${verb} ${what}`} icon={Trash2} onClick={() => setAsking(true)} />
      )}
      {asking && (
        <Dialog title={`${verb} ${what}?`} onClose={() => setAsking(false)} action={{ label: verb, danger: true, run }}>
          <p>{children}</p>
        </Dialog>
      )}
    </>
  );
}
