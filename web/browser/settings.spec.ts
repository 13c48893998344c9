import { button, call, expect, field, Folder, inspect, link, test } from "./fixtures";

test("a policy and a schedule are set, and the next refresh follows them", async ({ admin: page }) => {
  const folder = Folder.sales("Retail");
  await folder.refresh(page);
  await page.goto(`${folder.page}/dataflows/Staging/settings`);

  await field(page, "Refresh on a schedule").check();
  for (const day of ["Tuesday", "Wednesday", "Thursday", "Saturday", "Sunday"]) await field(page, day).uncheck();
  await field(page, "Time 1").fill("07:30");
  await field(page, "Time zone").selectOption("Europe/Oslo");
  await expect(field(page, "Next runs").getByRole("listitem")).toHaveText(Array<RegExp>(6).fill(/^(Mon|Fri).*07:30/));
  await inspect(page, "schedule");

  await button(page, "Incremental refresh").click();
  await field(page, "Refresh Orders incrementally").check();
  await expect(field(page, "Date column")).toHaveValue("OrderedAt");
  await field(page, "Refresh the last").fill("500");
  await expect(page.getByRole("alert")).toContainText("cannot be used");
  await field(page, "Store the last").fill("5");
  await field(page, "Refresh the last").fill("7");
  await expect(field(page, "Partitions")).toContainText("7 reloaded at each refresh");
  const partitions = parseInt(await field(page, "Partitions").getByRole("heading").innerText());
  await inspect(page, "incremental");

  await button(page, "Compute engine").click();
  await field(page, "On").check();
  await inspect(page, "engine");
  await button(page, "Parameters").click();
  await expect(field(page, "DataFolder")).toHaveAccessibleDescription('In the M: "data"');
  await inspect(page, "parameters");
  await button(page, "General").click();
  await inspect(page, "dataflow-general");
  await button(page, "Save").click();
  await expect(page.getByText("Saved the settings.")).toBeVisible();
  expect(folder.read("Staging.yaml")).toMatch(
    /^# Links[^]*days: \[Monday, Friday\][^]*store: 5 years[^]*computeEngine: on/,
  );

  await link(page, "Dataflows").click();
  const row = page.getByRole("row", { name: /Staging/ });
  await expect(row).toContainText(/in \d+ (minute|hour|day)|within a minute/);
  await button(row, "Refresh Staging").click();
  await expect
    .poll(() => call(page, "GET", `${folder.api}/dataflows/Staging/entities/Orders/partitions`))
    .toHaveLength(partitions);
  await expect(row).toContainText("Completed");
  await inspect(page, "workspace");

  await link(page, "Lineage").click();
  await page.getByRole("group", { name: "Computed Sales, Completed" }).press("Enter");
  await expect(field(page, "Details")).toContainText("Revenue");
  await inspect(page, "lineage");
});

test("runs are compared, and an earlier one is rolled back to", async ({ admin: page }) => {
  const folder = new Folder("Prices", {
    "Flow.pq": 'section S; shared Prices = Csv.Document(File.Contents("prices.csv"));',
    "prices.csv": "old",
  });
  await folder.refresh(page);
  folder.write("prices.csv", "newer");
  await folder.refresh(page);
  await page.goto(`${folder.page}/history`);
  await field(page, "Compare with").selectOption({ index: 1 });
  await expect(page.getByRole("row", { name: /Prices/ })).toContainText(/[+−]\d/);

  await field(page, "Runs").getByRole("button").last().click();
  await button(page, "Roll back to this run").click();
  await button(page, "Roll back").click();
  await expect(field(page, "Runs").getByRole("button").first()).toHaveAccessibleName(/Completed.*Rollback/);
  await page.goto(`${folder.page}/query?sql=SELECT * FROM Prices`);
  await expect(page.getByRole("gridcell")).toHaveText(["old"]);
});

