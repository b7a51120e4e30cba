"""The whole workflow at tiny scale. All tests that need a finished run share one, in this file."""

import json
import os
import signal
import time

import numpy as np
import pytest
from matplotlib.image import imread

pytestmark = pytest.mark.slow

FIGURES = [f"fig{number:02}" for number in range(1, 15)]


def model_work(jobs):
    return {job for job in jobs if job.startswith(("train_", "predict_", "merge_", "prepare_"))}


def test_every_figure_is_drawn_as_pdf_and_png(built):
    folder = built.root / "figures/tiny"
    for name in [*FIGURES, "gp_synthetic", "gp_heart_rate", "gp_co2", "gp_mnist"]:
        pictures = list(folder.glob(f"{name}*.png"))
        assert pictures, name
        for picture in pictures:
            assert imread(picture).std() > 0.02
            assert picture.with_suffix(".pdf").read_bytes().startswith(b"%PDF")


def test_findings_cover_both_papers(built):
    findings = json.loads((built.root / "figures/tiny/findings.json").read_text())["findings"]
    assert all(author in str(findings) for author in ("Weber", "Stephenson"))
    page = (built.root / "figures/tiny/findings.md").read_text()
    assert page.count("\n### ") == len(findings)


def test_the_report_tells_of_the_stored_results_and_not_of_its_own_call(built):
    built.run("--report", "report.html", config=["seed=7", "confidence=0.5"])
    page = (built.root / "report.html").read_text()
    for expected in (
        "fig04_coloured_mnist.png",
        "fig02_auc_ours.csv",
        "gp_co2.png",
        "findings.html",
        np.__version__,
    ):
        assert expected in page
    assert page.count("Seed 0. Each bound holds with 99% confidence.") > len(FIGURES)
    assert "Seed 7" not in page
    assert "50% confidence" not in page


def test_a_second_seed_has_its_own_folder_and_reaches_the_figures_and_findings(built):
    seeds = ["seeds=[0,3]"]
    jobs = built.jobs("fig04", "data/tiny/seeds/3/results/coverage.json", config=seeds)
    assert {job for job in jobs if not job.startswith("seed3_")} == {"plot_fig04"}
    first, second = (
        json.loads(
            (built.root / folder / "results/certificates/coloured_mnist_mlp.json").read_text()
        )
        for folder in ("data/tiny", "data/tiny/seeds/3")
    )
    assert (first["provenance"]["seeds"], second["provenance"]["seeds"]) == ([0], [3])
    assert first["metrics"]["jsd"]["estimate"] != second["metrics"]["jsd"]["estimate"]
    assert (
        "Seeds 0, 3." in (built.root / "figures/tiny/fig04_coloured_mnist.caption.txt").read_text()
    )
    planned = built.jobs("-n", "findings", config=seeds)
    assert planned >= {"seed3_judge_certificate_claims", "seed3_assess_gp_claims", "write_findings"}


def test_jobs_in_another_directory_give_the_same_results(finished_run, elsewhere):
    finished_run.run("fig04", "--directory", elsewhere.root)
    assert elsewhere.results().items() <= finished_run.results().items()
    measured = elsewhere.root / "data/tiny/benchmarks/train_model/coloured_mnist_mlp.tsv"
    assert "max_rss" in measured.read_text()


def test_the_workflow_serves_as_a_module_of_another(finished_run, elsewhere):
    (elsewhere.root / "Snakefile").write_text(
        f"""
module shiftcert:
    snakefile: "{finished_run.root}/Snakefile"
    config: config
    prefix: "theirs"

use rule * from shiftcert as shiftcert_*

rule mine:
    input: rules.shiftcert_fig04.input
    output: "mine.txt"
    shell: "echo ${{{{PYTHONPATH:-}}}} > {{output}}"
"""
    )
    elsewhere.run("mine")
    theirs = type(elsewhere)(elsewhere.root / "theirs")
    assert theirs.results().items() <= finished_run.results().items()
    assert str(finished_run.root) not in (elsewhere.root / "mine.txt").read_text()


def test_touching_and_commenting_rerun_nothing(built):
    for path in [*built.root.glob("src/**/*.py"), *built.root.glob("envs/*.yaml")]:
        built.append(path, "# a comment")
    built.append("workflow/rules/train.smk", "# a comment")
    for path in [*built.root.glob("data/tiny/datasets/*/*"), built.root / "config.yaml"]:
        path.touch()
    assert built.jobs("-n") == set()


def test_leaving_off_conda_reruns_nothing(built):
    """A run with --use-conda differs only in the environment that its records name."""
    records = [path for path in built.root.glob(".snakemake/metadata/**/*") if path.is_file()]
    assert records
    for path in records:
        record = json.loads(path.read_text())
        assert "software_stack_hash" in record
        path.write_text(json.dumps(record | {"software_stack_hash": "conda"}))
    assert built.jobs("-n") == set()
    assert model_work(built.jobs("-n", "--rerun-triggers", "software-env"))


