"""Capture the screenshots that OUT lacks, then write OUT/samples.jsonl."""

import argparse
import json
import sys
from pathlib import Path

from pointat.core.errors import PointatError
from recipes.captures import desktop, labels, web
from recipes.captures.shots import Shot
from recipes.captures.visits import planned_visits


def build(out: Path) -> None:
    samples = []
    for visit in planned_visits():
        shots = [Shot(out, name) for name in visit.shots]
        if not all(shot.dump.exists() for shot in shots):
            print(f"capturing {', '.join(visit.shots)}", file=sys.stderr)
            (desktop if visit.platform == "desktop" else web).capture(visit, out)
        samples += [sample for shot in shots for sample in labels.samples(visit, shot)]
    (out / "samples.jsonl").write_text("".join(f"{json.dumps(sample)}\n" for sample in samples), encoding="utf-8")
    print(f"{len(samples)} samples in {out}", file=sys.stderr)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m recipes.captures", description=__doc__)
    parser.add_argument("out", type=Path, metavar="OUT")
    try:
        build(parser.parse_args().out)
    except (PointatError, FileNotFoundError) as error:
        sys.exit(f"error: {error}")
