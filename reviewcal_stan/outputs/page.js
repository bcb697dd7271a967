// The table and its controls.
const PAGE = 200;
const [search, show, track, more] = ["search", "show", "track", "more"].map(byId);
const body = document.querySelector("#agenda tbody");
const perTrack = pools.some((pool) => known(pool.track));

const columns = [
  ["rank", "Rank", perTrack ? "number wide" : "number"],
  ["track_rank", "In track", perTrack ? "number" : "number wide"],
  ["paper", "Paper", ""],
  ["title", "Title", "wide"],
  ["track", "Track", "wide"],
  ["raw_mean", "Raw mean", "number wide", score],
  ["quality", "Quality", any("p_accept") ? "number wide" : "number", score],
  ["p_accept", "Chance", "number", (value, paper) => (paper.decided ? "" : percent(value))],
  ["result", hasLottery ? "Result" : "List", ""],
  ["status", hasLottery ? "Settled" : "Group", hasLottery ? "group wide" : "group"],
  ["reserve", "Reserve", "number"],
  ["cost", "Cost", "number wide", number],
  ["running", "Running cost", "number wide", number],
  ["review_priority", "Next review", "number wide"],
  ["flags", "Flags", "wide"],
].filter(([key]) => any(key) && (key !== "track_rank" || tracks.length));

// A label, who is kept, and the order that suits it.
const filters = [
  ["All papers", () => true],
  ["To discuss", (paper) => paper.status === "discuss"],
  ["Championed or disputed", (paper) => /champion|disagreement|outlier/.test(paper.flags)],
  ["Any flag", (paper) => known(paper.flags)],
  ["To accept", (paper) => paper.status === "accept"],
  ["To reject", (paper) => paper.status === "reject"],
  ["On the list", (paper) => paper.result === "in"],
  ["Already decided", (paper) => known(paper.decided)],
  ["Funded", (paper) => paper.result === "funded"],
  ["Not funded", (paper) => paper.result === "not funded"],
  ["In the lottery", (paper) => paper.lottery_group === "lottery"],
  ["Reserves, in order", (paper) => known(paper.reserve), "reserve"],
].filter(([, keep], at) => !at || papers.some(keep));

const tally = (list, keep) => list.filter(keep).length;
const spending = (list) => list.reduce((sum, paper) => sum + (paper.selected ? paper.cost : 0), 0);
const totals = [
  ["Papers", (pool) => pool.papers.length],
  ["Places", (pool) => pool.places],
  ["Decided in", (pool) => tally(pool.papers, (paper) => paper.decided === "accept")],
  ["Decided out", (pool) => tally(pool.papers, (paper) => paper.decided && paper.decided !== "accept")],
  ["Places left", (pool) => (known(pool.places) && !hasLottery ? pool.places - tally(pool.papers, (paper) => paper.decided === "accept") : null)],
  ["To discuss", (pool) => (any("group") && !hasLottery ? tally(pool.papers, (paper) => paper.status === "discuss") : null)],
  ...["Funded", "Not funded"].map((label) => [label, (pool) => (
    hasLottery && !pool.hidden ? tally(pool.papers, (paper) => paper.result === label.toLowerCase()) : null)]),
  ["Budget", (pool) => pool.budget],
  ["Spent", (pool) => (known(pool.budget) ? spending(pool.papers) : null)],
  ["Left", (pool) => (known(pool.budget) ? Math.abs(pool.budget - spending(pool.papers)) : null)],
].filter(([, count]) => pools.some((pool) => known(count(pool))));

function drawTracks() {
  const [head, rows] = ["thead tr", "tbody"].map((part) => document.querySelector("#tracks " + part));
  byId("tracks-box").hidden = !perTrack;
  add(head, "th", "Track");
  totals.forEach(([label]) => add(head, "th", label, "number"));
  for (const pool of perTrack ? pools : []) {
    pool.row = add(rows, "tr");
    add(pool.row, "td", pool.track);
    totals.forEach(([, count]) => add(pool.row, "td", known(count(pool)) ? number(count(pool)) : "", "number"));
  }
}

function across(className, after) {
  const row = add(body, "tr", "", className);
  after?.after(row);
  const cell = add(row, "td");
  cell.colSpan = columns.length;
  return add(cell, "div");
}

function toggle(row, paper) {
  const open = row.getAttribute("aria-expanded") === "true";
  row.setAttribute("aria-expanded", String(!open));
  if (open) return row.nextSibling.remove();
  const box = across("why", row);
  explanation(paper).filter(known).forEach((line) => add(box, "p", line));
}