def test_editing_a_figure_reruns_that_figure_only(built):
    built.append("src/reproduce/figures/weber/wasserstein.py", "EDITED = True")
    assert built.jobs() == {"plot_fig05"}
    assert built.jobs("-n", "fig05") == set()


@pytest.mark.parametrize("change", ["mathematics", "environment", "confidence"])
def test_certificates_and_figures_rerun_without_the_models(built, change):
    if change == "mathematics":
        built.append("src/shiftcert/bounds/gramian.py", "EDITED = True")
    if change == "environment":
        built.append("envs/analysis.yaml", "      - rich")
    jobs = built.jobs("-n", config=["confidence=0.9"] if change == "confidence" else [])
    assert jobs >= {"certify_model:digits_cnn", *(f"plot_{figure}" for figure in FIGURES[:12])}
    assert not model_work(jobs)
    assert not {job for job in jobs if job.startswith(("audit_", "flip_"))}


@pytest.mark.parametrize("change", ["code", "settings"])
def test_changing_a_model_reruns_that_model_and_what_follows(built, change):
    if change == "code":
        built.append("src/reproduce/models/families/cnn.py", "EDITED = True")
    else:
        built.edit("tiny.yaml", "channels: [8]", "channels: [6]")
    jobs = built.jobs("-n")
    assert jobs >= {"train_model:digits_cnn", "certify_model:digits_cnn", "plot_fig03"}
    assert all("digits_cnn" in job for job in model_work(jobs))
    assert not jobs & {"plot_fig02", "plot_fig04", "plot_fig05"}


def test_a_new_title_or_device_trains_nothing(built):
    built.edit("tiny.yaml", "One-layer CNN", "Small CNN")
    jobs = built.jobs("-n", config=["device=cpu"])
    assert "plot_fig03" in jobs
    assert not model_work(jobs)


def test_switching_wandb_on_only_logs(built, monkeypatch):
    for kind in ("CONFIG", "CACHE", "DATA"):
        monkeypatch.setenv(f"WANDB_{kind}_DIR", str(built.root))
    jobs = built.jobs(config=["wandb=offline"])
    assert {job.partition(":")[0] for job in jobs} == {"log_training", "log_results"}
    folder = built.root / "data/tiny/wandb/offline"
    assert all(json.loads(path.read_text())["logged"] for path in folder.glob("*.json"))
    assert len(list(folder.glob("wandb/offline-run-*"))) == len(jobs)


def test_a_users_prediction_file_becomes_a_panel(built):
    rng = np.random.default_rng(0)
    np.savez(built.root / "mine.npz", labels=np.arange(90) % 3, logits=rng.normal(size=(90, 3)))
    entry = "{mine: {title: Mine, data_title: My data, predictions: mine.npz, figures: [fig01]}}"
    built.edit("config.yaml", "models: {}", f"models: {entry}")
    assert built.jobs("fig01") == {"import_predictions:mine", "certify_model:mine", "plot_fig01"}


def test_a_shift_outside_its_certificate_fails_the_run(built):
    built.append("src/reproduce/experiments/weber/label_distributions.py", "UNSEEN_LOSS = 5")
    output = built.run("fig03", succeeds=False)
    assert "outside" in output
    assert "rule plot_fig03" not in output


def test_a_killed_run_resumes_and_ends_with_the_results_of_a_clean_run(fresh, finished_run):
    # Hold one training after its first epoch, so that the kill is sure to land in the middle.
    pause = "\nimport os, time\n_save = Checkpoint.save\ndef _held(self, *state):\n"
    pause += "    _save(self, *state)\n"
    pause += "    while 'digits_cnn' in str(self.path) and os.path.exists('hold'): time.sleep(1)\n"
    fresh.append("src/reproduce/models/checkpoint.py", pause + "Checkpoint.save = _held")
    (fresh.root / "hold").touch()
    model = fresh.root / "data/tiny/models/digits_cnn"
    with fresh.start("fig03") as process:
        while not any(model.glob("*/checkpoint.safetensors")):
            assert process.poll() is None, process.stdout.read()
            time.sleep(0.1)
        assert "cannot be locked" in fresh.run("fig03", succeeds=False)
        os.killpg(process.pid, signal.SIGKILL)
    (fresh.root / "hold").unlink()
    assert not any(model.glob("*/weights.safetensors"))

    jobs = fresh.jobs()

    assert "prepare_split:digits,train" not in jobs
    log = fresh.root / "data/tiny/logs/train_model/digits_cnn.log"
    assert "Resuming after epoch 1" in log.read_text()
    assert not list(fresh.root.rglob(".partial-*"))
    assert fresh.results() == finished_run.results()
