// typescript-estree as a judge: its trees, in the form that ../javascript/judge.mjs compares.
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const require = createRequire(import.meta.url);
const estree = require("@typescript-eslint/typescript-estree");

export const here = path.dirname(fileURLToPath(import.meta.url));
export const modules = path.join(process.env.IRHOST_CACHE, "typescript/node_modules");

// Fields that say nothing: they always have one value, or repeat another field.
const CONSTANT = {
  Program: ["comments", "tokens"],
  ExportDefaultDeclaration: ["exportKind"],
  TSModuleDeclaration: ["global"],
};

// Where irhost's spans differ on purpose: a node holds all of its children, a program its whole
// file, and a template's text neither delimiter.
function adjustSpan(node, text) {
  const inner = node.declaration ?? node;
  if (inner.decorators?.length) node.start = Math.min(node.start, inner.decorators[0].range[0]);
  if (node.type === "Program") [node.start, node.end] = [text.startsWith("\ufeff") ? 1 : 0, text.length];
  if (node.type === "TemplateElement") [node.start, node.end] = [node.start + 1, node.end - (node.tail ? 1 : 2)];
}

// A field that is false or empty is as good as none, since not every type has every such field.
function withoutEmptyFields(fields) {
  for (const [key, value] of Object.entries(fields))
    if ((value === false && key !== "value") || (Array.isArray(value) && !value.length)) delete fields[key];
}

function eachObject(root, visit) {
  for (const pending = [root]; pending.length; ) {
    const object = pending.pop();
    visit(object);
    for (const value of Object.values(object)) if (value && typeof value === "object") pending.push(value);
  }
}

// The tree and the comments of a file.
function parse(text, _, filePath) {
  const tree = estree.parse(text, { filePath, jsx: filePath.endsWith("x"), range: true, loc: true, comment: true, jsDocParsingMode: "none", suppressDeprecatedPropertyWarnings: true });
  const { comments } = tree;
  eachObject(tree, (node) => {
    if (!node.range) return;
    [node.start, node.end] = node.range;
    adjustSpan(node, text);
    for (const key of ["range", "loc", ...(CONSTANT[node.type] ?? [])]) delete node[key];
    if (node.type === "TemplateElement") node.value.raw = node.value.raw.replace(/\r\n?/g, "\n");
    if (node.type === "JSXText") node.value = node.value.replaceAll("\r\n", "\n");
    withoutEmptyFields(node);
  });
  return { tree, comments };
}

// The tree of `--dump json`.
function load(json) {
  const tree = JSON.parse(json);
  eachObject(tree, (node) => node.fields && withoutEmptyFields(node.fields));
  return tree;
}

export const dialect = { modules, pattern: /\.[cm]?tsx?$/, parse, load };
