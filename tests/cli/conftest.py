import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from PIL import Image

from pointat.cli import main
from pointat.datasets import read_dataset

EXAMPLES = Path(__file__).parents[2] / "examples"


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def error(self):
        """The message of a run that failed as every failure should."""
        assert (self.status, self.out, self.err.count("\n")) == (2, "", 1)
        return self.err.removeprefix("pointat: ").rstrip()


@pytest.fixture
def pointat(capsys, tmp_path, monkeypatch):
    """Runs the command in a folder that holds invoices.png, its samples.jsonl and blank.png."""
    for name in ("invoices.png", "samples.jsonl"):
        shutil.copy(EXAMPLES / name, tmp_path)
    Image.new("RGB", (320, 200), "white").save(tmp_path / "blank.png")
    monkeypatch.chdir(tmp_path)
    for name in ("FORCE_COLOR", "TTY_COMPATIBLE", "POINTAT_DEBUG"):
        monkeypatch.delenv(name, raising=False)

    def run(*arguments):
        return Run(main(arguments), *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def truth():
    """The example's samples by instruction."""
    return {sample.instruction: sample for sample in read_dataset(EXAMPLES)}
