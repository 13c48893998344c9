import { Download, History } from "lucide-react";
import { useState } from "react";
import { useParams } from "react-router";
import { historyCsv, type Run, stateOfRun, useRuns } from "../api/runs";
import { useWorkspace } from "../api/session";
import { DataflowBar } from "../dataflow/DataflowBar";
import { RefreshButton } from "../dataflow/RefreshButton";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { TextField } from "../ui/fields";
import { duration, moment, words } from "../ui/format";
import { useAddress } from "../ui/hooks";
import { Toolbar } from "../ui/layout";
import { Empty, Loaded } from "../ui/states";
import { StatusIcon } from "../ui/Status";
import { RunView } from "./RunView";

const PAGE = 50;

export default function HistoryPage() {
  const { dataflow } = useParams();
  const [address, setAddress] = useAddress();
  const [most, setMost] = useState(PAGE);
  const [downloading, setDownloading] = useState(false);
  const runs = useRuns(useWorkspace(), dataflow, most);
  const current = address.run ?? runs.data?.[0]?.id;
  return (
    <>
      {dataflow ? (
        <DataflowBar />
      ) : (
        <Toolbar title="History">
          <span className="grow" />
          <Button icon={Download} onClick={() => setDownloading(true)}>
            Download a period
          </Button>
          <RefreshButton look="primary" />
        </Toolbar>
      )}
      <Loaded query={runs}>
        {(list) =>
          current === undefined ? (
            <Empty icon={History} title="No runs yet">
              Each refresh shows here, with a timeline of what it did.
            </Empty>
          ) : (
            <div className="panes">
              <nav className="pane scroll" style={{ width: 262 }} aria-label="Runs">
                <div className="choices">
                  {list.map((run) => (
                    <RunChoice
                      key={run.id}
                      run={run}
                      current={run.id === current}
                      onChoose={() => setAddress({ run: run.id, compare: undefined })}
                    />
                  ))}
                  {list.length >= most && (
                    <Button look="quiet" onClick={() => setMost(most + PAGE)}>
                      Show older runs
                    </Button>
                  )}
                </div>
              </nav>
              <RunView key={current} id={current} runs={list} />
            </div>
          )
        }
      </Loaded>
      {downloading && <PeriodDialog onClose={() => setDownloading(false)} />}
    </>
  );
}

function RunChoice({ run, current, onChoose }: { run: Run; current: boolean; onChoose: () => void }) {
  return (
    <button type="button" className="choice" style={{ padding: 8, gap: 10 }} aria-current={current} onClick={onChoose}>
      <StatusIcon state={stateOfRun(run)} />
      <span className="grow">
        <span className="row strong nowrap">{moment(run.requestedOn)}</span>
        <span className="row hint">
          <span className="clip grow">{[words(run.trigger), run.dataflow].filter(Boolean).join(" · ")}</span>
          <span className="nowrap">{duration(run.durationMs)}</span>
        </span>
      </span>
    </button>
  );
}

const localDay = (daysAgo: number) => new Date(Date.now() - daysAgo * 86_400_000).toLocaleDateString("sv");

function PeriodDialog({ onClose }: { onClose: () => void }) {
  const workspace = useWorkspace();
  const [from, setFrom] = useState(() => localDay(30));
  const [to, setTo] = useState(() => localDay(0));
  const run = () => location.assign(historyCsv(workspace, new Date(`${from}T00:00`), new Date(`${to}T24:00`)));
  return (
    <Dialog
      title="Download the history as CSV"
      onClose={onClose}
      action={{ label: "Download", disabled: !from || !to || from > to, run }}
    >
      <div className="columns">
        <TextField type="date" label="First day" value={from} onChange={setFrom} />
        <TextField type="date" label="Last day" value={to} onChange={setTo} />
      </div>
    </Dialog>
  );
}
