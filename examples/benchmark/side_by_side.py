#!/usr/bin/env python3
"""Installs other programs, and times us beside them on a generated contract. Needs Linux, Poppler and GNU time.

Each sample is a new process on a new copy of the contract, and its result is checked. The quickest sample counts.

  start               From starting a server to its reply to `initialize`.
  read                All the text, from a server that has started. It includes opening the file.
  edit1, edit100      Tracked edits, likewise. They include opening and saving.
  html, pdf           A whole process that converts the file.
  compare             A whole process that redlines two versions, which differ on every page.

jubarte is a library, so its reads and edits are timed from inside Python. LibreOffice takes part if it is installed.
"""

import argparse
import json
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import programs
from contract import positive, rent_term, write_contract
from editors import DocxEditor, DocxMcpServer, DraftAgent, Editor, Edits
from process import Failure, Sample, Session, measure, started
from programs import JUBARTE, OURS, our_call
from results import check_redline, check_text

JOBS = ("start", "read", "edit1", "edit100", "html", "pdf", "compare")
PEERS = sorted({*programs.PYTHON_PEERS, *programs.NODE_PEERS, *programs.PDF_PEERS})

Attempt = Callable[[Path], Sample]


def serve(editor: Editor, job: str, edits: Edits, folder: Path) -> Sample:
    began = time.perf_counter()
    with started(editor.command, folder) as process:
        session = Session(process, folder)
        if job != "start":
            began = time.perf_counter()
        text = editor.read(session) if job == "read" else ""
        if edits:
            editor.edit(session, edits)
        sample = Sample(time.perf_counter() - began, session.peak_megabytes())
    (folder / "in.txt").write_text(text, encoding="utf-8")
    return sample


def attempts(job: str, binary: Path, edits: Edits) -> dict[str, Attempt]:
    """Each program that can do the job, with how it does."""
    editors: dict[str, Editor] = {
        OURS: DraftAgent([str(binary), "--documents", "."]),
        "docx-editor": DocxEditor(programs.DOCX_EDITOR),
        "docx-mcp-server": DocxMcpServer(programs.DOCX_MCP_SERVER),
    }
    servers: dict[str, Attempt] = {name: partial(serve, editor, job, edits) for name, editor in editors.items()}
    match job:
        case "start":
            return servers
        case "read" | "edit1" | "edit100":
            arguments = ["edit", json.dumps(edits)] if edits else ["read"]
            return servers | {"jubarte": partial(measure, [*JUBARTE, *arguments], times_itself=True)}
        case "html":
            ours = our_call(binary, "document_convert", inputFile="in.docx", outputFile="in.html")
            commands = {OURS: ours, "mammoth": programs.MAMMOTH}
        case "pdf":
            commands = programs.pdf_commands(binary)
        case _:
            files = {"originalFile": "in.docx", "revisedFile": "revised.docx", "outputFile": "out.docx"}
            commands = {OURS: our_call(binary, "document_compare", **files), "jubarte": [*JUBARTE, "compare"]}
    return {name: partial(measure, command) for name, command in commands.items()}


def revised_pages(job: str, pages: int) -> Sequence[int]:
    """The pages that the job changes, spread evenly over the contract."""
    count = min(pages, {"edit1": 1, "edit100": 100, "compare": pages}.get(job, 0))
    return [int((index + 0.5) * pages / count) + 1 for index in range(count)]


def take_sample(job: str, attempt: Attempt, inputs: Path, pages: int) -> Sample:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(shutil.copytree(inputs, name, dirs_exist_ok=True))
        sample = attempt(folder)
        if job in ("read", "html", "pdf"):
            check_text(folder / ("in.txt" if job == "read" else f"in.{job}"), pages)
        elif job != "start":
            check_redline(folder / "out.docx", inputs / "in.docx", inputs / "revised.docx")
        return sample


def run_job(job: str, binary: Path, peers: list[str], pages: int, runs: int) -> dict[str, Sample]:
    """The best sample of each program whose results are right."""
    revised = revised_pages(job, pages)
    edits = [(rent_term(page), rent_term(page, revised=True)) for page in revised]
    best = {}
    with tempfile.TemporaryDirectory() as inputs:
        write_contract(Path(inputs, "in.docx"), pages)
        write_contract(Path(inputs, "revised.docx"), pages, revised)
        for name, attempt in attempts(job, binary, edits).items():
            if name not in (OURS, *peers):
                continue
            try:
                samples = [take_sample(job, attempt, Path(inputs), pages) for _ in range(runs)]
            except Failure as failure:
                print(f"{job:8}{name:16} failed: {failure}", flush=True)
                continue
            best[name] = min(samples, key=lambda sample: sample.seconds)
            print(f"{job:8}{name:16}{best[name].seconds * 1000:10,.1f} ms{best[name].megabytes:7,.0f} MB", flush=True)
    return best


def table_row(job: str, best: dict[str, Sample]) -> str:
    ours = best[OURS]
    cells = [job, f"{ours.seconds * 1000:,.0f} ms", f"{ours.megabytes:,.0f} MB"]
    if peers := {name: sample for name, sample in best.items() if name != OURS}:
        fastest = min(peers, key=lambda name: peers[name].seconds)
        seconds = peers[fastest].seconds
        share = ours.megabytes / min(sample.megabytes for sample in peers.values())
        cells += [fastest, f"{seconds * 1000:,.0f} ms", f"{seconds / ours.seconds:.1f}", f"{share:.0%}"]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=programs.executable)
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=JOBS)
    parser.add_argument("--peers", nargs="*", choices=PEERS, help="only these; with no name, none")
    parser.add_argument("--pages", type=positive, default=200)
    parser.add_argument("--runs", type=positive, default=3)
    options = parser.parse_args()
    programs.require("pdftotext", "poppler-utils")
    programs.require("time", "time")
    peers = options.peers
    if peers is None:
        peers = list(PEERS)
        if shutil.which("soffice") is None:
            print("LibreOffice is not installed, so it is left out.")
            peers.remove("libreoffice")
    programs.install(peers)

    results = {job: run_job(job, options.binary, peers, options.pages, options.runs) for job in options.jobs}
    if failed := [job for job, best in results.items() if OURS not in best]:
        sys.exit(f"{OURS} failed at: {', '.join(failed)}")
    print(
        "\n| job | time | peak memory | fastest peer | its time | times as fast | share of the smallest peer's memory |"
    )
    print("|---" * 7 + "|")
    for job, best in results.items():
        print(table_row(job, best))


if __name__ == "__main__":
    main()
