import { KeyRound, Plus } from "lucide-react";
import { useState } from "react";
import { change } from "../api/access";
import { SESSION } from "../api/cache";
import { send, useGet } from "../api/http";
import { useMe } from "../api/session";
import type { Api } from "../api/types";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { CheckField, SelectField, TextField } from "../ui/fields";
import { Card, Page, Table } from "../ui/layout";
import { Remove } from "../ui/Remove";
import { Empty, Loaded, Notice } from "../ui/states";
import { toast } from "../ui/toasts";
import { When } from "../ui/When";

type Token = Api["Token"];

const TOKENS = "/api/tokens";
const LIVES = [
  ["30", "In 30 days"],
  ["90", "In 90 days"],
  ["365", "In a year"],
  ["", "Never"],
] as const;

export default function AccountPage() {
  const [dialog, setDialog] = useState<"token" | "password">();
  const [secret, setSecret] = useState<string>();
  const close = () => setDialog(undefined);
  return (
    <Page
      narrow
      title={useMe().name}
      lead="Your tokens and your password."
      actions={<Button onClick={() => setDialog("password")}>Change password</Button>}
    >
      {secret && (
        <Notice tone="good">
          <TextField
            label="Your new token"
            readOnly
            autoFocus
            hint="Copy it now. It is not shown again."
            value={secret}
            onChange={() => undefined}
            onFocus={(event) => event.target.select()}
          />
        </Notice>
      )}
      <Card
        flush
        title="Tokens"
        lead="A script sends one as Authorization: Bearer TOKEN, and may then do what you may."
        actions={
          <Button icon={Plus} onClick={() => setDialog("token")}>
            New token
          </Button>
        }
      >
        <Loaded query={useGet<Token[]>(TOKENS)}>
          {(tokens) =>
            tokens.length === 0 ? (
              <Empty icon={KeyRound} title="No tokens yet">
                Make one for each script, so that each can be revoked alone.
              </Empty>
            ) : (
              <Table headings={["Label", "Allows", "Created", "Expires", ""]}>
                {tokens.map(({ id, label, readOnly, createdOn, expiresOn }) => (
                  <tr key={id}>
                    <td className="strong message">{label}</td>
                    <td>{readOnly ? "Reading" : "All that you may do"}</td>
                    <td>
                      <When instant={createdOn} />
                    </td>
                    <td>{expiresOn ? <When instant={expiresOn} /> : "Never"}</td>
                    <td className="actions">
                      <Remove verb="Revoke" what={label} run={() => change(TOKENS, "DELETE", `${TOKENS}/${id}`)}>
                        Whatever uses it stops working at once.
                      </Remove>
                    </td>
                  </tr>
                ))}
              </Table>
            )
          }
        </Loaded>
      </Card>
      {dialog === "token" && <TokenDialog onIssued={setSecret} onClose={close} />}
      {dialog === "password" && <PasswordDialog onClose={close} />}
    </Page>
  );
}

function TokenDialog({ onIssued, onClose }: { onIssued: (secret: string) => void; onClose: () => void }) {
  const [label, setLabel] = useState("");
  const [days, setDays] = useState("90");
  const [readOnly, setReadOnly] = useState(false);
  const issue = async () =>
    onIssued(
      (await change<Api["Issued"]>(TOKENS, "POST", TOKENS, { label, readOnly, days: Number(days) || null })).secret,
    );
  return (
    <Dialog title="New token" onClose={onClose} action={{ label: "Create", run: issue }}>
      <TextField label="Label" required placeholder="What it is for" value={label} onChange={setLabel} />
      <SelectField label="Expires" options={LIVES} value={days} onChange={setDays} />
      <CheckField
        label="Only for reading"
        hint="For Excel, Power BI and other readers."
        checked={readOnly}
        onChange={setReadOnly}
      />
    </Dialog>
  );
}

function PasswordDialog({ onClose }: { onClose: () => void }) {
  const [current, setCurrent] = useState("");
  const [password, setPassword] = useState("");
  const save = async () => {
    await send("PUT", `${SESSION}/password`, { current, password });
    toast("good", "Changed your password, and ended your other sessions.");
  };
  return (
    <Dialog title="Change password" onClose={onClose} action={{ label: "Change", run: save }}>
      <TextField
        label="Current password"
        type="password"
        autoComplete="current-password"
        required
        value={current}
        onChange={setCurrent}
      />
      <TextField
        label="New password"
        type="password"
        autoComplete="new-password"
        required
        value={password}
        onChange={setPassword}
      />
    </Dialog>
  );
}
