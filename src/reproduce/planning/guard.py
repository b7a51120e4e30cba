"""Sum up Snakemake's plan, and stop it before any work if something is lacking."""

import contextlib
import shutil
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from reproduce.files import remove
from reproduce.job import logged_error
from reproduce.planning import cluster, preflight
from reproduce.planning.calls import JOB
from reproduce.planning.summary import summary

NO_CONDA = "conda, for --use-conda: run `make conda`. Without that flag, jobs use this Python."
NO_LACK = "This machine lacks nothing."


class Guard:
    def __init__(self, workflow: Any, settings: Mapping[str, Any], uses_conda: bool) -> None:
        # Paragraphs for the end of the plan.
        self.notes: list[str] = []
        self._has_started = False
        self._workflow = workflow
        self._settings = settings
        self._uses_conda = uses_conda
        self._folder = Path.cwd()
        self._conda_is_next = uses_conda and workflow.is_main_process

    def before_conda(self) -> None:
        """Spare a first run the minutes that building environments takes, if it must fail.

        Snakemake has its graph by now, but has not yet decided which jobs to run.
        """
        if not self._conda_is_next:
            return
        self._conda_is_next = False
        workflow = self._workflow
        lacking = [] if shutil.which("conda") else [NO_CONDA]
        runs = workflow.executor_plugin is not None and not (workflow.dryrun or workflow.touch)
        if lacking or (runs and not Path("data", self._settings["scale"]).exists()):
            jobs = _ours(
                j for j in workflow.dag.jobs if not all(Path(f).exists() for f in j.output)
            )
            if problems := lacking + self._problems(jobs):
                sys.exit(f"{self._summary(jobs)}\n\n{preflight.message(problems)}")

    def on_start(self) -> None:
        self._has_started = True
        workflow = self._workflow
        if workflow.touch:
            return
        jobs = _ours(workflow.dag.needrun_jobs())
        print(self._summary(jobs), file=sys.stderr)
        problems = self._problems(jobs, environments_exist=self._uses_conda)
        if getattr(workflow.executor_plugin, "name", None) == "slurm":
            problems += cluster.choose_status_command(workflow.executor_settings)
        if problems:
            sys.exit(f"\n{preflight.message(problems)}")

    def on_error(self) -> None:
        """Delete what the failed jobs have outdated, and end with their messages."""
        dag = self._workflow.dag
        failed = _ours(job for job in self._workflow.scheduler.failed if not job.is_group())
        # Snakemake would not repeat a failed job while the files that follow from it exist.
        for job in _ours(dag.bfs(dag.depending, *failed)):
            for output in job.output:
                remove(Path(output))
        errors = {logged_error(Path(job.log[0])) for job in failed}
        for error in sorted(filter(None, errors)):
            print(f"\n{error}\n", file=sys.stderr)

    def at_exit(self) -> None:
        """End a dry run with the summary, lest the list of jobs bury it."""
        workflow = self._workflow
        if workflow.dag is None or self._has_started:
            return
        jobs = _ours(workflow.dag.needrun_jobs(exclude_finished=False))
        if self.notes and not jobs:
            print("", *self.notes, sep="\n", file=sys.stderr)
        if jobs and workflow.dryrun:
            with contextlib.chdir(self._folder):
                problems = self._problems(jobs)
                lacks = preflight.message(problems) if problems else NO_LACK
                print(f"\n{self._summary(jobs)}\n\n{lacks}")

    def _summary(self, jobs: Sequence[Any]) -> str:
        downloads = list(preflight.megabytes(self._settings, _named(jobs)))
        return "\n\n".join([summary(self._settings, len(jobs), downloads), *self.notes])

    def _problems(self, jobs: Sequence[Any], environments_exist: bool = False) -> list[str]:
        workflow, python = self._workflow, None
        gpu_job = next((job for job in jobs if job.resources.get("gpu")), None)
        # A dry run hides the executor; the Slurm profile's scope of GPUs gives it away.
        if gpu_job and workflow.local_exec and workflow.resource_scopes.get("gpu") != "local":
            # Until a conda environment is built, the venv's torch, of the same pin, stands for it.
            python = (
                f"{gpu_job.conda_env.address}/bin/python" if environments_exist else sys.executable
            )
        problems = preflight.problems(self._settings, _named(jobs), python)
        return problems + cluster.refused_gpu_models(job.resources for job in jobs)


def _ours(jobs: Iterable[Any]) -> list[Any]:
    return [job for job in jobs if job.rule.shellcmd == JOB]


def _named(jobs: Sequence[Any]) -> list[preflight.Job]:
    return [(job.rule.name, dict(job.wildcards.items())) for job in jobs]
