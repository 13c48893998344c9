import { Download, RotateCw } from "lucide-react";
import { isStale } from "../api/http";
import { Button } from "./Button";
import { download } from "./download";
import { Notice } from "./states";

interface Props {
  error: Error | null;
  file: string;
  /** The text that was not saved, for the person to keep. */
  mine?: string;
  onReload: () => void;
}

/** Says why a save was refused. If someone else saved first, it offers their version. */
export function SaveFailure({ error, file, mine, onReload }: Props) {
  if (!error) return null;
  if (!isStale(error)) return <Notice tone="bad" banner>{`Not saved. ${error.message}`}</Notice>;
  return (
    <Notice
      tone="bad"
      banner
      action={
        <>
          {mine !== undefined && (
            <Button icon={Download} onClick={() => download(file, mine)}>
              Download my version
            </Button>
          )}
          <Button icon={RotateCw} onClick={onReload}>
            Load their version
          </Button>
        </>
      }
    >
      {`Not saved: someone else has changed ${file} since you opened it.`}
    </Notice>
  );
}
