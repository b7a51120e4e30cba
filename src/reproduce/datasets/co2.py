"""Monthly carbon dioxide at Mauna Loa, from a Scripps release or from statsmodels' weekly copy."""

from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from reproduce.files import write_json
from reproduce.job import JobError, run

# The paper's release of early 2021, under the authors' name and a mirror's.
NAMES = ("maunaloa.csv", "monthly_in_situ_co2_mlo_2021.csv")
COLUMNS = 10
DATE_COLUMN, PPM_COLUMN = 3, 4
MISSING = -99.99


@dataclass(frozen=True)
class Record:
    """The measured months in time order, with dates as decimal years."""

    source: str
    years: list[float]
    ppm: list[float]


def read_release(folder: Path) -> Record:
    """The measured months of the Scripps release that ``folder`` holds."""
    path = next((folder / name for name in NAMES if (folder / name).exists()), None)
    if path is None:
        raise JobError(f"{folder} holds none of {', '.join(NAMES)}")
    lines = path.read_text("utf-8", errors="replace").splitlines()
    months = [line for line in lines if line.partition(",")[0].strip().isdigit()]
    if not months:
        raise JobError(f"{path} holds no measurement. Is it the Scripps monthly in-situ file?")
    table = np.loadtxt(months, delimiter=",", usecols=range(COLUMNS), ndmin=2)
    measured = table[table[:, PPM_COLUMN] != MISSING]
    years, ppm = measured[:, DATE_COLUMN].tolist(), measured[:, PPM_COLUMN].tolist()
    return Record(f"Scripps CO₂ Program, measured to {int(years[-1])}", years, ppm)


def read_statsmodels() -> Record:
    """Monthly means of the weekly series of 1958 to 2001 that ships with statsmodels."""
    from statsmodels.datasets import co2  # a second to import, and only this reader needs it

    monthly = co2.load_pandas().data["co2"].resample("MS").mean().dropna()
    mid_month = monthly.index.year + (monthly.index.month - 0.5) / 12
    return Record("statsmodels' copy of the record to 2001", mid_month.tolist(), monthly.tolist())


def main(*, record: Path, folder: Path | None = None) -> None:
    """Write the Scripps record in ``folder``, or statsmodels' if there is no folder."""
    write_json(record, asdict(read_statsmodels() if folder is None else read_release(folder)))


if __name__ == "__main__":
    run(main)
