"""The live diagram: its figures against the trace, and what a visitor can do with it."""

import json
import re
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

import summ_core
from summ_core.api import catalogue, plugins
from summ_core.metrics.interface import METRICS
from summ_core.models.anatomy import parts_of
from summ_core.models.registry import mechanisms
from tests.api.test_plugins import EXAMPLE
from tests.browser.actions import AWKWARD, PASTED, download, paste, settle
from tests.browser.diagram_values import assert_diagram_follows
from tests.tiny import FIXTURES, tiny_config, tiny_model, tiny_summarizer

QUICK = ("article", "C10101-gate", "transformer")
SHIPPED = [info.name for info in summ_core.list_models() if info.search]
BRIEF = {"min_length": 6, "max_length": 12, "beam_size": 3}


def drawn(page, trace):
    page.set_content(trace.to_html())
    return page.locator(".diagram")


@pytest.mark.parametrize(
    "name", [pytest.param(x, marks=() if x in QUICK else pytest.mark.slow) for x in SHIPPED]
)
def test_every_number_is_the_traces(page, name):
    mechanisms = summ_core.model_info(name).mechanisms
    trace = summ_core.load(name).explain(PASTED, **({} if "selector" in mechanisms else BRIEF))
    diagram = drawn(page, trace)
    shown = assert_diagram_follows(diagram, trace)
    if trace.decisions:
        assert {"decisions", "gate_openness", "said", "tree"} <= shown
    else:
        assert {"attention", "probability", "tree", *(x.name for x in trace.signals)} - {
            "raw_attention"
        } <= shown
        assert ("coverage" in shown) == ("coverage" in mechanisms)
        assert ("vocabulary" in shown) == bool(trace.p_gen)
    for part in trace.parts:
        expect(diagram.locator(f"[data-part={part.name}]")).to_have_count(1)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["t5", "bart", "llama"])
def test_a_pretrained_transformer_is_a_stack_of_layers_and_heads(page, kind):
    from tests.models.pretrained.tiny import TEXT, model_of

    model = model_of(kind)
    trace = model.explain(TEXT, **BRIEF)
    for each in (trace, model.heads(trace).trace(1, 1)):
        diagram = drawn(page, each)
        assert ("head" in assert_diagram_follows(diagram, each)) == bool(each.head)
        expect(diagram.locator(".one-head")).to_have_count(trace.heads[0] * trace.heads[1])
    assert bool(diagram.locator(".cell").count()) == (kind != "llama")


@pytest.fixture
def plugin(tmp_path):
    registries = (mechanisms(), METRICS, catalogue.SUMMARIZERS, plugins._loaded)
    copies = [registry.copy() for registry in registries]
    (tmp_path / "local.py").write_text(EXAMPLE)
    summ_core.load_plugin(tmp_path / "local.py")
    yield
    for registry, before in zip(registries, copies, strict=True):
        registry.clear()
        registry.update(before)


def test_a_plugins_mechanism_appears_with_no_code_of_its_own(page, plugin):
    model = tiny_summarizer(tiny_model(local=True), min_length=5)
    model.parts = parts_of(tiny_config(local=True))
    trace = model.explain(PASTED)
    diagram = drawn(page, trace)
    assert {"jump", "raw_attention"} <= assert_diagram_follows(diagram, trace)
    diagram.get_by_role("button", name="Explain: local attention").click()
    card = diagram.locator(".explained")
    expect(card).to_contain_text("Attention jumps about.")
    expect(card.locator("math")).to_have_text("st,j−wlog(1+|j−pt−1|)")
    step = int(diagram.get_attribute("data-step"))
    expect(card).to_contain_text(f"jump = {trace.jump[step]:.2f}")


