// Replays the frames of one run. After the last comes the run's result.

const byId = (id) => document.getElementById(id);
const { n, frames, result, shown: states } = JSON.parse(byId("run").textContent);
const ENDINGS = {
  solved: "Solved",
  no_solution: "There is no solution",
  failed: "Failed: the search had nowhere left to go",
  node_limit: "Stopped at the node limit",
  timeout: "Stopped at the timeout",
};
const recorded = [...frames];
frames.push({
  board: result.board ?? frames.at(-1)?.board ?? Array(n).fill(null),
  event: (ENDINGS[result.status] ?? result.status) + (result.board && result.status !== "solved" ? ". This is its best board" : ""),
  nodes: result.nodes ?? 0,
  index: states,
});

let position = 0;
let picked = null;
let timer = null;
const cursors = drawCharts();

/** @type {() => ((frame: number) => void)[]} */
function drawCharts() {
  const [blue, green, orange] = ["var(--accent)", "#009e73", "#d55e00"];
  const chart = (title, curves, fromZero = true) => drawChart(byId("charts"), title, curves, fromZero);
  const over = (read, name = "", colour = blue) => ({ name, colour, values: frames.map(read) });
  const detail = (key) => (frame) => (frame.detail ?? recorded.at(-1).detail)[key];
  const charts = [chart("Conflicts", [over((frame) => conflicts(frame.board).length)])];
  const kind = recorded.at(-1)?.detail?.kind;
  if (kind === "temperature") charts.push(chart("Temperature", [over(detail("temperature"), "", orange)]));
  if (kind === "domains") charts.push(chart("Queens placed", [over((frame) => frame.board.filter((column) => column !== null).length)]));
  if (kind === "fitness") {
    const curves = [over(detail("best"), "best", green), over(detail("mean"), "mean"), over(detail("worst"), "worst", orange)];
    charts.push(chart("Fitness by generation", curves, false));
  }
  return charts;
}

/** What the whole board would score with a row's queen in each column. @type {(board: (number | null)[], row: number) => number[]} */
function scoresOfRow(board, row) {
  const without = conflicts(board).length - attackers(board, row, board[row]).length;
  return board.map((_, column) => without + attackers(board, row, column).length);
}

/** @type {(frame: object, before: (number | null)[] | undefined) => void} */
function drawBoard({ board, detail }, before) {
  const svg = byId("board");
  const margin = Math.max(0.5, n / 20);
  svg.setAttribute("viewBox", `${-margin} ${-margin} ${Math.max(n, 1) + margin} ${Math.max(n, 1) + margin}`);
  svg.replaceChildren();
  drawChequer(svg, n);
  for (let line = 0; line < n; line += Math.ceil(n / 24)) {
    add(svg, "text", { x: line + 0.5, y: -margin / 2, "font-size": margin / 2 }, letters(line));
    add(svg, "text", { x: -margin / 2, y: line + 0.5, "font-size": margin / 2 }, line + 1);
  }
  if (detail?.kind === "domains") {
    const open = detail.open.map((mask) => BigInt(`0x${mask}`));
    drawSquares(svg, n, "pruned", (row, column) => board[row] === null && !((open[row] >> BigInt(column)) & 1n));
  }
  board.forEach((column, row) => {
    if (!before || before[row] === column) return;
    if (before[row] !== null) add(svg, "circle", { class: "left", cx: before[row] + 0.5, cy: row + 0.5, r: 0.3 });
    if (column !== null) add(svg, "rect", { class: "moved", x: column + 0.05, y: row + 0.05, width: 0.9, height: 0.9 });
  });
  const isPicked = picked !== null && board[picked] !== null;
  for (const [a, b] of conflicts(board)) {
    const weight = !isPicked ? "" : [a, b].includes(picked) ? "strong" : "faint";
    add(svg, "line", { class: `attack ${weight}`, x1: board[a] + 0.5, y1: a + 0.5, x2: board[b] + 0.5, y2: b + 0.5 });
  }
  const threats = isPicked ? attackers(board, picked, board[picked]) : [];
  if (isPicked) {
    scoresOfRow(board, picked).forEach((score, column) => {
      if (column !== board[picked]) add(svg, "text", { class: "score", x: column + 0.5, y: picked + 0.5 }, score);
    });
  }
  board.forEach((column, row) => {
    if (column === null) return;
    add(svg, "path", { class: threats.includes(row) ? "queen threat" : "queen", d: CROWN, transform: `translate(${column} ${row})` });
    add(svg, "rect", { class: "target", x: column, y: row, width: 1, height: 1, "data-row": row });
  });
}

