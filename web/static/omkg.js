// Conveniences only: every page works without this script.

for (const hint of document.querySelectorAll("[data-with-script]")) hint.hidden = false;

for (const group of document.querySelectorAll("[data-submit-on-change]")) {
  // Arrow keys change a closed list one option at a time, so keyboard users keep the button.
  let byKeyboard = false;
  group.addEventListener("keydown", () => (byKeyboard = true));
  group.addEventListener("pointerdown", () => (byKeyboard = false));
  group.addEventListener("change", () => byKeyboard || group.querySelector("button").click());
}

// A table's body is one stop for Tab, and the arrow keys move between its links.
for (const body of document.querySelectorAll(".scroll tbody")) {
  const links = [...body.querySelectorAll("a")];
  for (const link of links.slice(1)) link.tabIndex = -1;
  let stop = links[0];
  body.addEventListener("focusin", (event) => {
    stop.tabIndex = -1;
    stop = event.target;
    stop.tabIndex = 0;
  });
  body.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const column = stop.closest("td, th").cellIndex;
    const inColumn = links.filter((link) => link.closest("td, th").cellIndex === column);
    const step = (among, by) => among[among.indexOf(stop) + by];
    const next = {
      ArrowLeft: step(links, -1),
      ArrowRight: step(links, 1),
      ArrowUp: step(inColumn, -1),
      ArrowDown: step(inColumn, 1),
      Home: inColumn[0],
      End: inColumn.at(-1),
    }[event.key];
    if (!next) return;
    event.preventDefault();
    next.focus();
  });
}

// Ask only about criteria in use, and not how the best or the worst compares with itself.
for (const form of document.querySelectorAll("[data-questions]")) {
  const { best, worst } = form.elements;
  const unused = (key) => [...form.querySelectorAll("[type=checkbox]:not(:checked)")].some((box) => box.value === key);
  const unticked = form.querySelector("[data-unticked]");

  function update(event) {
    const lost = [best, worst].filter((end) => unused(end.value));
    for (const end of lost) end.value = "";
    if (unticked && (lost.length || (best.value && worst.value))) unticked.hidden = !lost.length;
    for (const fieldset of form.querySelectorAll("[data-end]")) {
      const end = form.elements[fieldset.dataset.end];
      for (const option of end.options) option.hidden = option.disabled = unused(option.value);
      for (const pair of fieldset.querySelectorAll("[data-criterion]")) {
        pair.hidden = pair.dataset.criterion === end.value || unused(pair.dataset.criterion);
        pair.querySelector("select").required = !pair.hidden;
      }
    }
    // Best against worst is asked on both sides, and is one question.
    const twins = [form.elements[`over_${worst.value}`], form.elements[`under_${best.value}`]];
    if (twins.every(Boolean) && twins.includes(event?.target)) {
      for (const twin of twins) twin.value = event.target.value;
    }
  }

  form.addEventListener("change", update);
  // After Back, the browser puts the earlier choices into the form without a change event.
  addEventListener("pageshow", () => setTimeout(update));
  update();
}

// "Saved" stands only while the form shows what was saved.
for (const unsaved of document.querySelectorAll("[data-unsaved][hidden]")) {
  const form = unsaved.closest("form");
  const saved = document.querySelector("[data-saved]");
  const state = () => String(new URLSearchParams(new FormData(form)));
  const stored = state();
  form.addEventListener("change", () => {
    unsaved.hidden = state() === stored;
    saved?.classList.toggle("stale", !unsaved.hidden);
    saved?.querySelector("h2").replaceChildren(unsaved.hidden ? "Your answer is saved" : "Your changes are not saved");
  });
}

// A team's submissions follow their scoring, without touching a form that is being filled in.
async function followScoring() {
  const shown = document.querySelector("[data-history][data-waiting]");
  if (!shown) return;
  await new Promise((done) => setTimeout(done, 1500));
  const reply = await fetch("?", { headers: { Accept: "text/html" } }).catch(() => null);
  const fresh = reply?.ok && new DOMParser().parseFromString(await reply.text(), "text/html").querySelector("[data-history]");
  if (fresh) shown.replaceWith(fresh);
  if (!reply || reply.status !== 404) followScoring();
}
followScoring();
