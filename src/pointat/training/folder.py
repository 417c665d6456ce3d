"""The output folder while a run lasts: what the run is, its log, and the state that it resumes from."""

import json
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from accelerate import Accelerator

from pointat.core.errors import InputError
from pointat.core.file_kinds import TRAINING_RECORD
from pointat.core.files import write_file
from pointat.grounders.attention.manifest import NAME, read_json
from pointat.training.settings import TrainingSettings
from pointat.training.validation import Measured

LOG, RECORD, RECONSTRUCTIONS = "log.jsonl", "training.json", "reconstructions.jsonl"
_VERSION = 1
# These may differ when a run resumes, since the weights come out the same.
_HARMLESS = ("validate_every", "save_every", "cache", "recompute")


class RunFolder:
    def __init__(self, path: Path, settings: TrainingSettings, examples: str, accelerator: Accelerator) -> None:
        """Refuses a folder that holds anything but this very run. It writes nothing yet."""
        self.path, self._accelerator, self._states = path, accelerator, path / "state"
        self.cache = path / "cache"
        chosen = {key: value for key, value in asdict(settings).items() if key not in _HARMLESS}
        self._record = {"version": _VERSION, "examples": examples, "processes": accelerator.num_processes} | chosen
        if (path / RECORD).is_file():
            self._compare(read_json(path / RECORD))
        elif path.exists() and (not path.is_dir() or any(path.iterdir())):
            raise InputError(f"{str(path)!r} is not an empty folder: choose another --out")
        self.finished = (path / NAME).is_file()

    def begin(self) -> None:
        self._accelerator.wait_for_everyone()
        if self._accelerator.is_main_process and not (self.path / RECORD).exists():
            self.path.mkdir(parents=True, exist_ok=True)
            write_file(self.path / RECORD, f"{json.dumps(self._record, indent=2)}\n".encode(), TRAINING_RECORD)
        self._accelerator.wait_for_everyone()

    def resume(self) -> int:
        """Loads the last whole state, and returns how many steps it had taken."""
        done = max((int(each.name) for each in self._states.glob("*") if each.name.isdigit()), default=0)
        if done:
            try:
                self._accelerator.load_state(str(self._states / str(done)))
            except RuntimeError as error:
                raise InputError(
                    f"the state in {str(self.path)!r} is damaged, or of another release of pointat: "
                    "finish the run with that, or choose another --out"
                ) from error
        if self._accelerator.is_main_process:
            log = self.path / LOG
            log.touch()
            with log.open("r+b") as file:
                file.truncate(sum(map(len, file.readlines()[:done])))
        return done

    def log(self, row: Mapping[str, Any]) -> None:
        if self._accelerator.is_main_process:
            with (self.path / LOG).open("a", encoding="utf-8") as file:
                file.write(json.dumps(row) + "\n")

    def note_reconstructions(self, findings: Sequence[Measured]) -> None:
        """Those of the latest validation."""
        rows = [
            {"id": sample.id, "instruction": sample.instruction, "said": said, "leads_back": bool(measures["cycle"])}
            for sample, measures, said in findings
            if said is not None
        ]
        if rows and self._accelerator.is_main_process:
            (self.path / RECONSTRUCTIONS).write_text("".join(f"{json.dumps(row)}\n" for row in rows), encoding="utf-8")

    def last_row(self) -> dict[str, Any]:
        log = self.path / LOG
        lines = log.read_text(encoding="utf-8").splitlines() if log.exists() else []
        return dict(json.loads(lines[-1])) if lines else {"step": 0}

    def save(self, step: int) -> None:
        """A state gets its number only when it is whole, and the one before it goes only then."""
        partial = self._states / "partial"
        self._accelerator.save_state(str(partial), safe_serialization=False)  # Safetensors drops tied weights.
        self._accelerator.wait_for_everyone()
        if self._accelerator.is_main_process:
            earlier = [each for each in self._states.iterdir() if each != partial]
            partial.rename(self._states / str(step))
            for each in earlier:
                shutil.rmtree(each)
        self._accelerator.wait_for_everyone()

    def tidy(self) -> None:
        for each in (self._states, self.cache):
            shutil.rmtree(each, ignore_errors=True)

    def _compare(self, earlier: Mapping[str, Any]) -> None:
        # A run that began before an option existed ran with its default.
        earlier = asdict(TrainingSettings()) | dict(earlier)
        for key, value in self._record.items():
            if earlier.get(key) != value:
                was = "other examples" if key == "examples" else f"{key} {json.dumps(earlier.get(key))}"
                raise InputError(
                    f"{str(self.path)!r} holds a run with {was}: repeat its command, or choose another --out"
                )
