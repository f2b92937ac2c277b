// The LaTeX of a mechanism's equation, as MathML marks. An unknown command shows as its name.

const LATEX_SIGNS = {
  ...Object.fromEntries("alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho varsigma sigma tau upsilon phi chi psi omega".split(" ").map((name, i) => [name, String.fromCodePoint(0x3b1 + i)])),
  ...{ Delta: "Δ", Sigma: "Σ", top: "⊤", prime: "′", nabla: "∇", infty: "∞", dots: "…", ldots: "…", cdots: "⋯" },
};
const LATEX_OPERATORS = { sum: "∑", prod: "∏", odot: "⊙", oplus: "⊕", otimes: "⊗", cdot: "⋅", times: "×", propto: "∝", in: "∈", sim: "∼", mid: "∣", le: "≤", leq: "≤", ge: "≥", geq: "≥", ne: "≠", approx: "≈", to: "→", leftarrow: "←", "|": "‖", "{": "{", "}": "}", "#": "#" };
const LATEX_SPACES = { ",": 0.17, ";": 0.28, " ": 0.25, quad: 1, qquad: 2 };
const LATEX_ACCENTS = { tilde: "˜", bar: "¯", hat: "ˆ" };

function latex(source) {
  const tokens = source.match(/\\(?:text|operatorname|mathrm)\{[^{}]*\}|\\[a-zA-Z]+|\\.|\d+(?:\.\d+)?|\S/g) ?? [];
  const leaf = (tag, text, attributes) => mark(tag, attributes, text);
  const operator = (sign) => leaf("mo", sign, { stretchy: "false", ...(/[|/.]/.test(sign) && { lspace: 0, rspace: 0 }) });
  const named = (name) => leaf("mo", name, { lspace: "0.1em", rspace: "0.1em" });

  function command(name) {
    const [, kind, text] = name.match(/^(\w+)\{(.*)\}$/) ?? [];
    if (kind) return kind === "text" ? leaf("mtext", text.replaceAll(" ", "\u00a0")) : named(text);
    if (name in LATEX_SIGNS) return leaf("mi", LATEX_SIGNS[name]);
    if (name in LATEX_OPERATORS) return operator(LATEX_OPERATORS[name]);
    if (name in LATEX_SPACES) return mark("mspace", { width: `${LATEX_SPACES[name]}em` });
    if (name in LATEX_ACCENTS) return mark("mover", { accent: "true" }, atom(), operator(LATEX_ACCENTS[name]));
    if (name === "sqrt") return mark("msqrt", null, atom());
    if (/^[td]?frac$/.test(name)) {
      if (/^\d\d$/.test(tokens[0])) tokens.unshift(...tokens.shift());
      return mark("mfrac", null, atom(), atom());
    }
    return /^([bB]igg?|left|right|textstyle|displaystyle|math\w+|!)$/.test(name) ? mark("mrow") : named(name);
  }

  function atom() {
    const token = tokens.shift() ?? "";
    if (token === "{") return row();
    if (token[0] === "\\") return command(token.slice(1));
    if (/^\p{L}/u.test(token)) return leaf("mi", token);
    return /^\d/.test(token) ? leaf("mn", token) : operator(token.replace("-", "−"));
  }

  function script() {
    const word = tokens.join(" ").match(/^\{ ((?:[a-zA-Z] ){3,})\}/)?.[1].replaceAll(" ", "");
    if (!word) return atom();
    tokens.splice(0, word.length + 2);
    return leaf("mi", word);
  }

  function row() {
    const items = [];
    while (tokens.length && tokens[0] !== "}") {
      let base = atom();
      if (tokens[0] === "'") base = mark("mrow", null, base, leaf("mtext", tokens.shift().replace("'", "′")));
      const scripts = {};
      while (["_", "^"].includes(tokens[0])) scripts[tokens.shift() === "_" ? "sub" : "sup"] = script();
      const { sub, sup } = scripts;
      items.push(sub || sup ? mark(`m${sub ? "sub" : ""}${sup ? "sup" : ""}`, null, base, sub, sup) : base);
    }
    tokens.shift();
    return mark("mrow", null, items);
  }
  return mark("math", null, row());
}
