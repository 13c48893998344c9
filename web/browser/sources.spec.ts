import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { button, expect, field, Folder, inspect, link, test } from "./fixtures";

const file = (name: string, text: string) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

test("a service is allowed, signed in to and browsed, and its tables are picked", async ({ admin: page }) => {
  const sets = ["People", "Places"];
  const feed = createServer(({ url = "", headers }, response) => {
    const members = sets.map((name) => `<EntitySet Name="${name}" EntityType="N.Row"/>`).join("");
    const metadata = `<edmx:Edmx Version="4.0" xmlns:edmx="http://docs.oasis-open.org/odata/ns/edmx"><edmx:DataServices><Schema Namespace="N" xmlns="http://docs.oasis-open.org/odata/ns/edm"><EntityType Name="Row"><Key><PropertyRef Name="Name"/></Key><Property Name="Name" Type="Edm.String"/></EntityType><EntityContainer Name="C">${members}</EntityContainer></Schema></edmx:DataServices></edmx:Edmx>`;
    const set = sets.find((name) => url.includes(name));
    const value = set ? [{ Name: `One of the ${set}` }] : sets.map((name) => ({ name, kind: "EntitySet", url: name }));
    const isMetadata = url.includes("metadata");
    response.writeHead(headers.authorization === "Bearer sesame" ? 200 : 401, {
      "Content-Type": `application/${isMetadata ? "xml" : "json"}`,
      "OData-Version": "4.0",
    });
    response.end(
      isMetadata
        ? metadata
        : JSON.stringify({
            "@odata.context": `http://${headers.host ?? ""}/feed/$metadata${set ? `#${set}` : ""}`,
            value,
          }),
    );
  }).listen(0, "127.0.0.1");
  await once(feed, "listening");
  try {
    const folder = new Folder("Browsing", { "Flow.pq": "section S;\n" });
    await page.goto(`${folder.page}/dataflows/Flow/edit`);
    await button(page, "Get data").click();
    await field(page, "Connector").selectOption("OData.Feed");
    await field(page, "Service URL").fill(`http://127.0.0.1:${(feed.address() as AddressInfo).port}/feed/`);
    await button(page, "Allow").click();
    await expect(page.getByText("Allowed", { exact: true })).toBeVisible();
    await button(page, "Connect").click();
    await expect(page.getByRole("alert")).toContainText("sign-in");
    await expect(page.getByRole("alert")).not.toContainText("workspace.yaml");
    await button(page, "Add sign-in").click();
    await field(page, "Kind").selectOption("Bearer token");
    await field(page, "Token").fill("sesame");
    await page.keyboard.press("Enter");
    await expect(button(page, "Change sign-in")).toBeVisible();
    await button(page, "Connect").click();
    await field(page, "People").check();
    await inspect(page, "get-data");
    await button(page, "Open Places").click();
    await expect(page.getByRole("gridcell")).toHaveText(["One of the Places"]);
    await field(page, "Take Places").check();
    await button(page, "Add 2 tables").click();
    await button(page, "Save").click();
    await expect(page.getByText("Saved Flow.")).toBeVisible();
    expect(folder.read("Flow.pq")).toMatch(/shared People = let[^]*Source\{\[Name = "People"[^]*shared Places/);
    await folder.refresh(page);

    await page.goto(`${folder.page}/settings?section=credentials`);
    await button(page, "Replace").click();
    await expect(field(page, "Kind")).toHaveValue("Bearer token");
  } finally {
    feed.close();
  }
});

test("files are corrected, replaced and deleted, and a refused one is no dead end", async ({ admin: page }) => {
  const folder = new Folder("Uploads", { "workspace.yaml": "" });
  const drop = (name: string, text: string) => page.locator("input[type=file]").last().setInputFiles(file(name, text));
  await page.goto(`${folder.page}/import`);
  await drop("Pets.csv", "");
  await expect(page.getByRole("alert")).toContainText("empty");
  await expect(button(page, "Choose files")).toBeVisible();
  await drop("Pets.csv", "cat|a;b\ndog|c;d\n");
  await button(page, "Replace it").click();
  await field(page, "Separator").fill("|");
  await field(page, "Header").selectOption("None");
  await expect(page.getByRole("gridcell")).toHaveText(["cat", "a;b", "dog", "c;d"]);
  await button(page, "Create the dataflow").click();
  await expect(page.getByText("No problems in its 1 entity")).toBeVisible();

  await page.goto(`${folder.page}/settings?section=files`);
  await expect(page.getByRole("row", { name: /Pets/ })).toHaveText([/^data\/Pets\.csvPets/]);
  await inspect(page, "files");
  await button(page, "Replace data/Pets.csv").click();
  await drop("Corrected.csv", "eel|e\n");
  await button(page, "Replace it").click();
  await expect.poll(() => folder.read("data/Pets.csv")).toBe("eel|e\n");
  await button(page, "Delete data/Pets.csv").click();
  await button(page, "Delete").click();
  await expect(page.getByText("No files.")).toBeVisible();

  await link(page, "Dataflows").click();
  await link(page, "Pets").click();
  await expect(page.getByRole("alert")).toContainText("data/Pets.csv");
  await expect(page.getByRole("alert")).not.toContainText("/Uploads/");
});
