// After random edits to real files, acorn must read the output as irhost does, with each comment
// there once. irhost itself checks that it reads the output as the tree that it printed.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { conclude, difference, filesIn, irhost, modules, parse, read, scratch } from "./judge.mjs";

const here = path.dirname(fileURLToPath(import.meta.url));
const wanted = Number(process.env.EDITS ?? 30000);
const FOLDERS = ["three/src/math", "three/src/loaders", "three/src/renderers/webgl", "three/examples/jsm/loaders/lwo",
  "lodash/fp", "jquery/src", "react-native-elements/src"];

// Each file is also tried with no semicolons at the ends of lines, and with CRLF.
const VARIANTS = {
  plain: (text) => text,
  open: (text) => text.replace(/;$(?!\s*[-+([`/*<])/gm, ""),
  crlf: (text) => text.replace(/\r?\n/g, "\r\n"),
};

function commentsOf(text, sourceType) {
  const comments = [];
  const tree = parse(text, sourceType, { onComment: comments, locations: true });
  return { tree, comments: comments.map((each) => ({ key: each.value.replace(/\s+/g, ""), at: each.loc.start })) };
}

const inputs = new Map();
for (const [variant, change] of Object.entries(VARIANTS)) {
  for (const file of FOLDERS.flatMap((folder) => filesIn(path.join(modules, folder)))) {
    const name = path.join(variant, path.relative(modules, file));
    const text = change(read(file));
    try {
      inputs.set(name, commentsOf(text, "module").comments);
    } catch {
      continue; // a semicolon was needed after all, or this is a fragment of a file
    }
    fs.mkdirSync(path.dirname(path.join(scratch, "in", name)), { recursive: true });
    fs.writeFileSync(path.join(scratch, "in", name), text);
  }
}

function commentFault(before, after, excused) {
  const counts = new Map();
  const add = (key, change) => counts.set(key, (counts.get(key) ?? 0) + change);
  for (const { key } of after) add(key, 1);
  const required = before.filter(({ at }) => !excused.has(`${at.line}:${at.column + 1}`));
  for (const { key } of required) add(key, -1);
  const lost = required.find(({ key }) => counts.get(key) < 0);
  if (lost) return `a comment like the one on line ${lost.at.line} is lost: ${lost.key.slice(0, 40)}`;
  for (const { key } of before.filter((comment) => !required.includes(comment))) add(key, -1);
  const extra = [...counts].find(([, count]) => count > 0);
  return extra && `a comment is repeated: ${extra[0].slice(0, 40)}`;
}

function judge(name, excused) {
  const ours = JSON.parse(read(path.join(scratch, "json", name.replace(/\.[^.]*$/, ".json"))));
  const text = read(path.join(scratch, "out", name));
  if (name.startsWith("crlf") && /[^\r]\n/.test(text)) return "a line ends in a bare line feed";
  try {
    const { tree, comments } = commentsOf(text, ours.fields.sourceType);
    return difference(ours, tree) ?? commentFault(inputs.get(name), comments, excused);
  } catch (error) {
    return `acorn: ${error.message}: ${JSON.stringify(text.slice(Math.max(error.pos - 80, 0), error.pos + 40))}`;
  }
}

const faults = [];
let made = 0;
for (let seed = Number(process.env.SEED ?? 1); made < wanted && faults.length < 20; seed++) {
  const edits = [3, 12, 60][seed % 3];
  const script = ["-e", `package.path = "${here}/../../?.lua"`, "--script", path.join(here, "random_edits.lua")];
  for (const folder of ["out", "json"]) fs.rmSync(path.join(scratch, folder), { recursive: true, force: true });
  const run = irhost([...script, "--arg", `seed=${seed}`, "--arg", `edits=${edits}`, "-o", "out", "in"], { cwd: scratch });
  const again = irhost(["--dump", "json", "-o", "json", "out"], { cwd: scratch });
  const label = `seed ${seed}, ${edits} edits`;
  for (const line of (run.stderr + again.stderr).split("\n")) if (line.includes("error: ")) faults.push(`${label}: ${line}`);
  for (const line of run.stdout.split("\n").filter(Boolean)) {
    const [file, count, excused] = line.split("\t");
    const fault = judge(path.relative("in", file), new Set(excused.split(" ")));
    if (fault) faults.push(`${label}: ${file}: ${fault}`);
    made += Number(count);
  }
}
conclude(`random edits, ${made} in ${inputs.size} files`, faults);
