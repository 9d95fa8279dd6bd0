// Helpers pick each node's template, which is quicker than Handlebars' dynamic partials.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";

const Handlebars = createRequire(import.meta.url)("handlebars");

const templates = {
  Program: '{{all functions "\n"}}',
  Function: 'function {{name}}({{all parameters ", "}}) {\n  {{block body}}\n}',
  If: "if ({{one test}}) {\n  {{block body}}\n}",
  While: "while ({{one test}}) {\n  {{block body}}\n}",
  Let: "let {{name}} = {{one value}};",
  Assign: "{{name}} = {{one value}};",
  Return: "return {{one value}};",
  Binary: "({{one left}} {{operator}} {{one right}})",
  Call: '{{name}}({{all arguments ", "}})',
  Name: "{{name}}",
  Number: "{{digits}}",
};

const one = (node) => (node.type ? templates[node.type](node.fields) : node);
const all = (nodes, separator) => nodes.map((node) => one(node)).join(separator);
const helpers = { one, all, block: (nodes) => all(nodes, "\n").replaceAll("\n", "\n  ") };
Handlebars.registerHelper(helpers);
const knownHelpers = { one: true, all: true, block: true };
for (const [type, text] of Object.entries(templates)) {
  templates[type] = Handlebars.compile(text, { noEscape: true, data: false, knownHelpers, knownHelpersOnly: true });
}
writeFileSync(1, one(JSON.parse(readFileSync(process.argv[2], "utf8"))) + "\n");