def test_keys_step_it_with_the_panels_and_it_saves_awkward_text(page):
    trace = summ_core.load("C10101-gate").explain(AWKWARD, close_gate=[1], **BRIEF)
    diagram = drawn(page, trace)
    drawing, word = diagram.locator(".drawing"), page.locator(".attention-panel .word").nth(1)
    drawing.press("Home")
    drawing.press("ArrowRight")
    expect(diagram).to_have_attribute("data-step", "1")
    assert float(word.get_attribute("data-value")) == trace.attention[1][1]
    drawing.press("ArrowDown")
    expect(diagram.locator(".explained")).to_contain_text("gate")
    page.locator(".summary .word").first.hover()
    expect(diagram).to_have_attribute("data-step", "0")
    expect(diagram.locator(".changes")).to_have_text("1 gate closed")
    row = diagram.locator(".row").first
    assert row.evaluate("row => getComputedStyle(row).transitionDuration") == "0s"  # as asked

    figure = ElementTree.parse(download(page, diagram.get_by_label("Save the diagram"))).getroot()
    assert "Pointer" in figure.itertext()
    assert not any("class" in node.attrib or "var(" in str(node.attrib) for node in figure.iter())
    assert page.evaluate("window.hacked") is None

    page.clock.install()
    drawing.press(" ")
    page.clock.run_for(60_000)
    expect(diagram).to_have_attribute("data-step", str(len(trace.summary_tokens) - 1))
    expect(diagram.get_by_role("button", name="Play")).to_be_visible()


@pytest.mark.slow
@pytest.mark.parametrize(
    "path",
    [FIXTURES / "format-1/trace.json", *sorted(FIXTURES.glob("release-*/traces/*.json"))],
    ids=lambda x: x.stem,
)
def test_a_stored_trace_with_no_parts_is_drawn_from_its_signals(page, path):
    trace = summ_core.Trace.from_dict(json.loads(path.read_text()))
    diagram = drawn(page, trace)
    expect(diagram).to_have_count(int(trace.attention is not None))
    if trace.attention:
        assert "attention" in assert_diagram_follows(diagram, trace)


@pytest.mark.slow
def test_in_the_app_steps_need_no_server_and_changes_decode_again(page, address):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    page.set_viewport_size({"width": 1366, "height": 768})
    page.goto(f"{address}/inspect?example=ferry&model=C10101&min_length=8&max_length=14")
    diagram = page.locator(".diagram")
    expect(diagram.locator(".row").last).to_be_in_viewport(ratio=1)
    settle(page)
    diagram.locator(".drawing").press("Home")
    for _ in range(3):
        diagram.get_by_role("button", name="Go on").click()
    diagram.get_by_role("button", name="Explain: pointer").locator(".heading").click()
    expect(diagram.locator(".explained")).to_contain_text("copied")
    settle(page)
    assert sent
    assert not any(b"pinned" in frame for frame in sent)  # as any request of the viewer's has

    for model in ("C10101-gate", "C10101", "C10101-gate"):  # only the first must be worked out
        diagram.get_by_role("switch", name="Selective gate").click()
        page.wait_for_url(re.compile(f"model={model}(&|$)"))
        settle(page)
    gate = diagram.locator("[data-gate]").first
    place = int(gate.get_attribute("data-gate"))
    expect(diagram).to_have_attribute("data-step", "3")
    settle(page)
    gate.click()
    expect(diagram.locator(f"[data-gate='{place}'] .value")).to_have_text("0.00")
    diagram.get_by_role("button", name="Hide the word").click()
    expect(diagram.locator(".changes b")).to_have_text("1 gate closed, 1 word hidden")
    expect(page.locator(".attention-panel .word").nth(place)).to_have_attribute("data-value", "0")
    diagram.get_by_role("button", name="Undo").click()
    expect(diagram.locator(".changes")).to_have_count(0)


@pytest.mark.slow
def test_a_refused_change_is_undone_and_a_head_is_picked_beside_its_panel(page, address):
    page.goto(f"{address}/?model=transformer")
    paste(page, "Boats sank")
    settle(page)
    page.get_by_role("link", name="Inspect").click()
    diagram = page.locator(".diagram")
    diagram.locator(".one-head").nth(1).click()
    expect(page.locator(".attention-panel .status")).to_contain_text("Layer 0, head 1")
    tops = [page.locator(x).bounding_box()["y"] for x in (".attention-panel", ".heads-panel")]
    assert tops[0] == tops[1]
    rows = diagram.locator(".row [role=button]")
    for place in range(count := rows.count()):
        settle(page)
        rows.nth(place).click()
        diagram.get_by_role("button", name="Hide the word").click()
        if place < count - 1:
            expect(diagram.locator(".changes")).to_contain_text(str(place + 1))
    expect(diagram.locator(".narration")).to_contain_text("Every word is hidden")
    expect(diagram.locator(".changes")).to_have_count(0)
