import type { Field } from "../api/streams";
import { isMapping, type Mapping, mapping, text, texts } from "../code/values";
import { CheckField, CheckList, SelectField, TextField } from "../ui/fields";
import { Entries } from "../ui/Entries";
import { FIELD_TYPES, type FormProps, namesOf, SettingFields, withSetting } from "./forms";
import type { Setting } from "./kinds";
import { boundsOf, keptFields, pairsOf, readCall, retyped, withKeptFields, writeCall } from "./stepSettings";

const FUNCTIONS = [
  ["count", "Count"],
  ["sum", "Sum"],
  ["avg", "Average"],
  ["min", "Minimum"],
  ["max", "Maximum"],
  ["percentileCont", "Percentile, continuous"],
  ["percentileDisc", "Percentile, discrete"],
  ["stdev", "Standard deviation"],
  ["var", "Variance"],
  ["stdevP", "Standard deviation of all"],
  ["varP", "Variance of all"],
] as const;

const SIZE: Setting = { key: "size", label: "Window size", hint: "A number and a unit, such as 10s, 5m or 1h." };
const OFFSET: Setting = { key: "offset", label: "Offset", placeholder: "0s" };
const WINDOWS: Partial<Record<string, { about: string; list: Setting[]; blank: Mapping }>> = {
  tumbling: { about: "One after another, with no overlap.", list: [SIZE, OFFSET], blank: { size: "10s" } },
  hopping: {
    about: "Overlapping: a new one ends at each hop.",
    list: [SIZE, { key: "hop", label: "Hop" }, OFFSET],
    blank: { size: "10s", hop: "5s" },
  },
  sliding: { about: "A row whenever an event enters or leaves.", list: [SIZE], blank: { size: "10s" } },
  session: {
    about: "Events that follow each other closely.",
    list: [
      { key: "timeout", label: "Timeout" },
      { key: "maxDuration", label: "Longest duration" },
    ],
    blank: { timeout: "30s", maxDuration: "10m" },
  },
  snapshot: { about: "The events of one instant.", list: [], blank: {} },
};

function Aggregates({ settings, onChange, fields }: FormProps) {
  return (
    <>
      <Entries
        legend="Aggregates"
        noun="aggregate"
        entries={mapping(settings.aggregates)}
        blank="count()"
        onChange={(aggregates) => onChange({ ...settings, aggregates })}
        below={(name, written, set) => {
          const call = readCall(written);
          return (
            <div className="row" style={{ margin: "0 36px 6px 0", gap: 6 }}>
              <SelectField
                bare
                label={`Function of ${name}`}
                options={FUNCTIONS}
                value={call.name}
                onChange={(chosen) => set(writeCall({ ...call, name: chosen, fraction: call.fraction || "0.95" }))}
              />
              <SelectField
                bare
                label={`Field of ${name}`}
                options={[...(call.name === "count" ? [["", "of events"] as const] : []), ...namesOf(fields)]}
                value={call.field}
                onChange={(field) => set(writeCall({ ...call, field }))}
              />
              {/^percentile/i.test(call.name) && (
                <TextField
                  bare
                  width={56}
                  label={`Fraction of ${name}`}
                  value={call.fraction}
                  onChange={(fraction) => set(writeCall({ ...call, fraction }))}
                />
              )}
            </div>
          );
        }}
      />
      <CheckList
        label="For each"
        options={namesOf(fields)}
        chosen={texts(settings.keys)}
        onChange={(keys) => onChange(withSetting(settings, "keys", keys))}
      />
    </>
  );
}

export function GroupByForm(props: FormProps) {
  const { settings, onChange } = props;
  const window = mapping(settings.window);
  const kind = WINDOWS[text(window.type).toLowerCase()];
  return (
    <>
      <Aggregates {...props} />
      <SelectField
        label="Window"
        hint={kind?.about}
        options={Object.keys(WINDOWS)}
        value={text(window.type)}
        onChange={(type) => {
          const keys = WINDOWS[type]?.list.map(({ key }) => key) ?? [];
          onChange({ ...settings, window: retyped(window, type, keys, WINDOWS[type]?.blank ?? {}) });
        }}
      />
      <SettingFields
        list={kind?.list ?? []}
        settings={window}
        onChange={(changed) => onChange({ ...settings, window: changed })}
      />
    </>
  );
}

