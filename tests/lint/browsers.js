// The supported browsers, and what the oldest Safari on iOS among them can do, from MDN's data.

import { createRequire } from "node:module";

export const data = createRequire(import.meta.url)("@mdn/browser-compat-data");
export const oldest = 15.4;
export const browsers = [`ios_saf >= ${oldest}`, `safari >= ${oldest}`, "chrome >= 111", "firefox >= 121"];

const reached = (version) => parseFloat(String(version).replace("≤", "")) <= oldest;

export const works = (feature) =>
  [feature.__compat.support.safari_ios]
    .flat()
    .some((entry) => !entry.prefix && !entry.flags && reached(entry.version_added) && !reached(entry.version_removed));
