import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

function findChromium(): string {
  const candidates = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)));
  const found = process.env.CHROMIUM ?? candidates.find((path) => existsSync(path));
  if (!found) throw new Error("Chromium was not found. Run .ci/servers, or name it in the variable CHROMIUM.");
  return found;
}

export default defineConfig({
  testDir: "browser",
  outputDir: "../app/target/browser",
  globalSetup: "./browser/server.ts",
  workers: 1,
  forbidOnly: true,
  timeout: 180_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: {
    viewport: { width: 1366, height: 768 },
    locale: "en-GB",
    timezoneId: "Europe/London",
    actionTimeout: 20_000,
    screenshot: "only-on-failure",
    launchOptions: { executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] },
  },
});
