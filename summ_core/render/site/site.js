// The static site's way through the lessons. The step is in the address, after the #.
const steps = JSON.parse(document.getElementById("steps").textContent);
const answers = {};

function link(selector, label, href) {
  return Object.assign(h(selector, label), { href });
}

function showStep() {
  const name = new URLSearchParams(location.hash.slice(1)).get("step");
  const number = Math.max(0, steps.findIndex(({ lesson }) => lesson.name === name));
  const [{ lesson, drawn, command }, next] = [steps[number], steps[number + 1]?.lesson];
  const links = steps.map((step, i) => link(i === number ? "a.current" : "a", `${i + 1}. ${step.lesson.title}`, `#step=${step.lesson.name}`));
  const root = h("div");
  const onward = h(
    "div.onward",
    next ? link("a.next", `Next: ${next.title}`, `#step=${next.name}`) : link("a.next", "That is the course. See the results", "results.html"),
    h("details", h("summary", "Try it on your own text"), h("p", "These pages show stored runs. With Summscope installed, run ", h("code", "summscope app"), " and open Learn, or:"), h("pre", command)),
  );
  onward.hidden = answers[number] == null;
  const onanswer = (answer) => ((answers[number] = answer), (onward.hidden = false));
  document.querySelector("main").replaceChildren(h("nav.steps", ...links), h("h1", `${number + 1}. ${lesson.title}`), root, onward);
  new LessonView(root, lesson, { answer: answers[number], onanswer }).reveal(drawn);
  scrollTo(0, 0);
}

addEventListener("hashchange", showStep);
showStep();
