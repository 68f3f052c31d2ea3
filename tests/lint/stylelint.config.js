// Refuses styles that the oldest supported browsers drop.

import stylelint from "stylelint";
import unsupported from "stylelint-no-unsupported-browser-features";
import { browsers, data, oldest, works } from "./browsers.js";

// A browser without these loses only polish or speed. The first list has caniuse's names, and the second has properties.
const OPTIONAL_FEATURES = ["css-content-visibility", "css-resize", "css-scrollbar", "css-subgrid", "css-touch-action", "css3-cursors", "css3-cursors-grab", "css-hyphens"];
const OPTIONAL_PROPERTIES =
  /^(accent-color|contain-intrinsic-.*|content-visibility|cursor|field-sizing|font-synthesis-.*|hyphenate-.*|overscroll-behavior.*|resize|scrollbar-.*|text-wrap.*|word-break)$/;

function isDropped({ prop, value }) {
  if (prop === "content") return /["')]\s*\/\s*["']/.test(value);
  const property = data.css.properties[prop];
  if (!property?.__compat || OPTIONAL_PROPERTIES.test(prop)) return false;
  const keywords = prop === "align-content" ? [] : value.split(/\s+/); // MDN's entry is about block layout
  return !works(property) || keywords.some((word) => property[word]?.__compat && !works(property[word]));
}

// caniuse, which the other plugin reads, has no entry for most single properties and values.
const ruleName = "parlour/fallback";
const fallback = stylelint.createPlugin(ruleName, () => (root, result) => {
  root.walkDecls((node) => {
    const before = node.prev();
    if (!isDropped(node) || ([node.prop, `-webkit-${node.prop}`].includes(before?.prop) && !isDropped(before))) return;
    stylelint.utils.report({ ruleName, node, result, message: `iOS Safari ${oldest} drops \`${node}\`, so put a fallback just before it` });
  });
});

export default {
  plugins: [unsupported, fallback],
  reportNeedlessDisables: true,
  rules: {
    "plugin/no-unsupported-browser-features": [true, { browsers, ignore: OPTIONAL_FEATURES, ignorePartialSupport: true }],
    [ruleName]: true,
    "declaration-property-value-disallowed-list": [
      { "text-decoration": [/\s/] },
      { message: "Safari drops `text-decoration` with a colour, style or thickness, so use the longhands" },
    ],
    "function-disallowed-list": [["color-mix", "light-dark"], { message: (name) => `iOS Safari ${oldest} has no ${name}()` }],
  },
};
