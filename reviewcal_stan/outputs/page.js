// The table and its controls.
const [search, show, track, more, box] = ["search", "show", "track", "more", "agenda-box"].map(byId);
const body = document.querySelector("#agenda tbody");
const isLive = document.querySelector("main.live") !== null;
const PAGE = isLive ? 100 : 200;

// Who is kept, and the order that suits it.
const FILTERS = {
  "All papers": [() => true],
  "Undecided": [(paper) => pools.length && (!paper.decided || paper.reason === "OFFERED")],
  "To discuss": [(paper) => paper.status === "discuss"],
  "Championed or disputed": [(paper) => /champion|disagreement|outlier/.test(paper.flags)],
  "Any flag": [(paper) => known(paper.flags)],
  "To accept": [(paper) => paper.status === "accept"],
  "To reject": [(paper) => paper.status === "reject"],
  "On the list": [(paper) => paper.selected],
  "Already decided": [(paper) => known(paper.decided)],
  "Not funded": [(paper) => paper.result === "not funded"],
  "In the lottery": [(paper) => known(paper.draw)],
  "Reserves, in order": [(paper) => known(paper.reserve), "reserve"],
};

const LIST = "On the list";
const ALL = { track: "", show: "All papers", search: "" };

let state;
let [columns, matching, shown, line] = [[], [], 0, null];
const opened = new Set();
// In a meeting, a paper stays where it was until the view is changed, so that the agenda holds still.
const pinned = new Map();
const paperRows = () => [...body.querySelectorAll(".paper-row")];
const rowOf = (id) => paperRows().find((row) => row.paper.paper === id);

function wantedColumns() {
  const crowdedOut = ["running", "review_priority", perTrack ? "rank" : "track_rank", any("cost") && "raw_mean"]; // by the buttons
  if (!pools.length) for (const paper of papers) paper.interval = paper.quality_low;
  return [
    ["rank", "Rank", perTrack ? "number wide" : "number"],
    ["track_rank", "In track", perTrack ? "number" : "number wide"],
    ["paper", "Paper", ""],
    ["title", "Title", "wide"],
    ["track", "Track", "wide"],
    ["raw_mean", "Raw mean", "number wide", score],
    ["quality", "Quality", any("p_accept") || hasLottery ? "number wide" : "number", score],
    ["interval", "90% interval", "number", (low, paper) => `${score(low)} to ${score(paper.quality_high)}`],
    ["p_accept", "Chance", "number", percent],
    ["odds", "Odds", "number wide", percent],
    ["result", hasLottery ? "Result" : "List", ""],
    ["status", hasLottery ? "Why" : "Status", "group", (status, paper) => (status === paper.group ? "to " + status : status)],
    ["decided_as", "As", ""],
    ["reserve", "Reserve", "number"],
    ["cost", "Cost", "number", number],
    ["running", "Running cost", "number wide", number],
    ["review_priority", "Next review", "number wide"],
    ["flags", "Flags", "wide"],
  ].filter(([key]) => any(key) && !(isLive && crowdedOut.includes(key)) && (key !== "track_rank" || tracks.length));
}

function drawHeadings() {
  const row = document.querySelector("#agenda thead tr");
  row.replaceChildren();
  for (const [key, label, style] of columns) {
    const heading = add(row, "th", "", style);
    add(heading, "button", label, "screen");
    heading.dataset.label = label; // browsers repeat a heading on each printed page only if it is plain
    heading.addEventListener("click", () => change({ key, sign: state.key === key ? -state.sign : 1 }));
  }
  if (isLive) add(row, "th", "Decide", "decide screen");
}

function across(className, after) {
  const row = add(body, "tr", "", className);
  after?.after(row);
  const cell = add(row, "td");
  cell.colSpan = columns.length + isLive;
  return add(cell, "div");
}

function setOpen(row, isOpen) {
  row.setAttribute("aria-expanded", String(isOpen));
  opened[isOpen ? "add" : "delete"](row.paper.paper);
  if (!isOpen) return row.nextSibling.remove();
  const why = across("why", row);
  why.closest("tr").paper = row.paper;
  why.closest("tr").classList.toggle("screen", row.matches(".stale"));
  explanation(row.paper).filter(known).forEach((text) => add(why, "p", text));
  if (isLive) drawNotes(why, row.paper.paper);
}

function reveal(id) {
  if (!matching.includes(paperOf(id))) change({ ...ALL, track: state.track });
  showUpTo(matching.indexOf(paperOf(id)) + 1);
  if (!opened.has(id)) setOpen(rowOf(id), true);
  rowOf(id).scrollIntoView({ block: "center" });
  rowOf(id).focus({ preventScroll: true });
}

function drawRow(paper) {
  const row = add(body, "tr", "", `paper-row ${paper.decided ? "decided " : ""}${paper.group ?? ""}`);
  row.classList.toggle("selected", Boolean(paper.selected));
  row.classList.toggle("stale", !paper.isWanted);
  // In a meeting, Tab reaches only the chosen row, so that passing through the table chooses no other.
  row.tabIndex = !isLive || paper.paper === (chosen ?? matching[0].paper) ? 0 : -1;
  row.paper = paper;
  row.dataset.about = [paper.title, paper.track, paper.flags].filter(known).join(" · ");
  for (const [key, , style, format] of columns) {
    add(row, "td", known(paper[key]) && format ? format(paper[key], paper) : paper[key], key + " " + style);
  }
  if (isLive) drawButtons(row, paper);
  if (opened.has(paper.paper)) setOpen(row, true);
}

