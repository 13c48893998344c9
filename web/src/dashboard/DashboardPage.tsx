import { useMutation } from "@tanstack/react-query";
import { ArrowLeft, LayoutDashboard, Pencil, Plus, Radio, Trash2 } from "lucide-react";
import { useState } from "react";
import { type Dashboard, saveTiles, type Tile, useDashboard, useSql, useTables } from "../api/reading";
import { useWorkspace } from "../api/session";
import { Button, IconButton } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { count } from "../ui/format";
import { Page } from "../ui/layout";
import { Empty, Failure, Loaded } from "../ui/states";
import { Figure } from "./Figure";
import { TileDialog } from "./TileDialog";

/** Often enough that a new row shows within a second, and with no connection held open for each tile. */
const LIVE_MS = 400;
const OTHERWISE_MS = 15_000;

/** A dialog saves over the dashboard that it was opened on, so that a change made meanwhile is noticed. */
type Editing = { on: Dashboard; index: number; removing?: boolean };

export default function DashboardPage() {
  const workspace = useWorkspace();
  const dashboard = useDashboard(workspace);
  const liveTables = useTables(workspace).filter((table) => table.live);
  const [editing, setEditing] = useState<Editing>();
  const [arranging, setArranging] = useState(false);
  const reorder = useMutation({ mutationFn: ([on, tiles]: [Dashboard, Tile[]]) => saveTiles(workspace, on, tiles) });
  const { data } = dashboard;
  const add = workspace.canEdit && data && (
    <Button look="primary" icon={Plus} onClick={() => setEditing({ on: data, index: data.tiles.length })}>
      Add a tile
    </Button>
  );
  const edit = workspace.canEdit && (
    <Button icon={Pencil} aria-pressed={arranging} onClick={() => setArranging(!arranging)}>
      Edit
    </Button>
  );
  return (
    <Page
      title="Dashboard"
      lead="Tiles on streams and push datasets follow them as rows arrive."
      actions={
        !!data?.tiles.length && (
          <>
            {edit}
            {add}
          </>
        )
      }
    >
      <Loaded query={dashboard}>
        {(on) =>
          on.tiles.length === 0 ? (
            <div className="card">
              <Empty icon={LayoutDashboard} title="No tiles yet" action={add}>
                A tile is a saved SQL query, shown as a number, a chart or a table.
              </Empty>
            </div>
          ) : (
            <div className="tiles">
              {on.tiles.map((tile, index) => (
                <TileView
                  key={`${index} ${tile.sql}`}
                  tile={tile}
                  live={liveTables.some(({ name }) => tile.sql.toLowerCase().includes(name.toLowerCase()))}
                >
                  {arranging && (
                    <>
                      <IconButton
                        label={`Move ${tile.title} earlier`}
                        icon={ArrowLeft}
                        disabled={index === 0}
                        onClick={() => reorder.mutate([on, on.tiles.toSpliced(index, 1).toSpliced(index - 1, 0, tile)])}
                      />
                      <IconButton
                        label={`Edit ${tile.title}`}
                        icon={Pencil}
                        onClick={() => setEditing({ on, index })}
                      />
                      <IconButton
                        label={`Remove ${tile.title}`}
                        icon={Trash2}
                        onClick={() => setEditing({ on, index, removing: true })}
                      />
                    </>
                  )}
                </TileView>
              ))}
            </div>
          )
        }
      </Loaded>
      {editing && <EditingDialog {...editing} onClose={() => setEditing(undefined)} />}
    </Page>
  );
}

function EditingDialog({ on, index, removing, onClose }: Editing & { onClose: () => void }) {
  const workspace = useWorkspace();
  const tile = on.tiles[index];
  const replace = (...tiles: Tile[]) => saveTiles(workspace, on, on.tiles.toSpliced(index, 1, ...tiles));
  return removing && tile ? (
    <Dialog title={`Remove ${tile.title}?`} onClose={onClose} action={{ label: "Remove", danger: true, run: replace }}>
      <p>It goes for everyone in this workspace. The data stays.</p>
    </Dialog>
  ) : (
    <TileDialog
      title={tile ? "Edit the tile" : "Add a tile"}
      first={tile ?? { title: "", kind: "number", sql: "" }}
      onSave={replace}
      onClose={onClose}
    />
  );
}

function TileView({ tile, live, children }: { tile: Tile; live: boolean; children: React.ReactNode }) {
  const result = useSql(useWorkspace(), tile.sql, live ? LIVE_MS : OTHERWISE_MS);
  return (
    <section className={`card tile ${tile.kind === "number" ? "figure" : ""}`} aria-label={tile.title}>
      <header>
        <h2 className="clip grow">{tile.title}</h2>
        {result.data?.truncated && <span className="badge warn">First {count(result.data.rows.length)} rows</span>}
        {children ||
          (live && (
            <span className="badge good" style={{ marginRight: 8 }}>
              <Radio />
              Live
            </span>
          ))}
      </header>
      {result.error ? (
        <Failure error={result.error} />
      ) : (
        <Loaded query={result}>{(rows) => <Figure {...tile} result={rows} />}</Loaded>
      )}
    </section>
  );
}
