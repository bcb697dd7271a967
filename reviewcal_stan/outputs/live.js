// What the chair's page and the projector share: asking the server, and telling keys from typing.
const LOST = "The server does not answer this page. Run reviewcal meet again, and open the address that it prints.";
const KEYS = { a: "accept", r: "reject", l: "waitlist", w: "withdraw", u: "undo" };
const QUIET_MS = 600;
const token = new URLSearchParams(location.search).get("token");
let queue = Promise.resolve();

async function ask(path, query, sent) {
  const options = sent && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(sent) };
  const answer = await fetch(`${path}?${new URLSearchParams({ token, ...query })}`, options).catch(() => null);
  if (answer?.ok) return answer;
  throw new Error(answer?.status === 409 ? await answer.text() : LOST);
}

// One request at a time, so that decisions reach the store in the order in which they were made.
const inTurn = (step) => (queue = queue.then(step).catch(reportError));
const poll = (step, pause) => inTurn(step).then(() => { setTimeout(poll, pause, step, pause); });
const isModified = (event) => event.ctrlKey || event.metaKey || event.altKey;

// A letter of KEYS counts only when it stands alone: Enter, an arrow or a pause follows it, and no
// typing came just before. Anything else is text.
class LoneKeys {
  pending = null;
  typedAt = -Infinity;

  constructor(onKey, onText, onPending = () => {}) {
    Object.assign(this, { onKey, onText, onPending });
    addEventListener("pointerdown", () => this.flush(false));
  }

  // Whether the event is used up. `subject` is what the key would apply to.
  take(event, subject) {
    const [key, first] = [event.key, this.pending];
    if (["Shift", "CapsLock"].includes(key) || (event.repeat && first)) return true;
    if (["Escape", "Backspace"].includes(key)) return this.clear() !== null;
    if (key.length > 1) return this.flush(key === "Enter") && key === "Enter" && (event.preventDefault(), true);
    const isTyping = first || event.timeStamp - this.typedAt < 2 * QUIET_MS;
    if (key === " " && !isTyping) return false;
    event.preventDefault();
    if (!isTyping && key.toLowerCase() in KEYS) {
      this.pending = { key, subject, timer: setTimeout(() => this.flush(true), QUIET_MS) };
      this.onPending(key.toLowerCase(), subject);
    } else {
      this.clear();
      this.typedAt = event.timeStamp;
      this.onText((first?.key ?? "") + key, first?.subject ?? subject);
    }
    return true;
  }

  clear() {
    const was = this.pending;
    clearTimeout(was?.timer);
    this.pending = null;
    if (was) this.onPending(null, was.subject);
    return was;
  }

  flush(mayGoOn) {
    const was = this.clear();
    if (was) this.onKey(was.key.toLowerCase(), was.subject, mayGoOn);
    return was !== null;
  }
}
