// Streamlit calls this again as verdicts come; the viewer is rebuilt only for another text.
function render({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".root") ?? parentElement.appendChild(h("div.root"));
  const { text, check, compact } = data;
  const repair = data.repairs && ((edit) => setTriggerValue("repair", edit));
  const under = (sentence, summary) => repairControl(sentence, summary, { repair, isPasted: true });
  if (root.viewer?.source.text !== text || root.viewer.options.compact !== compact) root.viewer = new Findings(root, text, { compact, live: !compact, under });
  root.viewer.show(check);
}
