"""Checks what a program made of the contract, without the help of any program that is measured."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from contract import WORD, rent_term
from pdf_text import read_pdf
from process import Failure

W = f"{{{WORD}}}"


def output(path: Path) -> Path:
    if not path.exists():
        raise Failure(f"it wrote no {path.name}")
    return path


def paragraphs(document: Path, accept: bool) -> list[str]:
    """The text of the body, with every change accepted or rejected."""
    dropped = {W + "del", W + "moveFrom"} if accept else {W + "ins", W + "moveTo"}

    def pieces(element: ElementTree.Element) -> Iterator[str]:
        if element.tag in (W + "t", W + "delText"):
            yield element.text or ""
        elif element.tag not in dropped:
            for child in element:
                yield from pieces(child)

    with zipfile.ZipFile(document) as archive:
        body = ElementTree.fromstring(archive.read("word/document.xml"))
    return ["".join(pieces(paragraph)) for paragraph in body.iter(W + "p")]


def check_text(path: Path, pages: int) -> None:
    """A text, HTML or PDF file must have the words of every page."""
    if path.suffix == ".pdf":
        text = "".join(letter.sign for letter in read_pdf(output(path)).letters)
    else:
        text = re.sub(r"<[^>]*>|\W", "", output(path).read_text(encoding="utf-8"))
    for page in range(1, pages + 1):
        if rent_term(page).replace(" ", "") not in text:
            raise Failure(f"{path.name} lacks the words of page {page}")


def check_redline(redline: Path, original: Path, revised: Path) -> None:
    """Accepting must give the revised text, and rejecting must take back each edit."""
    before = paragraphs(original, accept=True)
    after = paragraphs(revised, accept=True)
    if paragraphs(output(redline), accept=True) != after:
        raise Failure("accepting its changes does not give the revised text")
    # A comparison may settle the contract's own pending change, so only the edited paragraphs are held to this.
    for old, new, rejected in zip(before, after, paragraphs(redline, accept=False), strict=True):
        if old != new and rejected != old:
            raise Failure("rejecting its changes does not give the original text")
