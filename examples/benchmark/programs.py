"""How to install and to start each program that is measured. A command works on in.docx, in the current folder."""

import argparse
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Collection
from pathlib import Path

OURS = "draftagent"
PYTHON_PEERS = {"docx-mcp-server", "dxpdf", "jubarte"}
NODE_PEERS = {"docx-editor", "mammoth"}
PDF_PEERS = ("dxpdf", "jubarte", "libreoffice")

SOURCES = Path(__file__).resolve().with_name("peers")
INSTALLED = Path(os.environ.get("BENCHMARK_PEERS") or Path.home() / ".cache/draftagent-peers").absolute()
PYTHON = str(INSTALLED / "python/bin/python")

DOCX_EDITOR = ["node", str(INSTALLED / "docx_editor.mjs")]
DOCX_MCP_SERVER = [str(INSTALLED / "python/bin/docx-mcp-server")]
JUBARTE = [PYTHON, str(SOURCES / "jubarte_job.py")]
MAMMOTH = ["node", str(INSTALLED / "node_modules/mammoth/bin/mammoth"), "in.docx", "in.html"]


def executable(name: str) -> Path:
    found = shutil.which(name)
    if found is None:
        raise argparse.ArgumentTypeError(f"{name} is not a program")
    return Path(found).absolute()


def require(program: str, debian_package: str) -> None:
    if shutil.which(program) is None:
        sys.exit(f"This needs {program}, which Debian has in {debian_package}.")


def install(names: Collection[str]) -> None:
    """Installs the pinned peers from PyPI and npm, which is quick once they are there."""
    if "libreoffice" in names:
        require("soffice", "libreoffice-writer")
    if PYTHON_PEERS.intersection(names):
        subprocess.run([sys.executable, "-m", "venv", INSTALLED / "python"], check=True)
        pip = [PYTHON, "-m", "pip", "--quiet", "--disable-pip-version-check"]
        subprocess.run([*pip, "install", "--requirement", SOURCES / "requirements.txt"], check=True)
    if NODE_PEERS.intersection(names):
        require("npm", "npm")
        INSTALLED.mkdir(parents=True, exist_ok=True)
        # Node looks for packages beside a script.
        for file in ("package.json", "docx_editor.mjs"):
            shutil.copy(SOURCES / file, INSTALLED)
        npm = ["npm", "install", "--loglevel=error", "--ignore-scripts", "--no-audit", "--no-fund"]
        subprocess.run(npm, cwd=INSTALLED, stdout=subprocess.DEVNULL, check=True)


def our_call(binary: Path, tool: str, **arguments: str) -> list[str]:
    return [str(binary), "call", tool, json.dumps(arguments), "--documents", "."]


def pdf_commands(binary: Path) -> dict[str, list[str]]:
    """Each writes in.pdf."""
    # With the user's own profile, LibreOffice would hand the job to a window that is open.
    profile = f"-env:UserInstallation={(INSTALLED / 'libreoffice').as_uri()}"
    return {
        OURS: our_call(binary, "document_convert", inputFile="in.docx", outputFile="in.pdf"),
        "dxpdf": [PYTHON, "-c", "from dxpdf import convert_file; convert_file('in.docx', 'in.pdf')"],
        "jubarte": [*JUBARTE, "pdf"],
        "libreoffice": ["soffice", profile, "--headless", "--convert-to", "pdf", "in.docx"],
    }
