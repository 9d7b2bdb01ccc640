import { WORDS } from "./words.js";

const TYPING_PAUSE_MS = 250;
const $ = (id) => document.getElementById(id);

// Handlers change this and call draw(), so a change of language redraws everything.
const state = {
  language: new URLSearchParams(location.search).get("lang") ?? navigator.language.slice(0, 2),
  key: "",
  about: null,
  prediction: null,
  file: null,
  sheet: null,
  working: false,
  problems: {},
};
if (!Object.hasOwn(WORDS, state.language)) state.language = "en";

// Resolves to { result } or { problem }, and never rejects.
async function ask(path, { read = "json", ...options } = {}) {
  try {
    const headers = state.key ? { Authorization: `Bearer ${state.key}` } : {};
    const response = await fetch(path, { headers, ...options });
    if (response.ok) return { result: await response[read]() };
    const body = await response.json().catch(() => null);
    return { problem: { status: response.status, detail: body?.error?.message } };
  } catch {
    return { problem: { status: 0 } };
  }
}

async function connect() {
  const { result, problem } = await ask("v1/about");
  const locked = problem?.status === 401;
  state.about = result;
  state.problems.server = locked && !state.key ? null : problem;
  $("unlock").hidden = !locked;
  draw();
  if (locked) $("key").focus();
  else if (state.key) $("comment").focus();
}

async function check() {
  const text = $("comment").value;
  const body = JSON.stringify({ texts: [text], spans: true, mask: true });
  const { result, problem } = await ask("v1/predict", { method: "POST", body });
  if (text !== $("comment").value) return; // A newer check is on its way.
  state.prediction = result?.predictions[0];
  state.problems.check = problem;
  draw();
}

async function triage(file) {
  if (!file || state.working) return;
  URL.revokeObjectURL(state.sheet);
  Object.assign(state, { file, sheet: null, working: true });
  state.problems.file = null;
  draw();
  const query = new URLSearchParams({ name: file.name, language: state.language, encoding: $("encoding").value });
  if ($("column").value.trim()) query.set("column", $("column").value.trim());
  const { result, problem } =
    file.size > state.about.limits.file_bytes
      ? { problem: { status: 413 } }
      : await ask(`v1/triage?${query}`, { method: "POST", body: file, read: "blob" });
  Object.assign(state, { sheet: result && URL.createObjectURL(result), working: false });
  state.problems.file = problem;
  draw();
  if (result && $("triage").contains(document.activeElement)) $("download").focus();
}

function draw() {
  const words = WORDS[state.language];
  document.documentElement.lang = state.language;
  document.title = `${words.title} · ohae`;
  for (const element of document.querySelectorAll("[data-words]")) say(element, words[element.dataset.words]);
  for (const button of document.querySelectorAll(".languages button")) {
    button.setAttribute("aria-pressed", button.lang === state.language);
  }
  for (const place of ["server", "check", "file"]) say($(`${place}-problem`), explained(state.problems[place], words));
  $("tools").hidden = !state.about;
  if (!state.about) return;
  $("comment").placeholder = words.placeholder;
  say($("model"), `${words.model}: ${state.about.model} ·`);
  drawScores(words);
  drawReasons(words);
  drawFile(words);
}

// A screen reader announces a live region whenever it is written to, so it is written only on a change.
function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function explained(problem, words) {
  if (!problem) return "";
  const summary = words.problems[problem.status] ?? words.problems[500];
  return [400, 413].includes(problem.status) && problem.detail ? `${summary} (${problem.detail})` : summary;
}

function drawScores(words) {
  const { thresholds, targets } = state.about;
  const { scores = {}, flags = [], score = null, action } = state.prediction ?? {};
  const row = (output) => {
    const item = $("score").content.firstElementChild.cloneNode(true);
    item.dataset.output = output;
    item.classList.toggle("flagged", flags.includes(output));
    item.title = `${words.threshold} ${thresholds[output].toFixed(2)}`;
    item.style.setProperty("--score", scores[output] ?? 0);
    item.style.setProperty("--threshold", thresholds[output]);
    item.querySelector(".name").textContent = words.outputs[output] ?? output;
    item.querySelector(".flag").textContent = flags.includes(output) ? words.flag : "";
    item.querySelector(".value").textContent = scores[output]?.toFixed(2) ?? "–";
    return item;
  };
  $("scores").replaceChildren(...Object.keys(thresholds).filter((output) => !targets.includes(output)).map(row));
  $("targets").replaceChildren(...targets.map(row));
  $("targets-title").hidden = $("targets").hidden = !targets.length;
  const needsReview = flags.length > 0 || action === "review";
  say($("verdict"), score === null ? "" : needsReview ? words.flagged : words.clear);
  $("verdict").classList.toggle("flagged", needsReview);
}

function drawReasons(words) {
  const { text = "", spans = [], masked = "" } = state.prediction ?? {};
  $("reasons").hidden = !spans.length;
  // Spans count characters, as Array.from does and a string's own indices do not. Two outputs' spans may overlap.
  const runs = [];
  Array.from(text).forEach((character, at) => {
    const outputs = spans.filter(({ start, end }) => start <= at && at < end).map(({ task }) => task);
    const title = outputs.map((output) => words.outputs[output] ?? output).join(", ");
    if (runs.at(-1)?.title === title) runs.at(-1).textContent += character;
    else runs.push({ title, textContent: character });
  });
  const drawn = (run) => (run.title ? Object.assign(document.createElement("mark"), run) : run.textContent);
  $("marked").replaceChildren(...runs.map(drawn));
  say($("masked"), masked);
}

function drawFile(words) {
  const { file_bytes: bytes, file_rows: rows } = state.about.limits;
  say($("file-name"), state.file?.name ?? words.drop);
  say($("file-limits"), words.fileLimits(bytes / 2 ** 20, rows.toLocaleString(state.language)));
  say($("file-status"), state.working ? words.working : state.sheet ? words.ready : "");
  $("drop").classList.toggle("working", state.working);
  $("retry").hidden = !state.problems.file;
  $("download").hidden = !state.sheet;
  if (state.sheet) {
    $("download").href = state.sheet;
    $("download").download = `${state.file.name.replace(/\.[^.]*$/, "")}-triage.xlsx`;
  }
}

function instead(target, type, handler) {
  target.addEventListener(type, (event) => {
    event.preventDefault();
    handler(event);
  });
}

for (const button of document.querySelectorAll(".languages button")) {
  button.addEventListener("click", () => {
    state.language = button.lang;
    history.replaceState(null, "", `?lang=${button.lang}`);
    draw();
  });
}
instead($("unlock"), "submit", () => {
  state.key = $("key").value.trim();
  connect();
});

let typing;
$("comment").addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(check, TYPING_PAUSE_MS);
});
instead($("check"), "submit", check);
for (const button of $("examples").querySelectorAll("button")) {
  button.addEventListener("click", () => {
    $("comment").value = button.value;
    check();
  });
}

$("file").addEventListener("change", () => {
  triage($("file").files[0]);
  $("file").value = ""; // Or choosing the same file again, once mended, would be no change.
});
instead($("triage"), "submit", () => triage(state.file));
// Anywhere on the page, since a file dropped beside the box would replace the page.
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    $("drop").classList.toggle("over", type === "dragover");
    if (type !== "drop" || !state.about) return;
    $("triage").scrollIntoView({ block: "nearest" });
    triage(event.dataTransfer.files[0]);
  });
}

draw();
connect();
