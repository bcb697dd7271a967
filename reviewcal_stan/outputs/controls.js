// A meeting's controls. The server records each decision, and sends the page again.
const POLL_MS = 700;
const dialog = byId("dialog");
// What each paper's state will be, while its decision is on its way.
const expected = new Map();
const stateOf = (id) => expected.get(id) ?? paperOf(id).decided ?? "";
let [chosen, trouble, sentView, clicks, justDecided] = [null, null, null, null, null];

function tell(lines, className = "") {
  byId("told").textContent = lines.join(" ");
  byId("told").className = className;
}

// The chosen row, or else the first in sight, stays at its place on the screen, and so does the focus.
function keepingThePlace(redraw) {
  const top = (element) => element.getBoundingClientRect().top;
  const [boxTop, focused] = [top(box), body.contains(document.activeElement) && document.activeElement];
  const inSight = paperRows().filter((row) => top(row) >= boxTop && top(row) < boxTop + box.clientHeight);
  const anchors = [...inSight.filter((row) => row.paper.paper === chosen), ...inSight]
    .map((row) => [row.paper.paper, top(row) - boxTop]);
  redraw();
  const [id, offset] = anchors.find(([each]) => rowOf(each)) ?? [];
  if (id) box.scrollTop += top(rowOf(id)) - top(box) - offset;
  scrollBy(0, top(box) - boxTop);
  if (focused) (focused.isConnected ? focused : rowOf(chosen))?.focus({ preventScroll: true });
}

// The rows in view keep their places, unless the meeting has taken a large step.
async function renew(afresh) {
  const answer = await ask("/", { since: data.version });
  if (answer.status === 204) return;
  const [page, wasFinal] = [new DOMParser().parseFromString(await answer.text(), "text/html"), data.is_final];
  if (afresh) pinned.clear();
  else for (const paper of matching) pinned.set(paper.paper, sortedBy(paper));
  keepingThePlace(() => {
    for (const part of page.querySelectorAll("[data-renewed]")) byId(part.id).replaceWith(part);
    load();
  });
  if (data.is_final !== wasFinal && (data.is_final || afresh)) change({ ...ALL, show: data.is_final ? LIST : ALL.show });
  if (data.is_final && !wasFinal) scrollTo(0, 0);
}

async function keepUp(afresh) {
  try {
    await renew(afresh);
    if (byId("told").textContent === trouble) tell([]);
    trouble = null;
  } catch (error) {
    if (error.message !== trouble) tell([error.message], "notice failure");
    trouble = error.message;
  }
}

// Returns whether it was recorded.
async function send(path, sent, what, afresh) {
  try {
    const { lines, warnings } = await (await ask(path, {}, sent)).json();
    tell([...lines, ...warnings], warnings.length ? "notice" : "");
  } catch (error) {
    tell([`Not recorded: ${what}.`, error.message], "notice failure");
    return false;
  }
  await keepUp(afresh);
  return true;
}

// Cancel has the focus, so that no stray key agrees.
function confirmed(lines, label) {
  byId("question").replaceChildren();
  for (const line of lines) add(byId("question"), "p", line);
  Object.assign(byId("agree"), { textContent: label, hidden: !label });
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((answer) => { dialog.onclose = () => answer(dialog.returnValue === "agree"); });
}

async function decide(id, decision) {
  const [was, now] = [stateOf(id), data.decisions[decision]];
  const name = decision === "accept" ? fieldsOf(id).name.value.trim() : "";
  if (now.state === was && !name) return false;
  const isChange = was && paperOf(id).reason !== "OFFERED";
  const question = `Paper ${id} is already ${paperOf(id).status}. Change that to ${now.done}${name && " as " + name}?`;
  if (isChange && !(await confirmed([question], "Change it"))) return false;
  const note = takeNote(id);
  expected.set(id, now.state);
  justDecided = id;
  inTurn(async () => {
    if (await send("/record", { paper: id, decision, name, note, was }, `${decision} ${id}`)) {
      fieldsOf(id).name.value = "";
    } else {
      justDecided = null;
      restoreNote(id, note);
      choose(id);
    }
    expected.delete(id);
  });
  return true;
}

// One paper goes back a step. With no paper, the last action does, however many papers it decided.
function undo(id) {
  inTurn(async () => {
    const { papers: last, time } = data.last;
    const sent = id ? { paper: id, decision: "undo", was: stateOf(id) } : { decision: "undo", time };
    const one = id ?? (last.length === 1 ? last[0] : null);
    if ((await send("/record", sent, "undo", !one)) && one) choose(one);
  });
}

// The key takes back unasked only the decision that was just made here.
async function undoByKey(id) {
  await queue;
  const { papers: last } = data.last;
  const earlier = id && paperOf(id).decided && !last.includes(id) ? id : null;
  const which = earlier ? [earlier] : last;
  const question = `Take back the last decision on ${which.length > 1 ? number(which.length) + " papers" : "paper " + which[0]}?`;
  const isOwn = which.length === 1 && which[0] === justDecided;
  justDecided = null;
  if (which.length && (isOwn || (await confirmed([question], "Undo")))) undo(earlier);
}

