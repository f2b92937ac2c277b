// Streamlit calls this again whenever the data changes. A lesson is built once.
function render({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector(".root") ?? parentElement.appendChild(h("div.root"));
  const { lesson, answer, drawn, comparesOnly } = data;
  if (comparesOnly) return root.replaceChildren(h("div.lesson", sideBySide(lesson, drawn, true)));
  if (root.drawing !== `${data.visit} ${lesson.name}`) {
    root.drawing = `${data.visit} ${lesson.name}`;
    const onanswer = (number) => setStateValue("answer", { [lesson.name]: number });
    root.view = new LessonView(root, lesson, { answer, onanswer });
    document.querySelector("[data-testid=stMain]")?.scrollTo(0, 0); // Next is at the foot of the page
  }
  root.view.reveal(drawn);
}
