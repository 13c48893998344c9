import { Link2 } from "lucide-react";
import { useState } from "react";
import { change, saveGrant, useGrant } from "../api/access";
import { dataflowPath, type OutsideLink, useDataflows } from "../api/dataflows";
import { useMe, useWorkspace, useWorkspaces, WORKSPACES } from "../api/session";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { SelectField } from "../ui/fields";
import { NONE } from "../ui/format";
import { Card, Table } from "../ui/layout";
import { Notice } from "../ui/states";

const isId = (name: string | null) => /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(name ?? "");

export function Links({ links }: { links: readonly OutsideLink[] }) {
  const [connecting, setConnecting] = useState<OutsideLink>();
  return (
    <Card
      flush
      title="Links to other dataflows"
      lead="An export names them by their ids in Power BI. Import each, and say here which it is."
    >
      <Table headings={["Dataflow", "Entity", "Workspace", ""]}>
        {links.map((link) => (
          <tr key={link.dataflow}>
            <td>{link.dataflow}</td>
            <td>{link.entity ?? NONE}</td>
            <td className="muted">{link.workspace}</td>
            <td className="actions">
              {isId(link.dataflow) && (
                <Button icon={Link2} onClick={() => setConnecting(link)}>
                  Connect
                </Button>
              )}
            </td>
          </tr>
        ))}
      </Table>
      {connecting && <LinkDialog link={connecting} onClose={() => setConnecting(undefined)} />}
    </Card>
  );
}

function LinkDialog({ link, onClose }: { link: OutsideLink; onClose: () => void }) {
  const here = useWorkspace();
  const { admin } = useMe();
  const editable = useWorkspaces().data?.filter((workspace) => workspace.canEdit) ?? [];
  const [names, setNames] = useState({ workspace: here.name, dataflow: "" });
  const target = editable.find(({ name }) => name === names.workspace) ?? here;
  const candidates =
    useDataflows(target).data?.filter(({ entities }) => !link.entity || entities.includes(link.entity)) ?? [];
  const grant = useGrant(here).data;
  const needsGrant = target.name !== here.name && !grant?.workspaces.includes(target.name);

  async function connect() {
    await change(target.api, "PATCH", `${dataflowPath(target, names.dataflow)}/settings`, { id: link.dataflow });
    if (needsGrant && admin && grant)
      await saveGrant(here, { ...grant, workspaces: [...grant.workspaces, target.name] });
    if (isId(link.workspace)) await change(WORKSPACES, "PATCH", `${target.api}/settings`, { id: link.workspace });
  }

  return (
    <Dialog
      title="Which dataflow does this link mean?"
      onClose={onClose}
      action={{ label: "Connect", disabled: !names.dataflow, run: connect }}
    >
      <SelectField
        label="Workspace"
        options={editable.map(({ name }) => name)}
        value={names.workspace}
        onChange={(workspace) => setNames({ workspace, dataflow: "" })}
      />
      <SelectField
        label="Dataflow"
        options={candidates.map(({ id, name }) => [id, name] as const)}
        value={names.dataflow}
        onChange={(dataflow) => setNames({ ...names, dataflow })}
        hint={link.entity && `Those that have an entity ${link.entity}.`}
      />
      <Notice tone="info">
        The dataflow and its workspace take the ids that they had in Power BI. A script or a link that uses their
        present ids must then use those.
      </Notice>
      {needsGrant && (
        <Notice tone="warn">
          {admin
            ? `This also lets ${here.name} read ${target.name}.`
            : `An admin of the server must also let ${here.name} read ${target.name}.`}
        </Notice>
      )}
    </Dialog>
  );
}
