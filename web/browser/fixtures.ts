import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import axe from "axe-core";

export { expect };

export const { SERVER_URL = "", SERVER_PASSWORD = "", SERVER_ROOT = "" } = process.env;

export async function signIn(page: Page, name = "admin", password = SERVER_PASSWORD) {
  await page.getByLabel("User name").fill(name);
  await page.getByLabel("Password").fill(password);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("button", { name, exact: true })).toBeVisible();
}

/** Calls the API in a page's session, as another program or person would. */
export async function call<T>(page: Page, method: string, path: string, data?: unknown): Promise<T> {
  const token = (await page.context().cookies()).find(({ name }) => name === "XSRF-TOKEN")?.value ?? "";
  const response = await page.request.fetch(path, { method, data, headers: { "X-XSRF-TOKEN": token } });
  expect(response.ok(), await response.text()).toBe(true);
  return JSON.parse((await response.text()) || "null") as T;
}

/** A workspace's folder on the server. */
export class Folder {
  readonly api: string;
  readonly page: string;

  constructor(
    readonly name: string,
    files: Record<string, string> = {},
  ) {
    this.api = `/api/workspaces/${encodeURIComponent(name)}`;
    this.page = `/w/${encodeURIComponent(name)}`;
    Object.entries(files).forEach(([file, text]) => this.write(file, text));
  }

  /** A copy of the sales example, without its id, which only one workspace may have. */
  static sales(name: string) {
    cpSync(resolve(import.meta.dirname, "../../examples/sales"), join(SERVER_ROOT, name), {
      recursive: true,
      filter: (path) => !path.endsWith("workspace.yaml"),
    });
    return new Folder(name, { "workspace.yaml": "culture: en-GB\ntimeZone: Europe/London\n" });
  }

  write(file: string, text: string) {
    const path = join(SERVER_ROOT, this.name, file);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }

  read = (file: string) => readFileSync(join(SERVER_ROOT, this.name, file), "utf8");

  async refresh(page: Page, options = {}) {
    const { run } = await call<{ run: { status: string; error: string } }>(
      page,
      "POST",
      `${this.api}/runs?wait=120`,
      options,
    );
    expect(run).toMatchObject({ status: "Completed", error: "" });
  }
}

export const button = (within: Page | Locator, name: string) => within.getByRole("button", { name, exact: true });

export const link = (within: Page | Locator, name: string) => within.getByRole("link", { name, exact: true });

export const field = (within: Page | Locator, label: string) => within.getByLabel(label, { exact: true });

/** Replaces a code editor's text. It may undo the selection that `fill` makes, so its own shortcut selects. */
export async function overwrite(editor: Locator, text: string) {
  await editor.press("ControlOrMeta+a");
  await (text ? editor.page().keyboard.insertText(text) : editor.press("Delete"));
}

/** Types a line of a code editor again, with a part of it replaced. */
export async function retype(editor: Locator, from: string, to: string) {
  const line = editor.locator(".cm-line", { hasText: from });
  const text = await line.innerText();
  await line.click();
  await line.selectText();
  await editor.page().keyboard.insertText(text.replace(from, to));
}

/** The serious faults of accessibility in a part of the page. */
export async function seriousFaults(page: Page, part = "html", options: axe.RunOptions = {}) {
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>(
    `axe.run(${JSON.stringify(part)}, ${JSON.stringify({ resultTypes: ["violations"], ...options })})`,
  );
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.slice(0, 3).map((node) => `${id}: ${node.html} ${node.failureSummary ?? ""}`));
}

/** Checks the page as it is for serious faults of accessibility, in light and dark. $SCREENSHOTS keeps both pictures. */
export async function inspect(page: Page, name: string) {
  await expect(page.getByText(/^Loading…$/)).toHaveCount(0);
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    if (process.env.SCREENSHOTS)
      await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}-${colorScheme}.png`) });
    expect
      .soft(
        await seriousFaults(page, "html", colorScheme === "dark" ? { runOnly: ["color-contrast"] } : {}),
        `${name}, ${colorScheme}`,
      )
      .toEqual([]);
  }
}

/** Every test fails on a script's error, a breach of the content security policy, or a request to another host. */
export const test = base.extend<{ admin: Page }>({
  baseURL: SERVER_URL,
  page: async ({ page }, run) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
    page.on("console", (message) => {
      if (message.type() === "error" && !message.text().startsWith("Failed to load resource"))
        faults.push(message.text());
    });
    page.on("request", (request) => {
      if (!request.url().includes(SERVER_URL)) faults.push(request.url());
    });
    await run(page);
    expect(faults).toEqual([]);
  },
  admin: async ({ page }, run) => {
    await page.goto("/");
    await signIn(page);
    await run(page);
  },
});
