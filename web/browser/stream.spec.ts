import type { Locator, Page } from "@playwright/test";
import { parse } from "yaml";
import { button, call, expect, field, Folder, inspect, link, overwrite, test } from "./fixtures";

const START = Date.parse("2025-03-01T08:00:00Z");

const toll = (second: number, state: string, paid: number) => ({
  at: new Date(START + second * 1000).toISOString(),
  plate: `P${second}`,
  state,
  toll: paid,
});

async function wire(page: Page, from: Locator, to: Locator) {
  await from.locator(".source").hover();
  await page.mouse.down();
  await to.locator(".target").hover();
  await page.mouse.up();
}

async function rename(page: Page, name: string) {
  await field(page, "Name").fill(name);
  await page.keyboard.press("Enter");
}

async function addTile(page: Page, title: string, kind: string, sql: string) {
  await button(page, "Add a tile").click();
  await field(page, "Title").fill(title);
  await field(page, "Show as").selectOption(kind);
  await overwrite(field(page, "SQL of the tile"), sql);
  await button(page, "Save tile").click();
  await expect(page.getByRole("region", { name: title })).toBeVisible();
}

test("the toll booth is built from cards, and a tile moves as cars pass", async ({ admin: page }) => {
  const folder = new Folder("Toll booth", { "workspace.yaml": "" });
  const card = (name: string) => page.getByRole("group", { name, exact: true });
  const palette = field(page, "Cards to add");
  const pass = (...events: object[]) => call(page, "POST", `${folder.api}/streams/Tolls/inputs/tolls`, events);
  await page.goto(folder.page);
  await button(page, "New").click();
  await button(page, "Streaming dataflow").click();
  await field(page, "Name").fill("Tolls");
  await button(page, "Create").click();
  await expect(page.getByText("Start with an input")).toBeVisible();
  await inspect(page, "stream-empty");

  await button(palette, "HTTP push").click();
  await rename(page, "tolls");
  await field(page, "Sample events").fill(
    [toll(1, "NY", 4.5), toll(2, "CT", 0), toll(3, "NY", 3), toll(4, "NJ", 6)]
      .map((event) => JSON.stringify(event))
      .join("\n"),
  );
  await button(page, "Detect fields").click();
  await expect(field(page, "Type of toll")).toHaveValue("float");
  await field(page, "Time of an event").selectOption("at");
  await field(page, "Wait for events out of order").fill("0s");
  await expect(page.getByRole("gridcell", { name: "CT" })).toBeVisible();
  await inspect(page, "stream-input");

  await button(palette, "Filter").dragTo(field(page, "Cards"), { targetPosition: { x: 690, y: 110 } });
  await rename(page, "paid");
  await expect(card("Filter paid")).toContainText("Set-up required");
  await wire(page, card("HTTP push tolls"), card("Filter paid"));
  await card("HTTP push tolls").click();
  await page.getByRole("button", { name: /^Authoring errors/ }).click();
  await field(page, "Preview and errors").getByRole("button", { name: /^paid/ }).first().click();
  await expect(field(page, "Reads from")).toHaveValue("tolls");
  await inspect(page, "stream-authoring");
  await button(page, "Add condition").click();
  await field(page, "Field of condition 1").selectOption("toll");
  await field(page, "Test of condition 1").selectOption("is greater than");
  await button(page, "Data preview").click();
  await expect(page.getByRole("gridcell", { name: /^(NY|NJ|CT)$/ })).toHaveText(["NY", "NY", "NJ"]);

  await button(palette, "Group by").click();
  await rename(page, "perState");
  await field(page, "state").check();
  await button(page, "Add aggregate").click();
  await field(page, "Name of aggregate 2").fill("total");
  await page.keyboard.press("Enter");
  await field(page, "Function of total").selectOption("Sum");
  await field(page, "Field of total").selectOption("toll");
  await expect(page.getByRole("row", { name: "NY 2 7.5" })).toBeVisible();
  await button(palette, "Output table").click();
  await rename(page, "TollsByState");
  await button(page, "Arrange the cards").click();
  await card("Group by perState").click();
  await expect(page.getByRole("row", { name: "NY 2 7.5" })).toBeVisible();
  await inspect(page, "stream");

  await button(page, "Save").click();
  await expect(page.getByText("Saved Tolls.")).toBeVisible();
  expect(parse(folder.read("Tolls.stream.yaml"))).toEqual({
    inputs: {
      tolls: {
        type: "http",
        fields: { at: "datetime", plate: "text", state: "text", toll: "float" },
        timestamp: "at",
        outOfOrder: "0s",
      },
    },
    steps: {
      paid: { from: "tolls", filter: "[toll] > 0" },
      perState: {
        from: "paid",
        groupBy: {
          keys: ["state"],
          window: { type: "tumbling", size: "10s" },
          aggregates: { events: "count()", total: "sum(toll)" },
        },
      },
    },
    outputs: { TollsByState: "perState" },
    layout: expect.any(Object),
  });
  await button(page, "YAML").click();
  await inspect(page, "stream-yaml");
  await button(page, "Cards").click();

  await button(page, "Start Tolls").click();
  await expect(page.getByText("Running", { exact: true })).toBeVisible();
  await expect(field(page, "Window size")).toBeDisabled();
  await pass(
    toll(1, "NY", 4),
    toll(2, "CT", 0),
    toll(3, "NJ", 6),
    { ...toll(4, "NY", 0), toll: "free" },
    toll(11, "NY", 5),
  );
  await page.getByRole("button", { name: /^Runtime errors/ }).click();
  await expect(page.getByRole("grid", { name: "Runtime errors" })).toContainText("free");
  await inspect(page, "stream-running");

  await link(page, "Dashboard").click();
  await expect(page.getByText("No tiles yet")).toBeVisible();
  await inspect(page, "dashboard-empty");
  await addTile(page, "Tolls taken", "Number", "SELECT SUM(total) FROM TollsByState");
  const figure = page.getByRole("region", { name: "Tolls taken" }).locator("output");
  await expect(figure).toHaveText("10");
  const sent = Date.now();
  await pass(toll(21, "NY", 7));
  await figure.filter({ hasText: /^15$/ }).waitFor();
  console.log(`The tile moved ${Date.now() - sent} ms after the event was sent.`);

  await pass(
    ...Array.from({ length: 240 }, (_, i) =>
      toll(22 + i, ["NY", "NJ", "CT"][i % 3] ?? "", 2 + ((i * i) % 7) + (i % 3) * 2),
    ),
  );
  await addTile(page, "Cars", "Number", "SELECT SUM(events) FROM TollsByState");
  await addTile(page, "Tolls over time", "Line chart", "SELECT WindowEnd, state, total FROM TollsByState");
  await addTile(
    page,
    "By state",
    "Bar chart",
    "SELECT state, SUM(total) AS total FROM TollsByState GROUP BY state ORDER BY 2 DESC",
  );
  await addTile(page, "Latest windows", "Table", "SELECT * FROM TollsByState ORDER BY WindowEnd DESC LIMIT 20");
  await expect(page.locator(".recharts-line-curve")).toHaveCount(3);
  await expect(page.locator(".recharts-bar-rectangle")).toHaveCount(3);
  await inspect(page, "dashboard");
  await button(page, "Edit").click();
  await button(page, "Edit Tolls over time").click();
  await inspect(page, "tile");
  await page.keyboard.press("Escape");

  await link(page, "Lineage").click();
  await expect(page.getByRole("group", { name: /^(Source tolls|Streaming TollsByState, Running)$/ })).toHaveCount(2);
  await link(page, "Dataflows").click();
  await expect(button(page, "Stop Tolls")).toBeVisible();
  await inspect(page, "workspace-streams");
  await button(page, "Stop Tolls").click();
  await expect(page.getByRole("row", { name: /Tolls/ })).toContainText("Stopped");
  await link(page, "History").click();
  await expect(field(page, "Runs").getByRole("button").first()).toBeVisible();
  await inspect(page, "history-stream");
});

