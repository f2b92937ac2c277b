// Streamlit calls this again as verdicts come; the viewer is rebuilt only for another text.
export default function ({ data, parentElement }) {
  const root = parentElement.querySelector(".root") ?? parentElement.appendChild(h("div.root"));
  const { text, check, compact } = data;
  if (root.viewer?.source.text !== text || root.viewer.options.compact !== compact) root.viewer = new Findings(root, text, { compact, live: !compact });
  root.viewer.show(check);
}