const LOOK_BACK: Setting[] = [
  { key: "duration", label: "Over the last", hint: SIZE.hint },
  { key: "filter", label: "Count only events where", placeholder: "[toll] < 100" },
];

export function AggregateForm(props: FormProps) {
  return (
    <>
      <Aggregates {...props} />
      <SettingFields list={LOOK_BACK} {...props} />
    </>
  );
}

export function JoinForm({
  settings,
  onChange,
  fields,
  rightFields,
  looksUp,
}: FormProps & { rightFields: readonly Field[]; looksUp: boolean }) {
  const [earliest, latest] = boundsOf(settings.within);
  const setWithin = (from: string, to: string) => onChange(withSetting(settings, "within", from ? [from, to] : to));
  const prefixes = [
    ["leftPrefix", "Left prefix", "left_"],
    ["rightPrefix", "Right prefix", "right_"],
  ] as const;
  return (
    <>
      <SelectField
        label="Kind of join"
        options={[
          ["inner", "Inner: only pairs"],
          ["leftOuter", "Left outer: unpaired left events too"],
        ]}
        value={text(settings.type) || "inner"}
        onChange={(type) => onChange({ ...settings, type })}
      />
      <Entries
        legend="Fields that must be equal"
        noun="pair"
        names={namesOf(fields)}
        entries={pairsOf(settings.on)}
        blank={rightFields[0]?.name ?? ""}
        onChange={(on) => onChange(withSetting(settings, "on", on))}
        beside={(name, right, set) => (
          <SelectField
            bare
            label={`Right field for ${name}`}
            options={namesOf(rightFields)}
            value={text(right)}
            onChange={set}
          />
        )}
      />
      {(!looksUp || latest) && (
        <div className="columns">
          <TextField
            label="Right follows by at least"
            placeholder="0s"
            value={earliest}
            onChange={(from) => setWithin(from, latest)}
          />
          <TextField label="and at most" placeholder="15m" value={latest} onChange={(to) => setWithin(earliest, to)} />
        </div>
      )}
      <div className="columns">
        {prefixes.map(([key, label, usual]) => (
          <TextField
            key={key}
            label={label}
            value={text(settings[key] ?? usual)}
            onChange={(prefix) => onChange({ ...settings, [key]: prefix })}
          />
        ))}
      </div>
    </>
  );
}

export function ManageFieldsForm({ settings, onChange, fields }: FormProps) {
  const names = namesOf(fields);
  const listsKept = settings.keep != null;
  const kept = keptFields(settings, names);
  const setKept = (chosen: string[], asKeep: boolean) => onChange(withKeptFields(settings, names, chosen, asKeep));
  const parts = (added: unknown) =>
    isMapping(added)
      ? { expression: text(added.expression), type: text(added.type) }
      : { expression: text(added), type: "" };
  const whole = (added: ReturnType<typeof parts>) => (added.type ? added : added.expression);
  return (
    <>
      <CheckList label="Keep" options={names} chosen={kept} onChange={(chosen) => setKept(chosen, listsKept)} />
      {names.length > 0 && (
        <CheckField
          label="Also keep fields that are added later"
          checked={!listsKept}
          onChange={(open) => setKept(kept, !open)}
        />
      )}
      <Entries
        legend="Rename"
        noun="renaming"
        names={kept}
        entries={mapping(settings.rename)}
        blank=""
        onChange={(rename) => onChange(withSetting(settings, "rename", rename))}
        beside={(name, to, set) => (
          <TextField bare label={`New name of ${name}`} placeholder="New name" value={text(to)} onChange={set} />
        )}
      />
      <Entries
        legend="Calculate"
        noun="field"
        entries={mapping(settings.add)}
        blank=""
        onChange={(added) => onChange(withSetting(settings, "add", added))}
        beside={(name, added, set) => (
          <SelectField
            bare
            width={104}
            label={`Type of ${name}`}
            options={[["", "automatic"], ...FIELD_TYPES]}
            value={parts(added).type}
            onChange={(type) => set(whole({ ...parts(added), type }))}
          />
        )}
        below={(name, added, set) => (
          <TextField
            bare
            label={`Expression of ${name}`}
            placeholder="[toll] * 100, or [car][make]"
            value={parts(added).expression}
            onChange={(expression) => set(whole({ ...parts(added), expression }))}
          />
        )}
      />
    </>
  );
}
