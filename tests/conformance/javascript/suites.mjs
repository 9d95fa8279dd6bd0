// The suites that JavaScript and TypeScript share. A `dialect` gives its judge and its files:
//   parse(text, sourceType, file)   the judge's `{ tree, comments }`
//   load(json)                      the tree of `--dump json`
//   modules, pattern                where packages are, and the names of their source files
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { byteOffsets, conclude, difference, filesIn, irhost, read, scratch } from "./judge.mjs";

const tests = path.join(path.dirname(fileURLToPath(import.meta.url)), "../..");
const dumpOf = (dialect, file) => dialect.load(read(file.replace(/\.[^.]*$/, ".json")));
const keyOf = (comment) => comment.value.replace(/\s+/g, "");

// Touching every node makes the printer go through each, which must still change nothing.
const TOUCH = `return { Node = function(node) if not node.parent then return end node:add_comment "x"; local all = node:comments()
  for _, comment in ipairs(all) do if not comment.location then comment:remove() end end end }`;

const MODES = { json: ["--dump", "json"], same: [], touched: ["-e", TOUCH], pretty: ["--format", "pretty"], compact: ["--format", "compact"] };

function faultIn(dialect, file, output) {
  const text = read(file);
  const ours = dumpOf(dialect, output("json"));
  const parse = (code) => dialect.parse(code, ours.fields.sourceType, file);
  const keys = ({ comments }) => comments.map(keyOf).sort().join("\n");
  const original = parse(text);
  const pretty = parse(read(output("pretty")));
  return (
    difference(ours, original.tree, byteOffsets(text)) ??
    (read(output("same")) === text && read(output("touched")) === text ? undefined : "the bytes changed") ??
    difference(ours, pretty.tree) ??
    (keys(pretty) === keys(original) ? undefined : "pretty changed the comments") ??
    difference(ours, parse(read(output("compact"))).tree)
  );
}

// Real packages: trees equal the judge's, no pass changes no byte, and each format means the same.
export function judgePackages(dialect, packages) {
  for (const [name, [folder, pattern = dialect.pattern]] of Object.entries(packages)) {
    const cwd = path.resolve(dialect.modules, folder);
    const files = filesIn(cwd, pattern).map((file) => path.relative(cwd, file));
    const out = path.join(scratch, name);
    const faults = [];
    for (const [mode, args] of Object.entries(MODES)) {
      const run = irhost([...args, "-q", "-o", `${out}/${mode}/`, "--files-from", "-"], { cwd, input: files.join("\n") });
      faults.push(...run.stderr.split("\n").filter((line) => line.includes(": error: ")));
    }
    for (const file of faults.length ? [] : files) {
      const fault = faultIn(dialect, path.join(cwd, file), (mode) => path.join(out, mode, file));
      if (fault) faults.push(`${file}: ${fault}`);
    }
    conclude(`${name}, ${files.length} files`, faults);
  }
}

// Each file is also tried with no semicolons at the ends of lines, and with CRLF.
const VARIANTS = {
  plain: (text) => text,
  open: (text) => text.replace(/;$(?!\s*[-+([`/*<])/gm, ""),
  crlf: (text) => text.replace(/\r?\n/g, "\r\n"),
};

// Writes the files to be edited, and gives the comments of each.
function writeInputs(dialect, folders) {
  const inputs = new Map();
  for (const [variant, change] of Object.entries(VARIANTS)) {
    for (const folder of folders.map((each) => path.resolve(dialect.modules, each))) {
      for (const file of filesIn(folder, dialect.pattern)) {
        const name = path.join(variant, path.relative(dialect.modules, file).replaceAll("../", ""));
        const text = change(read(file));
        try {
          inputs.set(name, commentsIn(dialect.parse(text, "module", file)));
        } catch {
          continue; // a semicolon was needed after all, or this is a fragment of a file
        }
        fs.mkdirSync(path.dirname(path.join(scratch, "in", name)), { recursive: true });
        fs.writeFileSync(path.join(scratch, "in", name), text);
      }
    }
  }
  return inputs;
}

const commentsIn = ({ comments }) => comments.map((each) => ({ key: keyOf(each), at: each.loc.start }));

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

function faultAfterEdits(dialect, name, comments, excused) {
  const ours = dumpOf(dialect, path.join(scratch, "json", name));
  const text = read(path.join(scratch, "out", name));
  if (name.startsWith("crlf") && /[^\r]\n/.test(text)) return "a line ends in a bare line feed";
  try {
    const theirs = dialect.parse(text, ours.fields.sourceType, name);
    return difference(ours, theirs.tree) ?? commentFault(comments, commentsIn(theirs), excused);
  } catch (error) {
    const at = error.pos ?? error.index;
    return `the judge: ${error.message}: ${JSON.stringify(text.slice(Math.max(at - 80, 0), at + 40))}`;
  }
}

// After `script` made random edits to real files, the judge must read the output as irhost does, with
// each comment there once. irhost itself checks that it reads the output as the tree that it printed.
export function judgeRandomEdits(dialect, folders, script, wanted) {
  const inputs = writeInputs(dialect, folders);
  const faults = [];
  let made = 0;
  for (let seed = Number(process.env.SEED ?? 1); made < wanted && faults.length < 20; seed++) {
    const edits = [3, 12, 60][seed % 3];
    const steps = ["-e", `package.path = "${tests}/?.lua"`, "--script", path.join(tests, "conformance", script)];
    for (const folder of ["out", "json"]) fs.rmSync(path.join(scratch, folder), { recursive: true, force: true });
    const run = irhost([...steps, "--arg", `seed=${seed}`, "--arg", `edits=${edits}`, "-o", "out", "in"], { cwd: scratch });
    const again = irhost(["--dump", "json", "-o", "json", "out"], { cwd: scratch });
    const label = `seed ${seed}, ${edits} edits`;
    for (const line of (run.stderr + again.stderr).split("\n")) if (line.includes("error: ")) faults.push(`${label}: ${line}`);
    for (const line of run.stdout.split("\n").filter(Boolean)) {
      const [file, count, excused] = line.split("\t");
      const name = path.relative("in", file);
      const fault = faultAfterEdits(dialect, name, inputs.get(name), new Set(excused.split(" ")));
      if (fault) faults.push(`${label}: ${file}: ${fault}`);
      made += Number(count);
    }
  }
  conclude(`random edits, ${made} in ${inputs.size} files`, faults);
}
