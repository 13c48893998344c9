import { button, expect, field, Folder, inspect, link, overwrite, signIn, test } from "./fixtures";

const MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>";

test("names, cells and errors that hold HTML are shown as text", async ({ admin: page }) => {
  const folder = new Folder("Markup", {
    "Flow.pq": `section S; shared #"${MARKUP}" = let #"${MARKUP} step" = #table({"${MARKUP}"}, {{"${MARKUP}"}}) in #"${MARKUP} step";`,
    "Flow.yaml": `description: "${MARKUP}"`,
    "Broken.pq": `section S; shared T = error "${MARKUP}";`,
    "workspace.dashboard.json": JSON.stringify({
      format: 1,
      tiles: [{ title: MARKUP, kind: "bar", sql: `SELECT "${MARKUP}", 1 AS n FROM "${MARKUP}"` }],
    }),
  });
  await folder.refresh(page, { dataflow: "Flow" });
  await page.goto(folder.page);
  await button(page, "Refresh Broken").click();
  await expect(page.getByRole("row", { name: /Broken/ })).toContainText(MARKUP);

  const query = `/query?sql=${encodeURIComponent(`SELECT * FROM "${MARKUP}"`)}`;
  for (const [path, shownIn] of [
    ["", "td"],
    ["/lineage", ".node"],
    ["/history", "[role=alert]"],
    ["/dataflows/Flow/edit", "[role=gridcell]"],
    [query, "[role=gridcell]"],
    ["/dashboard", "h2"],
  ] as const) {
    await page.goto(folder.page + path);
    await expect(page.locator(shownIn).filter({ hasText: MARKUP }).first()).toBeVisible();
    await expect(page.locator("main").locator("img, script")).toHaveCount(0);
  }
});

test("the page has a content security policy, and a change needs the CSRF token", async ({ admin: page }) => {
  const policy = (await page.request.get("/")).headers()["content-security-policy"];
  expect(policy).toContain("default-src 'self';");
  expect(policy).not.toContain("script-src");
  const withoutToken = await page.request.post("/api/workspaces", { data: { name: "Forged" } });
  expect([withoutToken.status(), await withoutToken.text()]).toEqual([
    403,
    expect.stringContaining("CsrfTokenMissing"),
  ]);
});

test("an admin sets up credentials, a token and a viewer, who is offered nothing to change", async ({
  admin: page,
}) => {
  const folder = Folder.sales("Shared");
  await folder.refresh(page);
  await page.goto("/admin");
  await button(page, "New user").click();
  await field(page, "User name").fill("viewer");
  await field(page, "Password").fill("a long enough password");
  await button(page, "Create").click();
  await expect(page.getByRole("row", { name: /viewer/ })).toBeVisible();
  await inspect(page, "users");

  await page.goto("/account");
  await button(page, "New token").click();
  await field(page, "Label").fill("Nightly script");
  await button(page, "Create").click();
  const headers = { Authorization: `Bearer ${await field(page, "Your new token").inputValue()}` };
  expect((await page.request.get(folder.api, { headers })).status()).toBe(200);
  await inspect(page, "account");
  await button(page, "Revoke Nightly script").click();
  await button(page, "Revoke").click();
  await expect(page.getByText("No tokens yet")).toBeVisible();
  expect((await page.request.get(folder.api, { headers })).status()).toBe(401);

  await page.goto(`${folder.page}/settings`);
  await button(page, "Add place").click();
  await inspect(page, "workspace-settings");
  await button(page, "Remove the place place").click();
  await button(page, "What it may reach").click();
  await inspect(page, "grants");
  await button(page, "Credentials").click();
  await button(page, "Add a credential").click();
  await field(page, "Source").fill("db.example.com");
  await field(page, "User").fill("reader");
  await field(page, "Password").fill("a secret");
  await button(page.getByRole("dialog"), "Save").click();
  await expect(page.getByRole("row", { name: "db.example.com User and password" })).toBeVisible();
  await inspect(page, "credentials");
  await button(page, "Members").click();
  await button(page, "Add a member").click();
  await field(page, "User name").fill("viewer");
  await button(page, "Add").click();
  await expect(field(page, "Role of viewer")).toHaveValue("Viewer");
  await inspect(page, "members");

  await button(page, "admin").click();
  await button(page, "Sign out").click();
  await expect(button(page, "Sign in")).toBeVisible();
  await page.goto(
    `${folder.page}/query?sql=SELECT Product, Category, UnitPrice FROM "Staging"."Products" ORDER BY UnitPrice DESC`,
  );
  await signIn(page, "viewer", "a long enough password");
  await page.getByRole("grid").press("ArrowDown");
  await page.keyboard.press("ArrowRight");
  await expect(page.getByRole("gridcell", { selected: true })).toHaveId(/-0-1$/);
  await inspect(page, "query");
  await expect(link(page, "Settings")).toHaveCount(0);
  for (const [path, content] of [
    ["", "Staging"],
    ["/history", "Timeline"],
    ["/lineage", "SalesByMonth"],
    ["/dashboard", "No tiles yet"],
  ] as const) {
    await page.goto(folder.page + path);
    await expect(page.getByText(content, { exact: true })).toBeVisible();
    await expect(page.getByRole("button", { name: /Refresh|New|Add|Roll back/ })).toHaveCount(0);
  }
  await page.goto(`${folder.page}/dataflows/Model/edit`);
  await expect(page.getByText("This page is for contributors")).toBeVisible();
  await page.goto("/");
  await expect(page.locator("main").getByRole("link")).toHaveText([/^Shared/]);
});

test("a session that ends, and a server that does not answer, lose nothing that was typed", async ({ admin: page }) => {
  const folder = new Folder("Patience", { "Flow.pq": "section S; shared N = 1;" });
  await page.goto(`${folder.page}/dataflows/Flow/edit`);
  await overwrite(field(page, "M of N"), "2");
  await expect(page.getByRole("gridcell")).toHaveText(["2"]);
  await page.context().setOffline(true);
  await button(page, "Save").click();
  await expect(page.getByText("The server cannot be reached.").first()).toBeVisible();
  await page.context().clearCookies({ name: "millrace_session" });
  await page.context().setOffline(false);
  await signIn(page);
  await button(page, "Save").click();
  await expect.poll(() => folder.read("Flow.pq")).toBe("section S; shared N = 2;");
});
