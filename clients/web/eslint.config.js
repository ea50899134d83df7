import js from "@eslint/js";

const asText = "Build elements with dom.js, so that names stay text.";

export default [
  js.configs.recommended,
  {
    rules: {
      // tsc knows the browser's names, and reports undefined ones.
      "no-undef": "off",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: asText })),
      ],
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      eqeqeq: "error",
      "max-len": ["error", 120],
    },
  },
];
