// A second press takes the label back. storage.js keeps it, and tells the server.
function render({ data, parentElement }) {
  const storage = window.summscopeBatch;
  const group = parentElement.querySelector(".labels") ?? parentElement.appendChild(buttons(data.verdicts));
  const verdict = () => storage.verdict(data.key, data.verdict);

  group.onclick = ({ target: { value } }) => {
    if (value) storage.label(data.key, JSON.stringify({ ...data.record, verdict: value === verdict() ? null : value }));
  };
  storage.removeEventListener("change", group.draw);
  group.draw = () => {
    const [caption, ...choices] = group.children;
    const isUnsaved = storage.isUnsaved(data.key);
    caption.textContent = (verdict() ? `labelled ${verdict()}` : "Your label") + (isUnsaved ? ", but not saved" : "");
    caption.classList.toggle("unsaved", isUnsaved);
    for (const button of choices) button.ariaPressed = button.value === verdict();
  };
  storage.addEventListener("change", group.draw);
  group.draw();
  return () => storage.removeEventListener("change", group.draw);
}

function buttons(verdicts) {
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const group = make("div", { className: "labels", role: "group", ariaLabel: "Your label" });
  const title = (verdict) => verdict[0].toUpperCase() + verdict.slice(1);
  group.append(make("span"), ...verdicts.map((value) => make("button", { value, textContent: title(value) })));
  return group;
}
