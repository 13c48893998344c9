import { cpSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Page } from "@playwright/test";
import { button, call, expect, field, Folder, inspect, link, SERVER_ROOT, signIn, test } from "./fixtures";

const ORDERS = `section S;
shared Orders = let
  Source = Table.PromoteHeaders(Csv.Document(File.Contents("data/orders.csv"))),
  Typed = Table.TransformColumnTypes(Source, {{"Id", Int64.Type}, {"Day", type date}, {"Amount", type number}})
in Typed;
shared Totals = Table.Group(Orders, {"Day"}, {{"Total", each List.Sum([Amount]), type number}});`;

const orders = (last: string) =>
  `Id,Day,Amount\n${Array.from({ length: 3000 }, (_, i) => `${i},2024-01-01,1\n`).join("")}${last}\n`;

async function refresh(page: Page, folder: Folder, dataflow: string) {
  return (
    await call<{ run: { id: string; status: string } }>(page, "POST", `${folder.api}/runs?wait=120`, { dataflow })
  ).run;
}

test("a failure past the preview shows in the editor, the history and the lineage", async ({ admin: page }) => {
  const folder = new Folder("Late failure", {
    "Flow.pq": ORDERS,
    "data/orders.csv": orders("3000,2024-01-02,n/a"),
    "Other.pq": 'section S; shared T = #table({"N"}, {{1}});',
  });
  await refresh(page, folder, "Flow");
  await refresh(page, folder, "Other");
  await page.goto(`${folder.page}/dataflows/Flow/edit`);
  await expect(page.getByRole("alert")).toContainText("row 3,001, in the column Amount, at the step Typed");
  await expect(page.getByRole("listitem").filter({ has: page.getByLabel("Has an error") })).toContainText("Typed");
  await inspect(page, "editor-failed");
  await link(page, "Failed").click();
  await button(page, "See the rows").click();
  await expect(page.getByRole("row", { name: /3001 Amount n\/a Typed/ })).toBeVisible();
  await inspect(page, "error-cells");
  await page.keyboard.press("Escape");
  await link(page, "Lineage").click();
  await expect(page.getByRole("group", { name: "Staging Orders, Failed" })).toBeVisible();
});

test("tests, a destination and a policy are set by clicking, and their results can be followed", async ({
  admin: page,
}) => {
  const folder = new Folder("Tested", {
    "Flow.pq": ORDERS,
    "data/orders.csv": orders("7,2024-01-02,2"),
    "workspace.yaml": "",
  });
  await call(page, "PUT", `${folder.api}/grants`, { writePaths: [join(SERVER_ROOT, folder.name, "out")] });
  await page.goto(`${folder.page}/dataflows/Flow/settings?section=incremental`);
  const incremental = field(page, "Refresh Orders incrementally");
  await incremental.check();
  await expect(field(page, "Date column").getByRole("option", { name: "Id" })).toHaveCount(0);
  await field(page, "Date column").selectOption("Day");
  await field(page, "Detect changes by").selectOption("Day");
  await field(page, "Store the last").fill("7");
  await incremental.uncheck();
  await incremental.check();
  await expect(field(page, "Store the last")).toHaveValue("7");
  await expect(page.getByText(/reloaded if their greatest Day has changed/)).toBeVisible();
  await incremental.uncheck();

  await button(page, "Data tests").click();
  await button(page, "Add a test").click();
  await field(page, "Test").selectOption("Is unique");
  await field(field(page, "test 1"), "Id").check();
  await field(page, "If it fails").selectOption("Publish, and warn");
  await button(page, "Add a test").click();
  const each = field(page, "test 2");
  await field(each, "Test").selectOption("Each row meets a condition");
  await field(each, "Column").selectOption("Amount");
  await field(each, "Comparison").selectOption("is at least");
  await field(each, "Value").fill("0");
  await expect(field(each, "Condition, as M")).toHaveValue("[Amount] >= 0");
  await inspect(page, "settings-tests");
  await button(page, "Destinations").click();
  await field(page, "Entity").selectOption("Totals");
  await button(page, "Add a destination").click();
  await field(page, "Path").fill("out/totals.csv");
  await button(page, "Save").click();
  await expect(page.getByText("Saved the settings.")).toBeVisible();
  await inspect(page, "settings-destinations");
  await folder.refresh(page);
  expect(folder.read("out/totals.csv")).toContain("2024-01-01,3000");

  await link(field(page, "Dataflow"), "History").click();
  await expect(page.getByRole("row", { name: /Flow \/ Orders.*Warned/ })).toBeVisible();
  await expect(page.locator(".facts")).toContainText("2 of 2Rows written3,003");
  await inspect(page, "history-tests");
  await button(page, "See the rows").click();
  await expect(page.getByRole("row", { name: /3001 Id 7 2024-01-02 2/ })).toBeVisible();
  await page.keyboard.press("Escape");

  await link(page, "Compare").click();
  await page.locator("input[type=file]").setInputFiles({
    name: "Totals.csv",
    mimeType: "text/csv",
    buffer: Buffer.from("Day,Total\n2024-01-01,3000\n2024-01-02,5\n"),
  });
  await field(page, "Pair rows by").selectOption("Day");
  await button(page, "Compare").click();
  await expect(page.getByRole("region", { name: "Totals" })).toContainText("Total in 1 row");
  await inspect(page, "compare");

  await link(page, "Lineage").click();
  await expect(page.getByRole("group", { name: /^Destination .*totals\.csv/ })).toBeVisible();
  await page.getByRole("group", { name: /^Computed Totals/ }).click();
  await button(page, "Total").click();
  await expect(field(page, "Sources of Total")).toContainText("from Amount in data/orders.csv");
  await inspect(page, "lineage-column");

  await link(page, "Connect").click();
  await expect(field(page, "Server")).toHaveValue(/^127\.0\.0\.1:\d+$/);
  await inspect(page, "connect");
  await button(page, "Downloads").click();
  await field(page, "Table").selectOption("Flow / Totals");
  expect(await (await page.request.get(await field(page, "CSV").inputValue())).text()).toContain("2024-01-01,3000");
});

