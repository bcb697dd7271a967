// Under an open paper in a meeting: its history, its own note, and a name for its acceptance.
const fields = new Map(); // by paper, and kept when the table is drawn again
const clock = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" }).format;

function field(parent, label, maxLength, onEnter) {
  const input = Object.assign(add(parent, "input"), { placeholder: label, ariaLabel: label, maxLength, autocomplete: "off" });
  input.addEventListener("keydown", (event) => {
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    choose(input.closest("tr").paper.paper);
    keys.typedAt = -Infinity;
    if (event.key === "Enter" && input.value.trim()) onEnter();
  });
  return input;
}

function fieldsOf(id) {
  if (!fields.has(id)) {
    const holder = Object.assign(document.createElement("p"), { className: "controls" });
    const note = field(holder, "A note. Enter saves it", 2000, () => saveNote(id));
    const name = field(holder, "Accept as, such as Oral", 100, () => decide(id, "accept"));
    fields.set(id, { holder, note, name });
  }
  return fields.get(id);
}

const drafts = () => [...fields].filter(([, { note }]) => note.value.trim()).map(([id]) => id);

function drawNotes(parent, id) {
  const list = add(parent, "ul", "", "history screen");
  for (const [time, login, what, note] of data.history[id] ?? []) {
    add(list, "li", `${[clock(new Date(time)), login].filter(known).join(", ")}: ${[what, note && `“${note}”`].filter(known).join(", ")}`);
  }
  parent.append(fieldsOf(id).holder);
}

function openNote(id, text) {
  if (!opened.has(id)) setOpen(rowOf(id), true);
  const { note } = fieldsOf(id);
  note.value += text;
  note.focus();
}

function takeNote(id) {
  const { note } = fieldsOf(id);
  const text = note.value;
  note.value = "";
  return text;
}

function restoreNote(id, text) {
  fieldsOf(id).note.value = (text + " " + fieldsOf(id).note.value).trim();
}

function saveNote(id) {
  const note = takeNote(id);
  inTurn(async () => (await send("/record", { paper: id, decision: "note", note }, "the note on " + id)) || restoreNote(id, note));
}