async function settle(step) {
  drafts().forEach(saveNote);
  const asked = { step, waitlist: step === "rest" ? byId("waitlist").value || 0 : 0 };
  await queue;
  const plan = await ask("/settle", asked).then((answer) => answer.json(), (error) => tell([error.message], "notice failure"));
  if (plan && (await confirmed(plan.lines, plan.mark && "Settle them"))) {
    inTurn(() => send("/settle", { ...asked, mark: plan.mark }, "settle " + step, true));
  }
}

function choose(id) {
  const at = matching.findIndex((paper) => paper.paper === id);
  showUpTo(at + 1);
  rowOf(id)?.focus();
}

function step(by) {
  const at = matching.findIndex((paper) => paper.paper === chosen);
  const next = matching[at < 0 || !body.contains(document.activeElement) ? Math.max(at, 0) : at + by];
  if (next) choose(next.paper);
}

// On to the next paper in view that is undecided, and round to any that was passed.
function goOn(id) {
  const at = matching.findIndex((paper) => paper.paper === id);
  const next = [...matching.slice(at + 1), ...matching.slice(0, at)].find((paper) => !stateOf(paper.paper));
  if (next) choose(next.paper);
}

// If the clicker has moved the room, the chosen row goes with it, so that a key decides what is shown.
async function withTheRoom(sent) {
  const { paper, moves } = await ask("/room", {}, sent).then((answer) => answer.json(), () => ({ moves: clicks }));
  const hasMoved = (clicks !== null || sent.move) && moves !== clicks && !("paper" in sent);
  if (hasMoved && (keys.pending || dialog.open || document.activeElement.matches(".why input"))) return;
  clicks = moves;
  if (!hasMoved || !paperOf(paper)) return;
  if (!matching.includes(paperOf(paper))) {
    pinned.set(paper, sortedBy(paperOf(paper)));
    drawTable(shown);
  }
  choose(paper);
}

const tellTheRoom = (sent) => inTurn(() => withTheRoom(sent));

function onDrawn(isNewView) {
  const view = { agenda: matching.map((paper) => paper.paper), view: byId("view").textContent };
  if (isNewView && !view.agenda.includes(chosen)) chosen = null;
  if (isNewView || JSON.stringify(view) !== sentView) tellTheRoom({ ...view, ...(isNewView && { paper: chosen ?? view.agenda[0] ?? "" }) });
  sentView = JSON.stringify(view);
  const last = data.last.papers;
  byId("undo").textContent = "Undo" + (last.length > 1 ? ` (${number(last.length)} papers)` : last.length ? ` (${last[0]})` : "");
  byId("undo").disabled = !last.length;
}

function drawButtons(row, paper) {
  const cell = add(row, "td", "", "decide screen");
  for (const value of Object.values(KEYS)) {
    const label = value[0].toUpperCase() + value.slice(1);
    Object.assign(add(cell, "button", label), { value, disabled: value === "undo" && !paper.decided, tabIndex: -1 });
  }
}

const keys = new LoneKeys(
  async (key, id, mayGoOn) => {
    if (KEYS[key] === "undo") return undoByKey(id);
    const isFirst = id && !stateOf(id);
    if (id && (await decide(id, KEYS[key])) && isFirst && mayGoOn) goOn(id);
  },
  (text, id) => id && openNote(id, text.toLowerCase() === "n" ? "" : text),
  (key, id) => rowOf(id)?.querySelectorAll(".decide button").forEach((button) => button.classList.toggle("pressed", button.value === KEYS[key])),
);

body.addEventListener("focusin", (event) => {
  const { paper } = event.target.closest("tr").paper;
  if (paper !== chosen) tellTheRoom({ paper });
  chosen = paper;
  for (const row of paperRows()) row.tabIndex = row.paper.paper === chosen ? 0 : -1;
});
body.addEventListener("click", ({ target, detail }) => {
  if (target.closest(".paper-row")) tellTheRoom({ paper: target.closest(".paper-row").paper.paper });
  if (detail > 1 || !target.matches(".decide button")) return;
  const row = target.closest(".paper-row");
  row.focus({ preventScroll: true });
  if (target.value === "undo") undo(row.paper.paper);
  else decide(row.paper.paper, target.value);
});
addEventListener("keydown", (event) => {
  if (isModified(event) || dialog.open || event.target.matches("select, .why input, #waitlist")) return;
  if (!event.target.matches("input") && keys.take(event, event.target.closest(".paper-row")?.paper.paper)) return event.stopPropagation();
  const [by, move] = [{ ArrowDown: 1, ArrowUp: -1 }[event.key], { PageDown: "on", PageUp: "previous" }[event.key]];
  if (by || move) event.preventDefault();
  if (by) step(by);
  if (move && !event.repeat) tellTheRoom({ move });
}, { capture: true });
for (const [id, act] of [["clear", () => settle("clear")], ["rest", () => settle("rest")], ["undo", () => undo(null)]]) {
  byId(id).addEventListener("click", (event) => event.detail > 1 || act());
}
byId("projector").href = "/projector?" + new URLSearchParams({ token });
addEventListener("beforeunload", (event) => drafts().length && event.preventDefault());
setTimeout(poll, POLL_MS, () => keepUp().then(() => withTheRoom({})), POLL_MS);
