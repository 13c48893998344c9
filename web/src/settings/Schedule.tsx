import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Plus, X } from "lucide-react";
import { send } from "../api/http";
import { useWorkspace } from "../api/session";
import { text, texts } from "../code/values";
import { useDataflow } from "../dataflow/DataflowBar";
import { Button, IconButton } from "../ui/Button";
import { CheckField, CheckList, SelectField, TextField } from "../ui/fields";
import { useSettled } from "../ui/hooks";
import { Card } from "../ui/layout";
import { Notice } from "../ui/states";
import { When } from "../ui/When";
import { TIME_ZONES } from "./choices";
import { flagOf } from "./patch";
import type { Settings } from "./useSettings";

const DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

const UPSTREAM = [
  ["true", "When a dataflow of this workspace that it reads is refreshed"],
  ["anyWorkspace", "When any dataflow that it reads is refreshed"],
  ["false", "Never because of another dataflow"],
] as const;

export function Schedule({ settings }: { settings: Settings }) {
  const { timeZone } = useWorkspace();
  const get = (key: string) => settings.get("schedule", key);
  const set = (key: string, value: unknown) => settings.set(["schedule", key], value);
  const times = texts(get("times"));
  const byCron = get("cron") != null;
  const enabled = flagOf(get("enabled"), true) && (byCron || times.length > 0);
  const days =
    get("days") == null
      ? DAYS
      : DAYS.filter((day) => texts(get("days")).some((written) => written.toLowerCase() === day.toLowerCase()));

  function enable(on: boolean) {
    set("enabled", on ? undefined : "false");
    if (on && !byCron && times.length === 0) set("times", ["06:00"]);
  }

  function chooseCron(cron: boolean) {
    set("cron", cron ? "0 0 * * * ?" : undefined);
    set("times", cron ? undefined : ["06:00"]);
    set("days", undefined);
  }

  return (
    <>
      <Card title="Schedule" lead="Runs that are missed while the server is down become one run.">
        <CheckField label="Refresh on a schedule" checked={enabled} onChange={enable} />
        {enabled && (
          <div className="columns" style={{ gridTemplateColumns: "3fr 2fr", gap: 24 }}>
            <div className="stack">
              <div className="row" style={{ gap: 18 }}>
                <CheckField
                  group="schedule"
                  label="Days and times"
                  checked={!byCron}
                  onChange={() => chooseCron(false)}
                />
                <CheckField
                  group="schedule"
                  label="Cron expression"
                  checked={byCron}
                  onChange={() => chooseCron(true)}
                />
              </div>
              {byCron ? (
                <TextField
                  label="Expression"
                  hint="Second, minute, hour, day, month, weekday. 0 0/15 * * * ? is each quarter of an hour."
                  value={text(get("cron"))}
                  onChange={(cron) => set("cron", cron)}
                />
              ) : (
                <>
                  <CheckList
                    label="Days"
                    options={DAYS}
                    chosen={days}
                    onChange={(chosen) =>
                      set(
                        "days",
                        chosen.length === DAYS.length ? undefined : DAYS.filter((day) => chosen.includes(day)),
                      )
                    }
                  />
                  <fieldset>
                    <legend>Times</legend>
                    <div className="row wrap">
                      {times.map((time, i) => (
                        <div key={i} className="row" style={{ gap: 0 }}>
                          <TextField
                            bare
                            type="time"
                            width={116}
                            label={`Time ${i + 1}`}
                            value={time.replace(/^\d:/, "0$&")}
                            onChange={(typed) => {
                              if (typed) set("times", times.with(i, typed));
                            }}
                          />
                          {times.length > 1 && (
                            <IconButton
                              label={`Remove ${time}`}
                              icon={X}
                              onClick={() => set("times", times.toSpliced(i, 1))}
                            />
                          )}
                        </div>
                      ))}
                      <Button look="quiet" icon={Plus} onClick={() => set("times", [...times, "12:00"])}>
                        Add a time
                      </Button>
                    </div>
                  </fieldset>
                </>
              )}
              <SelectField
                label="Time zone"
                options={[["", `As the workspace (${timeZone})`], ...TIME_ZONES]}
                {...settings.field("schedule", "timeZone")}
              />
              <CheckField
                label="E-mail the workspace's admins when a scheduled run fails"
                checked={flagOf(get("mailOnFailure"), false)}
                onChange={(on) => set("mailOnFailure", on ? "true" : undefined)}
              />
            </div>
            <NextRuns patch={settings.patch.schedule} />
          </div>
        )}
      </Card>
      <Card title="Upstream">
        <SelectField
          label="Also refresh it"
          options={UPSTREAM}
          {...settings.field("refreshWithUpstream")}
          value={text(settings.get("refreshWithUpstream")) || "true"}
        />
        <CheckField
          label="Let it fail alone"
          hint="Otherwise it is published together with its sources, all or nothing."
          checked={flagOf(settings.get("ownTransaction"), false)}
          onChange={(on) => settings.set(["ownTransaction"], on ? "true" : undefined)}
        />
      </Card>
    </>
  );
}

/** A slot comes with its zone's offset, and is shown on that zone's clock. */
const wallClock = (slot: string) =>
  new Date(`${slot.slice(0, 16)}Z`).toLocaleString(undefined, {
    timeZone: "UTC",
    weekday: "short",
    day: "numeric",
    month: "short",
    hour: "2-digit",
    minute: "2-digit",
  });

function NextRuns({ patch }: { patch: unknown }) {
  const { path } = useDataflow();
  const request = useSettled(JSON.stringify({ settings: { schedule: patch } }), 250);
  const next = useQuery({
    queryKey: [path, "next-runs", request],
    queryFn: ({ signal }) => send<string[]>("POST", `${path}/next-runs?count=6`, JSON.parse(request), signal),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  return (
    <section className="stack tight code" style={{ padding: 14 }} aria-label="Next runs">
      <h3>Next runs</h3>
      {next.error ? (
        <Notice tone="bad">{next.error.message}</Notice>
      ) : (
        <ol className="stack tight">
          {next.data?.map((slot) => (
            <li key={slot} className="row small">
              <span className="grow">{wallClock(slot)}</span>
              <span className="muted">
                <When instant={slot} />
              </span>
            </li>
          ))}
        </ol>
      )}
      {next.data?.length === 0 && <p className="hint">It would never run.</p>}
    </section>
  );
}
