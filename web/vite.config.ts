import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

const server = "http://127.0.0.1:8080";

export default defineConfig({
  plugins: [react()],
  // Nothing is inlined, as the content security policy takes fonts only from the server.
  build: {
    outDir: "../app/target/web",
    emptyOutDir: true,
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    license: { fileName: "licenses.md" },
  },
  server: { host: "127.0.0.1", proxy: { "/api": server, "/v1.0": server } },
  test: { include: ["src/**/*.test.ts"] },
});
