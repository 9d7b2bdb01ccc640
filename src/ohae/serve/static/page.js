import { WORDS } from "./words.js";

const TYPING_PAUSE_MS = 250;
const WATCH_MS = 15_000;
const CONTEXT_CHARACTERS = 20;
// The control that mends each of these problems.
const MENDED_BY = {
  no_column: "column", many_values: "column", no_comments: "column",
  no_sheet: "sheet", several_sheets: "sheet", wrong_encoding: "encoding",
};
const $ = (id) => document.getElementById(id);

// Handlers change this and call draw(). Whatever changes an input replaces `check` or `job`, whose request is aborted,
// and an answer is written only into the object that asked. So a result is never shown beside another input.
const state = {
  language: [new URLSearchParams(location.search).get("lang"), stored("lang"), navigator.language.slice(0, 2), "en"]
    .find((language) => Object.hasOwn(WORDS, language)),
  key: "",
  surface: "",
  about: null,
  problem: null,
  check: null,
  job: null,
};

function stored(name, value) {
  try {
    return value ? localStorage.setItem(name, value) : localStorage.getItem(name);
  } catch {
    return null; // The browser is set to keep nothing.
  }
}

// Rejects with a problem: { status, code, row, details }.
async function ask(path, query, options) {
  const headers = state.key ? { Authorization: `Bearer ${state.key}` } : {};
  const given = Object.entries({ surface: state.surface, ...query }).filter(([, value]) => value);
  const response = await fetch(`${path}?${new URLSearchParams(given)}`, { headers, ...options });
  if (response.ok) return response;
  const body = await response.json().catch(() => null);
  throw { ...body?.error, status: response.status };
}

function post(path, fields, signal) {
  return ask(path, {}, { method: "POST", body: JSON.stringify(fields), signal }).then((response) => response.json());
}

// Notices a new key, model, threshold or policy on the server.
async function refresh() {
  const { key, surface, about: before, problem: hadProblem } = state;
  const found = await ask("v1/about").then((response) => response.json()).then(
    (about) => ({ about, problem: null }),
    (problem) => ({ problem }),
  );
  if (key !== state.key || surface !== state.surface) return;
  const isSame = JSON.stringify(before) === JSON.stringify(found.about);
  if (isSame && !hadProblem && found.about) return;
  Object.assign(state, found);
  if (found.problem?.status === 400 && surface) return chooseSurface("");
  draw();
  const wasLocked = hadProblem?.status === 401;
  if (found.problem?.status === 401 && !wasLocked) $("key").focus();
  if (!found.about) return;
  if (wasLocked) $("comment").focus();
  if (wasLocked && state.job?.problem?.status === 401) triage();
  check();
}

async function check(pause = 0) {
  state.check?.stop.abort();
  const text = $("comment").value;
  const mine = (state.check = text.trim() ? { text, stop: new AbortController() } : null);
  draw();
  if (!mine) return;
  await new Promise((resolve) => setTimeout(resolve, pause));
  try {
    const answer = await post("v1/predict", { texts: [text], spans: true, mask: true }, mine.stop.signal);
    mine.prediction = answer.predictions[0];
    if (answer.model_version !== state.about.model_version) await refresh();
    if ($("appeal").open) appeal();
  } catch (problem) {
    mine.problem = problem;
    if (problem.status === 400 || problem.status === 401) refresh();
  }
  draw();
}

async function appeal() {
  const mine = state.check;
  if (!mine?.prediction?.flags.length || mine.note) return;
  try {
    mine.note = (await post("v1/appeal", { text: mine.text }, mine.stop.signal)).note;
  } catch (problem) {
    mine.problem = problem;
  }
  draw();
}

function take(files) {
  const [file] = files;
  if (!file) return;
  const last = state.job;
  const notice = files.length > 1 ? ["oneFile", file.name] : last?.working ? ["replaced", last.file.name] : null;
  // A mended copy of the last file keeps the choices that were made for it.
  triage({ file, notice, sheets: [], ...(last?.file.name !== file.name && { choices: { encoding: "utf-8" } }) });
}

