"""The claims of Weber et al. 2022, each judged from the result tables by a fixed criterion."""

from pathlib import Path
from typing import Any

from reproduce.files import read_json
from reproduce.findings.finding import write_findings
from reproduce.findings.weber import baselines, coverage, extensions, usefulness
from reproduce.findings.weber.certified import Model
from reproduce.job import run
from reproduce.results import read_points


def main(
    *,
    panels: dict[str, list[str]],
    titles: dict[str, dict[str, Any]],
    shifted_titles: list[str],
    certificates: list[Path],
    mixtures: list[Path],
    wasserstein: Path,
    known_truths: Path,
    natural_shifts: list[Path],
    findings: Path,
) -> None:
    models = {path.stem: _model(titles[path.stem], path) for path in certificates}

    def shown(*figures: str) -> list[Model]:
        names = dict.fromkeys(name for figure in figures for name in panels.get(figure, []))
        return [models[name] for name in names]

    networks, truths = read_json(wasserstein)["networks"], read_json(known_truths)
    shifts = dict(zip(shifted_titles, map(read_json, natural_shifts), strict=True))
    rows = [
        *(
            usefulness.non_vacuous(dataset, shown(f"fig0{figure}"))
            for dataset, (_, figure, _) in usefulness.DATASETS.items()
        ),
        coverage.auc_bound_holds(truths),
        usefulness.enough_images(Model("A perfect classifier", "ImageNet", truths["perfect"])),
        usefulness.quite_tight(
            [models[path.stem] for path in mixtures], [read_points(path) for path in mixtures]
        ),
        baselines.tighter(networks),
        baselines.baselines_loosen(networks),
        baselines.agnostic(networks),
        coverage.corollary_holds(truths),
        coverage.sharp_holds(truths),
        extensions.sharp_is_tighter(list(models.values())),
        extensions.label_shift(shown("fig03", "fig06", "fig07", "fig08", "fig09", "fig10")),
        extensions.radius_carries_over(shifts),
    ]
    results = [*certificates, wasserstein, known_truths, *natural_shifts]
    write_findings(findings, rows, results=results)


def _model(title: dict[str, Any], path: Path) -> Model:
    return Model(
        title["model"], title["data"], read_json(path), title["dataset"], title["is_papers"]
    )


if __name__ == "__main__":
    run(main)
