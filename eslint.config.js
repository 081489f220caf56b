import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";

const message = "Text reaches the page only as text nodes, so that nobody's words can turn into markup.";

export default defineConfig(globalIgnores([".venv"]), {
  files: ["bot/adapters/web/**/*.js"],
  extends: [js.configs.recommended],
  languageOptions: { globals: globals.browser },
  rules: {
    eqeqeq: "error",
    "no-shadow": "error",
    "prefer-const": "error",
    "no-restricted-properties": [
      "error",
      ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message })),
    ],
  },
});
