import { resolve } from "node:path";
import type { Locator, Page } from "@playwright/test";
import type { Api } from "../src/api/types";
import { hasDialog, MENUS } from "../src/steps/kinds";
import { button, call, expect, field, Folder, inspect, link, overwrite, seriousFaults, test } from "./fixtures";

const DATA = resolve(import.meta.dirname, "../../examples/sales/data");

const stepNamed = (page: Page, name: string) =>
  field(page, "Steps")
    .getByRole("listitem")
    .filter({ has: page.getByTitle(name, { exact: true }) });

/** Chooses a step from a menu, fills its dialog and applies it. */
async function click(page: Page, menu: string, step: string, fill: (dialog: Locator) => Promise<unknown>) {
  await button(page, menu).click();
  await button(page, step).click();
  const dialog = page.getByRole("dialog", { name: step });
  await expect(button(dialog, "Apply")).toBeVisible();
  await fill(dialog);
  await button(dialog, "Apply").click();
  await expect(dialog).toHaveCount(0);
}

async function addQuery(page: Page, name: string, from: string) {
  await button(page, "Add a query").click();
  await field(page, "Name").fill(name);
  await field(page, "Start from").selectOption({ label: from });
  await button(page, "Add").click();
  await expect(field(page, `M of ${name}`)).toBeVisible();
}

test("the sales example is built from its files without typing M", async ({ admin: page }) => {
  const example = Folder.sales("As written");
  const folder = new Folder("Clicked", {
    "workspace.yaml": "id: c11c0000-0000-4000-8000-000000000001\nculture: en-GB\n",
  });
  await page.goto(`${folder.page}/import`);
  await page
    .locator("input[type=file]")
    .setInputFiles(["orders", "customers", "products"].map((name) => `${DATA}/${name}.csv`));
  await expect(page.getByRole("region", { name: "data/products.csv" })).toBeVisible();
  await expect(page.getByRole("row", { name: /1001 2024-01-01 10:29:00/ })).toBeVisible();
  await field(page, "Name").fill("Staging");
  await button(page, "Create the dataflow").click();
  await button(page, "Refresh Staging").click();
  await expect(page.getByText("The last refresh completed")).toBeVisible();

  await link(page, "Dataflows").click();
  await button(page, "New").click();
  await button(page, "From a database or a service").click();
  await field(page, "Name").fill("Model");
  await button(page, "Create").click();
  await expect(page.getByRole("dialog", { name: "Get data" })).toBeVisible();
  await page.keyboard.press("Escape");
  for (const name of ["Orders", "Customers", "Products"])
    await addQuery(page, name, `A link to Staging / ${name.toLowerCase()}`);
  await addQuery(page, "Sales", "The query Orders");

  await click(page, "Steps for Status", "Filter rows", async (dialog) => {
    await button(dialog, "By values").click();
    await field(dialog, "Ticked values are").selectOption("Left out");
    await field(dialog, "cancelled").check();
    await inspect(page, "step-filter");
  });
  for (const [other, unwanted] of [
    ["Customers", "CustomerId"],
    ["Products", "ProductId"],
  ] as const) {
    await click(page, "Combine", "Merge queries", async (dialog) => {
      await field(dialog, "Merge with").selectOption(other);
      await expect(field(dialog, "Column 1 there")).toHaveValue(unwanted);
      await expect(dialog.getByText(/^(\d+) of the \1 rows here have a match/)).toBeVisible();
      if (other === "Products") await inspect(page, "step-merge");
    });
    await click(page, "Reshape", "Expand", (dialog) => field(dialog, unwanted).uncheck());
  }
  await click(page, "Add column", "Arithmetic column", async (dialog) => {
    await field(dialog, "Column").selectOption("Quantity");
    await field(dialog, "Kind of operand").selectOption("Column");
    await field(dialog, "Operand").selectOption("UnitPrice");
    await field(dialog, "New column's name").fill("Revenue");
  });
  await click(page, "Columns", "Change type", async (dialog) => {
    await field(dialog, "Column").selectOption("Revenue");
    await field(dialog, "Type").selectOption("Currency");
    await button(dialog, "Add column").click();
    await field(dialog, "Column 2").selectOption("OrderedAt");
    await field(dialog, "Type 2").selectOption("Date");
  });
  await click(page, "Add column", "Part of a date", async (dialog) => {
    await field(dialog, "Part").selectOption("Start of month");
    await field(dialog, "New column's name").fill("Month");
  });

  await addQuery(page, "SalesByMonth", "The query Sales");
  await click(page, "Steps for Month", "Group by", async (dialog) => {
    await field(dialog, "Category").check();
    await field(dialog, "Name").fill("Orders");
    for (const [row, name, column] of [
      [2, "Units", "Quantity"],
      [3, "Revenue", "Revenue"],
    ] as const) {
      await button(dialog, "Add aggregation").click();
      await field(dialog, `Name ${row}`).fill(name);
      await field(dialog, `Operation ${row}`).selectOption("Sum");
      await field(dialog, `Column ${row}`).selectOption(column);
    }
    await inspect(page, "step-group");
  });
  await button(page, "Save").click();
  await expect(page.getByText("Saved Model.")).toBeVisible();

  const totals = async (of: Folder) => {
    await of.refresh(page);
    const sql = 'SELECT "Month", Category, Orders, Units, Revenue FROM SalesByMonth ORDER BY 1, 2';
    return (await call<Api["QueryAnswer"]>(page, "POST", `${of.api}/query`, { sql })).rows;
  };
  const expected = await totals(example);
  expect(expected.length).toBeGreaterThan(5);
  expect(await totals(folder)).toEqual(expected);
  const ran = (await call<Api["Explanation"][]>(page, "GET", `${folder.api}/explain?dataflow=Model`)).flatMap(
    ({ steps }) => steps,
  );
  expect(ran.map(({ name }) => name)).toEqual(
    expect.arrayContaining(["Merged queries", "Merged queries 1", "Grouped rows"]),
  );
  expect(ran.filter(({ runsOn }) => runsOn === "mashup")).toEqual([]);
  expect(folder.read("Model.pq")).toContain("PowerPlatform.Dataflows(null)");
});

