"""Start a job, as a fork of a process that has done its slow imports if there is one.

Most jobs spend longer importing torch or Matplotlib than working. A warm process imports those
once, and never our own code, so a fork of it runs just what a new process would.

    python -m reproduce.launch ENV MODULE [ARGUMENT...]
"""

import json
import os
import runpy
import socket
import sys

# Names the folder that holds a socket for each environment with a warm process.
SOCKETS = "SHIFTCERT_WARM_SOCKETS"


def run_module(argv: list[str]) -> None:
    sys.argv = argv
    runpy.run_module(argv[0], run_name="__main__", alter_sys=True)


def main(env: str, *argv: str) -> None:
    with socket.socket(socket.AF_UNIX) as connection:
        if SOCKETS in os.environ and connection.connect_ex(f"{os.environ[SOCKETS]}/{env}") == 0:
            request = {"argv": argv, "environ": dict(os.environ), "folder": os.path.realpath(".")}
            socket.send_fds(connection, [b"!"], [0, 1, 2])
            connection.sendall(json.dumps(request).encode() + b"\n")
            status = connection.recv(1)
            sys.exit(status[0] if status else f"{argv[0]} was killed, perhaps for lack of memory.")
    run_module(list(argv))


if __name__ == "__main__":
    main(*sys.argv[1:])
