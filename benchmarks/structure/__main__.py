"""Controls, their states and table cells, against the trees of crawled applications.

python -m benchmarks.structure CRAWL [--split test] [--screens 6]
"""

from collections import defaultdict
from itertools import chain, groupby
from pathlib import Path
from random import Random

import typer

from benchmarks.structure.cells import cell_outcomes
from benchmarks.structure.controls import control_outcomes
from pointat import Finder
from pointat.evaluation import Rate
from recipes.captures.screens import read_screens


def main(crawl: Path, split: str = "test", screens: int = 6) -> None:
    """`screens` are drawn from each application."""
    finder, outcomes = Finder(), defaultdict(lambda: {"real": [], "composed": []})
    for name, own in groupby(read_screens(crawl, split), lambda screen: screen.application.name):
        all_screens = list(own)
        for screen in Random(name).sample(all_screens, min(screens, len(all_screens))):
            scene, sort = finder.parse(screen.image), "composed" if screen.application.toolkit == "composed" else "real"
            for measure, is_right in chain(control_outcomes(screen, scene), cell_outcomes(screen, scene)):
                outcomes[measure][sort].append(is_right)
    print("| | real programs | composed |\n|---|--:|--:|")
    for measure, sorts in sorted(outcomes.items()):
        rates = (f"{Rate.of(each).value:.1%}, n={len(each)}" if each else "" for each in sorts.values())
        print(f"| {measure} | {' | '.join(rates)} |")


if __name__ == "__main__":
    typer.run(main)
