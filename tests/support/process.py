"""The `taverndice` command, as a process."""

import json
import multiprocessing
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support import forked

COMMAND = str(Path(sys.executable).with_name("taverndice"))
_PROCESSES = multiprocessing.get_context("spawn" if os.name == "nt" else "forkserver")
_PROCESSES.set_forkserver_preload(["pytest", forked.__name__])


def _environment(settings):
    own = {k: v for k, v in os.environ.items() if not k.startswith(("TAVERNDICE", "DISCORD"))}
    own["PYTHONDONTWRITEBYTECODE"] = "1"  # Under a limit on file size, it would be cut short.
    return own | {f"TAVERNDICE_{name.upper()}": value for name, value in settings.items()}


def run(folder, *arguments, stdin=b"", **settings):
    """The exit status and all that is printed. Where it can, it forks, which saves a second."""
    with TemporaryDirectory() as scratch:
        typed, *output = (Path(scratch, name) for name in ("stdin", "stdout", "stderr"))
        typed.write_bytes(stdin)
        given = (folder, list(map(str, arguments)), _environment(settings), typed, output)
        process = _PROCESSES.Process(target=forked.command, args=given, daemon=True)
        process.start()
        process.join(120)
        return process.exitcode, b"".join(path.read_bytes() for path in output).decode()


def run_installed(folder, *arguments, stdin=b"", **settings):
    """As `run`, by the installed script, which inherits the limits that this process has now."""
    done = subprocess.run(
        [COMMAND, *arguments],
        cwd=folder,
        env=_environment(settings),
        input=stdin,
        capture_output=True,
        timeout=120,
    )
    return done.returncode, (done.stdout + done.stderr).decode()


def lines(*requests):
    return b"".join(json.dumps(request).encode() + b"\n" for request in requests)


@contextmanager
def playing(folder):
    pipe = subprocess.PIPE
    command = [COMMAND, "play", "--json"]
    with subprocess.Popen(
        command, cwd=folder, env=_environment({}), stdin=pipe, stdout=pipe, bufsize=0
    ) as process:
        try:
            yield process
        finally:
            process.kill()
