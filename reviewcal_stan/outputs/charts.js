// The charts, drawn from the rows in view.
const WIDTH = 480;
const MOST_POINTS = 2000;
const MOST_POOLS = 30;

function shape(parent, tag, attributes, text) {
  const element = add(parent, tag, text);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function figure(id, wanted) {
  byId(id).hidden = !wanted;
  const box = byId(id).querySelector("div");
  box.replaceChildren();
  return wanted ? box : null;
}

function canvas(box, height, label) {
  const svg = box.appendChild(byId("canvas").content.firstElementChild.cloneNode());
  svg.setAttribute("viewBox", `0 0 ${WIDTH} ${height}`);
  svg.setAttribute("aria-label", label);
  return svg;
}

// Draws an axis that holds the values, and returns where a value lies along it.
function axis(svg, values, [from, to], at, label, upright) {
  let [low, high] = [Math.min(...values), Math.max(...values)];
  const margin = (high - low) * 0.04 || 1;
  [low, high] = [upright && low === 0 ? 0 : low - margin, high + margin];
  const place = (value) => from + ((to - from) * (value - low)) / (high - low);
  const decade = 10 ** Math.floor(Math.log10((high - low) / 6));
  const step = [1, 2, 5, 10].map((n) => n * decade).find((each) => (high - low) / each <= 7);
  for (let n = Math.ceil(low / step); n * step <= high; n++) {
    const where = upright ? { x: at - 5, y: place(n * step) + 4, class: "end" } : { x: place(n * step), y: at + 15 };
    shape(svg, "text", where, String(Number((n * step).toPrecision(12))));
  }
  const middle = (from + to) / 2;
  shape(svg, "path", { class: "axis", d: upright ? `M${at} ${from}V${to}` : `M${from} ${at}H${to}` });
  shape(svg, "text", upright ? { transform: `translate(11 ${middle}) rotate(-90)` } : { x: middle, y: at + 32 }, label);
  return place;
}

// A figure with a chart for each pool that has papers in view, by rank.
function byPool(id, view, draw) {
  const shown = new Set(view);
  const groups = (pools.length ? pools : [{ papers }])
    .map((pool) => [pool, pool.papers.filter((paper) => shown.has(paper))]).filter(([, own]) => own.length);
  const box = figure(id, groups.length);
  byId(id).classList.toggle("several", groups.length > 1);
  if (groups.length > MOST_POOLS) return add(box, "p", "Choose a track to see this.");
  for (const [pool, own] of groups) draw(box, pool, own, groups.length > 1);
}

function drawIntervals(box, pool, own, isOneOfMany) {
  const [size, cut] = [isOneOfMany ? 10 : 20, own.filter((paper) => paper.above).length];
  const start = Math.max(0, Math.min(cut - size / 2, own.length - size));
  const rows = own.slice(start, start + size);
  const svg = canvas(box, 17 * rows.length + 62, "Intervals of quality");
  const y = (row) => 28 + 17 * row;
  if (known(pool.track)) shape(svg, "text", { x: (150 + WIDTH) / 2, y: 14, class: "title" }, "Track " + pool.track);
  const values = rows.flatMap((paper) => [paper.quality_low, paper.quality_high, paper.raw_mean]);
  const x = axis(svg, values, [150, WIDTH - 8], y(rows.length) - 4, `Quality (${data.lower_is_better ? "lower" : "higher"} is better)`);
  if (rows.some((paper) => known(paper.p_accept))) shape(svg, "text", { x: 142, y: 14, class: "end" }, "Chance");
  rows.forEach((paper, row) => {
    const mark = shape(svg, "g", { class: "mark " + (paper.group ?? (paper.selected ? "accept" : "reject")) });
    shape(svg, "text", { x: 100, y: y(row) + 4, class: "end" }, paper.paper.length > 14 ? paper.paper.slice(0, 13) + "…" : paper.paper);
    if (known(paper.p_accept)) shape(svg, "text", { x: 142, y: y(row) + 4, class: "end" }, percent(paper.p_accept));
    shape(mark, "path", { d: `M${x(paper.quality_low)} ${y(row)}H${x(paper.quality_high)}` });
    shape(mark, "circle", { cx: x(paper.quality), cy: y(row), r: 3 });
    shape(svg, "text", { x: x(paper.raw_mean), y: y(row) + 4 }, "×");
  });
  if (pools.length) shape(svg, "path", { class: "cut", d: `M0 ${y(cut - start) - 8.5}H${WIDTH}` });
}

// Each paper's place in its pool by this rank. Those that are tied share the middle of their places.
function placesBy(key, rated) {
  const [first, last] = [new Map(), new Map()];
  rated.map((paper) => paper[key]).sort((a, b) => a - b).forEach((rank, at) => {
    if (!first.has(rank)) first.set(rank, at + 1);
    last.set(rank, at + 1);
  });
  return (paper) => (first.get(paper[key]) + last.get(paper[key])) / 2;
}

function drawMoves(box, pool, own) {
  const rated = pool.papers.filter((paper) => paper.n_reviews);
  const [raw, calibrated, ends] = [placesBy("raw_rank", rated), placesBy("rank", rated), [1, rated.length]];
  const svg = canvas(box, 390, "Raw rank against calibrated rank");
  if (known(pool.track)) shape(svg, "text", { x: WIDTH / 2, y: 14, class: "title" }, "Track " + pool.track);
  const [x, y] = [axis(svg, ends, [52, WIDTH - 8], 352, "Rank by raw mean"), axis(svg, ends, [22, 352], 52, "Calibrated rank", true)];
  shape(svg, "path", { class: "axis", d: `M${x(1)} ${y(1)}L${x(rated.length)} ${y(rated.length)}` });
  if (pools.length) {
    const cut = tally(rated, (paper) => paper.above) + 0.5;
    shape(svg, "path", { class: "cut", d: `M52 ${y(cut)}H${WIDTH - 8}` + (known(pool.places) ? `M${x(cut)} 22V352` : "") });
    shape(svg, "text", { x: WIDTH - 8, y: y(cut) - 5, class: "end" }, "The cut");
  }
  const everyNth = Math.ceil(own.length / MOST_POINTS);
  for (const paper of [...own.filter((each, at) => !each.moved && at % everyNth === 0), ...own.filter((each) => each.moved)]) {
    const kind = !paper.moved ? "point" : `moved ${paper.moved > 0 ? "accept" : "discuss"}${Math.abs(paper.moved) < 1 ? " tied" : ""}`;
    const r = own.length > 500 ? 2.5 : paper.moved ? 5 : 3.5;
    const point = shape(svg, "circle", { class: kind, cx: x(raw(paper)), cy: y(calibrated(paper)), r });
    add(point, "title", [paper.paper, paper.title].filter(known).join(": "));
    point.addEventListener("click", () => reveal(paper.paper));
  }
}

function drawCounts(id, label, unit) {
  const chart = data.charts[id];
  const box = figure(id, chart);
  if (!box) return;
  const gap = Math.min(...chart.at.slice(1).map((value, i) => value - chart.at[i]));
  const svg = canvas(box, 300, label);
  const x = axis(svg, [chart.at[0] - gap / 2, chart.at.at(-1) + gap / 2], [60, WIDTH - 8], 262, label);
  const y = axis(svg, [0, ...chart.count, ...(chart.high ?? [])], [262, 8], 60, unit, true);
  chart.at.forEach((value, i) => {
    const [left, right] = [x(value - 0.43 * gap), x(value + 0.43 * gap)];
    shape(svg, "rect", { x: left, y: y(chart.count[i]), width: right - left, height: y(0) - y(chart.count[i]) });
    if (!chart.expected) return;
    const mark = shape(svg, "g", { class: "mark discuss" });
    shape(mark, "path", { d: `M${x(value)} ${y(chart.low[i])}V${y(chart.high[i])}` });
    shape(mark, "circle", { cx: x(value), cy: y(chart.expected[i]), r: 3 });
  });
}

function drawCharts(view) {
  byPool("moves", view.filter((paper) => paper.n_reviews), drawMoves);
  byPool("intervals", view.filter((paper) => known(paper.quality_low)), drawIntervals);
  drawCounts("biases", `Estimated bias (generous to the ${data.lower_is_better ? "left" : "right"})`, "Reviewers");
  drawCounts("scores", "Score", "Reviews");
}
