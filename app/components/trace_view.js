// Streamlit calls this again whenever the data changes; the viewer is rebuilt only for a new trace.
function render({ data, parentElement, setStateValue, setTriggerValue }) {
  const root = parentElement.querySelector(".root") ?? parentElement.appendChild(h("div.root"));
  const { id, trace, options, live } = data;
  const drawing = JSON.stringify([data.visit, id, live, trace.candidate, trace.head, { ...options, pinned: 0, instead: 0, seeksCauses: 0, method: options.fixedMethod && options.method }]);
  if (root.drawing === drawing) return root.viewer.receive(trace);

  const send = (changes) => {
    const { pinned, instead, causesRequest, method = null } = root.viewer;
    setStateValue("view", { id, candidate: trace.candidate, pinned, instead, method, causesRequest, head: trace.head, showsHeads: Boolean(options.heads), ...changes });
  };
  const handlers = {
    request: send,
    choose: (candidate) => send({ candidate, pinned: null, instead: null }),
    branch: (word, alternative) => send({ branch: [word, alternative] }),
    showHeads: (showsHeads) => send({ showsHeads, head: null }),
    pickHead: (head) => send({ showsHeads: true, head }),
    change: (changes) => setTriggerValue("change", changes),
    swap: (model) => setTriggerValue("swap", model),
    repair: (edit) => setTriggerValue("repair", edit),
  };
  // A change or another variant brings a new trace of the same text, and the diagram keeps its place.
  const old = root.viewer?.diagram;
  const place = old?.trace.text === trace.text && !old.trace.decisions === !trace.decisions && { step: old.step, opened: old.opened, start: old.picture.start };
  const diagram = options.diagram && { ...options.diagram, ...place };
  const hadFocus = old?.node.matches(":focus-within");
  root.drawing = drawing;
  root.viewer = new Viewer(root, trace, { ...options, diagram, awaitsVerdicts: true, ...Object.fromEntries(live.map((name) => [name, handlers[name]])) });
  if (live.includes("request")) root.viewer.askForMissing();
  if (hadFocus) root.viewer.diagram?.focus();
}
