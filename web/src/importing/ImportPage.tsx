import { queryOptions, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { useNavigate } from "react-router";
import { change } from "../api/access";
import { createDataflow, dataflowPage } from "../api/dataflows";
import { fileName, upload } from "../api/files";
import { ApiError, get, remedyOf, send } from "../api/http";
import { useWorkspace } from "../api/session";
import type { Api } from "../api/types";
import { CULTURES } from "../settings/choices";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { DropZone } from "../ui/DropZone";
import { TextField } from "../ui/fields";
import { freeName } from "../ui/format";
import { useSettled } from "../ui/hooks";
import { Card, Page } from "../ui/layout";
import { Loading, Notice } from "../ui/states";

const LARGEST_EXPORT = 32 << 20;

const stemOf = (path: string) => path.replace(/^.*\//, "").replace(/(?<=.)\.[^.]+(\.gz)?$/i, "");

/** UTF-16 leaves a zero beside each letter. */
const isExport = async (file: File) =>
  /\.json$/i.test(file.name) &&
  file.size <= LARGEST_EXPORT &&
  (await file.text()).replaceAll("\0", "").includes('"pbi:mashup"');

export default function ImportPage() {
  const workspace = useWorkspace();
  const navigate = useNavigate();
  const [duplicate, setDuplicate] = useState<File>();
  const [dataFile, setDataFile] = useState<string>();
  const open = (name: string, id?: string) => navigate(`${dataflowPage(workspace, name, id)}/sources`);

  async function importExport(file: File, conflict: "Abort" | "Overwrite") {
    const form = new FormData();
    form.set("file", file);
    const { name, dataflows } = await change<Api["ImportInfo"]>(
      workspace.api,
      "POST",
      `/v1.0/myorg/groups/${workspace.id}/imports?datasetDisplayName=model.json&nameConflict=${conflict}`,
      form,
    );
    await open(name, dataflows[0]?.objectId);
  }

  async function take(file: File) {
    setDataFile(undefined);
    if (await isExport(file)) return importExport(file, "Abort");
    const isDefinition = /\.pqt?$/i.test(file.name);
    const taken = (await get<Api["ListedFile"][]>(`${workspace.api}/files`)).map(({ path }) => stemOf(path));
    const stem = freeName(fileName(stemOf(file.name)), taken);
    const path = `${isDefinition ? "" : "data/"}${stem}${file.name.slice(stemOf(file.name).length)}`;
    await upload(workspace, path, file, false);
    if (isDefinition) await open(stem);
    else setDataFile(path);
  }

  const isDuplicate = (error: Error) => error instanceof ApiError && error.code === "DuplicatePackageFoundError";
  const taking = useMutation({
    mutationFn: take,
    meta: { showsError: true },
    onError: (error, file) => setDuplicate(isDuplicate(error) ? file : undefined),
  });

  return (
    <Page
      narrow
      title="Bring a dataflow in"
      lead="Its M runs unchanged. Next you will see what it reads, and say where that is now."
    >
      {!dataFile && (
        <DropZone
          title="Drop an export or a data file here"
          busy={taking.isPending}
          onFiles={([file]) => {
            if (file) taking.mutate(file);
          }}
        >
          A dataflow exported from Power BI (.json), a template (.pqt) or a section document (.pq). Or data: CSV, Excel,
          JSON or Parquet.
        </DropZone>
      )}
      {taking.error && !isDuplicate(taking.error) && <Notice tone="bad">{taking.error.message}</Notice>}
      {dataFile ? (
        <FromData key={dataFile} path={dataFile} onCreated={open} />
      ) : (
        <p className="hint">
          To export from Power BI, open the dataflow's menu in its workspace and choose Export .json.
        </p>
      )}
      {duplicate && (
        <Dialog
          title="Replace the dataflow of the same name?"
          onClose={() => setDuplicate(undefined)}
          action={{ label: "Replace it", danger: true, run: () => importExport(duplicate, "Overwrite") }}
        >
          <p>Its queries are replaced by those of {duplicate.name}. Its data, history and settings stay.</p>
        </Dialog>
      )}
    </Page>
  );
}

function FromData({ path, onCreated }: { path: string; onCreated: (name: string) => unknown }) {
  const workspace = useWorkspace();
  const [name, setName] = useState(stemOf(path));
  const [culture, setCulture] = useState("");
  const [encoding, setEncoding] = useState("");
  const [delimiter, setDelimiter] = useState("");
  const typed = JSON.stringify({
    path,
    culture: culture || null,
    encoding: Number(encoding) || null,
    delimiter: delimiter || null,
  });
  const scaffoldOf = (request: string) =>
    queryOptions({
      queryKey: [workspace.api, "scaffold", request],
      queryFn: ({ signal }) => send<Api["Scaffold"]>("POST", `${workspace.api}/scaffold`, JSON.parse(request), signal),
      staleTime: Infinity,
      gcTime: 0,
    });
  const scaffold = useQuery(scaffoldOf(useSettled(typed, 500)));
  const client = useQueryClient();
  const create = useMutation({
    // What is shown lags behind what is typed.
    mutationFn: async () => createDataflow(workspace, name.trim(), (await client.query(scaffoldOf(typed))).document),
    onSuccess: () => onCreated(name.trim()),
  });
  const { data } = scaffold;
  const remedy = remedyOf(scaffold.error);
  const suggested = remedy?.value;
  const setters: Partial<Record<string, (value: string) => void>> = {
    culture: setCulture,
    encoding: setEncoding,
    delimiter: setDelimiter,
  };
  const setField = setters[remedy?.option ?? ""];
  return (
    <Card
      title={`A dataflow that reads ${path}`}
      actions={
        <Button look="primary" disabled={!data || !name.trim()} busy={create.isPending} onClick={() => create.mutate()}>
          Create the dataflow
        </Button>
      }
    >
      <div className="columns">
        <TextField label="Name" value={name} onChange={setName} />
        <TextField
          label="Culture"
          placeholder="Detected"
          hint="For dates and numbers that read two ways."
          suggestions={CULTURES}
          value={culture}
          onChange={setCulture}
        />
        <TextField
          label="Encoding"
          placeholder="Detected"
          hint="A code page, such as 1251."
          inputMode="numeric"
          value={encoding}
          onChange={setEncoding}
        />
        <TextField
          label="Delimiter"
          placeholder="Detected"
          hint="One character, or the word tab."
          value={delimiter}
          onChange={setDelimiter}
        />
      </div>
      {scaffold.isPending && <Loading what="Reading the file" />}
      {scaffold.error && (
        <Notice
          tone="bad"
          action={suggested && setField && <Button onClick={() => setField(suggested)}>Use {suggested}</Button>}
        >
          {scaffold.error.message}
        </Notice>
      )}
      {data?.notes.map((note) => (
        <Notice key={note} tone="info">
          {note}
        </Notice>
      ))}
      {data && <pre className="code">{data.document}</pre>}
    </Card>
  );
}