test("a rollback is offered only for data that is kept, and the lists fit a phone", async ({ admin: page }) => {
  const tiles = [{ title: "Long", kind: "number", sql: "SELECT SUM(N) * 1234567890123 FROM T" }];
  const folder = new Folder("Retained", {
    "workspace.dashboard.json": JSON.stringify({ format: 1, tiles }),
  });
  const runs: string[] = [];
  for (const n of [1, 2, 3]) {
    folder.write("Flow.pq", `section S; shared T = #table(type table [N = Int64.Type], {{${n}000}});`);
    runs.push((await refresh(page, folder, "Flow")).id);
  }
  // A server clears old versions only once a minute, so the first run is passed off as cleared.
  await page.route(`**/runs/${runs[0] ?? ""}`, async (route) =>
    route.fulfill({ json: { ...((await (await route.fetch()).json()) as object), kept: false } }),
  );
  for (const [i, offered] of [0, 1].entries()) {
    await page.goto(`${folder.page}/history?run=${runs[i] ?? ""}`);
    await expect(link(page, "Download CSV")).toBeVisible();
    await expect(button(page, "Roll back to this run")).toHaveCount(offered);
  }

  await page.setViewportSize({ width: 390, height: 800 });
  for (const [name, shown] of [
    ["History", "Rows written"],
    ["Dataflows", "Not scheduled"],
    ["Dashboard", "3,703,703,670,369,000"],
  ] as const) {
    await link(page, name).click();
    await expect(page.getByText(shown)).toBeVisible();
    const overflowing = await page.evaluate(() =>
      [...document.querySelectorAll("main .scroll, main .card, main dd, main output, main h1")]
        .filter((box) => box.scrollWidth > box.clientWidth + 1)
        .map((box) => box.outerHTML.slice(0, 80)),
    );
    expect.soft(overflowing, name).toEqual([]);
    await inspect(page, `phone-${name.toLowerCase()}`);
  }
});

