import { readFileSync } from "node:fs";
import { button, call, expect, field, Folder, link, overwrite, test } from "./fixtures";

test("SQL gives every digit, says what is wrong, and becomes a tile that follows a push dataset", async ({
  admin: page,
}) => {
  const folder = new Folder("Pushed", { "workspace.yaml": "" });
  const datasets = "/v1.0/myorg/groups/Pushed/datasets";
  const { id } = await call<{ id: string }>(page, "POST", datasets, {
    name: "Meters",
    tables: [{ name: "Readings", columns: [{ name: "Watts", dataType: "Int64" }] }],
  });
  const push = (Watts: number) => call(page, "POST", `${datasets}/${id}/tables/Readings/rows`, { rows: [{ Watts }] });
  const run = async (sql: string) => {
    await overwrite(field(page, "SQL"), sql);
    await page.keyboard.press("Control+Enter");
  };
  await push(40);
  await page.goto(folder.page);
  await link(page, "Readings").click();
  await expect(page.getByRole("gridcell")).toHaveText(["40"]);

  await run("SELECT Wats FROM Readings");
  await expect(page.getByRole("alert")).toContainText("Wats");
  await run("SELECT Watts + 9007199254740993 AS Id, 1.5 AS Half FROM Readings");
  await expect(page.getByRole("gridcell")).toHaveText(["9007199254741033", "1.5"]);
  const download = page.waitForEvent("download");
  await link(page, "Download CSV").click();
  expect(readFileSync(await (await download).path(), "utf8")).toContain("9007199254741033,1.5");

  await run("SELECT SUM(Watts) FROM Readings");
  await expect(page.getByRole("gridcell")).toHaveText(["40"]);
  await button(page, "Add to the dashboard").click();
  await field(page, "Title").fill("Power");
  await button(page, "Save tile").click();
  await link(page, "Dashboard").click();
  const figure = page.getByRole("region", { name: "Power" }).locator("output");
  await expect(figure).toHaveText("40");
  await push(2);
  await expect(figure).toHaveText("42");

  await button(page, "Edit").click();
  await button(page, "Remove Power").click();
  await button(page, "Remove").click();
  await expect(page.getByText("No tiles yet")).toBeVisible();
});
