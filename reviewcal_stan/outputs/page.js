// The table and its controls.
const [search, show, track, more, box] = ["search", "show", "track", "more", "agenda-box"].map(byId);
const body = document.querySelector("#agenda tbody");
const isLive = document.querySelector("main.live") !== null;
const PAGE = isLive ? 100 : 200;

// Who is kept, and the order that suits it.
const FILTERS = {
  "All papers": [() => true],
  "To discuss": [(paper) => paper.status === "discuss"],
  "Championed or disputed": [(paper) => /champion|disagreement|outlier/.test(paper.flags)],
  "Any flag": [(paper) => known(paper.flags)],
  "To accept": [(paper) => paper.status === "accept"],
  "To reject": [(paper) => paper.status === "reject"],
  "On the list": [(paper) => paper.result === "in"],
  "Already decided": [(paper) => known(paper.decided)],
  "Funded": [(paper) => paper.result === "funded"],
  "Not funded": [(paper) => paper.result === "not funded"],
  "In the lottery": [(paper) => known(paper.draw)],
  "Reserves, in order": [(paper) => known(paper.reserve), "reserve"],
};

let state = { track: "", show: "All papers", search: "", key: "rank", sign: 1, ...history.state };
let [columns, matching, shown, line] = [[], [], 0, null];
const opened = new Set();
// A paper just decided stays where it was until the view is changed, so that a slip can be undone.
const pinned = new Map();

function wantedColumns() {
  const hasChances = any("p_accept");
  if (!pools.length) for (const paper of papers) paper.interval = paper.quality_low;
  return [
    ["rank", "Rank", perTrack ? "number wide" : "number"],
    ["track_rank", "In track", perTrack ? "number" : "number wide"],
    ["paper", "Paper", ""],
    ["title", "Title", "wide"],
    ["track", "Track", "wide"],
    ["raw_mean", "Raw mean", "number wide", score],
    ["quality", "Quality", hasChances ? "number wide" : "number", score],
    ["interval", "90% interval", "number", (low, paper) => `${score(low)} to ${score(paper.quality_high)}`],
    ["p_accept", "Chance", "number", (value, paper) => (paper.decided ? "" : percent(value))],
    ["result", hasLottery ? "Result" : "List", ""],
    ["status", hasLottery ? "Settled" : "Group", hasLottery && !any("decided") ? "group wide" : "group"],
    ["reserve", "Reserve", "number"],
    ["cost", "Cost", "number", number],
    ["running", "Running cost", "number wide", number],
    ["review_priority", "Next review", "number wide"],
    ["flags", "Flags", "wide"],
  ].filter(([key]) => any(key) && !(isLive && ["running", "review_priority"].includes(key)) && (key !== "track_rank" || tracks.length));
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
  explanation(row.paper).filter(known).forEach((text) => add(why, "p", text));
}

function drawRow(paper) {
  const row = add(body, "tr", "", `paper-row ${paper.status ?? ""} ${paper.selected ? "selected" : ""}`.replace("by ", ""));
  row.tabIndex = 0;
  row.paper = paper;
  for (const [key, , style, format] of columns) {
    const cell = add(row, "td", known(paper[key]) && format ? format(paper[key], paper) : paper[key], key + " " + style);
    if (key === "paper") cell.dataset.about = [paper.title, paper.track, paper.flags].filter(known).join(" · ");
  }
  if (isLive) {
    const cell = add(row, "td", "", "decide screen");
    for (const { value, label } of data.decisions) {
      const disabled = value === "reopen" && !paper.decided;
      Object.assign(add(cell, "button", label), { value, disabled, tabIndex: -1 });
    }
  }
  if (opened.has(paper.paper)) setOpen(row, true);
}

function showUpTo(end) {
  for (; shown < Math.min(end, matching.length); shown++) {
    if (shown === line?.at) across("cut").textContent = line.label;
    drawRow(matching[shown]);
    if (shown + 1 === matching.length && line?.at === matching.length) across("cut").textContent = line.label;
  }
  more.hidden = shown === matching.length;
  more.textContent = `Show more (${number(shown)} of ${number(matching.length)} shown)`;
}

function counts(view) {
  const parts = [`${number(matching.length)} of ${number(view.length)} papers`];
  const words = [["to discuss", "status", "discuss"], ["on the list", "result", "in"],
    ["funded", "result", "funded"], ["not funded", "result", "not funded"]];
  for (const [label, key, value] of words) {
    const count = tally(view, (paper) => paper[key] === value);
    if (count) parts.push(`${number(count)} ${label}`);
  }
  return `${parts[0]} shown.` + (parts.length > 1 ? ` ${state.track ? "In this track" : "In all"}: ${parts.slice(1).join(", ")}.` : "");
}

const inTrack = () => papers.filter((paper) => !state.track || paper.track === state.track);
const sortedBy = (paper) => (pinned.has(paper.paper) ? pinned.get(paper.paper) : paper[state.key]);

function drawTable(length) {
  const [view, query, [keep]] = [inTrack(), plain(state.search.trim()), FILTERS[state.show]];
  const words = query.split(/\s+/);
  const isFound = (paper) => words.every((word) => paper.text.includes(word));
  matching = view.filter((paper) => pinned.has(paper.paper) || (keep(paper) && isFound(paper)));
  matching.sort((first, second) => {
    const [a, b] = [sortedBy(first), sortedBy(second)];
    if (first.id === query || second.id === query) return (second.id === query) - (first.id === query);
    if (!known(a) || !known(b)) return known(b) - known(a);
    return state.sign * (typeof a === "number" ? a - b : collator.compare(a, b));
  });
  const pool = perTrack ? pools.find((each) => each.track === state.track) : pools[0];
  const byRank = ["rank", "track_rank"].includes(state.key) && state.sign > 0 && !query;
  line = pool?.drawn && byRank ? { at: matching.findLastIndex((paper) => paper.above) + 1, label: pool.line } : null;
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
  drawTable(PAGE);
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
  columns = wantedColumns();
  if (!tracks.includes(state.track)) state.track = "";
  if (!(state.show in FILTERS)) state.show = "All papers";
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
