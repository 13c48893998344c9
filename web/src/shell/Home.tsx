import { Layers, Plus } from "lucide-react";
import { useState } from "react";
import { Link, useNavigate } from "react-router";
import { createWorkspace, pageOf, useWorkspaces } from "../api/session";
import { Button } from "../ui/Button";
import { plural } from "../ui/format";
import { NameDialog } from "../ui/NameDialog";
import { Page } from "../ui/layout";
import { Empty, Glyph, Loaded } from "../ui/states";

export function Home() {
  const navigate = useNavigate();
  const workspaces = useWorkspaces();
  const [creating, setCreating] = useState(false);
  const create = (
    <Button look="primary" icon={Plus} onClick={() => setCreating(true)}>
      New workspace
    </Button>
  );
  return (
    <Page
      narrow
      title="Workspaces"
      lead="A workspace is a folder of dataflows, with its own members and credentials."
      actions={!!workspaces.data?.length && create}
    >
      <Loaded query={workspaces}>
        {(all) => (
          <div className="card">
            {all.length === 0 ? (
              <Empty icon={Layers} title="No workspaces yet" action={create}>
                Create one and bring your first dataflow in, or ask to be added to one.
              </Empty>
            ) : (
              <div className="choices">
                {all.map(({ id, name, page, role, dataflows }) => (
                  <Link key={id} className="choice" style={{ padding: 10, gap: 12 }} to={page}>
                    <Glyph icon={Layers} tone="accent" />
                    <span className="strong clip grow">{name}</span>
                    <span className="hint">{plural(dataflows, "dataflow")}</span>
                    <span className="badge plain">{role}</span>
                  </Link>
                ))}
              </div>
            )}
          </div>
        )}
      </Loaded>
      {creating && (
        <NameDialog
          title="New workspace"
          onClose={() => setCreating(false)}
          onName={async (name) => {
            await createWorkspace(name);
            await navigate(pageOf(name));
          }}
        />
      )}
    </Page>
  );
}
