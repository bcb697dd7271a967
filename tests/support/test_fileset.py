import subprocess
import sys
from pathlib import Path

import pytest

from reviewcal_stan.support import InputError, fileset


@pytest.mark.parametrize("fatal_move", range(6))
def test_a_failure_at_any_move_restores_the_earlier_set(tmp_path, monkeypatch, fatal_move):
    for name in ("a", "b", "stale"):
        (tmp_path / name).write_text("old", "utf-8")
    before, moves, real_replace = (
        {path.name: path.read_bytes() for path in tmp_path.iterdir()},
        iter(range(99)),
        Path.replace,
    )

    def replace(self, target):
        real_replace(self, target)
        if next(moves) == fatal_move:
            raise OSError("failed")

    monkeypatch.setattr(Path, "replace", replace)
    writers = {name: lambda path: path.write_text("new", "utf-8") for name in ("a", "added", "b")}
    with pytest.raises(OSError, match="failed"), fileset.staged(tmp_path, writers) as new:
        fileset.move_in(new, ["stale"], {"b": "edited-b"})
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("fatal_move", range(4))
def test_the_next_run_undoes_a_killed_swap_and_removes_its_hidden_folders(tmp_path, fatal_move):
    code = f"""
import os, pathlib, sys
from reviewcal_stan.support import fileset
moves = iter(range(9))
sys.addaudithook(lambda e, _: e == "os.rename" and next(moves) == {fatal_move} and os._exit(9))
fileset.replace_files(pathlib.Path.cwd(), dict.fromkeys("ab", lambda path: path.write_text("new")))
"""
    for name in "ab":
        (tmp_path / name).write_text("old", "utf-8")
    assert subprocess.run([sys.executable, "-B", "-c", code], cwd=tmp_path).returncode == 9
    (tmp_path / ".reviewcal-k3x_9q1z").mkdir(0o700)  # as earlier releases made them
    fileset.replace_files(tmp_path, {"c": lambda path: path.write_text("new", "utf-8")})
    left = {path.name: path.read_text("utf-8") for path in tmp_path.iterdir()}
    assert left == {"a": "old", "b": "old", "c": "new"}


def test_a_persons_own_hidden_folders_stay(tmp_path):
    theirs = [tmp_path / f".reviewcal-{name}" for name in ("old", "backup", "2026-results")]
    for folder in theirs:
        folder.mkdir()
    fileset.replace_files(tmp_path, {"a": lambda path: path.write_text("new", "utf-8")})
    assert all(folder.is_dir() for folder in theirs)


def test_a_file_that_excel_holds_open_is_named(tmp_path, monkeypatch):
    (tmp_path / "papers.csv").write_text("old", "utf-8")

    def refuse(self, target):
        error = PermissionError(13, "The process cannot access the file")
        error.winerror = 32
        raise error

    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(InputError, match=r"papers\.csv is open in another program, such as Excel"):
        fileset.replace_files(
            tmp_path, {"papers.csv": lambda path: path.write_text("new", "utf-8")}
        )
    assert [path.read_text("utf-8") for path in tmp_path.iterdir()] == ["old"]


def test_the_folder_aside_has_the_permissions_of_any_new_folder(tmp_path):
    """On Windows, files keep the permissions of the folder in which they were made."""
    (tmp_path / "usual").mkdir()
    with fileset.staged(tmp_path, {}) as new:
        assert new.stat().st_mode == (tmp_path / "usual").stat().st_mode
