import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Layers } from "lucide-react";
import { type Entity, useLineage } from "../api/dataflows";
import { send } from "../api/http";
import { useWorkspace } from "../api/session";
import type { Api, Narrowed } from "../api/types";
import { isMapping, text } from "../code/values";
import { useDataflow } from "../dataflow/DataflowBar";
import { CheckField, SelectField, TextField } from "../ui/fields";
import { useAddress, useSettled } from "../ui/hooks";
import { Card } from "../ui/layout";
import { Empty, Loaded, Notice } from "../ui/states";
import { type Part, Partitions } from "./Partitions";
import { flagOf } from "./patch";
import type { Settings } from "./useSettings";

type Picture = Narrowed<Api["PolicyPicture"], { partitions: Part[] }>;

export function Incremental({ settings }: { settings: Settings }) {
  const { name } = useDataflow();
  const [address, setAddress] = useAddress();
  return (
    <Loaded query={useLineage(useWorkspace())}>
      {(all) => {
        const entities = all.filter(({ dataflow, kind }) => dataflow === name && kind !== "linked");
        const entity =
          entities.find((each) => each.entity === address.entity) ??
          entities.find((each) => each.incremental) ??
          entities[0];
        const chooser = entity && (
          <SelectField
            bare
            width={220}
            label="Entity"
            options={entities.map((each) => each.entity)}
            value={entity.entity}
            onChange={(chosen) => setAddress({ entity: chosen })}
          />
        );
        return (
          <Card
            title="Incremental refresh"
            lead="Keeps an entity in partitions by date, and reloads only the recent ones."
            actions={chooser}
          >
            {entity ? (
              <Policy key={entity.entity} entity={entity} settings={settings} />
            ) : (
              <Empty icon={Layers} title="This dataflow has no entity of its own" />
            )}
          </Card>
        );
      }}
    </Loaded>
  );
}

function Policy({ entity, settings }: { entity: Entity; settings: Settings }) {
  const { path } = useDataflow();
  const keys = ["entities", entity.entity, "incremental"];
  const written = settings.get(...keys);
  const request = useSettled(
    JSON.stringify({ entity: entity.entity, settings: { entities: settings.patch.entities } }),
    250,
  );
  const picture = useQuery({
    queryKey: [path, "partitions", request],
    queryFn: ({ signal }) => send<Picture>("POST", `${path}/draft/partitions`, JSON.parse(request), signal),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const exported: Partial<Record<string, unknown>> | undefined = picture.data?.exported ?? undefined;
  const on = isMapping(written) || (written == null && !!exported);
  const get = (key: string) => text(settings.get(...keys, key) ?? exported?.[key]);
  const set = (key: string, value: string | undefined) => settings.set([...keys, key], value);
  const dates = entity.columns.filter(({ type }) => type.startsWith("date")).map(({ name }) => name);
  const columnField = (label: string, key: string, hint: string) => (
    <TextField label={label} hint={hint} suggestions={dates} value={get(key)} onChange={(typed) => set(key, typed)} />
  );
  return (
    <>
      <CheckField
        label={`Refresh ${entity.entity} incrementally`}
        checked={on}
        onChange={(wanted) =>
          settings.set(
            keys,
            wanted
              ? exported
                ? undefined
                : { column: dates[0] ?? "", store: "3 years", refresh: "10 days" }
              : exported && "false",
          )
        }
      />
      {on && (
        <>
          <div className="columns">
            {columnField("Date column", "column", "It decides each row's partition.")}
            <Span label="Store" value={get("store")} onChange={(span) => set("store", span)} />
            <Span label="Refresh" value={get("refresh")} onChange={(span) => set("refresh", span)} />
          </div>
          <div className="columns">
            <TextField
              label="Detect changes by"
              placeholder="No column"
              hint="A partition is reloaded only if this column's maximum moved."
              suggestions={dates}
              value={get("detectChanges")}
              onChange={(typed) => set("detectChanges", typed || undefined)}
            />
            <div style={{ gridColumn: "span 2", paddingTop: 26 }}>
              <CheckField
                label="Only complete periods"
                checked={flagOf(get("completePeriodsOnly"), false)}
                onChange={(only) => set("completePeriodsOnly", String(only))}
              />
            </div>
          </div>
        </>
      )}
      {[picture.error?.message, picture.data?.problem].map(
        (problem) =>
          problem && (
            <Notice key={problem} tone="bad">
              {problem}
            </Notice>
          ),
      )}
      {picture.data?.warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
      {on && !picture.error && !!picture.data?.partitions.length && <Partitions parts={picture.data.partitions} />}
    </>
  );
}

function Span({ label, value, onChange }: { label: string; value: string; onChange: (span: string) => void }) {
  const [, amount = "", unit = "day"] = /^(\d*)\s*(day|month|quarter|year)/.exec(value.trim().toLowerCase()) ?? [];
  const set = (count: string, of: string) => onChange(`${count} ${of}${count === "1" ? "" : "s"}`);
  return (
    <div className="row" style={{ alignItems: "flex-end", gap: 6 }}>
      <TextField
        type="number"
        min={1}
        label={`${label} the last`}
        value={amount}
        onChange={(typed) => set(typed, unit)}
      />
      <SelectField
        bare
        label={`Unit to ${label.toLowerCase()}`}
        options={["day", "month", "quarter", "year"].map((each) => [each, `${each}s`] as const)}
        value={unit}
        onChange={(chosen) => set(amount, chosen)}
      />
    </div>
  );
}
