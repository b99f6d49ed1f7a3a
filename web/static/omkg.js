// Conveniences only: every page works without this script.

for (const form of document.querySelectorAll("[data-submit-on-change]")) {
  // Arrow keys change a closed list one option at a time, so keyboard users keep the button.
  let byKeyboard = false;
  form.addEventListener("keydown", () => (byKeyboard = true));
  form.addEventListener("pointerdown", () => (byKeyboard = false));
  form.addEventListener("change", () => byKeyboard || form.requestSubmit());
}

// Ask only about criteria in use, and not how the best or the worst compares with itself.
for (const form of document.querySelectorAll("[data-questions]")) {
  const { best, worst } = form.elements;
  const unused = (key) => [...form.querySelectorAll("[name=use]:not(:checked)")].some((box) => box.value === key);

  function update(event) {
    for (const fieldset of form.querySelectorAll("[data-end]")) {
      const end = form.elements[fieldset.dataset.end];
      for (const option of end.options) option.hidden = option.disabled = unused(option.value);
      for (const pair of fieldset.querySelectorAll("[data-criterion]")) {
        const select = pair.querySelector("select");
        pair.hidden = select.disabled = pair.dataset.criterion === end.value || unused(pair.dataset.criterion);
        select.required = !pair.hidden;
      }
    }
    // Best against worst is asked on both sides, and is one question.
    const twins = [form.elements[`over_${worst.value}`], form.elements[`under_${best.value}`]];
    if (twins.every(Boolean) && twins.includes(event?.target)) {
      for (const twin of twins) twin.value = event.target.value;
    }
  }

  form.addEventListener("change", update);
  update();
}
