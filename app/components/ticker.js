const EVERY = 700; // milliseconds
const QUIET = 1500; // after a click, for the server's answer to begin
const ACTS = ["pointerdown", "click", "popstate"];

export default function ({ parentElement, setTriggerValue }) {
  parentElement.stopTicking?.();
  const listening = new AbortController();
  let acted = -Infinity;
  const note = () => (acted = performance.now());
  for (const act of ACTS) addEventListener(act, note, { capture: true, signal: listening.signal });
  const timer = setInterval(() => {
    const isBusy = document.querySelector("[data-test-script-state]:not([data-test-script-state=notRunning])");
    if (!isBusy && performance.now() - acted > QUIET) setTriggerValue("tick", Date.now());
  }, EVERY);
  parentElement.stopTicking = () => {
    clearInterval(timer);
    listening.abort();
  };
  return () => parentElement.stopTicking();
}
