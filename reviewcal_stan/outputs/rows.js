"use strict";
// The papers, and how their values read. Every value enters the page through textContent.
let data, papers, pools, tracks, perTrack, hasLottery;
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
  hasLottery = any("lottery_result");
  papers.forEach(describePaper);
  pools.forEach(describePool);
}

function describePaper(paper) {
  pools[paper.pool]?.papers.push(paper);
  paper.id = plain(paper.paper);
  paper.text = plain([paper.paper, paper.title, paper.flags].join(" "));
  paper.result = known(paper.selected) ? (paper.selected ? "in" : "out") : null;
  paper.status = paper.group;
  if (known(paper.lottery_result)) {
    paper.result = paper.lottery_result;
    paper.status = known(paper.draw) ? "by lot" : "by rank"; // once lots are drawn, nothing is left to discuss
  }
  if (paper.decided) paper.status = data.decisions.find((each) => each.state === paper.decided).done;
}

function describePool(pool) {
  let spent = 0;
  for (const paper of pool.papers) if (paper.selected && known(paper.cost)) paper.running = spent += paper.cost;
  pool.papers.filter((paper) => known(paper.lottery_order) && !paper.selected && !paper.decided)
    .sort((a, b) => a.lottery_order - b.lottery_order).forEach((paper, at) => { paper.reserve = at + 1; });
  // Without the list, the line shows only where the chances fall below even. Under a budget there is
  // no such place, since a cheap paper has a better chance than a costly one above it.
  if (pool.hidden && any("p_accept") && !any("cost")) {
    const last = pool.papers.findLastIndex((paper) => !paper.decided && paper.p_accept >= 0.5);
    pool.papers.forEach((paper, at) => { paper.above = at <= last; });
  }
  pool.line = pool.hidden ? "Chances fall below 50% here" : hasLottery ? "The funding line" : "The cut";
  pool.drawn = pool.papers.some((paper) => known(paper.above));
}

function explanation(paper) {
  const lines = [[paper.title, paper.track && "Track " + paper.track].filter(known).join(" · ")];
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
  if (known(paper.draw)) {
    lines.push(`It ${paper.draw} in the lottery${known(paper.odds) ? ", where its chance was " + percent(paper.odds) : ""}.`);
  }
  return lines;
}
