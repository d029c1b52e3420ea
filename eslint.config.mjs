import js from "@eslint/js";

export default [
  { ignores: ["build*/", "out/", "site/", "debian/"] },
  js.configs.recommended,
  {
    files: ["web/**/*.js"],
    languageOptions: {
      sourceType: "script",
      globals: Object.fromEntries(
        ["addEventListener", "Blob", "document", "Element", "history", "location", "URL"]
          .map((name) => [name, "readonly"])),
    },
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
      // Names come from logs, so they must never be parsed as markup.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML", "write"].map((property) => ({ property })),
      ],
    },
  },
];
