import { Trash2 } from "lucide-react";
import type { StreamCheck } from "../api/streams";
import { mapping, text } from "../code/values";
import { flagOf } from "../settings/patch";
import { IconButton } from "../ui/Button";
import { CheckField, CheckList, NameField, SelectField } from "../ui/fields";
import { Notice } from "../ui/states";
import {
  type Card,
  cardId,
  configure,
  type Definition,
  namesBeside,
  type Port,
  possibleSources,
  remove,
  rename,
  setSources,
  sourcesAt,
} from "./definition";
import { FilterForm } from "./FilterForm";
import { SettingFields, withSetting } from "./forms";
import { InputForm } from "./InputForm";
import { kindOf } from "./kinds";
import { AggregateForm, GroupByForm, JoinForm, ManageFieldsForm } from "./stepForms";

interface Props {
  path: string;
  definition: Definition;
  check: StreamCheck | undefined;
  readOnly: boolean;
  samples: Partial<Record<string, string>>;
  onSample: (input: string, sample: string) => void;
  onChange: (definition: Definition) => void;
  onRename: (card: Card, name: string) => void;
}

const OWN_SETTINGS = [
  { key: "description", label: "Description" },
  {
    key: "retention",
    label: "Keep rows hot for",
    placeholder: "24h",
    hint: "Older rows are still stored and queried, from Parquet.",
  },
];

export function SidePane({ card, ...props }: Props & { card: Card | undefined }) {
  const { definition, readOnly, onChange } = props;
  return (
    <aside className="pane broad" aria-label="Settings">
      <div className="bar">
        <h2 className="grow">{card ? kindOf(card).label : "Streaming dataflow"}</h2>
        {card && !readOnly && (
          <IconButton label="Remove this card" icon={Trash2} onClick={() => onChange(remove(definition, card))} />
        )}
      </div>
      <div className="scroll padded" tabIndex={readOnly ? 0 : undefined}>
        <fieldset className="stack" disabled={readOnly}>
          {card ? (
            <CardSettings card={card} {...props} />
          ) : (
            <>
              <p className="hint">Select a card to see its settings and its rows.</p>
              <SettingFields list={OWN_SETTINGS} settings={definition} onChange={onChange} />
              <CheckField
                label="Start with the server"
                checked={flagOf(text(definition.autoStart), false)}
                onChange={(on) => onChange(withSetting(definition, "autoStart", on || ""))}
              />
            </>
          )}
        </fieldset>
      </div>
    </aside>
  );
}

function CardSettings({
  card,
  path,
  definition,
  check,
  samples,
  onSample,
  onChange,
  onRename,
}: Props & { card: Card }) {
  const fieldsAt = (port: Port) => check?.fields[sourcesAt(card, port)[0] ?? ""] ?? [];
  const set = (settings: unknown) => onChange(configure(definition, card, settings));
  const form = { settings: mapping(card.settings), onChange: set, fields: fieldsAt("from") };
  const candidates = possibleSources(definition, card);
  const source = (label: string, port: Port) => (
    <SelectField
      label={label}
      options={candidates}
      value={sourcesAt(card, port)[0] ?? ""}
      onChange={(name) => onChange(setSources(definition, card, port, [name]))}
    />
  );
  const problem = check?.problems.find(({ section, name }) => cardId(section, name) === card.id);
  return (
    <>
      <NameField
        label="Name"
        hint={kindOf(card).about}
        value={card.name}
        taken={namesBeside(definition, card.section)}
        onChange={(name) => {
          onChange(rename(definition, card, name));
          onRename(card, name);
        }}
      />
      {card.section === "inputs" && (
        <InputForm
          key={card.id}
          {...form}
          card={card}
          path={path}
          fields={check?.fields[card.name] ?? []}
          sample={samples[card.name] ?? ""}
          onSample={(sample) => onSample(card.name, sample)}
        />
      )}
      {card.kind === "union" && (
        <CheckList
          label="Streams to put together"
          options={candidates}
          chosen={sourcesAt(card, "from")}
          onChange={(names) => onChange(setSources(definition, card, "from", names))}
        />
      )}
      {card.kind === "join" && (
        <>
          <div className="columns">
            {source("Left side", "from")}
            {source("Right side", "with")}
          </div>
          <JoinForm
            {...form}
            rightFields={fieldsAt("with")}
            looksUp={definition.inputs?.[text(form.settings.with)]?.type === "entity"}
          />
        </>
      )}
      {card.section !== "inputs" && card.kind !== "union" && card.kind !== "join" && source("Reads from", "from")}
      {card.kind === "filter" && (
        <FilterForm key={card.id} expression={text(card.settings)} onChange={set} fields={form.fields} />
      )}
      {card.kind === "manageFields" && <ManageFieldsForm {...form} />}
      {card.kind === "aggregate" && <AggregateForm {...form} />}
      {card.kind === "groupBy" && <GroupByForm {...form} />}
      {problem && <Notice tone="warn">{problem.message}</Notice>}
    </>
  );
}
