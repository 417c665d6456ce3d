import json
import math
import os
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from pointat import InputError
from pointat.memory import Memory
from pointat.memory.records import read_lessons
from pointat.memory.store import Ledger

EXPORT = Path(__file__).with_name("version-1") / "lessons.jsonl"
WRITER = """
import dataclasses, pathlib, sys, time
from pointat.memory import Memory, records, store

path, export, name, count = sys.argv[1:]
lesson, ledger = next(records.read_lessons(pathlib.Path(export))), store.Ledger(Memory(path))
for number in range(int(count)):
    ledger.add([(dataclasses.replace(lesson, words=f"{name} {number}", used=time.time()), None)])
    print(name, number, flush=True)
"""
# It spills a transaction into the file, and then waits to be killed.
STALLED_WRITER = """
import sqlite3, sys
connection = sqlite3.connect(sys.argv[1])
connection.execute("PRAGMA cache_size = 1")
connection.execute("UPDATE lessons SET record = zeroblob(200000)")
print(flush=True)
sys.stdin.read()
"""


def add(memory, words, days_ago=0, **changes):
    lesson = replace(next(read_lessons(EXPORT)), words=words, used=time.time() - 86_400 * days_ago, **changes)
    return Ledger(memory).add([(lesson, None)])[0]


def words_in(memory):
    return [lesson.words for lesson in memory]


def execute(path, *statements):
    with closing(sqlite3.connect(path)) as connection, connection:
        for statement in statements:
            connection.execute(statement)


def start(script, *arguments):
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def test_a_memory_is_one_file_with_any_name(tmp_path):
    path = tmp_path / "a #1 100% mémoire.db"

    add(Memory(path), "frobnicate")

    assert list(tmp_path.iterdir()) == [path]
    assert words_in(Memory(path)) == ["frobnicate"]


def test_confirmed_lessons_are_evicted_first_and_then_the_least_recently_used(path):
    Memory(path, capacity=3)
    memory = Memory(path)
    add(memory, "old", days_ago=9)
    add(memory, "older", days_ago=10)
    add(memory, "confirmed", taught=False)

    add(memory, "new")
    assert words_in(memory) == ["old", "older", "new"]
    add(memory, "confirmed", taught=False)
    add(memory, "newer")
    assert words_in(memory) == ["old", "new", "newer"]


def test_being_recalled_keeps_a_lesson_from_eviction(app, teach, pupil, ask):
    teach("the frobnicator", "frob")
    teach("the zorkmid", "zork")
    ask(app(), "the frobnicator")

    assert pupil.memory.prune(keep=1) == 1
    assert words_in(pupil.memory) == ["the frobnicator"]


def test_an_expired_lesson_is_silent_at_once_and_erased_by_the_next_write(path):
    add(Memory(path), "stale", days_ago=31)
    memory = Memory(path, expire_days=30)

    assert (len(memory), Ledger(memory).lessons_for("stale")) == (0, [])
    add(memory, "fresh", days_ago=29)
    assert b"stale" not in path.read_bytes()
    assert words_in(Memory(path, expire_days=math.inf)) == ["fresh"]
    assert memory.prune(unused_days=7) == 1


def test_a_lesson_from_another_writer_is_seen_at_once(path):
    ledger = Ledger(Memory(path))
    os.utime(path, (0, 0))
    assert not ledger.lessons_for("frobnicate")

    add(Memory(path), "frobnicate")
    assert ledger.lessons_for("frobnicate")
    os.utime(path, (60, 60))
    assert ledger.lessons_for("frobnicate")


def test_forgetting_leaves_no_trace(teach, pupil, path):
    kept, doomed = teach("the zorkmid", "zork"), teach("the frobnicator", "frob", label="Shibboleth")
    ((_, vectors),) = Ledger(pupil.memory).lessons_for("the frobnicator")
    traces = (b"frobnicator", b"Shibboleth", vectors.instruction[:32], vectors.label[:32])
    assert all(trace in path.read_bytes() for trace in traces)

    assert pupil.memory.forget("Frobnicator", doomed.id, 10**30) == 1

    assert [lesson.id for lesson in pupil.memory] == [kept.id]
    assert not any(trace in path.read_bytes() for trace in traces)