async function triage(changes) {
  const { file, sheets, choices, stop, url } = state.job ?? {};
  stop?.abort();
  URL.revokeObjectURL(url);
  const mine = (state.job = { file, sheets, choices, ...changes, stop: new AbortController(), working: true });
  draw();
  try {
    if (mine.file.size > state.about.limits.file_bytes) throw { code: "large_file" };
    // A browser refuses to read a file that has been saved again since it was chosen.
    const body = await mine.file.arrayBuffer().catch(() => Promise.reject({ code: "changed" }));
    const query = { name: mine.file.name, language: state.language, ...mine.choices };
    const response = await ask("v1/triage/steps", query, { method: "POST", body, signal: mine.stop.signal });
    for await (const step of jsonLines(response)) {
      if (step.error) throw step.error;
      Object.assign(mine, step);
      draw();
    }
    if (!mine.result) throw { status: 0 };
    mine.url = URL.createObjectURL(new Blob([Uint8Array.from(atob(mine.result.workbook), (c) => c.charCodeAt(0))]));
    if (mine.result.model_version !== state.about.model_version) await refresh();
  } catch (problem) {
    if (!mine.stop.signal.aborted) mine.problem = problem;
    if (problem.status === 401) refresh();
  }
  mine.working = false;
  if (mine !== state.job) return;
  const focused = document.activeElement;
  draw();
  // Arrow keys change a list's choice at each press, so a list keeps the focus.
  if (focused === $("file") || focused === $("cancel")) {
    $(mine.url ? "download" : (MENDED_BY[mine.problem?.code] ?? "retry")).focus();
  }
}

