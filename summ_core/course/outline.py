"""A small diagram of the network's stages, to show where a method acts."""

from html import escape

from summ_core.errors import SummscopeError
from summ_core.models.methods import list_methods
from summ_core.models.registry import mechanisms

# Each stage's label, and the middle and width of its box.
_STAGES = {
    "text": ("text", 25, 46),
    "encoder": ("encoder", 96, 70),
    "gate": ("gate", 170, 52),
    "attention": ("attention", 248, 78),
    "decoder": ("decoder", 335, 70),
    "output": ("output", 414, 62),
    "beam": ("search", 489, 62),
    "summary": ("summary", 572, 78),
}
_WIDTH, _TOP, _HEIGHT = 614, 4, 30
_LIT = "#2468b8"  # white letters can be read on it, and it on either theme


def method_outline(name: str) -> str:
    """Draw where a method of `list_methods` sits in the network, as the markup of one SVG.

    It is a row of stages from the text to the summary, with the method's stages highlighted; a
    training method is a loop back over them. It scales to its container, up to 614 by 38 pixels, or
    66 with the loop, and takes the colour and font of the text around it. In Streamlit, pass it to
    `st.markdown(..., unsafe_allow_html=True)`, since `st.html` drops SVG.
    """
    method = next((x for x in list_methods() if x.name == name), None)
    if method is None:
        raise SummscopeError(f"There is no method named {name}.")
    if name in mechanisms():
        from summ_core.models.anatomy import stages_of  # late, since it needs torch

        lit: list[str] = [*stages_of(mechanisms()[name])]
    elif method.group == "Decoding":
        lit = ["beam"]
    else:
        lit = ["gate", "decoder"] if method.only_extracts else []
    return outline(lit, method.title, is_training=not lit or method.group == "Training")


def outline(lit: list[str], title: str, is_training: bool = False) -> str:
    middle, shapes, edge = _TOP + _HEIGHT / 2, [], None
    for stage, (label, x, width) in _STAGES.items():
        left = x - width / 2
        if edge is not None:
            shapes.append(_arrow(f"M{edge} {middle}H{left - 2}m-4 -4l4 4l-4 4", "currentColor"))
        edge = left + width
        paint, ink = 'fill="none" stroke="currentColor" stroke-opacity=".4"', "currentColor"
        if stage in lit:
            paint, ink = f'class="lit" data-stage="{stage}" fill="{_LIT}"', "#fff"
        box = f'x="{left}" y="{_TOP}" width="{width}" height="{_HEIGHT}" rx="8"'
        shapes += [f"<rect {box} {paint}/>", _label(label, x, middle + 5, ink)]
    places = [_STAGES[stage][0] for stage in lit]
    height = _HEIGHT + 2 * _TOP
    if is_training:
        start, end, low = _STAGES["summary"][1], _STAGES["encoder"][1], height + 14
        shapes += [
            _arrow(f"M{start} {height - 2}V{low}H{445}M{225} {low}H{end}V{height}m-4 4l4 -4l4 4"),
            f'<rect x="225" y="{low - 12}" width="220" height="24" rx="12" fill="{_LIT}"/>',
            _label("training changes the weights", 335, low + 5, "#fff"),
        ]
        places, height = [*places, "training"], height + 28
    about = escape(f"Where {title} acts: {', '.join(places)}")
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="outline" viewBox="0 0 {_WIDTH} {height}" '
        f'style="width:100%;max-width:{_WIDTH}px" font-size="14" text-anchor="middle" role="img" '
        f'aria-label="{about}">{"".join(shapes)}</svg>'
    )


def _arrow(path: str, colour: str = _LIT) -> str:
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="1.5" opacity=".7"/>'


def _label(text: str, x: float, y: float, colour: str) -> str:
    return f'<text x="{x}" y="{y}" fill="{colour}">{text}</text>'
