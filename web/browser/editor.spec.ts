import { button, expect, field, Folder, inspect, link, overwrite, retype, test } from "./fixtures";

test("editing a step changes its preview and its fold mark", async ({ admin: page }) => {
  const folder = Folder.sales("Sales");
  await folder.refresh(page);
  await page.goto(`${folder.page}/dataflows/Model/edit?query=Sales`);
  const editor = field(page, "M of Sales");
  const step = page.getByRole("listitem").filter({ hasText: "Kept shipped" });
  const cell = (name: string) => page.getByRole("gridcell", { name, exact: true });
  await expect(step).toContainText("H2");
  await expect(page.getByRole("columnheader", { name: "Revenue" })).toBeVisible();
  await inspect(page, "editor");

  await step.getByRole("button").click();
  await expect(cell("shipped").first()).toBeVisible();
  await expect(cell("cancelled")).toHaveCount(0);
  await button(page, "Show its SQL").click();
  await expect(page.getByText(/SELECT.*'cancelled'/s)).toBeVisible();
  await inspect(page, "editor-sql");
  await button(page, "Rows").click();

  await retype(editor, '[Status] <> "cancelled"', 'List.Count(Text.Splt([Status], "l")) = 3');
  await expect(editor.locator(".cm-lintRange-error")).toHaveText("Text.Splt");
  await expect(page.getByRole("alert")).toContainText("Text.Split");
  await inspect(page, "editor-error");

  await retype(editor, "Splt", "Split");
  await expect(cell("cancelled").first()).toBeVisible();
  await expect(cell("shipped")).toHaveCount(0);
  await expect(step).toContainText("Mashup");
  await expect(step).toContainText(/List\.Count|Text\.Split/);
  await inspect(page, "editor-unfolded");
  await button(page, "Column profile").click();
  await expect(page.getByRole("row", { name: "Status text 0 0 1 cancelled cancelled" })).toBeVisible();
  await inspect(page, "editor-profile");

  const before = folder.read("Model.pq");
  await page.keyboard.press("Control+s");
  await expect(page.getByText("Saved Model.")).toBeVisible();
  expect(folder.read("Model.pq")).toBe(
    before.replace('[Status] <> "cancelled"', 'List.Count(Text.Split([Status], "l")) = 3'),
  );
});

test("the editor completes names, shows errors in cells, and loses no one's work", async ({ admin: page }) => {
  const folder = new Folder("Editing", { "Flow.pq": 'section S;\nshared T = #table({"N"}, {{"1"}, {"x"}});\n' });
  await page.goto(`${folder.page}/dataflows/Flow/edit`);
  await button(page, "Add a query").click();
  await field(page, "Name").fill("Typed rows");
  await button(page, "Add").click();
  const editor = field(page, "M of Typed rows");
  await overwrite(editor, "");
  await editor.pressSequentially("Table.TransformColumnTy");
  await page.getByRole("option", { name: "Table.TransformColumnTypes" }).click();
  await page.keyboard.insertText('(T, {"N", type number})');
  await page.getByRole("gridcell", { name: "Error" }).click();
  await expect(page.getByText("DataFormat.Error")).toBeVisible();
  await inspect(page, "editor-cell-error");

  await link(page, "Lineage").click();
  await button(page.getByRole("dialog", { name: "Leave without saving?" }), "Cancel").click();

  const theirs = 'section S;\nshared Theirs = #table({"N"}, {});\n';
  folder.write("Flow.pq", theirs);
  await button(page, "Save").click();
  await expect(page.getByRole("alert")).toContainText("someone else has changed");
  expect(folder.read("Flow.pq")).toBe(theirs);
  await inspect(page, "editor-conflict");
  await button(page, "Load their version").click();
  await expect(field(page, "M of Theirs")).toBeVisible();
});