async function* jsonLines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let read; !(read = await reader.read()).done; ) {
    const lines = read.value.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

function chooseSurface(surface) {
  state.surface = surface;
  check();
  if (state.job) triage();
  return refresh();
}

function draw() {
  const words = WORDS[state.language];
  const locked = state.problem?.status === 401;
  document.documentElement.lang = state.language;
  document.title = `${words.title} · ohae`;
  for (const element of document.querySelectorAll("[data-words]")) say(element, words[element.dataset.words]);
  for (const button of document.querySelectorAll(".languages button")) {
    button.setAttribute("aria-pressed", button.lang === state.language);
  }
  say($("server-problem"), locked && !state.key ? "" : explained(state.problem, words));
  $("unlock").hidden = !locked;
  $("tools").hidden = locked || !state.about;
  if (!state.about) return;
  const { model, model_version: version, surfaces, usual_surface: usual } = state.about;
  $("comment").placeholder = words.placeholder;
  say($("model"), `${words.model}: ${model} ${version} ·`);
  $("surfaces").hidden = !surfaces.length;
  offer($("surface"), surfaces, state.surface || usual, usual ? null : words.usualSurface);
  drawScores(words);
  drawCheck(words);
  drawJob(words);
}

// A screen reader announces a live region whenever it is written to, so it is written only on a change.
function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

// Replacing the options would close a list that is open, so that too happens only on a change.
function offer(select, names, chosen, placeholder) {
  const options = [...(placeholder ? [new Option(placeholder, "")] : []), ...names.map((name) => new Option(name, name))];
  const listed = (each) => JSON.stringify(Array.from(each, (option) => option.text));
  if (listed(options) !== listed(select.options)) select.replaceChildren(...options);
  select.value = names.includes(chosen) ? chosen : "";
}

function explained(problem, words) {
  if (!problem) return "";
  const { code, status = 0 } = problem;
  const said = typeof code === "string" ? (words.problems[code] ?? words.problems.unreadable) : (words.problems[status] ?? words.problems[500]);
  const sentence = typeof said === "string" ? said : said({ ...state.about?.limits, ...problem.details });
  return problem.row ? `${words.rows([problem.row])}: ${sentence}` : sentence;
}

function named(output) {
  if (state.language === "ko") return state.about.korean_names[output] ?? output;
  return output[0].toUpperCase() + output.slice(1).replaceAll("_", " ");
}

function drawVerdict(element, { action, flags }, words) {
  element.dataset.action = action;
  say(element, [words.actions[action], flags.map(named).join(", ")].filter(Boolean).join(" · "));
}

function drawScores(words) {
  const { thresholds, hide_thresholds: hiding, targets } = state.about;
  const { scores = {}, flags = [] } = state.check?.prediction ?? {};
  const row = (output) => {
    const item = $("score").content.firstElementChild.cloneNode(true);
    item.dataset.output = output;
    item.classList.toggle("flagged", flags.includes(output));
    item.title = words.levels(thresholds[output].toFixed(2), hiding[output]?.toFixed(2));
    item.style.setProperty("--score", scores[output] ?? 0);
    item.style.setProperty("--threshold", thresholds[output]);
    item.style.setProperty("--hide", hiding[output] ?? 1);
    item.querySelector("b").hidden = !(output in hiding);
    item.querySelector(".name").textContent = named(output);
    item.querySelector(".flag").textContent = flags.includes(output) ? words.flag : "";
    item.querySelector(".value").textContent = scores[output]?.toFixed(2) ?? "–";
    return item;
  };
  $("scores").replaceChildren(...Object.keys(thresholds).filter((output) => !targets.includes(output)).map(row));
  $("targets").replaceChildren(...targets.map(row));
  $("targets-title").hidden = $("targets").hidden = !targets.length;
}

function drawCheck(words) {
  const { prediction, problem, note = "" } = state.check ?? {};
  if (prediction) {
    drawVerdict($("verdict"), prediction, words);
  } else {
    delete $("verdict").dataset.action;
    say($("verdict"), state.check && !problem ? words.checking : "");
  }
  say($("check-problem"), explained(problem, words));
  $("reasons").hidden = !prediction?.spans.length;
  $("marked").replaceChildren(...(prediction ? marked(prediction) : []));
  const strongest = [...$("marked").children].sort((a, b) => b.dataset.score - a.dataset.score)[0];
  $("marked").scrollTop = strongest ? strongest.offsetTop - strongest.offsetHeight * 2 : 0;
  say($("masked"), prediction?.masked ?? "");
  $("appeal").hidden = !prediction?.flags.length;
  say($("note"), note);
}

// The text with its spans marked. Long stretches between them are left out, so that the marks are in view.
function marked({ text, spans }) {
  // Spans count characters, as Array.from does and a string's own indices do not. Two outputs' spans may overlap.
  const characters = Array.from(text);
  const cuts = [...new Set([0, ...spans.flatMap(({ start, end }) => [start, end]), characters.length])];
  return cuts.sort((a, b) => a - b).slice(1).map((to, before) => {
    const from = cuts[before];
    const piece = (start, end) => characters.slice(start, end).join("");
    const over = spans.filter(({ start, end }) => start <= from && to <= end);
    if (over.length) {
      const title = over.map(({ task }) => named(task)).join(", ");
      const mark = Object.assign(document.createElement("mark"), { title, textContent: piece(from, to) });
      mark.dataset.score = Math.max(...over.map(({ score }) => score));
      return mark;
    }
    const isShort = to - from <= 3 * CONTEXT_CHARACTERS;
    const head = from || !spans.length ? piece(from, from + CONTEXT_CHARACTERS).replace(/\s\S*$/, "") : "";
    const tail = to < characters.length || !spans.length ? piece(to - CONTEXT_CHARACTERS, to).replace(/^\S*\s/, "") : "";
    return (isShort ? piece(from, to) : `${head} … ${tail}`).replace(/\s+/g, " ");
  });
}

function drawJob(words) {
  const { job, about } = state;
  say($("file-name"), job?.file.name ?? words.drop);
  say($("file-limits"), words.fileLimits(about.limits));
  $("job").hidden = !job;
  if (!job) return;
  const { sheets, choices, working, problem, progress, url } = job;
  const result = url ? job.result : null;
  const isStale = Boolean(result) && result.model_version !== about.model_version;
  const titles = sheets.map(({ name }) => name).filter(Boolean);
  const shown = sheets.filter(({ name }) => !titles.includes(choices.sheet) || name === choices.sheet);
  const columns = [...new Set(shown.flatMap((sheet) => sheet.columns))];

  offer($("sheet"), titles, choices.sheet || result?.sheet, words.choose);
  offer($("column"), columns, choices.column || result?.column, words.choose);
  $("encoding").value = choices.encoding;
  $("sheets").hidden = titles.length < 2 && !choices.sheet;
  $("columns").hidden = !columns.length;
  $("encodings").hidden = /\.xls.$/i.test(job.file.name);
  for (const name of ["sheet", "column", "encoding"]) $(name).ariaInvalid = String(MENDED_BY[problem?.code] === name);

  // That no column has been chosen yet is nobody's mistake.
  const isAsking = problem?.code === "no_column" && !choices.column;
  const notices = [job.notice && words[job.notice[0]](job.notice[1]), isAsking && words.chooseColumn, isStale && words.stale];
  say($("file-notice"), notices.filter(Boolean).join(" "));
  say($("file-problem"), isAsking ? "" : explained(problem, words));
  const status = result ? words.summary(result) : working ? words.working(progress) : problem ? "" : words.cancelled;
  say($("file-status"), status);
  $("progress").hidden = $("cancel").hidden = !working;
  if (progress) $("progress").value = progress.done / progress.rows;
  else $("progress").removeAttribute("value");
  // The same bytes would fail again, so a problem with the file has no such button.
  $("retry").hidden = working || typeof problem?.code === "string" || (Boolean(result) && !isStale);
  $("download").hidden = !result || isStale;
  $("download").href = url ?? "";
  $("download").download = `${job.file.name.replace(/\.[^.]*$/, "")}-triage.xlsx`;
  drawResult(result ?? {}, words);
}

function drawResult({ warnings = [], worst = [] }, words) {
  const warning = ({ code, rows, count }) =>
    Object.assign(document.createElement("li"), { textContent: `${words.rows(rows, count)}: ${words.warnings[code]}` });
  const row = (found) => {
    const item = $("worst-row").content.firstElementChild.cloneNode(true);
    item.querySelector(".number").textContent = words.rows([found.row]);
    drawVerdict(item.querySelector(".verdict"), found, words);
    item.querySelector("p").append(...marked(found));
    return item;
  };
  $("warnings").replaceChildren(...warnings.map(warning));
  $("worst").replaceChildren(...worst.map(row));
  $("worst-rows").hidden = !worst.length;
}

function on(target, type, handler) {
  target.addEventListener(type, (event) => {
    if (type === "submit") event.preventDefault();
    handler(event);
  });
}

for (const button of document.querySelectorAll(".languages button")) {
  on(button, "click", () => {
    if (state.language === button.lang) return;
    state.language = button.lang;
    stored("lang", button.lang);
    history.replaceState(null, "", `?lang=${button.lang}`);
    if (state.job?.url || state.job?.working) triage(); // The sheet's headings are in the page's language.
    draw();
  });
}
on($("unlock"), "submit", () => {
  state.key = $("key").value.trim();
  refresh();
});
on($("surface"), "change", () => chooseSurface($("surface").value));

on($("comment"), "input", () => check(TYPING_PAUSE_MS));
on($("check"), "submit", () => check());
on($("appeal"), "toggle", () => $("appeal").open && appeal());
for (const button of $("examples").querySelectorAll("button")) {
  on(button, "click", () => {
    $("comment").value = button.value;
    check();
  });
}

on($("file"), "change", () => {
  take([...$("file").files]);
  $("file").value = ""; // Or choosing the same file again, once mended, would be no change.
});
for (const name of ["sheet", "column", "encoding"]) {
  on($(name), "change", () => triage({ choices: { ...state.job.choices, [name]: $(name).value } }));
}
on($("retry"), "click", () => triage());
on($("cancel"), "click", () => state.job.stop.abort());
// Anywhere on the page, since a file dropped beside the box would replace the page.
for (const type of ["dragover", "dragleave", "drop"]) {
  on(document, type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    $("drop").classList.toggle("over", type === "dragover");
    if (type !== "drop" || $("tools").hidden) return;
    take([...event.dataTransfer.files]);
    $("triage").scrollIntoView({ block: "start" });
  });
}

on(window, "focus", refresh);
setInterval(() => document.hidden || refresh(), WATCH_MS);
draw();
refresh();