function showUpTo(end) {
  for (; shown < Math.min(end, matching.length); shown++) {
    if (shown === line?.at) across("cut").textContent = line.label;
    drawRow(matching[shown]);
    if (shown + 1 === matching.length && line?.at === matching.length) across("cut").textContent = line.label;
  }
  more.hidden = shown === matching.length;
  more.textContent = `Show the next ${number(Math.min(PAGE, matching.length - shown))}`;
}

function counts(view) {
  const wanted = tally(view, (paper) => paper.isWanted);
  const kinds = [["to discuss", FILTERS["To discuss"][0]], ["on the list", FILTERS[LIST][0]]];
  const parts = kinds.map(([label, keep]) => [tally(view, keep), label]).filter(([count]) => count);
  return `${wanted < view.length ? number(wanted) + " of " : ""}${number(view.length)} papers.` +
    (parts.length ? ` ${state.track ? "In this track" : "In all"}: ${parts.map(([n, label]) => `${number(n)} ${label}`).join(", ")}.` : "");
}

const inTrack = () => papers.filter((paper) => !state.track || paper.track === state.track);
const sortedBy = (paper) => (pinned.has(paper.paper) ? pinned.get(paper.paper) : paper[state.key]);

function drawTable(length, isNewView) {
  const [view, query, [keep]] = [inTrack(), plain(state.search.trim()), FILTERS[state.show]];
  const words = query.split(/\s+/);
  const isFound = (paper) => words.every((word) => paper.text.includes(word));
  for (const paper of view) paper.isWanted = keep(paper) && isFound(paper);
  matching = view.filter((paper) => paper.isWanted || pinned.has(paper.paper));
  document.body.classList.toggle("filtered", view.some((paper) => !paper.isWanted));
  matching.sort((first, second) => {
    const [a, b] = [sortedBy(first), sortedBy(second)];
    if (first.id === query || second.id === query) return (second.id === query) - (first.id === query);
    if (!known(a) || !known(b)) return known(b) - known(a);
    return state.sign * (typeof a === "number" ? a - b : collator.compare(a, b));
  });
  const pool = perTrack ? pools.find((each) => each.track === state.track) : pools[0];
  const byRank = ["rank", "track_rank"].includes(state.key) && state.sign > 0 && !query;
  line = pool && byRank && matching.length ? { at: matching.findLastIndex((paper) => paper.above) + 1, label: pool.line } : null;
  byId("hint").textContent = perTrack && !pool ? "Choose a track to see its cut." : "";
  byId("view").textContent = [state.track ? "Track " + state.track : tracks.length && "All tracks", state.show,
    query && `matching “${state.search.trim()}”`].filter(Boolean).join(" · ") + ".";
  byId("count").textContent = counts(view);
  const missed = query ? tally(papers, isFound) - tally(matching, isFound) : 0;
  byId("elsewhere").hidden = !missed;
  byId("elsewhere").textContent = `Show ${number(missed)} more found in other tracks or filters`;
  columns.forEach(([key], at) => {
    const heading = document.querySelectorAll("#agenda th")[at];
    if (key === state.key) heading.setAttribute("aria-sort", state.sign > 0 ? "ascending" : "descending");
    else heading.removeAttribute("aria-sort");
  });
  if (isLive) onDrawn(isNewView);
  shown = 0;
  body.replaceChildren();
  showUpTo(length);
}

function showState() {
  [track.value, show.value] = [state.track, state.show];
  if (search.value !== state.search) search.value = state.search;
}

function change(parts) {
  state = { ...state, ...parts };
  history.replaceState(state, "");
  pinned.clear();
  opened.clear();
  showState();
  drawTable(PAGE, true);
  box.scrollTop = 0;
  if ("track" in parts) drawTrack();
}

function drawTrack() {
  drawTotals(state.track);
  if (isLive) setTimeout(() => drawCharts(inTrack()), 250); // so that a decision shows first
  else drawCharts(inTrack());
}

// Draws everything from the data, at first and whenever a meeting renews it.
function load() {
  readRows();
  state ??= { ...ALL, ...(data.is_final && { show: LIST }), key: "rank", sign: 1, ...history.state };
  columns = wantedColumns();
  if (!tracks.includes(state.track)) state.track = "";
  if (!(state.show in FILTERS)) state.show = ALL.show;
  const offered = Object.keys(FILTERS).filter((label) => label === state.show || papers.some(FILTERS[label][0]));
  show.replaceChildren(...offered.map((label) => new Option(label, label)));
  track.replaceChildren(new Option("All tracks", ""), ...tracks.map((name) => new Option(name, name)));
  track.hidden = !tracks.length;
  showState();
  drawHeadings();
  drawTable(Math.max(shown, PAGE));
  drawTrack();
}

search.addEventListener("input", () => change({ search: search.value }));
track.addEventListener("change", () => change({ track: track.value }));
show.addEventListener("change", () => {
  const key = FILTERS[show.value][1] ?? (state.key === "reserve" ? "rank" : state.key);
  change({ show: show.value, key, sign: key === state.key ? state.sign : 1 });
});
byId("elsewhere").addEventListener("click", () => change({ track: "", show: "All papers" }));
more.addEventListener("click", () => showUpTo(shown + PAGE));
for (const kind of ["click", "keydown"]) {
  body.addEventListener(kind, (event) => {
    const row = event.target.closest(".paper-row");
    if (!row || event.target.closest(".decide") || (kind === "keydown" && !["Enter", " "].includes(event.key))) return;
    event.preventDefault();
    setOpen(row, !opened.has(row.paper.paper));
  });
}
addEventListener("beforeprint", () => showUpTo(Infinity));
addEventListener("pageshow", showState);
