import { X } from "lucide-react";
import { useSyncExternalStore } from "react";
import { IconButton } from "./Button";
import { Notice } from "./states";

interface Toast {
  tone: "good" | "bad";
  text: string;
}

const SUCCESS_SHOWS_MS = 3500;
const changes = new EventTarget();
let current: Toast | undefined;

function show(next: Toast | undefined) {
  current = next;
  changes.dispatchEvent(new Event("change"));
}

function subscribe(listener: () => void) {
  changes.addEventListener("change", listener);
  return () => changes.removeEventListener("change", listener);
}

/** A success goes by itself. A failure stays until it is dismissed or replaced. */
export function toast(tone: Toast["tone"], text: string) {
  const shown = { tone, text };
  show(shown);
  if (tone === "good")
    setTimeout(() => {
      if (current === shown) show(undefined);
    }, SUCCESS_SHOWS_MS);
}

export function Toasts() {
  const shown = useSyncExternalStore(subscribe, () => current);
  return (
    <div className="toasts" role="status">
      {shown && (
        <Notice tone={shown.tone} action={<IconButton label="Dismiss" icon={X} onClick={() => show(undefined)} />}>
          {shown.text}
        </Notice>
      )}
    </div>
  );
}