test("adding a member asks before it makes a user or changes a role, and the trail has it all", async ({
  admin: page,
}) => {
  const folder = new Folder("People", { "workspace.yaml": "" });
  await call(page, "POST", "/api/users", { name: "vera", password: "a long password" });
  await call(page, "PUT", `${folder.api}/members/vera`, { role: "Contributor" });
  await page.goto(`${folder.page}/settings?section=members`);
  await button(page, "Add a member").click();
  await field(page, "User name").fill("vrea");
  await page.keyboard.press("Enter");
  await expect(button(page, "Create the user")).toBeVisible();
  await field(page, "User name").fill("vera");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("a member already, as Contributor");
  await inspect(page, "member-exists");
  await button(page, "Change to Viewer").click();
  // A dialog is hidden a moment before it is gone, and cannot be opened again in between.
  await expect(page.locator("dialog")).toHaveCount(0);
  await button(page, "Add a member").click();
  await field(page, "A group of single sign-on").check();
  await field(page, "Group").fill("Analysts");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("row", { name: /^Analysts Group/ })).toBeVisible();
  expect(JSON.stringify(await call(page, "GET", "/api/users"))).not.toContain("vrea");

  await page.goto("/admin");
  await button(page, "Tokens of vera").click();
  await button(page, "New token").click();
  await field(page, "Label").fill("Once");
  await button(page, "Create").evaluate((create: HTMLElement) => [create, create].forEach((same) => same.click()));
  await expect(field(page, "Your new token")).toBeVisible();
  await inspect(page, "user-tokens");
  expect(await call(page, "GET", "/api/users/vera/tokens")).toHaveLength(1);

  await page.goto("/audit");
  await field(page, "Workspace").fill("People");
  await expect(page.getByRole("row", { name: /admin.*Add a member.*Analysts/ })).toBeVisible();
  await inspect(page, "audit");

  await button(page, "admin").click();
  await button(page, "Sign out").click();
  await signIn(page, "vera", "a long password");
  await page.goto(folder.page);
  await link(page, "Members").click();
  await expect(page.getByRole("row", { name: /^vera Viewer/ })).toBeVisible();
});

test("a stream shows what it stored and what it left out, and its tiles say how they stand", async ({
  admin: page,
}) => {
  const tiles = [
    { title: "Rows", kind: "table", sql: "SELECT * FROM Kept LIMIT 1000" },
    { title: "Over time", kind: "line", sql: 'SELECT "at", n FROM Kept LIMIT 50' },
    { title: "Broken", kind: "number", sql: "SELECT nothing FROM Kept" },
  ];
  const folder = new Folder("Flowing", {
    "workspace.dashboard.json": JSON.stringify({ format: 1, tiles }),
    "S.stream.yaml": `inputs: {a: {type: http, fields: {at: datetime, n: int}, timestamp: at, outOfOrder: 0s, onLate: drop}}
steps: {later: {from: a, filter: '[at] > DateTime.FromText("2020-01-01")'}}
outputs: {Kept: later}`,
  });
  const event = (n: number) => ({ at: Date.UTC(2024, 0, 31) + 1000 * n, n });
  const send = (events: object[]) => call(page, "POST", `${folder.api}/streams/S/inputs/a`, events);
  await page.goto(`${folder.page}/streams/S?card=inputs.a`);
  await field(page, "Type of n").selectOption("decimal");
  await button(page, "Undo").click();
  await page.getByRole("group", { name: "Filter later" }).click();
  await field(page, "Value of condition 1").fill("2026-13-45");
  await expect(page.getByText("There is no such day.")).toBeVisible();
  await button(page, "Start S").click();
  await send([...Array.from({ length: 1200 }, (_, n) => event(n)), event(5), { ...event(1300), n: "many" }]);
  await expect(page.getByRole("group", { name: "HTTP push a" })).toContainText("1 late, 1 dropped, 1 rejected");
  await page.getByRole("group", { name: "Output table Kept" }).click();
  await expect(page.getByText("The newest 1,000 of 1,200 rows")).toBeVisible();
  await expect(page.getByRole("gridcell").nth(1)).toHaveText("1199");
  await inspect(page, "stream-trouble");

  await link(page, "Dataflows").click();
  await expect(page.getByRole("row", { name: /^S Kept/ })).toContainText("1 late, 1 dropped, 1 rejected");
  await expect(page.locator(".facts")).toContainText("Need attention1");
  await link(page, "Dashboard").click();
  const tile = (name: string) => page.getByRole("region", { name });
  await expect(tile("Rows")).toContainText("Live");
  await expect(tile("Over time")).toContainText(/31 Jan.*Times are in UTC/);
  const error = await tile("Broken").getByRole("alert").elementHandle();
  await send([event(2000)]);
  // Sooner than a tile asks by itself.
  await expect(tile("Rows").getByRole("gridcell").nth(1)).toHaveText("2000", { timeout: 10_000 });
  await inspect(page, "dashboard-live");
  expect(await error.evaluate((shown) => shown.isConnected)).toBe(true);
  await call(page, "POST", `${folder.api}/streams/S/stop`);
  await expect(tile("Rows")).toContainText("Stopped");
});

