import { useMutation } from "@tanstack/react-query";
import { Database, File as FileIcon, Folder, Globe, KeyRound, MapPin, ShieldCheck } from "lucide-react";
import { useState } from "react";
import { change, saveGrant, useCredentials, useGrant } from "../api/access";
import { fileName, upload, useFiles } from "../api/files";
import { useGet } from "../api/http";
import { useMe, useWorkspace } from "../api/session";
import { CredentialDialog } from "../settings/Credentials";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { DropZone } from "../ui/DropZone";
import { TextField } from "../ui/fields";
import { Glyph } from "../ui/states";
import { isDatabase, standingOf, uploadPlace } from "./places";

const VERDICTS = {
  uploaded: ["good", "In the workspace"],
  missing: ["bad", "Not found"],
  allowed: ["good", "Allowed"],
  forbidden: ["warn", "Not allowed yet"],
} as const;

interface Props {
  dataflow: string;
  type: string;
  location: string;
}

export function SourceRow(props: Props) {
  const { type, location } = props;
  const workspace = useWorkspace();
  const { admin } = useMe();
  const [dialog, setDialog] = useState<"place" | "credential">();
  const settings = useGet<{ settings: { map?: Record<string, string> } }>(`${workspace.api}/settings`).data?.settings;
  const map = settings?.map ?? {};
  const files = useFiles(workspace).data?.map(({ path }) => path);
  const grant = useGrant(workspace).data;
  const credentials = useCredentials(workspace).data ?? [];
  const { place, verdict, needs } =
    (location && files && grant ? standingOf(type, location, map, files, grant) : undefined) ?? {};
  const allow = useMutation({
    mutationFn: async () =>
      grant && needs && (await saveGrant(workspace, { ...grant, [needs.list]: [...grant[needs.list], needs.entry] })),
  });
  const signsIn = credentials.some(({ source }) => location.startsWith(source) || place?.startsWith(source));
  const close = () => setDialog(undefined);
  return (
    <tr>
      <td className="wide" style={{ width: "38%" }}>
        <div className="row">
          <Glyph
            icon={isDatabase(type) ? Database : type === "Folder" ? Folder : type === "File" ? FileIcon : Globe}
            tone="plain"
          />
          <span className="message">{location || `${type}, at an address that is worked out in a refresh`}</span>
        </div>
      </td>
      <td className="wide message muted" style={{ width: "24%" }}>
        {place === location ? "The same" : place}
      </td>
      <td>{verdict && <span className={`badge ${VERDICTS[verdict][0]}`}>{VERDICTS[verdict][1]}</span>}</td>
      <td className="actions">
        <div className="row">
          {verdict === "forbidden" && admin && (
            <Button
              look="quiet"
              icon={ShieldCheck}
              title={`Let this workspace reach ${needs?.entry ?? ""}`}
              busy={allow.isPending}
              onClick={() => allow.mutate()}
            >
              Allow
            </Button>
          )}
          {needs?.list === "hosts" && (
            <Button look="quiet" icon={KeyRound} onClick={() => setDialog("credential")}>
              {signsIn ? "Change sign-in" : "Add sign-in"}
            </Button>
          )}
          {location && (
            <Button look={verdict === "missing" ? undefined : "quiet"} icon={MapPin} onClick={() => setDialog("place")}>
              {type === "Folder" ? "Locate all" : "Locate"}
            </Button>
          )}
        </div>
        {dialog === "place" && settings && files && <PlaceDialog {...props} map={map} stored={files} onClose={close} />}
        {dialog === "credential" && <CredentialDialog source={location} onClose={close} />}
      </td>
    </tr>
  );
}

function PlaceDialog({
  dataflow,
  type,
  location,
  map,
  stored,
  onClose,
}: Props & { map: Record<string, string>; stored: string[]; onClose: () => void }) {
  const workspace = useWorkspace();
  const [place, setPlace] = useState(map[location] ?? "");
  const [files, setFiles] = useState<File[]>([]);
  const last = location.split(/[\\/]/).findLast(Boolean) ?? "";
  const isOneFile = type !== "Folder" && /(^|[^/]\/|\\)[^/\\]+\.\w+$/.test(location);
  const [home] = useState(() => uploadPlace(location, `data/${fileName(dataflow)}`, fileName(last), map, stored));

  async function save() {
    for (const file of files) await upload(workspace, isOneFile ? home : `${home}/${fileName(file.name)}`, file, true);
    await change(workspace.api, "PATCH", `${workspace.api}/settings`, {
      map: { [location]: files.length > 0 ? home : place.trim() || null },
    });
  }

  return (
    <Dialog
      title={`Where is ${last} now?`}
      onClose={onClose}
      action={{ label: files.length > 0 ? "Upload and use" : "Save", run: save }}
    >
      {!isDatabase(type) && (
        <DropZone
          title={isOneFile ? "Drop the file here" : "Drop its files here"}
          multiple={!isOneFile}
          onFiles={(chosen) => setFiles(isOneFile ? chosen.slice(0, 1) : chosen)}
        >
          {files.length > 0 ? `${files.map((file) => file.name).join(", ")} will be kept as ${home}.` : undefined}
        </DropZone>
      )}
      {files.length === 0 && (
        <TextField
          label={isDatabase(type) ? "Server" : "Or read it from"}
          value={place}
          onChange={setPlace}
          placeholder={location}
          hint={
            isDatabase(type)
              ? "A host, with its port if that is not the usual one."
              : "A path in this workspace, a path on the server, or a web address."
          }
        />
      )}
    </Dialog>
  );
}
