"use strict";
// The papers, and how their values read. Every value enters the page through textContent.
let data, papers, papersById, pools, tracks, perTrack, hasLottery;
const paperOf = (id) => papersById.get(id);
const byId = (id) => document.getElementById(id);

const known = (value) => value !== null && value !== undefined && value !== "";
const any = (key) => papers.some((paper) => known(paper[key]));
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase()
  .replace(/[øłđßæœı]/g, (letter) => ({ ø: "o", ł: "l", đ: "d", ß: "ss", æ: "ae", œ: "oe", ı: "i" })[letter]);
const score = (value) => value.toFixed(data.digits);
const move = (value) => (value < 0 ? "−" : "+") + score(Math.abs(value));
const number = new Intl.NumberFormat("en", { maximumFractionDigits: 2 }).format;
const percent = (value) => (value > 0.995 ? ">99%" : value < 0.005 ? "<1%" : Math.round(100 * value) + "%");
const collator = new Intl.Collator("en", { numeric: true });
const tally = (list, keep) => list.filter(keep).length;

function add(parent, tag, text, className) {
  const element = parent.appendChild(document.createElementNS(parent.namespaceURI, tag));
  if (known(text)) element.textContent = text;
  if (className) element.setAttribute("class", className);
  return element;
}

function readRows() {
  data = JSON.parse(byId("data").textContent);
  papers = data.rows.map((row) => Object.fromEntries(data.columns.map((name, i) => [name, row[i]])));
  pools = data.pools.map((pool) => ({ ...pool, papers: [] }));
  tracks = [...new Set(papers.map((paper) => paper.track).filter(known))].sort(collator.compare);
  perTrack = pools.some((pool) => known(pool.track));
  hasLottery = pools.some((pool) => pool.has_draw);
  papersById = new Map(papers.map((paper) => [paper.paper, paper]));
  papers.forEach(describePaper);
  pools.forEach(describePool);
}

function describePaper(paper) {
  pools[paper.pool]?.papers.push(paper);
  paper.id = plain(paper.paper);
  paper.text = plain([paper.paper, paper.title, paper.flags].join(" "));
  paper.result = known(paper.selected) ? (paper.selected ? "in" : "out") : null;
  paper.status = paper.group;
  const hasDraw = pools[paper.pool]?.has_draw;
  if (hasDraw) { // once lots are drawn, nothing is left to discuss, and the chance that counts is the draw's
    Object.assign(paper, { result: paper.selected ? "funded" : "not funded", p_accept: null, review_priority: null, group: null });
  }
  if (hasDraw || paper.decided) paper.status = data.reasons[paper.reason][0];
  if (paper.decided) paper.p_accept = null;
}

function describePool(pool) {
  let spent = 0;
  for (const paper of pool.papers) if (paper.selected && known(paper.cost)) paper.running = spent += paper.cost;
  const isBegun = pool.papers.some((paper) => paper.decided);
  pool.line = (pool.has_draw ? "The funding line" : "The cut") + (isBegun ? ", before any decision" : "");
}

function explanation(paper) {
  const lines = [[paper.title, paper.track && "Track " + paper.track].filter(known).join(" · ")];
  if (paper.odds > 0) lines.push(`It entered the lottery with odds of ${percent(paper.odds)}, and ${paper.draw} the draw.`);
  if (known(paper.reason)) lines.push(data.reasons[paper.reason][1]);
  if (!paper.n_reviews) return [...lines, "No review, so no estimate."];
  lines.push(`Scores: ${paper.scores}. By raw mean it ranks ${paper.raw_rank}; calibrated, ${paper.rank}.`);
  lines.push(known(paper.bias)
    ? `Raw mean ${score(paper.raw_mean)}, ${move(paper.bias)} for its reviewers' biases, ` +
      `${move(paper.weighting)} for ${data.weighting}, ` +
      `${move(paper.shrinkage)} towards the average paper: quality ${score(paper.quality)}.`
    : `Raw mean ${score(paper.raw_mean)}: quality ${score(paper.quality)}. The move is not broken down.`);
  if (known(paper.quality_low)) {
    const ranks = known(paper.rank_low) ? `, and its rank between ${paper.rank_low} and ${paper.rank_high}` : "";
    lines.push(`Its quality is probably (90%) between ${score(paper.quality_low)} and ${score(paper.quality_high)}${ranks}.`);
  }
  return lines;
}
