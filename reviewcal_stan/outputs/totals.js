// The places and the money: a row for each track that has its own, or one for all.
const counted = (keep) => (pool) => tally(pool.papers, keep);
const isAccepted = (paper) => paper.decided === "accept";
const isWaiting = (paper) => paper.decided === "waitlisted";
const spending = (keep) => (pool) => pool.papers.reduce((sum, paper) => sum + (keep(paper) ? paper.cost : 0), 0);

function totals(shown) {
  const [hasPlaces, hasBudget] = ["places", "budget"].map((key) => shown.some((pool) => known(pool[key])));
  return [
    ["Papers", true, (pool) => pool.papers.length],
    ["Places", hasPlaces, (pool) => pool.places],
    ["Accepted", true, counted(isAccepted)],
    ["Waitlisted", papers.some(isWaiting), counted(isWaiting)],
    ["Decided out", true, counted((paper) => paper.decided && !isAccepted(paper) && !isWaiting(paper))],
    ["Places left", hasPlaces, (pool) => pool.places - counted(isAccepted)(pool)],
    ["Undecided", true, counted((paper) => !paper.decided)],
    ["To discuss", any("group"), counted((paper) => paper.status === "discuss")],
    ["In the lottery", hasLottery, counted((paper) => known(paper.draw))],
    ["Drawn", hasLottery, counted((paper) => paper.draw === "won")],
    ["Funded", hasLottery, counted((paper) => paper.selected)],
    ["Budget", hasBudget, (pool) => pool.budget],
    ["Committed", hasBudget, spending(isAccepted)],
    ["Proposed", hasBudget, spending((paper) => paper.selected && !isAccepted(paper))],
    ["Free", hasBudget, (pool) => Math.max(0, pool.budget - spending((paper) => paper.selected)(pool))],
  ].filter(([, isWanted]) => isWanted);
}

function drawTotals(track) {
  const [head, rows] = ["thead tr", "tbody"].map((part) => document.querySelector("#tracks " + part));
  const shown = pools.filter((pool) => !perTrack || !track || pool.track === track);
  const counts = totals(shown);
  byId("tracks-box").hidden = !shown.length;
  head.replaceChildren();
  rows.replaceChildren();
  if (perTrack) add(head, "th", "Track");
  for (const [label] of counts) add(head, "th", label, "number");
  for (const pool of shown) {
    const row = add(rows, "tr");
    if (perTrack) add(row, "td", pool.track);
    for (const [label, , count] of counts) add(row, "td", number(count(pool)), "number").dataset.label = label;
  }
}
