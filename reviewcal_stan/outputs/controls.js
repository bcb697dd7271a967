// A meeting's controls. The server records each decision, and sends the page again.
const POLL_MS = 1500;
const LOST = "The server does not answer this page. Run reviewcal meet again, and open the address that it prints.";
const token = new URLSearchParams(location.search).get("token");
const paperRows = () => [...body.querySelectorAll(".paper-row")];
const rowOf = (id) => paperRows().find((row) => row.paper.paper === id);
let [chosen, queue, trouble] = [null, Promise.resolve(), null];

function tell(lines, className = "") {
  byId("told").textContent = lines.join(" ");
  byId("told").className = className;
}

async function ask(path, query, options) {
  const answer = await fetch(`${path}?${new URLSearchParams({ token, ...query })}`, options).catch(() => null);
  if (answer?.ok) return answer;
  throw new Error(answer?.status === 409 ? await answer.text() : LOST);
}

// The chosen row, or else the first in sight, stays at its place on the screen.
function keepingThePlace(redraw) {
  const top = (element) => element.getBoundingClientRect().top;
  const [boxTop, hasFocus] = [top(box), body.contains(document.activeElement)];
  const inSight = paperRows().filter((row) => top(row) >= boxTop && top(row) < boxTop + box.clientHeight);
  const anchors = [...inSight.filter((row) => row.paper.paper === chosen), ...inSight]
    .map((row) => [row.paper.paper, top(row) - boxTop]);
  redraw();
  const [id, offset] = anchors.find(([each]) => rowOf(each)) ?? [];
  if (id) box.scrollTop += top(rowOf(id)) - top(box) - offset;
  scrollBy(0, top(box) - boxTop);
  if (hasFocus) rowOf(chosen)?.focus({ preventScroll: true });
}

async function renew() {
  const answer = await ask("/", { since: data.version });
  if (answer.status === 204) return;
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  keepingThePlace(() => {
    for (const part of page.querySelectorAll("[data-renewed]")) byId(part.id).replaceWith(part);
    load();
  });
}

// One request at a time, so that decisions reach the log in the order in which they were made.
function decide(paper, decision) {
  const form = new URLSearchParams({ paper: paper.paper, decision, note: byId("note").value });
  byId("note").value = "";
  pinned.set(paper.paper, sortedBy(paper));
  queue = queue.then(async () => {
    try {
      const { lines, warnings } = await (await ask("/record", {}, { method: "POST", body: form })).json();
      tell([...lines, ...warnings], warnings.length ? "notice" : "");
    } catch (error) {
      byId("note").value ||= form.get("note");
      return tell([`Not recorded: ${decision} ${paper.paper}.`, error.message], "notice failure");
    }
    await keepUp();
  });
}

async function keepUp() {
  try {
    await renew();
    if (byId("told").textContent === trouble) tell([]);
    trouble = null;
  } catch (error) {
    if (error.message !== trouble) tell([error.message], "notice failure");
    trouble = error.message;
  }
}

function poll() {
  queue = queue.then(keepUp).then(() => { setTimeout(poll, POLL_MS); });
}

function step(by) {
  const row = rowOf(chosen);
  if (!row || !body.contains(document.activeElement)) return (row ?? paperRows()[0])?.focus();
  if (row === paperRows().at(-1)) showUpTo(shown + PAGE);
  paperRows()[paperRows().indexOf(row) + by]?.focus();
}

body.addEventListener("focusin", (event) => { chosen = event.target.closest(".paper-row").paper.paper; });
body.addEventListener("click", (event) => {
  if (!event.target.matches(".decide button")) return;
  const row = event.target.closest(".paper-row");
  row.focus({ preventScroll: true });
  decide(row.paper, event.target.value);
});
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select")) return;
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (by) {
    event.preventDefault();
    step(by);
  } else if (!event.repeat && event.target.matches(".paper-row")) {
    const decision = data.decisions.find((each) => each.label[0] === event.key.toUpperCase())?.value;
    const { paper } = event.target;
    // An undo may come before the page knows of the decision.
    if (decision && (decision !== "reopen" || paper.decided || pinned.has(paper.paper))) decide(paper, decision);
  }
});
for (const kind of ["pointerenter", "focus"]) {
  byId("projector").addEventListener(kind, () => {
    const view = { ...(state.track && { track: state.track }), ...(state.show === "To discuss" && { only: "discuss" }) };
    byId("projector").href = "/projector?" + new URLSearchParams({ token, ...view });
  });
}
byId("projector").href = "/projector?" + new URLSearchParams({ token });
setTimeout(poll, POLL_MS);
