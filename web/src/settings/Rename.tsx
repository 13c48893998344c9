import { Pencil } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { reload } from "../api/cache";
import { send } from "../api/http";
import { WORKSPACES } from "../api/session";
import { Button } from "../ui/Button";
import { NameDialog } from "../ui/NameDialog";

interface Props {
  name: string;
  /** Its address in the API. */
  path: string;
  /** Where to go afterwards, as the address of its own page has its name in it. */
  list: string;
  disabled: boolean;
}

export function Rename({ name, path, list, disabled }: Props) {
  const navigate = useNavigate();
  const [asking, setAsking] = useState(false);
  async function rename(to: string) {
    await send("PATCH", path, { name: to });
    await navigate(list);
    await reload(WORKSPACES);
  }
  return (
    <div className="row">
      <p className="grow">Rename it. Its data and history stay, but links that use its name must be changed.</p>
      <Button icon={Pencil} disabled={disabled} onClick={() => setAsking(true)}>
        Rename
      </Button>
      {asking && (
        <NameDialog title={`Rename ${name}`} current={name} onName={rename} onClose={() => setAsking(false)} />
      )}
    </div>
  );
}
