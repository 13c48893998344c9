import { button, expect, field, Folder, test } from "./fixtures";

test("tiles show averages that have more digits than JavaScript holds", async ({ admin: page }) => {
  const tiles = [
    { title: "Average", kind: "number", sql: "SELECT AVG(Price), COUNT(*) FROM T" },
    { title: "By kind", kind: "bar", sql: "SELECT Kind, AVG(Price) FROM T GROUP BY Kind" },
  ];
  const folder = new Folder("Averages", {
    "Flow.pq":
      'section S; shared T = #table(type table [Kind = text, Price = Int64.Type], {{"a", 1}, {"a", 1}, {"a", 2}});',
    "workspace.dashboard.json": JSON.stringify({ format: 1, tiles }),
  });
  await folder.refresh(page);
  await page.goto(`${folder.page}/dashboard`);
  await expect(page.locator("output.big-number")).toHaveText("1.33");
  await expect(page.locator("figure.chart")).toBeVisible();
});

test("cards show what their YAML holds, and samples and times mean what was typed", async ({ admin: page }) => {
  const folder = new Folder("Cards", {
    "workspace.yaml": "timeZone: Asia/Tokyo",
    "Flow.stream.yaml": `inputs: {a: {type: http, fields: {at: datetime, station: text, part: text}, timestamp: at}}
steps:
  pairs: {from: a, join: {with: a, on: [station, part], within: 1m}}
  later: {from: a, filter: '[at] > DateTime.FromText("2020-01-01")'}
outputs: {Pairs: pairs, Later: later}`,
  });
  const open = (name: RegExp) => page.getByRole("group", { name }).click();
  await page.goto(`${folder.page}/streams/Flow`);
  await open(/^Join pairs/);
  await button(page, "Add pair").click();
  await expect(field(page, "Right field for station")).toHaveValue("station");
  await expect(field(page, "Right field for part")).toHaveValue("part");

  await open(/^HTTP push a/);
  await field(page, "Sample events").fill(
    '{"at": "2024-01-31T09:00:00Z", "part": "early", "toll": 5.00}\n{"at": "2024-01-31T11:00:00Z", "part": "late"}',
  );
  await button(page, "Detect fields").click();
  await expect(field(page, "Type of toll")).toHaveValue("float");
  await expect(field(page, "Type of station")).toHaveValue("text");

  await open(/^Filter later/);
  await field(page, "Value of condition 1").fill("2024-01-31T10:00:00Z");
  await expect(page.getByRole("gridcell", { name: /^(early|late)$/ })).toHaveText(["late"]);
});
