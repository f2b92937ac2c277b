// The viewer's grid of heads, by itself.
function render({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector(".root") ?? parentElement.appendChild(h("div.root"));
  const { id, candidate } = data;
  if (root.drawing === `${data.visit} ${id} ${candidate}`) return;
  root.drawing = `${data.visit} ${id} ${candidate}`;
  root.replaceChildren(h("div.viewer", ...headGrid(data, (picked) => setStateValue("view", { id, picked }))));
}
