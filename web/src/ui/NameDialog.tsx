import { useState } from "react";
import { Dialog } from "./Dialog";
import { TextField } from "./fields";

/** @param current the name to change, if this renames */
export function NameDialog({
  title,
  current,
  onName,
  onClose,
}: {
  title: string;
  current?: string;
  onName: (name: string) => unknown;
  onClose: () => void;
}) {
  const [name, setName] = useState(current ?? "");
  return (
    <Dialog
      title={title}
      onClose={onClose}
      action={{ label: current ? "Rename" : "Create", disabled: !name.trim(), run: () => onName(name.trim()) }}
    >
      <TextField label="Name" value={name} onChange={setName} />
    </Dialog>
  );
}
