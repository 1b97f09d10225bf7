#!/usr/bin/env python3
"""Scores our PDFs against those that Word exported from the same documents. Needs Poppler.

Each NAME.docx under the folder that has a NAME.pdf beside it counts. Its anchors are the strings of 16 letters and
digits that occur just once in Word's PDF. Each score is a mean over the documents, and a failed conversion gets 0.

  page count   The PDF has as many pages as Word's.
  same page    The share of anchors that are on the page where Word has them.
  in place     The share that are also within 6 points of Word's place, both across and down.
"""

import argparse
import sys
import tempfile
from dataclasses import astuple, dataclass
from pathlib import Path
from statistics import fmean
from subprocess import CalledProcessError

import programs
from pdf_text import PdfText, read_pdf
from process import Failure, convert

ANCHOR_LETTERS = 16
LEAST_ANCHORS = 16
TOLERANCE_POINTS = 6


@dataclass(frozen=True)
class Score:
    page_count: float = 0
    same_page: float = 0
    in_place: float = 0

    def __str__(self) -> str:
        return f"page count {self.page_count:.1%}, same page {self.same_page:.1%}, in place {self.in_place:.1%}"


def score(words: PdfText, other: PdfText) -> Score:
    anchors = words.anchors(ANCHOR_LETTERS)
    found = other.anchors(ANCHOR_LETTERS)
    same_page = in_place = 0
    for anchor, wanted in anchors.items():
        letter = found.get(anchor)
        if letter and letter.page == wanted.page:
            same_page += 1
            in_place += max(abs(letter.left - wanted.left), abs(letter.middle - wanted.middle)) <= TOLERANCE_POINTS
    return Score(words.pages == other.pages, same_page / len(anchors), in_place / len(anchors))


def pairs_under(folder: Path) -> list[tuple[Path, Path]]:
    """Each document with its PDF, whatever the case of their extensions."""
    files = sorted(folder.rglob("*"))
    pdfs = {file.with_suffix(""): file for file in files if file.suffix.lower() == ".pdf"}
    documents = (file for file in files if file.suffix.lower() == ".docx")
    return [(document, pdf) for document in documents if (pdf := pdfs.get(document.with_suffix("")))]


def read_reference(pdf: Path) -> PdfText | None:
    try:
        words = read_pdf(pdf)
    except CalledProcessError:
        print(f"Left out: Poppler cannot read {pdf}.")
        return None
    if len(words.anchors(ANCHOR_LETTERS)) < LEAST_ANCHORS:
        print(f"Left out: {pdf} has too little text.")
        return None
    return words


def score_conversion(name: str, command: list[str], document: Path, words: PdfText) -> Score:
    with tempfile.TemporaryDirectory() as folder:
        try:
            return score(words, read_pdf(convert(command, document, Path(folder))))
        except (Failure, CalledProcessError) as failure:
            print(f"{name} failed on {document}: {failure}")
            return Score()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=programs.executable)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--peers", nargs="+", choices=programs.PDF_PEERS, default=[], help="install and score these too"
    )
    parser.add_argument("--each", action="store_true", help="also print each document's scores")
    options = parser.parse_args()
    pairs = pairs_under(options.folder)
    if not pairs:
        parser.error(f"{options.folder} is not a folder with a NAME.docx that has a NAME.pdf beside it")
    programs.require("pdftotext", "poppler-utils")
    programs.install(options.peers)

    commands = programs.pdf_commands(options.binary)
    scores: dict[str, list[Score]] = {name: [] for name in (programs.OURS, *options.peers)}
    for document, pdf in pairs:
        if words := read_reference(pdf):
            for name, own in scores.items():
                own.append(score_conversion(name, commands[name], document, words))
                if options.each:
                    print(f"{name} on {document.relative_to(options.folder)}: {own[-1]}", flush=True)
    if not scores[programs.OURS]:
        sys.exit("No document could be scored.")
    for name, own in scores.items():
        means = Score(*map(fmean, zip(*map(astuple, own), strict=True)))
        print(f"{name}: {means}, of {len(own)} documents")


if __name__ == "__main__":
    main()
