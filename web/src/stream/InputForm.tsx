import { useMutation } from "@tanstack/react-query";
import { ScanSearch } from "lucide-react";
import { send } from "../api/http";
import type { Field, StreamPreview } from "../api/streams";
import { isMapping, type Mapping, mapping, text, without } from "../code/values";
import { writeYaml } from "../code/yaml";
import { Button } from "../ui/Button";
import { AreaField, SelectField } from "../ui/fields";
import { Notice } from "../ui/states";
import { Entries } from "../ui/Entries";
import type { Card } from "./definition";
import { FIELD_TYPES, type FormProps, namesOf, SettingFields, withSetting } from "./forms";
import { kindOf, type Setting } from "./kinds";
import { readSample } from "./samples";

const TIME: Setting[] = [
  { key: "outOfOrder", label: "Wait for events out of order", placeholder: "5s" },
  {
    key: "late",
    label: "Count as late after",
    placeholder: "no limit",
    hint: "It also lets the clock close windows while the input is silent.",
  },
  { key: "onLate", label: "Late events", options: ["error", "adjust", "drop"] },
];

const declared = (fields: readonly Field[]): Mapping =>
  Object.fromEntries(fields.map((field) => [field.name, field.fields?.length ? declared(field.fields) : field.type]));

function FieldList({
  legend,
  fields,
  onChange,
}: {
  legend: string;
  fields: Mapping;
  onChange: (fields: Mapping) => void;
}) {
  return (
    <Entries
      legend={legend}
      noun="field"
      entries={fields}
      onChange={onChange}
      blank="text"
      beside={(name, type, set) => (
        <SelectField
          bare
          width={104}
          label={`Type of ${name}`}
          options={FIELD_TYPES}
          value={isMapping(type) ? "record" : text(type)}
          onChange={set}
        />
      )}
      below={(name, type, set) =>
        isMapping(type) && (
          <div style={{ marginLeft: 16 }}>
            <FieldList legend={`Inside ${name}`} fields={type} onChange={set} />
          </div>
        )
      }
    />
  );
}

interface Props extends FormProps {
  card: Card;
  /** The stream's address in the API. */
  path: string;
  sample: string;
  onSample: (sample: string) => void;
}

export function InputForm({ card, path, settings, onChange, fields, sample, onSample }: Props) {
  const events = readSample(sample);
  const detection = useMutation({
    meta: { showsError: true },
    mutationFn: async () => {
      // The sample goes as it was typed, because 5.00 would become the whole number 5 here.
      const yaml = writeYaml("", { inputs: { [card.name]: without(settings, "fields") } });
      const found = await send<StreamPreview>("POST", `${path}/preview`, {
        yaml,
        step: card.name,
        limit: 100,
        samples: events?.length ? { [card.name]: sample } : {},
      });
      if (found.fields.length === 0) throw new Error("No events have arrived yet. Paste a few as a sample.");
      return found.fields;
    },
    onSuccess: (found) =>
      onChange({ ...without(settings, "sample"), fields: { ...mapping(settings.fields), ...declared(found) } }),
  });
  return (
    <>
      {card.kind === "http" && (
        <p className="hint message">
          Post JSON events, with a bearer token, to{" "}
          <code>{`${location.origin}${path}/inputs/${encodeURIComponent(card.name)}`}</code>
        </p>
      )}
      <SettingFields list={kindOf(card).settings ?? []} settings={settings} onChange={onChange} />
      {card.kind !== "entity" && (
        <>
          <AreaField
            label="Sample events"
            wrap="off"
            rows={4}
            value={sample}
            onChange={onSample}
            placeholder='{"at": "2025-01-31T10:00:00Z", "toll": 4.5}'
            error={events ? undefined : "Write JSON objects: one on each line, or an array."}
            hint="Previews use these in place of the newest events. They are not saved."
          />
          {card.kind !== "push" && (
            <>
              <Button
                icon={ScanSearch}
                busy={detection.isPending}
                disabled={!events}
                onClick={() => detection.mutate()}
              >
                Detect fields
              </Button>
              {detection.error && <Notice tone="bad">{detection.error.message}</Notice>}
              <FieldList
                legend="Fields"
                fields={mapping(settings.fields)}
                onChange={(changed) => onChange(withSetting(settings, "fields", changed))}
              />
            </>
          )}
          <SelectField
            label="Time of an event"
            value={text(settings.timestamp)}
            options={[["", "When it arrives"], ...namesOf(fields.filter((field) => field.type === "datetime"))]}
            onChange={(field) => onChange(withSetting(settings, "timestamp", field))}
          />
          {settings.timestamp != null && <SettingFields list={TIME} settings={settings} onChange={onChange} />}
        </>
      )}
    </>
  );
}