let state = { track: 0, show: 0, search: "", key: "rank", sign: 1, ...history.state };
let [matching, shown, line] = [[], 0, null];

function showUpTo(end) {
  for (; shown < Math.min(end, matching.length); shown++) {
    const paper = matching[shown];
    if (shown === line?.at) across("cut").textContent = line.label;
    const row = add(body, "tr", "", `paper-row ${paper.status ?? ""} ${paper.selected ? "selected" : ""}`.replace("by ", ""));
    row.tabIndex = 0;
    row.paper = paper;
    for (const [key, , style, format] of columns) {
      const cell = add(row, "td", known(paper[key]) && format ? format(paper[key], paper) : paper[key], key + " " + style);
      if (key === "paper") cell.dataset.about = [paper.title, paper.track, paper.flags].filter(known).join(" · ");
    }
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

let charted = null;

function refresh(change) {
  state = { ...state, ...change };
  [track.selectedIndex, show.selectedIndex] = [state.track, state.show];
  if (search.value !== state.search) search.value = state.search;
  const name = tracks[state.track - 1];
  const view = state.track ? papers.filter((paper) => paper.track === name) : papers;
  const query = plain(state.search.trim());
  const [label, keep] = filters[state.show];
  const words = query.split(/\s+/);
  matching = view.filter((paper) => keep(paper) && words.every((word) => paper.text.includes(word)));
  matching.sort((first, second) => {
    const [a, b] = [first[state.key], second[state.key]];
    if (first.id === query || second.id === query) return (second.id === query) - (first.id === query);
    if (!known(a) || !known(b)) return known(b) - known(a);
    return state.sign * (typeof a === "number" ? a - b : collator.compare(a, b));
  });
  const pool = perTrack ? pools.find((each) => each.track === name) : pools[0];
  const byRank = ["rank", "track_rank"].includes(state.key) && state.sign > 0 && !query;
  line = pool?.drawn && byRank ? { at: matching.findLastIndex((paper) => paper.above) + 1, label: pool.line } : null;
  byId("hint").textContent = perTrack && !pool ? "Choose a track to see its cut." : "";
  byId("view").textContent = [state.track ? "Track " + name : tracks.length && "All tracks", label,
    query && `matching “${state.search.trim()}”`].filter(Boolean).join(" · ") + ".";
  byId("count").textContent = counts(view);
  document.querySelectorAll("#agenda th").forEach((heading, at) => {
    if (columns[at][0] === state.key) heading.setAttribute("aria-sort", state.sign > 0 ? "ascending" : "descending");
    else heading.removeAttribute("aria-sort");
  });
  shown = 0;
  body.replaceChildren();
  showUpTo(PAGE);
  byId("agenda-box").scrollTop = 0;
  if (charted !== state.track) {
    charted = state.track;
    pools.forEach((each) => each.row?.toggleAttribute("hidden", Boolean(state.track) && each !== pool));
    drawIntervals(view);
    drawRaw(view);
  }
  if (change) history.replaceState(state, "");
}

for (const [key, label, style] of columns) {
  const heading = add(document.querySelector("#agenda thead tr"), "th", "", style);
  add(heading, "button", label, "screen");
  heading.dataset.label = label; // browsers repeat a heading on each printed page only if it is plain
  heading.addEventListener("click", () => refresh({ key, sign: state.key === key ? -state.sign : 1 }));
}
filters.forEach(([label]) => add(show, "option", label));
["All tracks", ...tracks].forEach((label) => add(track, "option", label));
track.hidden = !tracks.length;
if (state.track > tracks.length || state.show >= filters.length) state = { ...state, track: 0, show: 0 };
search.addEventListener("input", () => refresh({ search: search.value }));
track.addEventListener("change", () => refresh({ track: track.selectedIndex }));
show.addEventListener("change", () => {
  const key = filters[show.selectedIndex][2] ?? (state.key === "reserve" ? "rank" : state.key);
  refresh({ show: show.selectedIndex, key, sign: key === state.key ? state.sign : 1 });
});
more.addEventListener("click", () => showUpTo(shown + PAGE));
for (const kind of ["click", "keydown"]) {
  body.addEventListener(kind, (event) => {
    const row = event.target.closest(".paper-row");
    if (!row || (kind === "keydown" && !["Enter", " "].includes(event.key))) return;
    event.preventDefault();
    toggle(row, row.paper);
  });
}
addEventListener("beforeprint", () => showUpTo(Infinity));
addEventListener("pageshow", () => {
  [track.selectedIndex, show.selectedIndex, search.value] = [state.track, state.show, state.search];
});
drawTracks();
refresh();