const GATES = `# Written by hand.
inputs:
  north: {type: http, fields: {at: datetime, plate: text, toll: float}, timestamp: at} # The busy gate
  south: {type: http, fields: {at: datetime, plate: text, toll: float}, timestamp: at}
outputs: {Entries: north}
`;

test("every other card is set up in its pane, in a file that keeps its comments", async ({ admin: page }) => {
  const folder = new Folder("Gates", { "Gates.stream.yaml": GATES });
  const add = (kind: string) => button(field(page, "Cards to add"), kind).click();
  const pass = (gate: string, ...events: object[]) =>
    call(page, "POST", `${folder.api}/streams/Gates/inputs/${gate}`, events);
  const rows = page.getByRole("grid").locator("tbody").getByRole("row");
  await pass("north", toll(1, "NY", 4), toll(2, "NY", 3));
  await pass("south", { ...toll(5, "NY", 1), plate: "P1" });
  await page.goto(`${folder.page}/streams/Gates?card=inputs.north`);
  await expect(rows).toHaveCount(2);

  await button(page, "Pause").click();
  await pass("north", toll(3, "NY", 2));
  await page.waitForTimeout(1500);
  await expect(rows).toHaveCount(2);
  await button(page, "Resume").click();
  await expect(rows).toHaveCount(3);

  await add("Join");
  await field(page, "Right side").selectOption("south");
  await button(page, "Add pair").click();
  await field(page, "Name of pair 1").selectOption("plate");
  await field(page, "Right field for plate").selectOption("plate");
  await field(page, "and at most").fill("1m");
  await expect(rows).toHaveText([/08:00:01P14.*08:00:05P11/]);
  await inspect(page, "stream-join");
  await page.getByRole("group", { name: "Join join" }).press("Delete");
  await page.getByRole("group", { name: "HTTP push north" }).press("Enter");

  await add("Union");
  await field(page, "south").check();
  await expect(rows).toHaveCount(4);
  await add("Aggregate");
  await add("Manage fields");
  await field(page, "at").uncheck();
  await button(page, "Add renaming").click();
  await field(page, "New name of plate").fill("car");
  await button(page, "Add field").click();
  await field(page, "Expression of field").fill("[toll] * 100");
  await expect(page.getByRole("row", { name: "P3 2 3 200" })).toBeVisible();
  await expect(page.getByRole("columnheader", { name: "text car" })).toBeVisible();
  await inspect(page, "stream-fields");
  await button(page, "Save").click();
  await expect(page.getByText("Saved Gates.")).toBeVisible();
  expect(folder.read("Gates.stream.yaml")).toMatch(/^# Written by hand[^]*# The busy gate[^]*union: \[north, south\]/);
  expect(folder.read("Gates.stream.yaml")).not.toContain("join");

  await button(page, "Start Gates").click();
  await expect(page.getByRole("group", { name: "Output table Entries" })).toContainText("3 rows");
  await button(page, "Stop Gates").click();
  await page.getByRole("group", { name: "Output table Entries" }).click();
  await field(page, "Reads from").selectOption("manageFields");
  await button(page, "Save").click();
  await button(page.getByRole("dialog", { name: "Discard stored rows?" }), "Cancel").click();
  await link(page, "Dataflows").click();
  await button(page, "Discard changes").click();
  await expect(page.getByRole("row", { name: /Gates Entries Stopped – – 3/ })).toBeVisible();
});
