from pathlib import Path

import h5py
import pandas as pd
import pytest
import xarray as xr
from helpers import despite, quiet_fit

import reviewcal_stan as rc
from reviewcal_stan.fitting.history import with_history
from reviewcal_stan.posterior import storage

FIXTURES = Path(__file__).parents[1] / "fixtures"


def assert_same_fit(first, second):
    xr.testing.assert_identical(first.idata, second.idata)
    assert first.summary() == second.summary() and repr(first.reviews) == repr(second.reviews)
    pd.testing.assert_frame_equal(first.reviews.to_frame(), second.reviews.to_frame())
    pd.testing.assert_frame_equal(first.papers(3), second.papers(3))
    pd.testing.assert_frame_equal(first.reviewers(), second.reviewers())


def test_a_saved_fit_opens_whole_without_cmdstan(example_fit, tmp_path, without_cmdstan):
    example_fit.save(tmp_path / "fit.nc")
    assert_same_fit(rc.load(tmp_path / "fit.nc"), example_fit)


@pytest.mark.parametrize(("model", "method"), [("bpb", "gibbs"), ("mean-field", "auto")])
@despite("Kept apart")
def test_awkward_ids_and_unreviewed_papers_survive(uneven, tmp_path, model, method):
    table = uneven.to_frame().replace({"p00": "007", "p01": "7", "p02": "é 論文", "who17": "0017"})
    table.loc[table["paper"] == "p05", "score"] = None
    fit = quiet_fit(rc.read_reviews(table, lower_is_better=True), model=model, method=method)
    fit.save(tmp_path / "é fit.nc")
    assert_same_fit(rc.load(tmp_path / "é fit.nc"), fit)
    assert {"007", "7", "é 論文", "p05"} <= set(fit.papers()["paper"])


@pytest.mark.filterwarnings(
    "ignore::reviewcal_stan.ConvergenceWarning"
)  # few draws keep them small
@pytest.mark.parametrize("path", sorted(FIXTURES.glob("format-*.nc")), ids=lambda path: path.stem)
def test_a_fit_saved_in_any_format_still_gives_its_results(path, tmp_path):
    fit = rc.load(path)
    expected = pd.read_csv(path.with_suffix(".csv"), dtype={"paper": str})
    pd.testing.assert_frame_equal(fit.papers(3)[expected.columns], expected, check_dtype=False)
    assert fit.predictive()["log_likelihood"]["score"].sizes["review"] == fit.reviews.n_reviews
    assert len(fit.export(tmp_path, accept=3)) == 7


def test_the_current_format_has_a_saved_example():
    assert list(FIXTURES.glob(f"format-{storage.FORMAT}-*.nc"))


def test_what_is_no_fit_or_is_from_the_future_is_refused(example_fit, tmp_path):
    path = tmp_path / "fit.nc"
    with pytest.raises(rc.InputError, match="is not a file"):
        rc.load(path)
    example_fit.save(path)
    with h5py.File(path, "r+") as file:
        file.attrs["reviewcal_format"] = 99
    with pytest.raises(rc.InputError, match="Upgrade"):
        rc.load(path)
    path.write_bytes(b"paper,score\n")
    with pytest.raises(rc.InputError, match="not a saved fit"):
        rc.load(path)


def zeroed(whole, start, length):
    return whole[:start] + bytes(len(whole[start : start + length])) + whole[start + length :]


def test_damage_anywhere_in_a_fit_is_noticed(uneven, tmp_path):
    quiet_fit(uneven, draws=10).save(path := tmp_path / "fit.nc")
    whole = path.read_bytes()
    damaged = [zeroed(whole, start, 4096) for start in range(0, len(whole), 4096)]
    damaged += [b"", whole[:5], whole[: len(whole) // 2], whole.replace(b"p07", b"p70")]
    for content in set(damaged) - {whole}:
        path.write_bytes(content)
        with pytest.raises(rc.InputError, match="is damaged"):
            rc.load(path)


def test_other_programs_notice_damaged_draws_too_and_may_save_a_fit_again(example_fit, tmp_path):
    example_fit.save(path := tmp_path / "fit.nc")
    with xr.open_datatree(path) as tree:
        tree.to_netcdf(tmp_path / "again.nc")
    assert_same_fit(rc.load(tmp_path / "again.nc"), example_fit)
    with h5py.File(path) as file:
        chunk = file["posterior/quality"].id.get_chunk_info(0)
    path.write_bytes(zeroed(path.read_bytes(), chunk.byte_offset, chunk.size // 2))
    with pytest.raises(OSError), xr.open_datatree(path) as tree:
        tree.load()


def test_fitting_again_as_advised_sets_a_damaged_fit_aside(example_fit, tmp_path):
    example_fit.export(tmp_path)
    (tmp_path / "fit.nc").write_bytes(half := (tmp_path / "fit.nc").read_bytes()[:100_000])
    with pytest.warns(UserWarning, match=r"fit\.nc was damaged"):
        example_fit.export(tmp_path)
    assert (tmp_path / "damaged-fit.nc").read_bytes() == half
    assert_same_fit(rc.load(tmp_path / "fit.nc"), example_fit)


@pytest.mark.filterwarnings("ignore::reviewcal_stan.ConvergenceWarning")
def test_a_fit_of_any_format_serves_as_a_history():
    sizes = {"1-ordinal": 0, "2-within": 0, "3-history": 24}
    for name, earlier in sizes.items():
        saved = rc.load(FIXTURES / f"format-{name}.nc").reviews
        one = rc.read_reviews(saved.to_frame()[:2].assign(paper="new"))
        gathered = with_history(one, FIXTURES / f"format-{name}.nc").history
        assert (len(saved.history), len(gathered)) == (earlier, earlier + saved.n_reviews)