const EXPORTED = `section Section1;
shared T = let
  Source = #table(type table [Name = text, N = number], {{"a", 0.1}, {"b", 0.2}, {"c", 3}}), // by hand
  #"Filtered Rows" = Table.SelectRows(Source, each ([N] < 1)),
  #"Sorted Rows" = Table.Sort(#"Filtered Rows",{{"Name", Order.Descending}})
in
  #"Sorted Rows";
shared Total = #table({"Sum"}, {{List.Sum(T[N])}});
`;

test("an export's steps are reopened, renamed, moved, deleted and undone", async ({ admin: page }) => {
  const folder = new Folder("Reopened", { "Flow.pq": EXPORTED });
  const cells = page.getByRole("gridcell");
  await page.goto(`${folder.page}/dataflows/Flow/edit?query=Total`);
  await expect(cells).toHaveText("0.3");
  await button(page, "T").click();
  await stepNamed(page, "Filtered Rows").getByRole("button").click();
  await expect(cells).toHaveText(["a", "0.1", "b", "0.2"]);
  await button(page, "Edit the step").click();
  await field(page, "Test").selectOption("is greater than");
  await inspect(page, "step-condition");
  await field(page, "Value").press("Enter");
  await expect(cells).toHaveText(["c", "3"]);
  await button(page, "Rename the step").click();
  await field(page, "Name").fill('Big "ones"');
  await page.keyboard.press("Enter");
  await button(page, "Move the step down").click();
  await page.keyboard.press("Control+s");
  await expect(page.getByText("Saved Flow.")).toBeVisible();
  expect(folder.read("Flow.pq")).toBe(
    EXPORTED.replace(
      /#"Filtered Rows" =[^]*#"Sorted Rows";/,
      `#"Sorted Rows" = Table.Sort(Source,{{"Name", Order.Descending}}),
  #"Big ""ones""" = Table.SelectRows(#"Sorted Rows", each ([N] > 1))
in
  #"Big ""ones""";`,
    ),
  );
  await stepNamed(page, 'Big "ones"').getByRole("button").click();
  await button(page, "Delete the step").click();
  await expect(cells).toHaveCount(6);
  await button(page, "Undo").click();
  await expect(cells).toHaveText(["c", "3"]);

  await button(page, "Pause").click();
  await stepNamed(page, "Source").getByRole("button").click();
  await expect(page.getByText("Old rows")).toBeVisible();
  await expect(page.getByRole("grid", { name: "Preview of T" })).toBeVisible();
  await inspect(page, "editor-paused");
  await button(page, "Resume").click();
  await expect(page.getByRole("grid", { name: "Preview of Source" })).toBeVisible();
  await expect(page.getByText("Old rows")).toHaveCount(0);

  await button(page, "Remove this query").click();
  await expect(page.getByRole("dialog")).toContainText("It is used by Total");
  await page.keyboard.press("Escape");
  await overwrite(field(page, "M of T"), "let");
  await button(page, "Save").click();
  await expect(page.getByText(/^Not saved\. /)).toBeVisible();
  await overwrite(field(page, "M of T"), "1");
  await expect(page.getByText(/^Not saved\. /)).toHaveCount(0);
});

test("every step's dialog opens, is accessible, and is left by the keyboard", async ({ admin: page }) => {
  const folder = new Folder("Keys", { "Flow.pq": EXPORTED });
  await page.goto(`${folder.page}/dataflows/Flow/edit`);
  await expect(page.getByRole("gridcell").first()).toBeVisible();
  const dialog = page.getByRole("dialog");
  for (const [menu, kinds] of Object.entries(MENUS)) {
    for (const [i, kind] of kinds.entries()) {
      if (!hasDialog(kind)) continue;
      await button(page, menu).press("Enter");
      for (let tabs = 0; tabs <= i; tabs++) await page.keyboard.press("Tab");
      await page.keyboard.press("Enter");
      await expect(dialog).toHaveAccessibleName(kind.label);
      await expect(dialog.locator(":focus")).toHaveCount(1);
      expect(await seriousFaults(page, "dialog"), kind.label).toEqual([]);
      await page.keyboard.press("Escape");
      await expect(button(page, menu)).toBeFocused();
    }
  }
});
