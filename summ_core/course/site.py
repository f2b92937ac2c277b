"""The course, the methods and the results as static pages."""

from collections.abc import Sequence

from summ_core.course.cards import method_cards
from summ_core.course.lessons import Lesson, list_lessons
from summ_core.course.site_methods import methods_page
from summ_core.course.site_results import results_page
from summ_core.course.site_shell import PAGES, command, site_page
from summ_core.render.page import as_script, viewer_assets
from summ_core.studies.analysis import Results, load_results

_COURSE = """<main><noscript>The course needs JavaScript.</noscript></main>
<script type="application/json" id="steps">{steps}</script>
<script type="module">
{js}
</script>"""


def site_pages(own: Sequence[Results] = ()) -> dict[str, str]:
    """Return the HTML of the static site's pages, by file name.

    Your `own` studies come first on the Results page.
    """
    shipped = load_results()
    return {
        PAGES["Learn"]: course_page(),
        PAGES["Methods"]: methods_page(method_cards(own, shipped)),
        PAGES["Results"]: results_page(shipped, own),
    }


def course_page() -> str:
    steps = [
        {"lesson": lesson.model_dump(), "drawn": lesson.run(), "command": _command(lesson)}
        for lesson in list_lessons()
    ]
    body = _COURSE.format(steps=as_script(steps), js=viewer_assets(".js", "lesson", "site"))
    return site_page("Learn", body, "lesson")


def _command(lesson: Lesson) -> str:
    if lesson.sides[0].summary:
        return "summscope check text.txt --summary summary.txt"
    return "\n".join(dict.fromkeys(command(side.model, side.settings) for side in lesson.sides))
