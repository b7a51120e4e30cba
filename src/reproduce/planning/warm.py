"""The warm processes that ``reproduce.launch`` forks jobs from: one for each environment."""

import atexit
import contextlib
import gc
import importlib
import json
import os
import select
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import traceback
from collections.abc import Iterable
from pathlib import Path

from reproduce.launch import SOCKETS, run_module

IMPORTS = {
    "analysis": "scipy.special pyarrow.parquet pandas matplotlib.figure"
    " matplotlib.backends.backend_agg matplotlib.backends.backend_pdf",
    "data": "pyarrow.parquet pandas sklearn.datasets",
    "torch": "torch._dynamo gpytorch pyarrow.parquet pandas",
}
# Read once, on import; hence only jobs of one thread may be forked.
THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMEXPR_NUM_THREADS")


def start(envs: Iterable[str]) -> None:
    """Serve the jobs that this process starts from now on, until it ends."""
    if sys.platform != "linux":
        return  # macOS's system libraries do not survive a fork.
    folder = os.environ[SOCKETS] = tempfile.mkdtemp(prefix="shiftcert-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    variables = dict.fromkeys(THREADS, "1") | {"PYTHONPATH": str(Path(__file__).parents[2])}
    for env in envs:
        # Where there can be no socket, as in a folder with a very long name, jobs start cold.
        with (
            contextlib.suppress(OSError),
            socket.create_server(f"{folder}/{env}", family=socket.AF_UNIX) as listener,
        ):
            process = subprocess.Popen(
                [sys.executable, "-m", __name__, env, str(listener.fileno())],
                stdin=subprocess.PIPE,
                pass_fds=[listener.fileno()],
                env=os.environ | variables,
            )
            atexit.register(process.kill)


def _serve(env: str, listener: socket.socket) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # A job ends when its launcher does.
    for module in IMPORTS[env].split():
        # A job that needs the module will say what is wrong with it.
        with contextlib.suppress(ImportError):
            importlib.import_module(module)
    gc.freeze()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    # Standard input closes when Snakemake ends, even by SIGKILL.
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        with listener.accept()[0] as connection:
            if os.fork() == 0:
                try:
                    listener.close()
                    connection.sendall(bytes([_run_job(connection)]))
                finally:
                    os._exit(1)


def _run_job(connection: socket.socket) -> int:
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    for number, stream in enumerate(socket.recv_fds(connection, 1, 3)[1]):
        os.dup2(stream, number)
    request = json.loads(connection.makefile("rb").readline())
    os.chdir(request["folder"])
    sys.path[0] = request["folder"]
    os.environ.clear()
    os.environ.update(request["environ"])
    threading.Thread(target=_end_with_launcher, args=(connection,), daemon=True).start()
    try:
        run_module(request["argv"])
    except SystemExit as stop:
        return int(bool(stop.code))
    except BaseException:
        traceback.print_exc()
        return 1
    finally:
        sys.stdout.flush()
    return 0


def _end_with_launcher(connection: socket.socket) -> None:
    with contextlib.suppress(OSError):
        connection.recv(1)
    os._exit(1)


if __name__ == "__main__":
    _serve(sys.argv[1], socket.socket(fileno=int(sys.argv[2])))