/** @type {(board: (number | null)[]) => void} */
function drawInspector(board) {
  const panel = byId("inspector");
  panel.replaceChildren();
  if (picked === null || board[picked] === null) {
    add(panel, "h2", {}, "Queens");
    add(panel, "p", { class: "hint" }, "Point at a queen to see what threatens it, and what its moves would score. A blue frame marks a queen that moved, and a red line an attack.");
    return;
  }
  const square = (row) => `${row + 1}${letters(board[row])}`;
  const threats = attackers(board, picked, board[picked]).map(square);
  add(panel, "h2", {}, `${square(picked)} is ${threats.length ? `threatened by ${threats.join(", ")}` : "not threatened"}`);
  const table = add(add(panel, "div"), "table");
  const scores = scoresOfRow(board, picked);
  const lines = {
    column: board.map((_, column) => letters(column)),
    global: scores,
    local: scores.map((score) => 2 * score),
    moved: board.map((_, column) => attackers(board, picked, column).length),
  };
  for (const [name, cells] of Object.entries(lines)) {
    const line = add(table, "tr", { "data-name": name });
    add(line, "th", {}, name);
    cells.forEach((cell, column) => add(line, "td", { class: column === board[picked] ? "own" : "" }, cell));
  }
}

/** @type {(detail: object | undefined) => void} */
function drawDetail(detail) {
  const panel = byId("detail");
  panel.replaceChildren();
  if (detail?.kind === "boards") {
    const part = detail.boards.length < detail.total ? `, the first ${detail.boards.length} shown` : "";
    add(panel, "h2", {}, `${detail.title}: ${shown(detail.total)} board${detail.total === 1 ? "" : "s"}${part}`);
    const boards = add(panel, "div", { class: "boards" });
    for (const board of detail.boards) drawThumbnail(boards, board);
  }
  if (detail?.kind === "fitness") add(panel, "h2", {}, `Generation ${shown(detail.generation)}`);
  if (detail?.kind === "domains") {
    add(panel, "h2", {}, `Backtracks: ${shown(detail.backtracks)}`);
    add(panel, "p", { class: "hint" }, "Shaded squares are pruned.");
  }
}

/** @type {(wanted: number) => void} */
function goTo(wanted) {
  position = Math.max(0, Math.min(frames.length - 1, wanted));
  const frame = frames[position];
  byId("slider").value = position;
  byId("event").textContent = `${frame.event}.`;
  byId("counters").textContent = `State ${shown(frame.index + 1)} of ${shown(states + 1)} · ${shown(frame.nodes)} nodes`;
  drawBoard(frame, frames[position - 1]?.board);
  drawInspector(frame.board);
  drawDetail(frame.detail);
  for (const moveCursor of cursors) moveCursor(position);
  if (position === frames.length - 1) pause();
}

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = "Play";
}

function playOrPause() {
  if (timer) return pause();
  if (position === frames.length - 1) goTo(0);
  // A short run plays slowly enough to follow, and a long one in about a minute.
  timer = setInterval(() => goTo(position + 1), Math.max(20, Math.min(600, 60000 / frames.length)));
  byId("play").textContent = "Pause";
}

/** @type {(wanted: number) => void} */
function jump(wanted) {
  pause();
  goTo(wanted);
}

/** @type {(row: number | null) => void} */
function pick(row) {
  if (row === picked) return;
  picked = row;
  goTo(position);
}

function switchTheme() {
  const style = document.documentElement.style;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

const actions = {
  first: () => jump(0),
  back: () => jump(position - 1),
  play: playOrPause,
  forward: () => jump(position + 1),
  last: () => jump(frames.length),
  theme: switchTheme,
};
const keys = {
  Home: actions.first,
  ArrowLeft: actions.back,
  " ": actions.play,
  ArrowRight: actions.forward,
  End: actions.last,
  t: actions.theme,
  ArrowDown: () => pick(n ? ((picked ?? -1) + 1) % n : null),
  ArrowUp: () => pick(n ? ((picked ?? 0) + n - 1) % n : null),
  Escape: () => pick(null),
};
for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
document.addEventListener("keydown", (event) => {
  if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  keys[event.key]();
});
// Otherwise the space bar would also press the button that was clicked last.
document.addEventListener("keyup", (event) => event.key === " " && event.preventDefault());
byId("slider").max = frames.length - 1;
byId("slider").addEventListener("input", (event) => jump(Number(event.target.value)));
for (const type of ["pointermove", "pointerdown"]) {
  byId("board").addEventListener(type, ({ target }) => pick(target.dataset.row ? Number(target.dataset.row) : null));
}
goTo(0);
