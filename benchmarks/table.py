"""Run one suite of benchmarks and print a row for each case."""

import importlib

from benchmarks.harness import Case, Measurement, measure


def print_suite(suite: str, factor: int) -> None:
    for case in importlib.import_module(f"benchmarks.{suite}").cases(factor):
        ours, *others = measure([case.work, *filter(None, [case.baseline])], case.repeats)
        baseline, speedup = "", None
        for theirs in others:
            seconds = theirs.seconds * case.baseline_multiple
            baseline = f"{case.baseline_name}: {seconds:.3g} s, {theirs.megabytes:.0f} MB"
            speedup = seconds / ours.seconds
        cells = [
            f"{case.name} ({ours.remark})" if ours.remark else case.name,
            f"×{factor}",
            f"{ours.seconds:.3g} s",
            f"{ours.megabytes:.0f} MB",
            baseline,
            "" if speedup is None else f"{speedup:,.{2 if speedup < 10 else 0}f}×",
            _targets(case, ours, speedup) if factor == 1 else "",
        ]
        print(f"| {' | '.join(cells)} |", flush=True)


def _targets(case: Case, ours: Measurement, speedup: float | None) -> str:
    met = {}
    if case.max_seconds is not None:
        met[f"{case.max_seconds:g} s"] = ours.seconds <= case.max_seconds
    if case.min_speedup is not None and speedup is not None:
        met[f"{case.min_speedup:.3g}×"] = speedup >= case.min_speedup
    if case.max_megabytes is not None:
        met[f"{case.max_megabytes:g} MB"] = ours.megabytes <= case.max_megabytes
    return ", ".join(f"{target} {'met' if ok else '**missed**'}" for target, ok in met.items())
