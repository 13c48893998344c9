import type { Locator } from "@playwright/test";
import { button, expect, field, Folder, inspect, test } from "./fixtures";

/** Ten entities: four sources, and six made from them. */
function subject(name: string) {
  const staged = ["Orders", "Customers", "Products", "Returns"].map(
    (table) => `shared #"${name} ${table}" = Csv.Document(File.Contents("data/${name} ${table}.csv"));`,
  );
  const made = Object.entries({
    Sales: ["Orders", "Customers", "Products"],
    Refunds: ["Returns", "Products"],
    Net: ["Sales", "Refunds"],
    Daily: ["Net"],
    Monthly: ["Net"],
    Churn: ["Sales"],
  }).map(
    ([table, inputs]) =>
      `shared #"${name} ${table}" = Table.Combine({${inputs.map((input) => `#"${name} ${input}"`).join(", ")}});`,
  );
  return ["section S;", ...staged, ...made].join("\n");
}

const heightOf = async (text: Locator) => (await text.boundingBox())?.height;

test("a lineage of 200 entities opens at a size that can be read, and narrows to one entity's", async ({
  admin: page,
}) => {
  const names = Array.from({ length: 20 }, (_, i) => `Region ${i + 1}`);
  const folder = new Folder("Large", Object.fromEntries(names.map((name) => [`${name}.pq`, subject(name)])));
  await page.goto(folder.page);
  await expect(page.getByRole("row")).toHaveCount(21);
  await inspect(page, "workspace-large");
  const asked = Date.now();
  await page.goto(`${folder.page}/lineage`);
  const entities = page.getByRole("group", { name: /^(Staging|Computed) / });
  await entities.nth(199).waitFor({ state: "attached" });
  console.log(`200 entities were drawn ${Date.now() - asked} ms after the page was asked for.`);
  const first = page.getByText("Region 1 Orders", { exact: true });
  await expect(first).toBeInViewport();
  expect(await heightOf(first)).toBeGreaterThan(12);
  await inspect(page, "lineage-large");

  await field(page, "Find an entity").fill("region 17 refunds");
  await expect(entities).toHaveCount(6);
  await expect(page.getByText("Region 17 Refunds")).toBeInViewport();
});

test("a run of 120 partitions is one line that opens into all of them, and a run is seen and cancelled as it goes", async ({
  admin: page,
}) => {
  const folder = new Folder("Decade", {
    "Shop.pq": `section S;
      shared Orders = #table(type table [Day = date, Amount = number], List.Transform({0..4000}, each {Date.AddDays(Date.From(DateTime.FixedLocalNow()), -_), _}));
      shared Total = Table.Group(Orders, {}, {"Amount", each List.Sum([Amount]), type number});`,
    "Shop.yaml": "entities: {Orders: {incremental: {column: Day, store: 119 months, refresh: 119 months}}}",
  });
  await folder.refresh(page);
  await folder.refresh(page, { full: true });
  await page.goto(`${folder.page}/history`);
  await expect(page.getByRole("row", { name: /Orders 120 partitions/ })).toBeVisible();
  await field(page, "Compare with").selectOption({ index: 1 });
  await button(page, "Details of Shop / Total").click();
  await inspect(page, "history");
  const asked = Date.now();
  await button(page, "Details of Shop / Orders").click();
  await page.locator("tr.partition").nth(119).waitFor();
  console.log(`120 partitions were drawn ${Date.now() - asked} ms after the click.`);
  await inspect(page, "history-partitions");

  folder.write(
    "Slow.pq",
    'section S; shared Slow = Function.InvokeAfter(() => #table({"N"}, {}), #duration(0, 0, 5, 0)); shared After = Table.FirstN(Slow, 1);',
  );
  await page.goto(`${folder.page}/lineage?dataflow=Slow`);
  await button(page, "Refresh all").click();
  await expect(page.getByRole("group", { name: "Staging Slow, Refreshing" })).toBeVisible();
  await expect(page.getByRole("group", { name: "Computed After, Waiting" })).toBeVisible();
  await inspect(page, "lineage-running");
  await page.goto(`${folder.page}/history`);
  await expect(page.getByText("Not published yet")).toBeVisible();
  await expect(page.getByRole("row", { name: /Slow \/ Slow/ }).locator(".working")).toBeVisible();
  await inspect(page, "history-running");
  await button(page, "Cancel this run").click();
  await expect(page.getByText("Left as it was")).toBeVisible();
});
