// Shows what init.lua gathered. The program's text only ever goes into text nodes.

const $ = (id) => document.getElementById(id);
const { path, stages, diagnostics } = JSON.parse($("data").textContent);

// What is on show: a text, its nodes, and the pieces that their ends cut the text into.
let view;
let marked = [];

function add(parent, tag, className = "", text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

function draw(parent, tag, attributes) {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  return parent.appendChild(shape);
}

// Gives the function from a line and a column, in characters, to an index of the text.
function indexer(text) {
  const lines = [[0]];
  let at = 0;
  for (const character of text) {
    at += character.length;
    if (character === "\n" || (character === "\r" && text[at] !== "\n")) lines.push([at]);
    else lines.at(-1).push(at);
  }
  return (line, column) => lines[line - 1]?.[column - 1] ?? text.length;
}

// Marks a part of the source and a node, and brings each into sight unless it is being pointed at.
function mark({ from, to, row, label }, pointedAt) {
  for (const element of marked) element.classList.remove("marked");
  const pieces = view.pieces.filter((piece) => piece.from >= from && piece.from < to);
  marked = [...pieces.map((piece) => piece.span), row, label].filter(Boolean);
  for (const element of marked) element.classList.add("marked");
  if (pointedAt !== "source") pieces[0]?.span.scrollIntoView({ block: "nearest" });
  if (pointedAt !== "tree") row?.scrollIntoView({ block: "nearest" });
}

function showSource(cuts) {
  const { text, nodes, pieces } = view;
  const innermost = [];
  for (const node of nodes) {
    cuts.push(node.from, node.to);
    for (let at = node.from; at < node.to; at = node.children.get(at) ?? at + 1) {
      if (!node.children.has(at)) innermost[at] = node;
    }
  }
  const ends = [...new Set([0, text.length, ...cuts])].sort((a, b) => a - b);
  for (const [index, from] of ends.slice(0, -1).entries()) {
    const span = add($("source"), "span", "", text.slice(from, ends[index + 1]).replace(/\r\n?/g, "\n"));
    if (innermost[from]) span.onmouseenter = () => mark(innermost[from], "source");
    pieces.push({ from, span });
  }
}

function showTree() {
  for (const node of view.nodes) {
    node.row = add($("tree"), "div");
    node.row.style.paddingLeft = `${Math.min(node.depth, 100) * 1.5}ch`;
    if (node.field) add(node.row, "span", "faint", `${node.field}: `);
    add(node.row, "span", "type", node.type);
    node.row.append(` ${node.values}`);
    node.row.onmouseenter = () => mark(node, "tree");
  }
}

function showDiff(stage) {
  const classes = { "+": "added", "-": "removed", "@": "faint" };
  for (const line of stage.diff?.split(/\r?\n/) ?? []) add($("diff"), "div", classes[line[0]] ?? "", line);
  if (!stage.diff) add($("diff"), "div", "faint", stage === stages[0] ? "Choose a pass to see its changes." : "None.");
}

// The graph. A block lies in the row below the lowest that leads to it; only loops lead back up.

const [LETTER, LINE, PAD, GAP] = [7.3, 16, 6, 26];

function firstLine({ from, to }, width) {
  const text = view.text.slice(from, Math.min(to, from + width + 1));
  const line = text.split(/[\r\n]/)[0].slice(0, width);
  return line.length < text.length ? `${line}…` : line;
}

function layOut(blocks) {
  const boxes = blocks.map((block, index) => {
    const lines = block.nodes.map((at) => ({ node: view.nodes[at], text: firstLine(view.nodes[at], 30) }));
    if (index === 0) lines.unshift({ text: "entry" });
    if (index === blocks.length - 1) lines.push({ text: "exit" });
    const width = lines.reduce((most, line) => Math.max(most, line.text.length), 1) * LETTER + 2 * PAD;
    return { ...block, lines, width, height: lines.length * LINE + 2 * PAD, rank: 0 };
  });
  const rows = [];
  for (const [index, box] of boxes.entries()) {
    if (index === boxes.length - 1) box.rank = rows.length;
    (rows[box.rank] ??= []).push(box);
    for (const next of box.successors) if (next > index) boxes[next].rank = Math.max(boxes[next].rank, box.rank + 1);
  }
  let [height, width] = [1, 0];
  for (const row of rows) {
    let x = -row.reduce((sum, box) => sum + box.width + GAP, -GAP) / 2;
    width = Math.max(width, -2 * x);
    for (const box of row) [box.x, box.y, x] = [x, height, x + box.width + GAP];
    height += row.reduce((most, box) => Math.max(most, box.height), 0) + GAP;
  }
  return { boxes, width, height };
}

// An edge that skips rows goes round them on the right, and a loop's on the left.
function edgePath(from, to, width) {
  const [x1, y1, x2, y2] = [from.x + from.width / 2, from.y + from.height, to.x + to.width / 2, to.y];
  if (to.rank === from.rank + 1) return `M${x1} ${y1} C${x1} ${y2 - 6} ${x2} ${y2 - 20} ${x2} ${y2}`;
  const lane = Math.sign(to.rank - from.rank - 0.5) * (width / 2 + 8 + 4 * Math.min(Math.abs(to.rank - from.rank), 8));
  const nudge = Math.sign(lane) * 5;
  return `M${x1 + nudge} ${y1} v8 H${lane} V${y2 - 12} H${x2 + nudge} V${y2}`;
}

function showGraph(graph) {
  $("graph").replaceChildren();
  if (!graph) {
    add($("graph"), "div", "faint", "None.");
    return;
  }
  const { boxes, width, height } = layOut(graph.blocks);
  const whole = width + 90;
  const svg = draw($("graph"), "svg", { width: whole, height, viewBox: `${-whole / 2} 0 ${whole} ${height}` });
  svg.style.minWidth = `${whole * 0.7}px`; // any smaller, and it could not be read
  const head = draw(svg, "marker", { id: "head", markerWidth: 7, markerHeight: 6, refX: 7, refY: 3, orient: "auto" });
  draw(head, "path", { d: "M0 0 7 3 0 6Z", class: "head" });
  for (const box of boxes) {
    for (const next of box.successors.map((at) => boxes[at])) {
      const d = edgePath(box, next, width);
      draw(svg, "path", { d, class: next.rank > box.rank ? "edge" : "edge back", "marker-end": "url(#head)" });
    }
    const { x, y } = box;
    draw(svg, "rect", { x, y, width: box.width, height: box.height, rx: 5, class: box.reachable ? "" : "unreachable" });
    for (const [index, { node, text }] of box.lines.entries()) {
      const label = draw(svg, "text", { x: x + PAD, y: y + PAD + 12 + index * LINE });
      label.textContent = text;
      if (node) [node.label, label.onmouseenter] = [label, () => mark(node, "graph")];
    }
  }
}

function showGraphs(graphs) {
  for (const graph of graphs) add($("units"), "option", "", graph.node ? firstLine(view.nodes[graph.node], 36) : "top level");
  const sizes = graphs.map((graph) => graph.blocks.length);
  $("units").selectedIndex = sizes.indexOf(sizes.reduce((a, b) => Math.max(a, b), 0));
  $("units").hidden = !graphs.length;
  $("units").onchange = () => showGraph(graphs[$("units").selectedIndex]);
  $("units").onchange();
}

function readNodes(rows, index) {
  const nodes = [];
  for (const [number, field, type, values, line, column, endLine, endColumn] of rows) {
    const parent = nodes[number];
    const [from, to] = [index(line, column), index(endLine, endColumn)];
    // `children` leads from where a child starts to where it ends.
    nodes.push({ field, type, values, from, to, depth: parent ? parent.depth + 1 : 0, children: new Map() });
    if (from < to) parent?.children.set(from, to);
  }
  return nodes;
}

function spanOf(diagnostic) {
  const from = view.index(diagnostic.line, diagnostic.column);
  return { from, to: Math.max(from + 1, view.index(diagnostic.end_line, diagnostic.end_column)) };
}

function show(number) {
  const stage = stages.findLast((each, at) => at <= number && each.text !== undefined) ?? { text: "" };
  for (const id of ["source", "tree", "units", "diff"]) $(id).replaceChildren();
  for (const [at, button] of [...$("stages").children].entries()) button.ariaCurrent = at === number;
  const text = stage.text.replace(/^\uFEFF/, "");
  const index = indexer(text);
  view = { number, text, index, nodes: readNodes(stage.nodes ?? [], index), pieces: [] };
  showSource(number ? [] : diagnostics.flatMap((each) => Object.values(spanOf(each))));
  const note = stages[number].note ?? stage.note;
  if (note || !stage.nodes) add($("tree"), "div", "faint", note ?? "None.");
  showTree();
  showGraphs(stage.graphs ?? []);
  showDiff(stages[number]);
}

document.title = `${path} - irhost`;
$("path").textContent = path;
for (const [number, stage] of stages.entries()) {
  const button = add($("stages"), "button", stage.text === undefined ? "idle" : "", stage.name);
  if (stage.seconds !== undefined) add(button, "small", "", `${(stage.seconds * 1000).toFixed(2)} ms`);
  button.onclick = () => show(number);
}
for (const each of diagnostics) {
  const row = add($("diagnostics"), "div", "", `${each.file}${each.line ? `:${each.line}:${each.column}` : ""}: `);
  add(row, "b", each.level, `${each.level}: `);
  row.append(each.message);
  row.onclick = () => {
    if (view.number) show(0);
    if (each.file === path) mark(spanOf(each), "diagnostics");
  };
}
if (!diagnostics.length) add($("diagnostics"), "span", "faint", "None.");
show(0);
