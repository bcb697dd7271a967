from pathlib import Path

import pytest

from reviewcal_stan.support import fileset


@pytest.mark.parametrize("fatal_move", range(6))
def test_a_failure_at_any_move_restores_the_earlier_set(tmp_path, monkeypatch, fatal_move):
    for name in ("a", "b", "stale"):
        (tmp_path / name).write_text("old")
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
    writers = {name: lambda path: path.write_text("new") for name in ("a", "added", "b")}
    with pytest.raises(OSError, match="failed"), fileset.staged(tmp_path, writers) as new:
        fileset.move_in(new, ["stale"], {"b": "edited-b"})
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == before
