// node install.js NPM CHROMIUM TWIN
// Packs the package, installs it in a project of its own, and runs the tests beside this file there.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const [npm, chromium, twin] = process.argv.slice(2);
const here = fileURLToPath(new URL(".", import.meta.url));
const root = join(here, "../..");
const project = mkdtempSync(join(tmpdir(), "weft é "));
const env = { ...process.env, WEFT_ROOT: root, WEFT_CHROMIUM: chromium, WEFT_TWIN: twin };
const run = (command, ...rest) =>
  execFileSync(command, rest, { cwd: project, env, stdio: "inherit" });

try {
  run(npm, "pack", "--silent", join(root, "bindings/js"));
  const [archive] = readdirSync(project);
  writeFileSync(join(project, "package.json"), '{ "private": true, "type": "module" }');
  run(npm, "install", "--offline", "--no-audit", "--no-fund", `./${archive}`);
  cpSync(here, project, { recursive: true });

  const readme = readFileSync(join(project, "node_modules/weft-ecs/README.md"), "utf8");
  writeFileSync(join(project, "readme.js"), readme.match(/```js\n(.*?)```/s)[1]);
  run(process.execPath, "readme.js");

  const strict = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022"];
  run(join(root, "node_modules/.bin/tsc"), ...strict, "types.ts");
  run(process.execPath, "--test", ...readdirSync(here).filter((name) => name.endsWith(".test.js")));
} finally {
  rmSync(project, { recursive: true });
}
