import js from "@eslint/js";
import globals from "globals";

const markupSinks = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
  property,
  message: "Build elements with h() from core/dom.js, so that text stays text.",
}));

export default [
  { ignores: ["target", "test-results", "data"] },
  js.configs.recommended,
  { rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" } },
  {
    files: ["static/**/*.js"],
    languageOptions: { globals: { ...globals.browser, Chart: "readonly" } },
    rules: { "no-console": "error", "no-restricted-properties": ["error", ...markupSinks] },
  },
  {
    files: ["static/**/*.js"],
    ignores: ["static/js/core/api.js"],
    rules: { "no-restricted-globals": ["error", { name: "fetch", message: "Use core/api.js, or a proxy's visitors get 403." }] },
  },
  // Browser tests also hold functions that run in the page.
  { ignores: ["static/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
