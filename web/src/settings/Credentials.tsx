import { KeyRound, Plus } from "lucide-react";
import { useState } from "react";
import { change, useCredentials } from "../api/access";
import { segment } from "../api/http";
import { useWorkspace } from "../api/session";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { SelectField, TextField } from "../ui/fields";
import { words } from "../ui/format";
import { Card, Table } from "../ui/layout";
import { Remove } from "../ui/Remove";
import { Empty, Loaded } from "../ui/states";

const KINDS = [
  { label: "User and password", fields: ["user", "password"] },
  { label: "Bearer token", fields: ["token"] },
  { label: "Key", fields: ["key"] },
  { label: "OAuth client", fields: ["clientId", "clientSecret", "tokenUrl", "scope"] },
];
const SECRET = ["password", "token", "key", "clientSecret"];

export function Credentials() {
  const workspace = useWorkspace();
  const path = `${workspace.api}/credentials`;
  const [editing, setEditing] = useState<string>();
  return (
    <Card
      flush
      title="Credentials"
      lead="They belong to the workspace, are stored encrypted, and are never shown again."
      actions={
        <Button icon={Plus} onClick={() => setEditing("")}>
          Add a credential
        </Button>
      }
    >
      <Loaded query={useCredentials(workspace)}>
        {(all) =>
          all.length === 0 ? (
            <Empty icon={KeyRound} title="No credentials yet">
              Add one for each database or web API that needs a sign-in.
            </Empty>
          ) : (
            <Table headings={["Source", "Kind", ""]}>
              {all.map(({ source, fields, stored }) => (
                <tr key={source}>
                  <td className="message">{source}</td>
                  <td>
                    {KINDS.find((kind) => kind.fields.some((field) => fields.includes(field)))?.label}
                    {!stored && <span className="muted">, from workspace.yaml</span>}
                  </td>
                  <td className="actions">
                    <div className="row">
                      <Button look="quiet" onClick={() => setEditing(source)}>
                        Replace
                      </Button>
                      {stored && (
                        <Remove
                          what={`the credential for ${source}`}
                          run={() => change(path, "DELETE", `${path}?source=${segment(source)}`)}
                        >
                          Refreshes that need it will fail.
                        </Remove>
                      )}
                    </div>
                  </td>
                </tr>
              ))}
            </Table>
          )
        }
      </Loaded>
      {editing !== undefined && <CredentialDialog source={editing} onClose={() => setEditing(undefined)} />}
    </Card>
  );
}

export function CredentialDialog({ source: given, onClose }: { source: string; onClose: () => void }) {
  const path = `${useWorkspace().api}/credentials`;
  const [source, setSource] = useState(given);
  const [kind, setKind] = useState("User and password");
  const [values, setValues] = useState<Partial<Record<string, string>>>({});
  const names = KINDS.find(({ label }) => label === kind)?.fields ?? [];
  const fields = Object.fromEntries(names.filter((name) => values[name]).map((name) => [name, values[name]]));
  return (
    <Dialog
      title="Sign in to a source"
      onClose={onClose}
      action={{ label: "Save", run: () => change(path, "PUT", path, { source: source.trim(), fields }) }}
    >
      <TextField
        label="Source"
        required
        hint="A server, or the start of a web address. If it is to be mapped elsewhere, do that first."
        value={source}
        onChange={setSource}
      />
      <SelectField label="Kind" options={KINDS.map(({ label }) => label)} value={kind} onChange={setKind} />
      {names.map((name) => (
        <TextField
          key={name}
          label={words(name).replace("url", "URL")}
          required={name !== "scope" && name !== "password"}
          {...(SECRET.includes(name) && { type: "password", autoComplete: "new-password" })}
          value={values[name] ?? ""}
          onChange={(value) => setValues({ ...values, [name]: value })}
        />
      ))}
    </Dialog>
  );
}
