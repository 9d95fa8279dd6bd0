import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

// `require`, unlike `import`, looks in NODE_PATH.
export const require = createRequire(import.meta.url);

// Runs irhost in a new folder that holds `files`, and lasts as long as the test.
export function irhost(test, files, ...words) {
  const folder = mkdtempSync(join(tmpdir(), "irhost-"));
  test.after(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return { folder, ...spawnSync(process.env.IRHOST, words, { cwd: folder, encoding: "utf8" }) };
}
