"""A real server on a free local port."""

import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[2]


@contextmanager
def serving(command, cwd=ROOT, **environment):
    """Runs a shell command with $PORT set, and yields its address once it listens."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    environment = (
        os.environ | {"PORT": str(port), "STREAMLIT_SERVER_HEADLESS": "true"} | environment
    )
    with subprocess.Popen(
        command, shell=True, cwd=cwd, env=environment, start_new_session=True
    ) as server:
        try:
            _wait_for(port, server)
            yield f"http://127.0.0.1:{port}"
        finally:
            if server.poll() is None:
                os.killpg(server.pid, signal.SIGKILL)


def _wait_for(port, server, seconds=600):
    for _ in range(seconds * 5):
        assert server.poll() is None, "the server stopped before it listened"
        try:
            return socket.create_connection(("127.0.0.1", port)).close()
        except OSError:
            time.sleep(0.2)
    raise TimeoutError(f"nothing listened on port {port}")


def peak_megabytes(pid_file):
    status = Path(f"/proc/{int(pid_file.read_text())}/status").read_text()
    megabytes = int(status.split("VmHWM:")[1].split()[0]) / 1024
    print(f"peak resident memory: {megabytes:.0f} MB")
    return megabytes