test("a dataflow's rollback and full refresh say what they change, and change nothing else", async ({
  admin: page,
}) => {
  const read = `Table.AddColumn(Csv.Document(File.Contents("n.csv")), "At", each Date.From(DateTime.LocalNow()), type date)`;
  const folder = new Folder("Scoped", {
    "Mine.pq": `section S; shared Mine = ${read};`,
    "Mine.yaml": "entities: {Mine: {incremental: {column: At, store: 1 month, refresh: 1 month}}}",
    "Other.pq": `section S; shared Other = ${read};`,
    "n.csv": "old",
  });
  await folder.refresh(page);
  folder.write("n.csv", "newer");
  await folder.refresh(page);
  await page.goto(`${folder.page}/dataflows/Mine/history`);
  await field(page, "Runs").getByRole("button").last().click();
  await button(page, "Roll back to this run").click();
  await expect(field(page, "What changes").getByRole("listitem")).toHaveText([/^Mine \/ Mine .*history.* is lost/]);
  await inspect(page, "rollback");
  await button(page, "Roll back").click();
  await expect(field(page, "Runs").getByRole("button").first()).toHaveAccessibleName(/Completed.*Rollback/);
  await page.goto(`${folder.page}/query?sql=SELECT Mine.Column1, Other.Column1 AS Theirs FROM Mine, Other`);
  await expect(page.getByRole("gridcell")).toHaveText(["old", "newer"]);

  await page.goto(`${folder.page}/dataflows/Mine/settings`);
  await button(page, "General").click();
  await button(page, "Full refresh").click();
  await expect(field(page, "What changes")).toContainText("Its stored history of 1 row");
  expect(await call(page, "GET", `${folder.api}/runs`)).toHaveLength(3);
  await button(page, "Reload everything").click();
  await expect(field(page, "Runs").getByRole("button")).toHaveCount(4);
});

test("a run that would discard history is confirmed from its own page", async ({ admin: page }) => {
  const policy = (store: string) => `entities: {T: {incremental: {column: At, store: ${store}, refresh: 1 month}}}`;
  const folder = new Folder("Shortened", {
    "Old.pq": `section S; shared T = #table(type table [At = date], {{Date.AddYears(Date.From(DateTime.LocalNow()), -2)}});`,
    "Old.yaml": policy("5 years"),
  });
  await folder.refresh(page);
  folder.write("Old.yaml", policy("1 year"));
  await call(page, "POST", `${folder.api}/runs?wait=120`, { dataflow: "Old" });
  await page.goto(`${folder.page}/dataflows/Old/history`);
  await button(page, "Full refresh").click();
  await expect(field(page, "What changes")).toContainText("Its stored history of 1 row");
  await button(page, "Reload everything").click();
  await expect(field(page, "Runs").getByRole("button")).toHaveCount(3);
  await expect(field(page, "Runs").getByRole("button").first()).toHaveAccessibleName(/Completed/);
  await expect(button(page, "Full refresh")).toHaveCount(0);
});

test("a dataflow and a workspace are renamed and deleted", async ({ admin: page }) => {
  await page.goto(new Folder("Before", { "workspace.yaml": "" }).page);
  await button(page, "New").click();
  await button(page, "Blank dataflow").click();
  await field(page, "Name").fill("First");
  await button(page, "Create").click();
  await expect(page.getByRole("gridcell")).toHaveText(["Example"]);
  const openSettings = (of: string) => link(page.getByRole("navigation", { name: of }), "Settings").click();
  for (const [kind, name] of [
    ["Dataflow", "Second"],
    ["Workspace", "After"],
  ] as const) {
    await openSettings(kind);
    await button(page, "General").click();
    await button(page, "Rename").click();
    await field(page, "Name").fill(name);
    await page.keyboard.press("Enter");
    await page.getByRole("link", { name }).click();
    await openSettings(kind);
    await button(page, "General").click();
    await button(page, "Delete").click();
    await button(page.getByRole("dialog"), "Delete").click();
    await expect(page.getByRole("heading", { name: kind === "Dataflow" ? "Before" : "Workspaces" })).toBeVisible();
    await expect(page.getByRole("link", { name })).toHaveCount(0);
  }
});
