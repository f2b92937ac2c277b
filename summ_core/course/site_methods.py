"""The static site's Methods page."""

import re
from collections.abc import Sequence
from html import escape

from summ_core.course.cards import MethodCard
from summ_core.course.lacking_systems import LACKING_SYSTEMS
from summ_core.course.outline import method_outline
from summ_core.course.site_shell import command, site_page
from summ_core.course.symbols import SYMBOLS
from summ_core.render.page import viewer_assets

_BODY = """<main>
<h1>Methods</h1>
<p>{about}</p>
<nav class="steps">{links}</nav>
<details><summary>Symbols</summary><ul>{symbols}</ul></details>
{groups}
<h2>Not here</h2>
<p>The other systems of the survey's Tables 1 and 2.</p>
<ul>{lacking}</ul>
</main>
<script type="module">
{js}
for (const place of document.querySelectorAll(".latex")) {{
  const source = place.textContent;
  place.replaceChildren();
  patch(place, source.split("\\\\quad").map(latex));
}}
</script>"""


def methods_page(cards: Sequence[MethodCard]) -> str:
    groups: dict[str, list[str]] = {}
    for card in cards:
        groups.setdefault(card.method.group, []).append(_card(card))
    body = _BODY.format(
        about=escape(MethodCard.ABOUT),
        links="".join(f'<a href="#{_anchor(name)}">{escape(name)}</a>' for name in groups),
        symbols="".join(f"<li>{_with_maths(f'${x}$: {y}')}</li>" for x, y in SYMBOLS.items()),
        groups="\n".join(
            f'<h2 id="{_anchor(name)}">{escape(name)}</h2>\n'
            f'<div class="methods">{"".join(group)}</div>'
            for name, group in groups.items()
        ),
        lacking="".join(
            f"<li><b>{escape(name)}.</b> {_with_code(why)}</li>"
            for name, why in LACKING_SYSTEMS.items()
        ),
        js=viewer_assets(".js", "equations"),
    )
    return site_page("Methods", body)


def _card(card: MethodCard) -> str:
    method, example, again = card.method, card.example, ""
    if example and example.text:
        sides = example.before, example.after
        listed = {"n_best": count} if (count := len(example.after.summaries)) > 1 else {}
        lines = "\n".join(command(side.model, side.settings | listed) for side in sides)
        again = (
            "<details><summary>Run it yourself</summary><p>With this as text.txt:</p>"
            f"<pre>{escape(example.text.text)}</pre><pre>{escape(lines)}</pre></details>"
        )
    title = method.title[0].upper() + method.title[1:]
    return (
        f'<article id="{escape(method.name)}">'
        f"<h3>{escape(title)} <small>{escape(method.paper)}</small></h3>"
        f"{method_outline(method.name)}<p>{escape(method.problem)}</p>"
        f'<div class="latex">{escape(method.equation)}</div>{card.to_html()}{again}</article>\n'
    )


def _anchor(group: str) -> str:
    return "group-" + re.sub(r"\W+", "-", group.lower())


def _with_maths(text: str) -> str:
    return re.sub(r"\$(.+?)\$", r'<span class="latex">\1</span>', escape(text))


def _with_code(text: str) -> str:
    return re.sub(r"`(.+?)`", r"<code>\1</code>", escape(text))
