import js from "@eslint/js";
import globals from "globals";

// Paths start from the project's root.
export default [
  js.configs.recommended,
  { languageOptions: { globals: globals.browser }, rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  // These are written into their pages.
  { files: ["src/**/*.js"], ignores: ["src/web/**"], languageOptions: { sourceType: "script" }, rules: { strict: ["error", "global"] } },
  { files: ["tests/**/*.js"], languageOptions: { globals: globals.node } },
];
