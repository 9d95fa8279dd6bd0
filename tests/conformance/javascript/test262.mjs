// test262-parser-tests: `pass` is accepted and means what `pass-explicit` does; `fail` is refused.
import fs from "node:fs";
import path from "node:path";
import { conclude, difference, filesIn, irhost, modules, parse, read, scratch } from "./judge.mjs";

const suite = path.join(modules, "test262-parser-tests");

// In `fail`, but right in today's language.
const NOW_ALLOWED = new Set([
  "0d5e450f1da8a92a.js", "748656edbfb2d0bb.js", "79f882da06f88c9f.js", "92b6af54adef3624.js", // "\\8", "\\9"
  "647e21f8f157c338.js", "8af69d8f15295ed2.js", // U+2028 and U+2029 in a string
  "98204d734f8c72b3.js", "ef81b93cf9bdb4ec.js", // class fields
  "e3fbcf63d7e43ead.js", // for (var x = 1 in y), by Annex B
]);

// The suite tells scripts from modules by name; irhost does by extension or by content.
const isModule = (file) => file.endsWith(".module.js");

function stage(group) {
  fs.mkdirSync(path.join(scratch, group));
  return filesIn(path.join(suite, group)).map((file) => {
    const copy = path.join(scratch, group, path.basename(file).replace(".module.js", ".mjs"));
    fs.copyFileSync(file, copy);
    return { file, copy, name: path.basename(file) };
  });
}

const SPELLING = new Set(["start", "end", "raw", "shorthand", "directive"]);
const shape = (tree) => JSON.stringify(tree, (key, value) => (SPELLING.has(key) ? undefined : value));

function checkPass() {
  const cases = stage("pass");
  const out = path.join(scratch, "out");
  const faults = [];
  let unlike = 0;
  for (const [name, ...args] of [["json", "--dump", "json"], ["pretty", "--format", "pretty"], ["compact", "--format", "compact"]]) {
    const run = irhost([...args, "-q", "-o", path.join(out, name), path.join(scratch, "pass")]);
    faults.push(...run.stderr.split("\n").filter((line) => line.includes(": error: ")));
  }
  for (const { file, copy, name } of faults.length ? [] : cases) {
    const own = path.basename(copy);
    const tree = JSON.parse(read(path.join(out, "json", own.replace(/\.m?js$/, ".json"))));
    const texts = { explicit: path.join(suite, "pass-explicit", name), pretty: path.join(out, "pretty", own), compact: path.join(out, "compact", own) };
    const acornTree = (text) => parse(read(text), isModule(file) ? "module" : "script");
    // Some twins in the published package are different programs, for acorn too.
    if (shape(acornTree(file)) !== shape(acornTree(texts.explicit))) {
      delete texts.explicit;
      unlike++;
    }
    for (const [what, text] of Object.entries({ original: file, ...texts })) {
      const fault = difference(tree, acornTree(text));
      if (fault) faults.push(`${name}, ${what}: ${fault}`);
    }
  }
  conclude(`test262 pass, ${cases.length} files, ${unlike} with a twin that acorn reads otherwise`, faults);
}

// A script that is wrong may be a right module, and then must be refused when it is named a script.
function checkFail() {
  const cases = stage("fail");
  const isAccepted = (file) => irhost(["-q", file]).status === 0;
  const refusals = irhost(["-q", path.join(scratch, "fail")]).stderr;
  const faults = [];
  for (const { file, copy, name } of cases) {
    let accepted = !refusals.includes(`${copy}:`);
    if (accepted && !isModule(file)) {
      fs.copyFileSync(copy, copy.replace(/\.js$/, ".cjs"));
      accepted = isAccepted(copy.replace(/\.js$/, ".cjs"));
    }
    if (accepted !== NOW_ALLOWED.has(name)) faults.push(`${name} is ${accepted ? "accepted" : "refused"}: ${JSON.stringify(read(file)).slice(0, 80)}`);
  }
  conclude(`test262 fail, ${cases.length} files, ${NOW_ALLOWED.size} now allowed`, faults);
}

checkPass();
checkFail();
