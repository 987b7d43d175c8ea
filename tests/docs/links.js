// node links.js PAGE.md...: fails if a link leads to no file, or to no heading in it.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";

const prose = (page) => readFileSync(page, "utf8").replace(/^```.*?^```$/gms, "");
const anchors = (page) =>
  [...prose(page).matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

const broken = [];
let links = 0;
for (const page of process.argv.slice(2)) {
  const text = prose(page).replace(/`[^`\n]*`/g, "");
  for (const [link, path, anchor] of text.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)) {
    const target = path ? resolve(dirname(page), path) : page;
    if (!existsSync(target) || (anchor && !anchors(target).includes(anchor))) {
      broken.push(`${page}: ${link}`);
    }
    ++links;
  }
}
assert.deepEqual(broken, []);
assert.ok(links > 0);
