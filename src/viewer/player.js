// Replays the frames of one run. After the last comes the run's result.

const byId = (id) => document.getElementById(id);
const { facts, frames: recorded } = JSON.parse(byId("run").textContent);
const { n, states, result } = facts;
const blocked = new Set(facts.blocked.map(String));
const frames = [...recorded, resultFrame()];
const keptSolutions = recorded.filter((frame) => frame.is_solution);

let position = 0;
let picked = null;
let isPinned = false;
let timer = null;
const cursors = drawCharts(byId("charts"), frames);

/** @type {() => object} */
function resultFrame() {
  const last = recorded.at(-1) ?? { board: Array(n).fill(null), restarts: 0, solutions: 0 };
  const board = result.board ?? last.board;
  const isLastBoard = String(board) === String(last.board);
  let about = "";
  if (result.board && last.solutions > 1) about = " This is the first solution.";
  else if (result.board && conflicts(board).length > 0) {
    about = isLastBoard ? " This is the best board of the run." : " The view jumps to the best board of the run, which is not the last one.";
  } else if (result.board && !isLastBoard) about = " The view jumps to the solution.";
  const detail = isLastBoard && last.detail ? { ...last.detail, backtracks: result.backtracks, blamed: null } : null;
  return { ...last, board, detail, caption: result.reason + about, nodes: result.nodes ?? 0, index: states, is_fresh: true, is_solution: false };
}

/** The board from which one move led to this frame's, if there is one. @type {(frame: object, previous?: object) => (number | null)[] | null} */
function origin(frame, previous) {
  if (!previous || frame.is_fresh || frame.index !== previous.index + 1 || frame.restarts !== previous.restarts) return null;
  if (frame.detail?.kind === "domains") return previous.board;
  const changes = frame.board.filter((column, row) => column !== previous.board[row]).length;
  // A swap moves two queens. Anything more is another board.
  return changes > 2 ? null : previous.board;
}

/** @type {(frame: object, previous?: object) => string} */
function caption(frame, previous) {
  if (frame.caption) return frame.caption;
  const restart = previous && frame.restarts > previous.restarts ? "The search has started again. " : "";
  const gap = previous ? frame.index - previous.index : 1;
  // The last state of annealing is where it stopped, and no move.
  const areMoves = !restart && frame !== recorded.at(-1) && ["temperature", "forbidden"].includes(frame.detail?.kind);
  const later = gap > 1 ? `${counted(gap, areMoves ? "move" : "state")} later: ` : "";
  const event = later ? frame.event[0].toLowerCase() + frame.event.slice(1) : frame.event;
  return [`${restart}${later}${event}.`, frame.remark, skippedSolutions(frame)].filter(Boolean).join(" ");
}

/** A thinned page lacks some solutions. @type {(frame: object) => string} */
function skippedSolutions(frame) {
  const skipped = frame.solutions - 1 - (keptSolutions[keptSolutions.indexOf(frame) - 1]?.solutions ?? 0);
  return frame.is_solution && skipped > 0 ? `This page skips the ${skipped === 1 ? "solution" : counted(skipped, "solution")} before it.` : "";
}

/** @type {(frame: object) => string} */
function counters(frame) {
  const parts = [frame.caption ? "The result" : `State ${shown(frame.index + 1)} of ${shown(states)}`, counted(frame.nodes, "node")];
  if (frames.at(-1).solutions > 0) parts.push(`${counted(frame.solutions, "solution")} found so far`);
  if (frame.restarts > 0) parts.push(counted(frame.restarts, "restart"));
  if (!frame.board.includes(null)) parts.push(counted(conflicts(frame.board).length, "conflict"));
  return parts.join(" · ");
}

/** @type {(wanted: number) => void} */
function goTo(wanted) {
  position = Math.max(0, Math.min(frames.length - 1, wanted));
  const [frame, previous] = [frames[position], frames[position - 1]];
  byId("slider").value = position;
  byId("event").textContent = caption(frame, previous);
  byId("counters").textContent = counters(frame);
  drawBoard(byId("board"), frame, origin(frame, previous), facts, picked);
  drawLegend(byId("legend"), byId("board"));
  drawInspector(byId("inspector"), frame.board, picked, isPinned, facts.scoring);
  drawDetail(byId("detail"), frame.detail, facts);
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

function jumpToNextSolution() {
  const next = frames.findIndex((frame, place) => frame.is_solution && place > position);
  jump(next >= 0 ? next : frames.findIndex((frame) => frame.is_solution));
}

/** @type {(row: number | null, pins: boolean) => void} */
function pick(row, pins) {
  if (row === picked && pins === isPinned) return;
  picked = row;
  isPinned = pins && row !== null;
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
  solution: jumpToNextSolution,
  theme: switchTheme,
};
const keys = {
  Home: actions.first,
  ArrowLeft: actions.back,
  " ": actions.play,
  ArrowRight: actions.forward,
  End: actions.last,
  t: actions.theme,
  ArrowDown: () => pick(n ? ((picked ?? -1) + 1) % n : null, true),
  ArrowUp: () => pick(n ? ((picked ?? 0) + n - 1) % n : null, true),
  Escape: () => pick(null, false),
};
for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
document.addEventListener("keydown", (event) => {
  const opensTerms = event.key === " " && event.target.matches("summary");
  if (!keys[event.key] || opensTerms || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  keys[event.key]();
});

// Some browsers press the button that has the focus when Space goes up.
document.addEventListener("keyup", (event) => event.key === " " && event.target.matches("button") && event.preventDefault());

/** The row of the queen under the pointer. Her shape may be drawn anew during a click, so this goes by the place. @type {(event: MouseEvent) => number | null} */
function rowUnder({ clientX, clientY }) {
  const point = new DOMPoint(clientX, clientY).matrixTransform(byId("board").getScreenCTM().inverse());
  const row = Math.floor(point.y);
  return frames[position].board[row] === Math.floor(point.x) ? row : null;
}
// Leaving a queen keeps her picked, so that the pointer can reach her table. A swipe picks nothing.
byId("board").addEventListener("pointermove", (event) => {
  byId("board").style.cursor = rowUnder(event) === null ? "" : "pointer";
  if (!isPinned && event.pointerType !== "touch" && rowUnder(event) !== null) pick(rowUnder(event), false);
});
let pressed = null;
byId("board").addEventListener("pointerdown", (event) => (pressed = rowUnder(event)));
byId("board").addEventListener("click", () => pick(isPinned && pressed === picked ? null : pressed, true));
byId("slider").max = frames.length - 1;
byId("slider").addEventListener("input", (event) => jump(Number(event.target.value)));
byId("solution").hidden = frames.at(-1).solutions < 2;
if (keptSolutions.length < frames.at(-1).solutions) byId("solution").textContent = "Skip to a later solution";
goTo(0);
