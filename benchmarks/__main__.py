"""Print the benchmarks as a Markdown table: ``python -m benchmarks [NAME...] [--factor N...]``."""

import argparse
import multiprocessing
import sys

from benchmarks.table import print_suite

SUITES = (
    "label_shift",
    "certificates",
    "command",
    "sign_off",
    "drift",
    "gp",
    "gp_mnist",
    "inference",
    "workflow",
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", default=SUITES, help=", ".join(SUITES))
    parser.add_argument("--factor", type=int, nargs="+", default=[1, 10], help="sizes to run")
    arguments = parser.parse_args()
    print("| Job | Size | Time | Peak memory | Baseline | Speed-up | Target |")
    print("| --- | --- | --- | --- | --- | --- | --- |", flush=True)
    failed = False
    for suite in arguments.suites:
        for factor in arguments.factor:
            # A fresh process each, so that one suite's heap does not hide another's peak.
            process = multiprocessing.get_context("spawn").Process(
                target=print_suite, args=(suite, factor)
            )
            process.start()
            process.join()
            failed |= process.exitcode != 0
    sys.exit(failed)


if __name__ == "__main__":
    main()
