// The work lives in sessionStorage, which belongs to one tab. Streamlit sends a text box only when
// it loses the focus, so each keystroke is also kept as a draft until the server has that text.
const KEY = "summscope-work-1";

function stored() {
  try {
    return JSON.parse(sessionStorage.getItem(KEY)) ?? { drafts: {} };
  } catch {
    return { drafts: {} }; // the browser allows no storage
  }
}

function boxOf(name) {
  return document.querySelector(`.st-key-text-${name} :is(textarea, input)`);
}

function listen(tab) {
  tab.save = () => {
    try {
      sessionStorage.setItem(KEY, JSON.stringify(tab.state));
    } catch {}
  };
  document.addEventListener("input", ({ target }) => {
    const name = target.closest("[class*=st-key-text-]")?.className.match(/st-key-text-(\w+)/)[1];
    if (name) [tab.state.drafts[name], tab.sent] = [target.value, null];
    if (name) tab.save();
  }, true);
  // A box goes when its page is left or its popover is closed.
  new MutationObserver(() => tab.sendLostDrafts()).observe(document.body, { childList: true, subtree: true });

  // A change of settings replaces the address, so that Back goes to the page before.
  const push = history.pushState.bind(history);
  history.pushState = (state, title, url) => {
    const isSamePage = new URL(url, location.href).pathname === location.pathname;
    return isSamePage ? history.replaceState(state, title, url) : push(state, title, url);
  };
  return tab;
}

export default function ({ data, setTriggerValue }) {
  const tab = (window.summscopeTab ??= listen({ state: stored() }));
  const { state } = tab;
  tab.sendLostDrafts = () => {};
  if (!data.isRestored && (data.waits || (state.link && state.visit !== data.visit))) {
    const isReload = performance.getEntriesByType("navigation")[0]?.type === "reload";
    return void setTriggerValue("stored", { link: state.link ?? {}, drafts: state.drafts, is_reload: isReload });
  }

  for (const [name, draft] of Object.entries(state.drafts)) {
    const isKnown = !(name in data.texts) || data.texts[name] === draft;
    const wasReplaced = state.texts && data.texts[name] !== state.texts[name] && document.activeElement !== boxOf(name);
    if (isKnown || wasReplaced) delete state.drafts[name];
  }
  Object.assign(state, { visit: data.visit, link: data.link, texts: data.texts });
  tab.save();
  tab.sent = null;
  tab.sendLostDrafts = () => {
    const lost = Object.entries(state.drafts).filter(([name]) => !boxOf(name));
    if (!lost.length || tab.sent) return;
    tab.sent = true;
    setTriggerValue("stored", { drafts: Object.fromEntries(lost) });
  };
  tab.sendLostDrafts();
}
