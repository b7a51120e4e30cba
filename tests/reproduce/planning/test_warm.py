import os
import subprocess
import sys

import psutil
import pytest

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="Linux only")]

SERVER = """
import os, sys
from reproduce.planning import warm
warm.start(["data"])
print(os.environ[warm.SOCKETS], flush=True)
sys.stdin.read()
"""
JOB = """
import os, signal, sys, time
print(os.getpid(), "pyarrow" in sys.modules, os.environ["GREETING"], os.getcwd(), flush=True)
if sys.argv[1] == "wait":
    time.sleep(600)
if sys.argv[1] == "die":
    os.kill(os.getpid(), signal.SIGKILL)
sys.exit(int(sys.argv[1]))
"""
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}


@pytest.fixture(scope="module")
def sockets():
    with subprocess.Popen([sys.executable, "-c", SERVER], **PIPES) as server:
        yield server.stdout.readline().strip()


@pytest.fixture
def launch(sockets, tmp_path):
    (tmp_path / "probe.py").write_text(JOB)

    def start(argument, env="data"):
        command = [sys.executable, "-m", "reproduce.launch", env, "probe", argument]
        variables = os.environ | {"SHIFTCERT_WARM_SOCKETS": sockets, "GREETING": "hello"}
        return subprocess.Popen(command, cwd=tmp_path, env=variables, **PIPES)

    return start


@pytest.mark.parametrize(("env", "imported"), [("data", "True"), ("torch", "False")])
@pytest.mark.parametrize("status", [0, 1])
def test_a_job_runs_alike_with_and_without_a_warm_process(launch, tmp_path, env, imported, status):
    with launch(str(status), env) as job:
        assert job.stdout.read().split()[1:] == [imported, "hello", str(tmp_path)]
    assert job.returncode == status


def test_a_fork_that_is_killed_fails_its_launcher(launch):
    with launch("die") as job:
        assert job.wait() == 1


def test_a_fork_ends_with_its_launcher(launch):
    with launch("wait") as job:
        fork = psutil.Process(int(job.stdout.readline().split()[0]))
        job.kill()
        assert not psutil.wait_procs([fork], timeout=60)[1]


def test_the_warm_process_ends_with_a_killed_run(tmp_path):
    variables = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", SERVER], env=variables, **PIPES) as run:
        run.stdout.readline()
        assert len(psutil.Process(run.pid).children()) == 1
        run.kill()
        # The pipe ends only when the warm process, which shares it, has ended too.
        assert run.stdout.read() == ""
