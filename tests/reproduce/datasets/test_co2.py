import hashlib
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reproduce.datasets import co2
from reproduce.fetching.sources import read_sources
from reproduce.job import JobError

HEADER = '" Latitude 19.5°N, 1958 to date "\n  Yr, Mn, Date, Date, CO2\n    ,   , Excel, , [ppm]\n'


def month(date, ppm, station=""):
    return f"{int(date)}, 01, 21200, {date}, {ppm}, 1, 2, 3, 4, 5{station}\n"


def release(folder, *months):
    path = folder / co2.CURRENT_RELEASE
    path.write_text(HEADER + "".join(months), encoding="utf-8")
    return path


@given(
    values=st.lists(st.none() | st.floats(300, 500), min_size=1).filter(any),
    station=st.sampled_from(["", ", MLO"]),
)
def test_every_measured_month_comes_back(tmp_path_factory, values, station):
    months = [month(1958.5 + i, value or -99.99, station) for i, value in enumerate(values)]
    record = co2.read_scripps(release(tmp_path_factory.mktemp("co2"), *months))
    assert list(zip(record.years, record.ppm, strict=True)) == [
        (1958.5 + i, value) for i, value in enumerate(values) if value
    ]


@pytest.mark.parametrize(
    ("months", "message"),
    [
        ([], "holds no measurement"),
        ([month(1958.2, 315), "1958, 04, 21290, 1958.28, 31"], "line 5: expected 10 or 11"),
        ([month(1958.2, 315), "<html>\n"], "line 5: expected 10 or 11"),
        ([month(1958.2, "high")], "line 4: could not convert"),
        ([month(1958.2, "nan")], "line 4: nan ppm"),
        ([month(1958.2, 315), month(1958.2, 316)], "line 5: the date 1958.2 is not after"),
    ],
)
def test_a_damaged_file_is_refused_by_line(tmp_path, months, message):
    with pytest.raises(JobError, match=message):
        co2.read_scripps(release(tmp_path, *months))


def test_a_folder_without_a_release_is_refused(tmp_path):
    with pytest.raises(JobError, match="holds neither"):
        co2.read_release(tmp_path)


def test_the_release_of_2021_is_preferred(mirror):
    """The count and mean before 2004 are those of an independent NumPy prototype."""
    record = co2.read_release(mirror / "co2")
    training = np.array(record.ppm)[np.array(record.years) < 2004]
    assert record.source.endswith("2021")
    assert (len(training), training.mean()) == (545, pytest.approx(341.3385871559633))


def test_the_authors_file_is_the_release_of_2021(mirror, tmp_path, caplog):
    table = Path(__file__).parents[3] / "data" / "sources.yaml"
    ((name, checksum),) = read_sources(table)["co2"].files.items()
    path = shutil.copy(mirror / "co2" / "monthly_in_situ_co2_mlo_2021.csv", tmp_path / name)
    assert checksum == f"sha256:{hashlib.sha256(path.read_bytes()).hexdigest()}"
    assert co2.read_release(tmp_path).source.endswith("2021")
    assert not caplog.text


def test_the_current_release_stands_in_with_a_warning(mirror, tmp_path, caplog):
    """The release of February 2025 measures 798 months, from March 1958 to January 2025."""
    shutil.copy(mirror / "co2" / co2.CURRENT_RELEASE, tmp_path)
    record = co2.read_release(tmp_path)
    assert (len(record.ppm), record.years[0], record.years[-1]) == (798, 1958.2027, 2025.0411)
    assert "revised" in caplog.text


def test_statsmodels_weeks_become_months():
    """April 1958 has the weekly values 317.3, 317.6, 317.5 and 316.4 in statsmodels' file."""
    record = co2.read_statsmodels()
    assert record.years[1] == pytest.approx(1958 + 3.5 / 12)
    assert record.ppm[1] == pytest.approx(317.2)
    assert int(record.years[-1]) == 2001
    assert np.isfinite(record.ppm).all()
