// What the oldest supported Safari on iOS can do, from MDN's data. package.json lists the supported browsers.

import { createRequire } from "node:module";
import browserslist from "browserslist";

export const data = createRequire(import.meta.url)("@mdn/browser-compat-data");
export const oldest = Math.min(...browserslist().flatMap((name) => (name.startsWith("ios_saf ") ? parseFloat(name.slice(8)) : [])));

const reached = (version) => parseFloat(String(version).replace("≤", "")) <= oldest;

export const works = (feature) =>
  [feature.__compat.support.safari_ios]
    .flat()
    .some((entry) => !entry.prefix && !entry.flags && reached(entry.version_added) && !reached(entry.version_removed));
