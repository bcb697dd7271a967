// The projector shows the slide that the server has for the room, and passes on the clicker's keys.
const POLL_MS = 400;
const MOVES = { " ": "on", PageDown: "on", ArrowRight: "next", PageUp: "previous", ArrowLeft: "previous" };
const [slide, trouble, form] = ["main", "#trouble", "form"].map((each) => document.querySelector(each));
let version = "";

async function renew() {
  try {
    const answer = await ask("/slide", { since: version });
    if (answer.status === 204) return;
    const latest = await answer.json();
    [version, slide.innerHTML, trouble.textContent] = [latest.version, latest.html, ""];
  } catch (error) {
    [version, slide.innerHTML, trouble.textContent] = ["", "", error.message];
  }
}

const move = (how, more) => inTurn(() => ask("/room", {}, { move: how, ...more }).catch(() => null).then(renew));

function decide(paper, decision) {
  const { dataset } = document.getElementById("decisions") ?? {};
  if (dataset?.paper !== paper || !slide.querySelector(`[value=${decision}]`)) return;
  inTurn(async () => {
    const said = await ask("/record", {}, { paper, decision, was: dataset.was }).then((answer) => answer.json()).then(
      ({ warnings }) => (warnings.length ? "Recorded. The chair's page has a check to look at." : ""),
      (error) => "Not recorded. " + error.message);
    await renew();
    trouble.textContent ||= said;
  });
}

const paperShown = () => document.getElementById("decisions")?.dataset.paper;
const keys = new LoneKeys((key, paper) => decide(paper, KEYS[key]), () => {});
addEventListener("keydown", (event) => {
  if (isModified(event) || event.target.matches("input") || keys.take(event, paperShown())) return;
  if (!MOVES[event.key]) return;
  event.preventDefault();
  if (!event.repeat) move(MOVES[event.key]);
});
addEventListener("click", ({ target, detail }) => {
  if (detail > 1 || !target.matches("button")) return;
  target.blur(); // or Space would press it again
  if (target.dataset.move) move(target.dataset.move);
  else decide(paperShown(), target.value);
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  move("close", { paper: form.paper.value.trim() });
  form.reset();
  form.paper.blur();
});
// A page that Back restores must not show what it showed when it was left.
addEventListener("pagehide", () => { [version, slide.innerHTML] = ["", ""]; });
addEventListener("pageshow", () => move("close"));
addEventListener("pageshow", () => poll(renew, POLL_MS), { once: true });
