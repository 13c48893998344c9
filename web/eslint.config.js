import js from "@eslint/js";
import hooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig({
  files: ["**/*.{ts,tsx}"],
  ignores: ["src/api/schemas.d.ts"],
  extends: [js.configs.recommended, typescript.configs.strictTypeChecked, hooks.configs.flat.recommended],
  languageOptions: { parserOptions: { projectService: true } },
  rules: {
    "max-lines": ["error", 400],
    "no-restricted-syntax": [
      "error",
      { selector: "[name='dangerouslySetInnerHTML'], [name='innerHTML']", message: "Users' text must stay text." },
    ],
    "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
    "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    "react-hooks/exhaustive-deps": "error",
    // It concerns the React compiler, which is not used.
    "react-hooks/incompatible-library": "off",
  },
});
