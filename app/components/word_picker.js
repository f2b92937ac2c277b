// The article, in which a click picks a word or its sentence, and another click lets it go.
function render({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector(".root") ?? parentElement.appendChild(h("div.root"));
  const { id, trace } = data;
  root.bySentence = data.bySentence;
  const drawing = `${data.visit} ${id} ${data.tint}`;
  if (root.drawing === drawing) return;

  const picked = new Set(data.picked);
  const sentences = trace.source_sentences;
  const unit = (place) =>
    root.bySentence ? sentences.flatMap((number, each) => (number === sentences[place] ? [each] : [])) : [place];
  const handlers = {
    onhover(place) {
      const pointed = new Set(place == null ? [] : unit(place));
      words.mark("focused", (each) => pointed.has(each));
    },
    onpick(place) {
      const letGo = picked.has(place);
      for (const each of unit(place)) letGo ? picked.delete(each) : picked.add(each);
      words.mark("removed", (each) => picked.has(each));
      setStateValue("view", { id, picked: [...picked].sort((a, b) => a - b) });
    },
  };
  const words = articleWords(trace, handlers);
  let focus = null;
  words.node.onblur = () => handlers.onhover(null);
  words.node.onkeydown = (event) => {
    const [now, last] = [focus == null ? [-1] : unit(focus), sentences.length - 1];
    const moves = { ArrowRight: now.at(-1) + 1, ArrowLeft: now[0] - 1, Home: 0, End: last };
    if (event.key in moves) focus = Math.min(last, Math.max(0, moves[event.key]));
    else if (["Enter", " "].includes(event.key) && focus != null) handlers.onpick(focus);
    else return;
    event.preventDefault();
    handlers.onhover(focus);
    words.reveal(focus);
  };
  const scale = Math.max(1, largest(data.tint));
  words.paint(data.hue, data.tint, scale);
  words.mark("removed", (each) => picked.has(each));
  const status = h("p.status", h("span", `${data.tintName} before the change`), scaleLegend(data.hue, scale));
  root.drawing = drawing;
  root.replaceChildren(h("div.viewer.picking", status, words.node));
}
