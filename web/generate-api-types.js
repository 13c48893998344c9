// Writes the page's types from the API's schemas, which ApiTypesTest leaves in app/target.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import openapiTS, { astToString } from "openapi-typescript";

const schemas = readFileSync("../app/target/api-schemas.json");
const description = {
  openapi: "3.1.0",
  info: { title: "Millrace", version: "" },
  components: { schemas: JSON.parse(schemas) },
};
// The server writes every field of an answer, also one that is null.
const types = await openapiTS(description, { propertiesRequiredByDefault: true, emptyObjectsUnknown: true });
const digest = createHash("sha256").update(schemas).digest("hex");
writeFileSync(
  "src/api/schemas.d.ts",
  `// Generated from /api/openapi by 'npm run api'. Do not edit. ${digest}\n${astToString(types, { formatOptions: { removeComments: true } })}`,
);
