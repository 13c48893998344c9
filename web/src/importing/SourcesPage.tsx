import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { useConnectors } from "../api/access";
import { locationOf, useLineage } from "../api/dataflows";
import { send } from "../api/http";
import { useWorkspace } from "../api/session";
import type { Api } from "../api/types";
import { DataflowBar, useDataflow } from "../dataflow/DataflowBar";
import { duration, plural } from "../ui/format";
import { Card, Table } from "../ui/layout";
import { Loaded, Notice } from "../ui/states";
import { Links } from "./Links";
import { sharedFolders } from "./places";
import { SourceRow } from "./SourceRow";

type Findings = Api["Findings"];

function distinctBy<T>(items: readonly T[], key: (item: T) => string): T[] {
  return [...new Map(items.map((item) => [key(item), item])).values()];
}

export default function SourcesPage() {
  const workspace = useWorkspace();
  const { dataflow, name, path, page } = useDataflow();
  const check = useQuery({ queryKey: [`${path}/check`], queryFn: () => send<Findings>("POST", `${path}/check`) });
  const lineage = useLineage(workspace);
  const connectors = useConnectors().data?.connectors ?? [];
  const last = dataflow?.runs[0];
  const entities = lineage.data?.filter((entity) => entity.dataflow === name) ?? [];
  const sources = distinctBy(
    entities.flatMap((entity) => entity.sources),
    (source) => source.type + locationOf(source),
  );
  const links = distinctBy(
    entities.flatMap((entity) => entity.links).filter((link) => link.workspace !== null),
    (link) => link.dataflow,
  );
  const seeRun = (
    <Link className="button" to={`${page}/history`}>
      See the run
    </Link>
  );
  return (
    <>
      <DataflowBar />
      <div className="scroll grow">
        <div className="page stack" style={{ maxWidth: 1080 }}>
          {last?.status === "Failed" && (
            <Notice tone="bad" action={seeRun}>
              {last.error}
            </Notice>
          )}
          {last?.status === "Completed" && (
            <Notice tone="good" action={seeRun}>{`The last refresh completed in ${duration(last.durationMs)}.`}</Notice>
          )}
          <Card title="Check" lead="What can be told without reading a source.">
            <Loaded query={check}>
              {({ problems, warnings, unsupported }) => (
                <div className="stack tight">
                  {problems.length === 0 && (
                    <Notice tone="good">{`No problems in its ${plural(entities.length, "entity", "entities")}: the M is well formed, and Millrace has every function that it uses.`}</Notice>
                  )}
                  {Object.entries(unsupported).map(([entity, connectors]) => (
                    <Notice
                      key={entity}
                      tone="bad"
                    >{`${entity} uses ${connectors.join(" and ")}, which Millrace lacks.`}</Notice>
                  ))}
                  {problems.map((problem) => (
                    <Notice key={problem} tone="bad">
                      {problem}
                    </Notice>
                  ))}
                  {warnings.map((warning) => (
                    <Notice key={warning} tone="warn">
                      {warning}
                    </Notice>
                  ))}
                </div>
              )}
            </Loaded>
          </Card>
          <Card flush title="Sources" lead="Say where each is now, and how to sign in to it. The M stays as it is.">
            <Loaded query={lineage}>
              {() =>
                sources.length === 0 ? (
                  <p className="muted padded">It reads no files, web addresses or databases.</p>
                ) : (
                  <Table headings={["As the M names it", "Read from", "State", ""]}>
                    {sharedFolders(sources.map(locationOf)).map((folder) => (
                      <SourceRow
                        key={folder}
                        dataflow={name}
                        connector={{ type: "", address: "FOLDER", signIns: [] }}
                        location={folder}
                      />
                    ))}
                    {sources.map((source) => {
                      const connector = connectors.find(({ type }) => type === source.type);
                      return (
                        connector && (
                          <SourceRow
                            key={source.type + locationOf(source)}
                            dataflow={name}
                            connector={connector}
                            location={locationOf(source)}
                          />
                        )
                      );
                    })}
                  </Table>
                )
              }
            </Loaded>
          </Card>
          {links.length > 0 && <Links links={links} />}
        </div>
      </div>
    </>
  );
}
