"""A component shows its newest data, in whatever order the browser delivers it."""

import json

from streamlit.testing.v1 import AppTest


def script_page(path):
    import streamlit as st

    from app.components.scripts import draw_script

    draw_script(path, "words", {"words": st.session_state.words})


def test_data_that_comes_late_does_not_replace_newer(page, tmp_path):
    script = tmp_path / "words.js"
    script.write_text("function render({ data, parentElement: x }) { x.append(data.words) }\n")
    app, sent = AppTest.from_function(script_page, args=[script], default_timeout=60), []
    for words in ("old", "new", "new"):
        app.session_state.words = words
        (component,) = app.run().get("bidi_component")
        sent.append(json.loads(component.proto.json))
    assert sent[1] == sent[2]

    deliver = """async ([js, sent]) => {
      const module = await import(URL.createObjectURL(new Blob([js], { type: "text/javascript" })));
      const parentElement = document.createElement("div");
      for (const data of sent) module.default({ data, parentElement });
      return parentElement.textContent;
    }"""
    assert page.evaluate(deliver, [component.proto.js_content, sent[:2]]) == "oldnew"
    assert page.evaluate(deliver, [component.proto.js_content, sent[1::-1]]) == "new"