test("a push dataset is created, given its URL and deleted, and the factory's cards can be read", async ({
  admin: page,
}) => {
  cpSync(resolve(import.meta.dirname, "../../examples/factory"), join(SERVER_ROOT, "Works"), { recursive: true });
  const folder = new Folder("Works");
  await page.setViewportSize({ width: 1280, height: 720 });
  await page.goto(`${folder.page}/streams/Cycles`);
  await expect.poll(async () => (await page.locator(".node").first().boundingBox())?.width).toBeGreaterThan(160);
  await inspect(page, "stream-factory");

  await link(page, "Dataflows").click();
  await button(page, "New").click();
  await button(page, "Push dataset").click();
  await field(page, "Name").fill("Meters");
  await inspect(page, "dataset-new");
  await button(page, "Create").dblclick();
  await button(page, "Push URL of Meters").click();
  await button(page, "Make a new URL").click();
  const url = await field(page, "URL for RealTimeData").inputValue();
  const push = async () => (await fetch(url, { method: "POST", body: '[{"Value": 1}]' })).status;
  await expect.poll(push).toBe(200);
  await page.keyboard.press("Escape");
  await button(page, "Delete Meters").click();
  await button(page, "Delete").click();
  await expect(page.getByRole("region", { name: "Push datasets" })).toHaveCount(0);
  expect(await push()).toBe(401);
});

test("a query is renamed, its preview follows a refresh, and its conditions move", async ({ admin: page }) => {
  const folder = new Folder("Renamed", {
    "Flow.pq": ORDERS,
    "Flow.yaml": "entities: {Orders: {key: Id}}",
    "data/orders.csv": "Id,Day,Amount\n1,2024-01-01,11\n",
  });
  await folder.refresh(page);
  await page.goto(`${folder.page}/dataflows/Flow/edit?query=Totals`);
  await expect(page.getByRole("row", { name: /2024-01-01 11/ })).toBeVisible();
  folder.write("data/orders.csv", "Id,Day,Amount\n1,2024-01-01,22\n");
  await folder.refresh(page);
  await expect(page.getByRole("row", { name: /2024-01-01 22/ })).toBeVisible();

  await button(field(page, "Queries"), "Orders").dblclick();
  await field(page, "Name").fill("Sales");
  await button(page, "Rename and save").click();
  await expect(page.getByRole("heading", { name: "Sales" })).toBeVisible();
  expect(folder.read("Flow.pq")).toContain("Table.Group(Sales,");
  expect(folder.read("Flow.yaml")).toContain("{Sales: {key: Id}}");

  await button(page, "Add column").click();
  await page.getByText("Conditional column").click();
  await field(page, "Value").fill("1");
  await button(page, "Add condition").click();
  await field(page, "Kind of value 2").selectOption("Null");
  await button(page, "Move condition 2 earlier").click();
  await expect(page.getByRole("dialog")).toContainText('if [Id] = null then "" else if [Id] = 1');
  await inspect(page, "conditions");
});

test("a user who is created as a member can sign in", async ({ admin: page }) => {
  const folder = new Folder("Newcomer", { "workspace.yaml": "" });
  await page.goto(`${folder.page}/settings?section=members`);
  await button(page, "Add a member").click();
  await field(page, "User name").fill("nina");
  await page.keyboard.press("Enter");
  await field(page, "Password").fill("a long password");
  await button(page, "Create the user").click();
  await expect(page.getByRole("row", { name: /^nina/ })).toBeVisible();
  await page.context().clearCookies();
  await page.goto("/");
  await signIn(page, "nina", "a long password");
});
