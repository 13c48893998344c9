import { useEffect } from "react";
import { useBlocker } from "react-router";
import { Dialog } from "./Dialog";

/** While it is shown, leaving the page asks first. */
export function Unsaved() {
  const blocker = useBlocker(({ currentLocation, nextLocation }) => currentLocation.pathname !== nextLocation.pathname);
  useEffect(() => {
    const ask = (event: Event) => event.preventDefault();
    addEventListener("beforeunload", ask);
    return () => removeEventListener("beforeunload", ask);
  }, []);
  return (
    <>
      <span className="badge warn">Not saved</span>
      {blocker.state === "blocked" && (
        <Dialog
          title="Leave without saving?"
          onClose={() => blocker.reset()}
          action={{ label: "Discard changes", danger: true, run: () => blocker.proceed() }}
        >
          <p>Your changes on this page will be lost.</p>
        </Dialog>
      )}
    </>
  );
}
