import js from "@eslint/js";
import globals from "globals";

const MARKUP = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  { ignores: ["build*/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { ignores: ["clients/viewer/**", "clients/js/src/**"], languageOptions: { globals: globals.nodeBuiltin } },
  { files: ["clients/js/src/**"], languageOptions: { globals: globals["shared-node-browser"] } },
  { files: ["clients/js/src/local*.js"], languageOptions: { globals: { location: false, postMessage: false, Worker: false } } },
  // Browser tests hold functions that run in the page.
  { files: ["clients/viewer/**", "tests/viewer/**"], languageOptions: { globals: globals.browser } },
  {
    files: ["clients/viewer/**"],
    rules: {
      "no-restricted-properties": [
        "error",
        ...MARKUP.map((property) => ({ property, message: "Ids and meta are players' text: use el()." })),
      ],
    },
  },
];
