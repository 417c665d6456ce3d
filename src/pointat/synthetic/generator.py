"""Writing a folder of generated screens, with every part labelled and instructions to go with each."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random

from pointat.core.errors import InputError
from pointat.synthetic.assets import Split
from pointat.synthetic.instructions import write_instructions
from pointat.synthetic.layouts import LAYOUTS, Layout
from pointat.synthetic.page import Page
from pointat.synthetic.renderer import open_renderer


def generate(
    folder: Path,
    *,
    screens: int,
    seed: int,
    split: Split,
    layouts: Sequence[Layout] = LAYOUTS,
    progress: Callable[[int], None] | None = None,
) -> None:
    """Writes `images/`, `parts.jsonl` and `samples.jsonl` in `folder`, replacing the two lists if they exist.

    A screen depends only on the seed, its number and the split. `progress` is told how many screens are done.
    """
    if screens < 1:
        raise InputError(f"the number of screens must be at least 1, not {screens}")
    try:
        (folder / "images").mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from error
    with (
        open_renderer() as renderer,
        (folder / "parts.jsonl").open("w", encoding="utf-8") as parts,
        (folder / "samples.jsonl").open("w", encoding="utf-8") as samples,
    ):
        for index in range(screens):
            rng = Random(f"{split} {seed} {index}")
            layout = rng.choices(layouts, [layout.weight for layout in layouts])[0]
            page = Page(rng, split, layout.platform)
            rendering = renderer.render(page, page.document(layout.compose(page)))
            image = f"images/{index:05}.png"
            (folder / image).write_bytes(rendering.png)
            print(json.dumps({"image": image, "scale": page.scale, "parts": rendering.parts}), file=parts, flush=True)
            for number, (kind, request) in enumerate(write_instructions(page, rendering)):
                boxes = [answer.box for answer in request.answers]
                sample = {
                    "id": f"{index:05}-{number:02}",
                    "image": image,
                    "instruction": request.instruction,
                    "bbox": boxes[0] if boxes else None,
                    "also": boxes[1:],
                    "kind": kind,
                    "wording": "intent" if request.intent else "name",
                    "platform": layout.platform,
                    "app": layout.name,
                }
                print(json.dumps(sample), file=samples)
            samples.flush()
            if progress:
                progress(index + 1)
