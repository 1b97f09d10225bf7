"""Runs a program, as a command or as an MCP server, and measures it. The memory figures need Linux."""

import json
import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from subprocess import PIPE, Popen
from typing import Any

LIMIT_SECONDS = 300
# No program is to spend its time on looking for updates.
QUIET = {"DO_NOT_TRACK": "1", "FASTMCP_CHECK_FOR_UPDATES": "off"}


class Failure(Exception):
    """A program did not do its job."""


@dataclass(frozen=True)
class Sample:
    seconds: float
    megabytes: float


@contextmanager
def started(command: list[str], folder: Path) -> Iterator[Popen[bytes]]:
    """The program, and whatever it starts, ends with the block or at the time limit."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("DRAFTAGENT_")} | QUIET
    with (
        (folder / "stderr").open("wb") as log,
        Popen(command, cwd=folder, env=environment, stdin=PIPE, stdout=PIPE, stderr=log, process_group=0) as process,
    ):

        def end() -> None:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)

        limit = threading.Timer(LIMIT_SECONDS, end)
        limit.start()
        try:
            yield process
        finally:
            limit.cancel()
            end()


def ended(process: Popen[bytes], folder: Path, output: bytes = b"") -> Failure:
    said = ((folder / "stderr").read_bytes() + output).decode(errors="replace").strip()
    return Failure(f"it ended with {process.wait()}: {said[-300:]}")


def run(command: list[str], folder: Path) -> str:
    with started(command, folder) as process:
        output, _ = process.communicate()
        if process.returncode:
            raise ended(process, folder, output)
        return output.decode(errors="replace")


def measure(command: list[str], folder: Path, times_itself: bool = False) -> Sample:
    """The peak comes from GNU time, since Linux would count this script's memory into that of its own child."""
    began = time.perf_counter()
    output = run(["time", "--format=%M", "--output=kilobytes", *command], folder)
    seconds = float(output) if times_itself else time.perf_counter() - began
    return Sample(seconds, int((folder / "kilobytes").read_text()) / 1024)


def convert(command: list[str], document: Path, folder: Path) -> Path:
    """Runs one of the commands that write in.pdf on a copy of the document, and returns that PDF."""
    (folder / "in.docx").write_bytes(document.read_bytes())
    run(command, folder)
    if not (folder / "in.pdf").exists():
        raise Failure("it wrote no PDF")
    return folder / "in.pdf"


class Session:
    """A conversation with an MCP server."""

    def __init__(self, process: Popen[bytes], folder: Path) -> None:
        self.process = process
        self.folder = folder
        self.last_id = 0
        client = {"name": "draftagent-benchmark", "version": "1"}
        self.request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        self.write(method="notifications/initialized")

    def write(self, **message: object) -> None:
        assert self.process.stdin
        try:
            os.write(self.process.stdin.fileno(), f"{json.dumps(message | {'jsonrpc': '2.0'})}\n".encode())
        except BrokenPipeError:
            raise ended(self.process, self.folder) from None

    def request(self, method: str, **params: object) -> Any:
        assert self.process.stdout
        self.last_id += 1
        self.write(id=self.last_id, method=method, params=params)
        reply = next((own for own in map(json.loads, self.process.stdout) if own.get("id") == self.last_id), None)
        if reply is None:
            raise ended(self.process, self.folder)
        if "error" in reply or reply["result"].get("isError"):
            raise Failure(f"it answered {json.dumps(reply):.300}")
        return reply["result"]

    def call(self, tool: str, **arguments: object) -> str:
        return "".join(block["text"] for block in self.request("tools/call", name=tool, arguments=arguments)["content"])

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) / 1024
