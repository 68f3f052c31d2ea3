// The linters must refuse what breaks on an old iPhone, and accept the way round it.

import assert from "node:assert/strict";
import test from "node:test";
import { ESLint } from "eslint";
import stylelint from "stylelint";
import scripts from "./eslint.config.js";
import styles from "./stylelint.config.js";

const eslint = new ESLint({ overrideConfigFile: true, overrideConfig: scripts });
const scriptFaults = async (code) => (await eslint.lintText(code))[0].messages.map(({ message }) => message);
const styleFaults = async (code) => (await stylelint.lint({ code, config: styles })).results[0].warnings.map(({ text }) => text);

const SCRIPTS = [
  ["AbortSignal.timeout(5);", /AbortSignal.timeout/, "new AbortController().abort();"],
  ["document.forms[0].requestSubmit();", /requestSubmit/, "document.forms[0].submit();"],
  ['addEventListener("beforeunload", close);', /beforeunload/, 'addEventListener("pagehide", close);'],
  ["navigator.vibrate(80);", /vibrate/, "navigator.vibrate?.(80);"],
  ["document.body.checkVisibility();", /checkVisibility/, "document.body.getClientRects();"],
  ["[2, 1].toSorted();", /toSorted/, "[2, 1].sort();"],
  ["requestIdleCallback(close);", /requestIdleCallback/, "setTimeout(close);"],
  ["/(?<=a)b/.test(name);", /lookbehind/i, "/a(b)/.test(name);"],
];
const STYLES = [
  ['a::after { content: "x" / ""; }', /fallback/, 'a::after { content: "x"; content: "x" / ""; }'],
  ["a { text-decoration: underline red; }", /longhands/, "a { text-decoration: underline; text-decoration-color: red; }"],
  ["a { overflow-x: clip; }", /fallback/, "a { overflow-x: hidden; overflow-x: clip; }"],
  ["a { user-select: none; }", /fallback/, "a { -webkit-user-select: none; user-select: none; }"],
  ["a { color: color-mix(in srgb, red, blue); }", /color-mix/, "a { color: purple; }"],
  ["a { & b { color: red; } }", /nesting/, "a b { color: red; }"],
  ["@container (min-width: 9em) { a { color: red; } }", /container/, "@media (min-width: 9em) { a { color: red; } }"],
  ["@media (width >= 9em) { a { color: red; } }", /range/, "@media (min-width: 9em) { a { color: red; } }"],
];

for (const [cases, faultsIn] of [[SCRIPTS, scriptFaults], [STYLES, styleFaults]]) {
  for (const [broken, reason, mended] of cases) {
    test(`refuses ${broken}`, async () => {
      assert.match((await faultsIn(broken)).join(), reason);
      assert.deepEqual(await faultsIn(mended), []);
    });
  }
}
