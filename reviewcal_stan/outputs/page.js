"use strict";
// The agenda. Every value enters the page through textContent, so that it stays text.
const PAGE = 200;
const data = JSON.parse(document.getElementById("data").textContent);
const papers = data.rows.map((row) => Object.fromEntries(data.columns.map((name, i) => [name, row[i]])));
const [search, show, more, count] = ["search", "show", "more", "count"].map((id) => document.getElementById(id));
const body = document.querySelector("#agenda tbody");

const known = (value) => value !== null && value !== undefined && value !== "";
const score = (value) => value.toFixed(data.digits);
const move = (value) => (Number(score(value)) < 0 ? "−" : "+") + score(Math.abs(value));
function percent(value, paper) {
  if (paper.decided) return "decided";
  return value > 0.995 ? ">99%" : value < 0.005 ? "<1%" : Math.round(100 * value) + "%";
}

const columns = [
  ["rank", "Rank", "number"],
  ["paper", "Paper", ""],
  ["title", "Title", "wide"],
  ["track", "Track", "wide"],
  ["raw_mean", "Raw mean", "number wide", score],
  ["quality", "Quality", papers.some((paper) => paper.group) ? "number wide" : "number", score],
  ["p_accept", "p_accept", "number", percent],
  ["group", "Group", ""],
  ["lottery_group", "Lottery", "wide"],
  ["lottery_result", "Result", ""],
  ["review_priority", "Next review", "number wide"],
  ["flags", "Flags", ""],
].filter(([key]) => papers.some((paper) => known(paper[key])));

const filters = [
  ["All papers", () => true],
  ["To discuss", (paper) => paper.group === "discuss"],
  ["Championed or disputed", (paper) => /champion|disagreement|outlier/.test(paper.flags)],
  ["Any flag", (paper) => known(paper.flags)],
  ["To accept", (paper) => paper.group === "accept"],
  ["To reject", (paper) => paper.group === "reject"],
  ["In the lottery", (paper) => paper.lottery_group === "lottery"],
].filter(([, keep]) => papers.some(keep));

function add(parent, tag, text, className) {
  const element = parent.appendChild(document.createElement(tag));
  if (known(text)) element.textContent = text;
  if (className) element.className = className;
  return element;
}

function explanation(paper) {
  const lines = [[paper.title, paper.track && "Track " + paper.track].filter(known).join(" · ")];
  if (!paper.n_reviews) return [...lines, "No review, so no estimate."];
  lines.push(`Scores: ${paper.scores}. By raw mean it ranks ${paper.raw_rank}; calibrated, ${paper.rank}.`);
  lines.push(known(paper.bias)
    ? `Raw mean ${score(paper.raw_mean)}, ${move(paper.bias)} for its reviewers' biases, ` +
      `${move(paper.weighting)} for weighting the more precise reviews, ` +
      `${move(paper.shrinkage)} towards the average paper: quality ${score(paper.quality)}.`
    : "With one review, the move is not broken down.");
  if (known(paper.quality_low)) {
    lines.push(`90% intervals: quality ${score(paper.quality_low)} to ${score(paper.quality_high)}, ` +
      `rank ${paper.rank_low} to ${paper.rank_high}.`);
  }
  if (paper.lottery_group === "lottery") {
    lines.push(`Its chance in the lottery was ${Math.round(100 * paper.lottery_chance)}%.`);
  }
  return lines;
}

function toggle(row, paper) {
  const open = row.getAttribute("aria-expanded") === "true";
  row.setAttribute("aria-expanded", String(!open));
  if (open) return row.nextSibling.remove();
  const why = add(body, "tr", "", "why");
  const cell = add(why, "td");
  cell.colSpan = columns.length;
  const box = add(cell, "div");
  explanation(paper).filter(known).forEach((line) => add(box, "p", line));
  row.after(why);
}

let matching = [];
let shown = 0;

function showMore() {
  for (const paper of matching.slice(shown, shown + PAGE)) {
    const row = add(body, "tr", "", "paper-row " + paper.group);
    row.tabIndex = 0;
    for (const [key, , style, format] of columns) {
      const value = paper[key];
      add(row, "td", known(value) && format ? format(value, paper) : value, key + " " + style);
    }
    row.addEventListener("click", () => toggle(row, paper));
    row.addEventListener("keydown", (event) => event.key === "Enter" && toggle(row, paper));
  }
  shown = Math.min(shown + PAGE, matching.length);
  more.hidden = shown === matching.length;
  count.textContent = `${matching.length} of ${papers.length} papers` + (more.hidden ? "" : `; the first ${shown} shown`);
}

function refresh() {
  const words = search.value.toLowerCase().split(/\s+/);
  const keep = filters[show.selectedIndex][1];
  matching = papers.filter((paper) => keep(paper) && words.every((word) => paper.text.includes(word)));
  shown = 0;
  body.replaceChildren();
  showMore();
}

const collator = new Intl.Collator("en", { numeric: true });

function sortBy(heading, key) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.children) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  papers.sort((first, second) => {
    const [a, b] = [first[key], second[key]];
    if (!known(a) || !known(b)) return known(b) - known(a);
    return sign * (typeof a === "number" ? a - b : collator.compare(a, b));
  });
  refresh();
}

for (const paper of papers) {
  paper.text = [paper.paper, paper.title, paper.track, paper.group, paper.flags].join(" ").toLowerCase();
}
for (const [key, label, style] of columns) {
  const heading = add(document.querySelector("#agenda thead tr"), "th", "", style);
  if (key === "rank") heading.setAttribute("aria-sort", "ascending");
  add(heading, "button", label);
  heading.addEventListener("click", () => sortBy(heading, key));
}
filters.forEach(([label]) => add(show, "option", label));
search.addEventListener("input", refresh);
show.addEventListener("change", refresh);
more.addEventListener("click", showMore);
refresh();
