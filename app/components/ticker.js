// In milliseconds. Ticks slow down, or those of many visitors would starve the work that they await.
const FIRST = 700;
const SLOWEST = 5000;
const QUIET = 1500; // after a click, for the server's answer to begin
const ACTS = ["pointerdown", "click", "popstate"];
const BUSY = "[data-test-script-state]:not([data-test-script-state=notRunning])";

export default function ({ parentElement, setTriggerValue }) {
  parentElement.stopTicking?.();
  const listening = new AbortController();
  const started = (parentElement.started ??= performance.now());
  let acted = -Infinity;
  let timer = setTimeout(tick, pause());
  const note = () => (acted = performance.now());
  for (const act of ACTS) addEventListener(act, note, { capture: true, signal: listening.signal });

  function pause() {
    return Math.min(SLOWEST, FIRST + (performance.now() - started) / 2);
  }

  function tick() {
    timer = setTimeout(tick, pause());
    const isQuiet = performance.now() - acted > QUIET && !document.querySelector(BUSY);
    if (isQuiet) setTriggerValue("tick", Date.now());
  }

  parentElement.stopTicking = () => {
    clearTimeout(timer);
    listening.abort();
  };
  return () => parentElement.stopTicking();
}
