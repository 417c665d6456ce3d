"""A slice of `benchmarks.trust`, and the kinds of fault that it does not generate."""

from pathlib import Path

import pytest

from benchmarks.trust.pages import KINDS, page
from benchmarks.trust.scoring import SIZE, on_dataset, on_page
from pointat import Finder, Target

FAULTS = Path(__file__).parents[3] / "shared" / "screens" / "faults"
# A thin scrim on a dark page; a name that looks like another's plural; a "Don't" seen apart from its label.
_HARD = 157, 350, 1173


@pytest.fixture(scope="module")
def outcomes(finder, shoot):
    pages = [page(seed) for seed in (*range(len(KINDS) + 5), *_HARD)]
    shots = [shoot(each.html, each.scale, tuple(SIZE.values())) for each in pages]
    return [x for each, shot in zip(pages, shots, strict=True) for x in on_page(finder, each, shot.png, shot.boxes)]


@pytest.mark.parametrize("kind", KINDS)
def test_what_is_absent_is_refused_and_its_twin_is_found(outcomes, kind):
    ours = [each for each in outcomes if each.kind == kind]
    present = [each.is_right for each in ours if each.is_present]

    assert [each for each in ours if each.is_wrong] == []
    assert sum(present) >= 0.7 * len(present) > 0


@pytest.mark.skipif(not FAULTS.is_dir(), reason="the labelled screens are not here")
def test_the_faults_that_users_met(finder):
    outcomes = list(on_dataset(finder, FAULTS, "trust"))
    present = [each.is_right for each in outcomes if each.is_present]

    assert [each for each in outcomes if each.is_wrong] == []
    assert sum(present) >= 0.9 * len(present)


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("delete in the row of Invoice 99", 'not "Invoice 99"'),
        ("in the row of Invoice 99, click print", 'not "Invoice 99"'),
        ("delete", "several elements fit"),
        ("Preheat the oven", "nothing on the screen is like it"),
        ("Invoice 47", 'not "Invoice 47"'),
        (Target("Invoice 42.", exact=True), 'nearest is "Invoice 42", not exactly "Invoice 42."'),
    ],
)
def test_a_refusal_says_why(finder, invoices, words, reason):
    result = finder.find(invoices, words)

    assert not result
    assert reason in result.reason
    assert result.to_dict()["reason"] == result.reason


def test_an_answer_has_no_reason_and_knows_its_anchors(finder, invoices):
    result, row = finder.find(invoices, "delete in the row of Invoice 42"), finder.find(invoices, "Invoice 42")

    assert (result.reason, result.source, result.anchors) == (None, "model", (row.box,))


def test_no_threshold_lets_a_contradiction_through(finder, invoices):
    assert not finder.find(invoices, "Invoice 99", threshold=0)
    assert finder.find_all(invoices, "delete in the row of Invoice 99", threshold=0) == ()


def test_an_exclusion_leaves_the_others(finder, invoices):
    every, own = finder.find_all(invoices, "delete"), finder.find(invoices, "delete in the row of Invoice 42")

    others = finder.find_all(invoices, "delete, but not for Invoice 42")

    assert [each.box for each in others] == [each.box for each in every if each.box != own.box]


def test_find_all_has_no_limit_on_anchors(finder, shoot):
    rows = "".join(f"<tr><td>Part {n}<td>Late<td><a href=# id=r{n}>Remind</a>" for n in range(90))
    shot = shoot(f"<style>td {{ padding: 3px 30px }}</style><table>{rows}</table>", size=(500, 2300))

    matches = finder.find_all(shot.png, Target("Remind", in_row_of="Late"))

    assert [shot.at(each.point) for each in matches] == list(shot.boxes)


def test_the_same_screen_and_words_give_the_same_answer_whatever_came_before(finder, invoices, shoot):
    asked = ["Client", "delete in the row of Invoice 42", "the ukulele"]
    finder.find(shoot("<p>Cllent<p>Invoice 4Z").png, "Client")

    assert [finder.find(invoices, words) for words in asked[::-1]] == [Finder().find(invoices, x) for x in asked][::-1]


def test_a_lesson_does_not_reach_through_a_dialog(shoot, tmp_path):
    body = "<p><button id=go style='padding: 8px 20px'>Launch rocket</button><p>Fuel<p>Crew<p>Orbit"
    dialog = (
        "<dialog><p>Are you sure about this?<p><button>Back</button></dialog><style>::backdrop { background: #0003 }"
    )
    plain, covered = (
        shoot(body),
        shoot(f"{body}{dialog}</style><script>document.querySelector('dialog').showModal()</script>"),
    )
    finder = Finder(memory=tmp_path / "lessons.db")
    finder.remember(plain.png, "the big one", plain.boxes["go"])

    assert finder.find(plain.png, "the big one").source == "memory"
    assert not finder.find(covered.png, "the big one")


def test_the_icon_of_an_item_says_what_it_is(finder, shoot):
    shape = '<path d="M2 4h8l2 3h10v13H2z"/>'
    folder = f'<svg width=18 height=18 viewBox="0 0 24 24" style="vertical-align: middle">{shape}</svg>'
    tree = shoot("".join(f"<p>{folder} <span id={name}>{name}</span>" for name in ("Backup", "Holiday", "Minutes")))

    result = finder.find(tree.png, "the Holiday folder", threshold=0.05)

    assert tree.at(result.point) == "Holiday"
