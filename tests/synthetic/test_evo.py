import json
from collections import Counter
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pointat import Box
from pointat.cli import main
from pointat.core.screenshot import load_screenshot
from pointat.datasets import read_dataset
from pointat.synthetic import lexicon, page, staples
from pointat.synthetic.evo import perturbations, tasks
from pointat.synthetic.evo.plan import PERTURBATIONS, plan
from pointat.synthetic.evo.writer import write_set
from pointat.synthetic.fonts import font_families
from pointat.synthetic.icon_families import families
from pointat.synthetic.lexicon import Control
from pointat.synthetic.renderer import open_renderer


def rows_of(folder):
    return [json.loads(line) for line in (folder / "samples.jsonl").read_text().splitlines()]


def cut(pixels, box):
    return pixels[box[1] : box[3], box[0] : box[2]]


@pytest.fixture(scope="module")
def sets(tmp_path_factory):
    """The same six pages clean and perturbed, and the splits that their assets were drawn from."""
    folder, splits = tmp_path_factory.mktemp("evo"), set()
    with pytest.MonkeyPatch.context() as patch:
        for name, source in {"families": page.families, "font_families": page.font_families}.items():
            patch.setattr(page, name, lambda split, source=source: splits.add(split) or source(split))
        options = ["--screens", "6", "--seed", "3", "--instructions", "3", "--perturb", "all"]
        assert main(["generate", str(folder / "perturbed"), *options]) == 0
        list(write_set(folder / "clean", screens=5, seed=3, instructions=3, perturb="none", memory=0))
    return folder / "clean", folder / "perturbed", splits


def test_the_default_set_has_the_papers_mix_both_clean_and_perturbed():
    plans = [plan(index, 0, "half", None) for index in range(1000)]

    for side in (plans[::2], plans[1::2]):
        assert Counter(each.task for each in side) == {"icon": 150, "text": 200, "menu": 150}
    assert {each.perturbation for each in plans[::2]} == {None}
    pairs = Counter((each.perturbation, each.task) for each in plans[1::2])
    assert (len(pairs), min(pairs.values()) >= 15) == (3 * len(PERTURBATIONS), True)
    assert {each.strength for each in plans if each.perturbation == "shift"} == {0.1, 0.2, 0.3, 0.4, 0.5}


@pytest.mark.slow
def test_every_asset_and_paraphrase_is_reserved(sets):
    paraphrases = [row["instruction"] for row in rows_of(sets[1]) if row["wording"] == "intent"]
    common = [each for each in (*vars(staples).values(), *staples.MENU_TITLES.values()) if isinstance(each, Control)]
    controls = [*common, *(control for group in lexicon.groups() for control in group.controls)]
    known = {phrase for control in controls for phrase in control.phrases}

    assert sets[2] == {"reserved"}
    for assets in (families, font_families):
        assert set(assets("reserved")).isdisjoint(assets("training") + assets("calibration"))
    assert paraphrases == [row["instruction"] for row in rows_of(sets[1]) if row["perturbation"] == "paraphrase"]
    assert {(phrase in known, lexicon.split_of(phrase)) for phrase in paraphrases} == {(True, "reserved")}


@pytest.mark.slow
def test_each_perturbation_changes_the_screen_and_keeps_the_target_under_its_box(sets):
    clean, perturbed, _ = sets
    assert tuple(dict.fromkeys(row["perturbation"] for row in rows_of(perturbed))) == PERTURBATIONS

    for before, after in zip(rows_of(clean), rows_of(perturbed), strict=False):
        old, new = load_screenshot(clean / before["image"]), load_screenshot(perturbed / after["image"])
        target, moved = cut(old, before["bbox"]), cut(new, after["bbox"])
        assert before["instruction"] == after["instruction"]
        assert not np.array_equal(old, new)
        match after["perturbation"]:
            case "shift" | "distractors":
                assert np.array_equal(target, moved)
            case "inversion":
                assert np.array_equal(255 - target, moved)
            case "contrast":
                assert moved.std() == pytest.approx((1 - after["strength"]) * target.std(), abs=0.5)
            case "jitter":
                assert moved.mean() == pytest.approx(target.mean(), abs=20)


@pytest.mark.slow
def test_the_screens_that_seed_a_memory_are_other_pages_and_are_not_scored(sets):
    scored, seeding = read_dataset(sets[1]), read_dataset(sets[1] / "memory")

    assert len({sample.image for sample in scored}) == 6
    assert {sample.image.read_bytes() for sample in seeding}.isdisjoint(x.read_bytes() for x in sets[0].glob("*/*.png"))
    assert seeding[0].instruction != scored[0].instruction


def patches(rng):
    pixels, boxes = np.full((200, 300, 3), 255, np.uint8), []
    for left in (20, 120, 220):
        top = rng.randrange(180)
        boxes.append(Box(left, top, left + rng.randint(8, 60), top + 20))
        cut(pixels, boxes[-1])[:] = 0
    return pixels, boxes


@settings(max_examples=40)
@given(st.integers(), st.floats(0.1, 1))
def test_boxes_follow_a_jitter(seed, strength):
    pixels, boxes = perturbations.jittered(*patches(Random(seed)), strength, Random(seed))

    for box in boxes:
        left = max(box.left - 8, 0)
        ys, xs = np.nonzero(pixels[:, left : box.right + 8, 0] < 128)
        assert (left + xs.min(), ys.min(), left + xs.max() + 1, ys.max() + 1) == pytest.approx(box, abs=1)


@settings(max_examples=40)
@given(st.integers(), st.floats(0.1, 0.5))
def test_a_shift_moves_by_about_its_strength_and_cuts_no_target(seed, strength):
    pixels, boxes = patches(Random(seed))

    shifted, moved = perturbations.shifted(pixels, boxes, [], strength, Random(seed))

    down = (moved[0].top - boxes[0].top) % 200 / 200
    assert all(np.array_equal(cut(pixels, old), cut(shifted, new)) for old, new in zip(boxes, moved, strict=True))
    assert min(down, 1 - down) == pytest.approx(strength, abs=0.16)
    assert down > 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "not an empty folder"),
        (["--screens", "0"], "--screens"),
        (["--perturb", "blur"], "choose from half"),
        (["--strength", "nan"], "at most 1"),
        (["--perturb", "inversion", "--strength", "0.5"], "no strength"),
    ],
)
def test_bad_input_is_explained_and_overwrites_nothing(tmp_path, capsys, options, message):
    (tmp_path / "samples.jsonl").write_text("mine")

    assert main(["generate", str(tmp_path), *options]) == 2
    assert message in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.slow
def test_no_target_is_behind_a_dialog():
    with open_renderer() as renderer:
        drafts = (tasks.draft(renderer, f"dialog {seed}", "text", 30, paraphrased=False) for seed in range(40))
        dimmed = next(each for each in drafts if any(part["covered"] for part in each.rendering.parts))

    assert all(request.answers[0].overlay for _, request in dimmed.requests)
