// Real packages: trees equal acorn's, no pass changes no byte, and each format means the same.
import path from "node:path";
import { byteOffsets, conclude, difference, filesIn, irhost, modules, parse, read, scratch } from "./judge.mjs";

const PACKAGES = {
  typescript: ["typescript/lib", /^typescript\.js$/],
  jquery: ["jquery/dist"],
  three: ["three/src"],
  "three examples": ["three/examples/jsm"],
  lodash: ["lodash"],
  "react-native-elements (JSX)": ["react-native-elements/src"],
};

// Touching every node makes the printer go through each, which must still change nothing.
const TOUCH = `return { Node = function(node) node:add_comment "x"; local all = node:comments()
  for _, comment in ipairs(all) do if not comment.location then comment:remove() end end end }`;

const MODES = { json: ["--dump", "json"], same: [], touched: ["-e", TOUCH], pretty: ["--format", "pretty"], compact: ["--format", "compact"] };

function commentsOf(text, sourceType) {
  const comments = [];
  const tree = parse(text, sourceType, { onComment: comments });
  return { tree, comments: comments.map((comment) => comment.value.replace(/\s+/g, "")).sort().join("\n") };
}

function faultIn(file, output) {
  const text = read(file);
  const ours = JSON.parse(read(output("json").replace(/\.[^.]*$/, ".json")));
  const { sourceType } = ours.fields;
  const original = commentsOf(text, sourceType);
  const pretty = commentsOf(read(output("pretty")), sourceType);
  return (
    difference(ours, original.tree, byteOffsets(text)) ??
    (read(output("same")) === text && read(output("touched")) === text ? undefined : "the bytes changed") ??
    difference(ours, pretty.tree) ??
    (pretty.comments === original.comments ? undefined : "pretty changed the comments") ??
    difference(ours, parse(read(output("compact")), sourceType))
  );
}

for (const [name, [folder, pattern]] of Object.entries(PACKAGES)) {
  const cwd = path.join(modules, folder);
  const files = filesIn(cwd, pattern).map((file) => path.relative(cwd, file));
  const out = path.join(scratch, name);
  const faults = [];
  for (const [mode, args] of Object.entries(MODES)) {
    const run = irhost([...args, "-q", "-o", `${out}/${mode}/`, "--files-from", "-"], { cwd, input: files.join("\n") });
    faults.push(...run.stderr.split("\n").filter((line) => line.includes(": error: ")));
  }
  for (const file of faults.length ? [] : files) {
    const fault = faultIn(path.join(cwd, file), (mode) => path.join(out, mode, file));
    if (fault) faults.push(`${file}: ${fault}`);
  }
  conclude(`${name}, ${files.length} files`, faults);
}
