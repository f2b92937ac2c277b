"""Where the diagram's switches lead."""

from app.models import catalogue
from app.variants import variant_options


def test_a_switch_leads_to_the_variant_that_matches_or_says_what_else_changes():
    ways = {x["part"]["name"]: x for x in variant_options("C10001")["switches"]}
    assert ways["coverage"]["note"] == "Change to C10000"
    assert ways["intra_decoder"]["model"] == "C10101"
    assert ways["gate"]["model"] == "C10101-gate"
    assert ways["gate"]["note"].endswith("it also has intra-decoder attention")


def test_every_switch_flips_its_own_mechanism():
    for name in ("writer", "headline", "seass", "G11110", "D00000"):
        for way in variant_options(name)["switches"]:
            before, after = (catalogue()[x].mechanisms for x in (name, way["model"]))
            assert way["part"]["name"] in set(before) ^ set(after)


def test_a_switch_that_is_flipped_twice_comes_back_to_the_first_model():
    def way(name, part, came_from=""):
        ways = variant_options(name, came_from)["switches"]
        return next(x["model"] for x in ways if x["part"]["name"] == part)

    without = way("writer", "pointer")
    assert way(without, "pointer") != "writer"
    assert way(without, "pointer", came_from="writer") == "writer"
    assert way("G11110", "pointer", came_from="writer") == way("G11110", "pointer")
