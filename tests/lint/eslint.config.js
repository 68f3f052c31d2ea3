// Refuses scripts that the oldest supported browsers cannot run.

import compat from "eslint-plugin-compat";
import globals from "globals";
import { browsers, data, oldest, works } from "./browsers.js";

// eslint-plugin-compat knows `navigator.x` but not `form.x`, since it cannot tell what `form` is. So a member of these
// is refused by its name alone, unless something that Safari has bears the same name.
const COMMON = /^(HTML(|Form|Input|Select|TextArea|Button|Dialog|Details|Template)Element|Element|Node|Document|Navigator|Window|\w*Event|Abort\w+|URL\w*|FormData|Response|Blob|Crypto|Array|String|Object|Promise|Map|Set)$/;
const members = Object.entries({ ...data.api, ...data.javascript.builtins }).flatMap(([owner, features]) =>
  Object.entries(features)
    .filter(([name, feature]) => feature.__compat && /^[a-z][a-zA-Z]*(_static|_event)?$/.test(name))
    .map(([name, feature]) => ({ owner, name, works: works(feature) })),
);
const present = new Set(members.filter((member) => member.works).map(({ name }) => name));
const missing = members.filter(({ owner, name, works }) => !works && COMMON.test(owner) && (name.endsWith("_static") || !present.has(name)));

function selectorFor({ owner, name }) {
  const [bare, kind] = name.split("_");
  if (kind === "event") return `CallExpression:matches([callee.name=addEventListener], [callee.property.name=addEventListener]) > Literal[value=${bare}]`;
  const member = `MemberExpression[computed=false][property.name=${bare}]${kind ? `[object.name=${owner}]` : ""}`;
  // `a.b?.()`, `a.b?.c` and `if (a.b)` test for the feature.
  const use = "CallExpression[optional=false] > .callee, MemberExpression[optional=false] > .object";
  return `${member}:matches(${use}):not(IfStatement[test.property.name=${bare}] *)`;
}

const refusals = new Map([
  ...missing.map((member) => [selectorFor(member), `${member.owner}.${member.name.split("_")[0]}`]),
  ["Literal[regex.pattern=/\\(\\?<[=!]/]", "A lookbehind"],
  ["StaticBlock", "A static block"],
]);

export default [
  compat.configs["flat/recommended"],
  {
    languageOptions: { ecmaVersion: 2022, globals: { ...globals.browser, htmx: "readonly", SwaggerUIBundle: "readonly" } },
    // The two that are listed are called only where they exist.
    settings: { browsers, lintAllEsApis: true, polyfills: ["navigator.vibrate", "navigator.wakeLock"] },
    linterOptions: { reportUnusedDisableDirectives: "error" },
    rules: {
      "no-undef": "error",
      "no-restricted-syntax": ["error", ...Array.from(refusals, ([selector, name]) => ({ selector, message: `${name} is not supported in iOS Safari ${oldest}` }))],
    },
  },
];