def test_a_team_mate_gets_working_lessons_and_a_second_import_adds_none(app, teach, pupil, with_memory, tmp_path):
    teach("zap ada@example.org", "frob", action="long_press")
    teach("the disputed one", "Invoice 42")
    pupil.memory.export_to(tmp_path / "ours.jsonl")
    mate, shot = with_memory(tmp_path / "theirs.db"), app(left=90)

    assert [mate.memory.import_from(tmp_path / "ours.jsonl") for _ in range(2)] == [2, 2]

    assert len(mate.memory) == 2
    assert mate.find(shot.png, "zap ada@example.org").action == "long_press"
    assert mate.find(shot.png, "zap bob@example.org").action == "tap"
    assert shot.at(mate.find(shot.png, "the disputed one").point) == "Invoice 42"


@pytest.mark.parametrize(
    "change",
    [
        {"crop": "AAAA"},
        {"crop": ""},
        {"size": [0, 9]},
        {"line": math.nan},
        {"words": 7},
        {"action": "\x1b"},
        {"salt": ""},
    ],
)
def test_one_bad_line_imports_nothing(path, tmp_path, change):
    header, first, *_ = EXPORT.read_text().splitlines()
    (tmp_path / "bad.jsonl").write_text("\n".join([header, first, json.dumps(json.loads(first) | change)]))

    with pytest.raises(InputError, match="line 3"):
        Memory(path).import_from(tmp_path / "bad.jsonl")
    assert len(Memory(path)) == 0


def test_exports_may_be_joined_and_saved_on_windows(path, tmp_path):
    (tmp_path / "both.jsonl").write_text(2 * EXPORT.read_text(), "utf-8-sig", newline="\r\n")

    assert Memory(path).import_from(tmp_path / "both.jsonl") == 2 * len(Memory(path)) == 14


def test_threads_that_teach_at_once_lose_nothing_and_repeat_nothing(teach, pupil):
    teach("word 0", "frob")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: teach(f"word {number // 3}", "frob"), range(12)))

    assert sorted(words_in(pupil.memory)) == [f"word {number}" for number in range(4)]


def test_processes_may_make_and_write_one_file_and_one_may_be_killed(path):
    steady = [start(WRITER, path, EXPORT, name, 25) for name in ("ann", "bob")]
    victim = start(WRITER, path, EXPORT, "cat", 5000)
    confirmed = [victim.stdout.readline().strip() for _ in range(10)]
    victim.kill()
    confirmed += victim.stdout.read().splitlines()
    victim.communicate()
    confirmed += [line for writer in steady for line in writer.communicate()[0].splitlines()]

    assert [writer.returncode for writer in steady] == [0, 0]
    assert set(confirmed) <= set(words_in(Memory(path)))


def test_a_write_that_is_cut_short_is_rolled_back(path):
    for words in ("one", "two"):
        add(Memory(path), words)
    before = path.read_bytes()
    with start(STALLED_WRITER, path) as writer:
        writer.stdout.readline()
        writer.kill()
    assert path.read_bytes() != before

    with pytest.raises(InputError, match="cut short"):
        Memory(path, read_only=True)
    assert words_in(Memory(path)) == ["one", "two"]


def foreign(path):
    path.unlink()
    execute(path, "CREATE TABLE lessons (id)")


@pytest.mark.parametrize("read_only", [False, True])
@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_bytes(b"x"), "not a pointat memory"),
        (lambda path: path.write_text("Dear diary\n" * 99), "not a pointat memory"),
        (foreign, "not a pointat memory"),
        (lambda path: execute(path, "PRAGMA user_version = 2"), "format 2.*upgrade pointat"),
        (lambda path: path.write_bytes(path.read_bytes()[:-5000]), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:8192].ljust(path.stat().st_size, b"\xff")), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes().replace(b'"frobnicate"', b'"frobnicato"')), "damaged"),
        (lambda path: execute(path, "DROP TABLE settings"), "damaged"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_and_left_alone(path, spoil, message, read_only):
    add(Memory(path), "frobnicate")
    spoil(path)
    before = path.read_bytes()

    with pytest.raises(InputError, match=message):
        Memory(path, read_only=read_only, capacity=5)

    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("absent.db", {"read_only": True}, "does not exist"),
        ("absent/lessons.db", {}, "folder does not exist"),
        (".", {}, "is a folder"),
        ("lessons.db", {"capacity": 0}, "capacity"),
        ("lessons.db", {"expire_days": math.nan}, "expire_days"),
    ],
)
def test_bad_arguments_make_no_file(tmp_path, name, options, message):
    with pytest.raises(InputError, match=message):
        Memory(tmp_path / name, **options)
    assert not list(tmp_path.iterdir())
