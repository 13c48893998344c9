import { CircleAlert, Plus } from "lucide-react";
import { useState } from "react";
import type { DraftCheck } from "../api/drafts";
import { useLineage } from "../api/dataflows";
import { useWorkspace } from "../api/session";
import { identifier, quote } from "../code/m";
import { ENTITY_KINDS } from "../lineage/kinds";
import { IconButton } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { SelectField, TextField } from "../ui/fields";

interface Props {
  dataflow: string;
  names: readonly string[];
  kinds: DraftCheck["queries"];
  faulty: (name: string) => boolean;
  current: string | undefined;
  onSelect: (name: string) => void;
  onAdd: (name: string, text: string) => void;
}

export function QueryList({ dataflow, names, kinds, faulty, current, onSelect, onAdd }: Props) {
  const [adding, setAdding] = useState(false);
  return (
    <aside className="pane" style={{ width: 210 }} aria-label="Queries">
      <div className="bar">
        <h2 className="grow">Queries</h2>
        <IconButton label="Add a query" icon={Plus} onClick={() => setAdding(true)} />
      </div>
      <div className="choices scroll">
        {names.map((name, i) => {
          const kind = ENTITY_KINDS[kinds.find((query) => query.name === name)?.kind ?? "helper"];
          return (
            <button
              key={i}
              type="button"
              className="choice"
              title={`${name}: ${kind.label}`}
              aria-current={name === current}
              onClick={() => onSelect(name)}
            >
              <kind.icon className={`${kind.tone} toned`} />
              <span className="clip grow">{name}</span>
              {faulty(name) && <CircleAlert className="bad toned" role="img" aria-label="Has an error" />}
            </button>
          );
        })}
      </div>
      {adding && <NewQuery dataflow={dataflow} taken={names} onAdd={onAdd} onClose={() => setAdding(false)} />}
    </aside>
  );
}

const STARTS = [
  ['#table({"Name"}, {{"Example"}})', "A small table"],
  ['Table.PromoteHeaders(Csv.Document(File.Contents("data/file.csv")))', "A CSV file"],
  ['Json.Document(Web.Contents("https://example.com/api"))', "A web API"],
  ['PostgreSQL.Database("server", "database")', "PostgreSQL"],
  ['Sql.Database("server", "database")', "SQL Server"],
] as const;

function NewQuery({
  dataflow,
  taken,
  onAdd,
  onClose,
}: {
  dataflow: string;
  taken: readonly string[];
  onAdd: Props["onAdd"];
  onClose: () => void;
}) {
  const [name, setName] = useState("");
  const [source, setSource] = useState<string>(STARTS[0][0]);
  const elsewhere = (useLineage(useWorkspace()).data ?? []).filter((entity) => entity.dataflow !== dataflow);
  const options = [
    ...STARTS,
    ...taken.map((query) => [identifier(query), `The query ${query}`] as const),
    ...elsewhere.map(
      (entity) =>
        [
          `Millrace.Entity(${quote(entity.dataflow)}, ${quote(entity.entity)})`,
          `A link to ${entity.dataflow} / ${entity.entity}`,
        ] as const,
    ),
  ];
  const error = taken.includes(name.trim()) ? "That name is taken." : undefined;
  return (
    <Dialog
      title="Add a query"
      onClose={onClose}
      action={{
        label: "Add",
        disabled: !name.trim() || !!error,
        run: () => onAdd(name.trim(), `let\n    Source = ${source}\nin\n    Source`),
      }}
    >
      <TextField label="Name" value={name} onChange={setName} error={error} />
      <SelectField label="Start from" options={options} value={source} onChange={setSource} />
    </Dialog>
  );
}
