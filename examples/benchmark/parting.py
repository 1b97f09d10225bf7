#!/usr/bin/env python3
"""Lists the lines at which our pages part from those of the PDF that Word made, and draws the first such pages.

The PDF has the document's name. Needs Poppler. A line is listed where it is out by another amount than the one
before it, so each entry is one cause and not its effects.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import programs
from pdf_text import Letter, read_pdf
from process import Failure, convert

# This many letters tell one place in a text from every other.
KEY = 20


def partings(words: Path, ours: Path, tolerance: float) -> Iterator[tuple[Letter, Letter, str]]:
    places, drift, pages, was_whole = read_pdf(ours).anchors(KEY), 0.0, (0, 0), True
    for key, theirs in read_pdf(words).anchors(KEY).items():
        own = places.get(key)
        if own is None or not theirs.starts_line:
            continue
        if pages != (theirs.page, own.page) and theirs.page == own.page:
            drift = 0.0
        down, across = own.bottom - theirs.bottom, own.left - theirs.left
        if own.page - theirs.page != pages[1] - pages[0]:
            yield theirs, own, f"on page {own.page}: {key}"
        elif not own.starts_line and was_whole:
            yield theirs, own, f"breaks elsewhere: {key}"
        elif own.starts_line and (abs(down - drift) > tolerance or abs(across) > 2 * tolerance):
            yield theirs, own, f"{down - drift:+.1f} down ({down:+.1f} in all), {across:+.1f} across: {key}"
        else:
            down = drift
        drift = down if own.starts_line else drift
        pages, was_whole = (theirs.page, own.page), own.starts_line


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=programs.executable)
    parser.add_argument("document", type=Path)
    parser.add_argument("--lines", type=int, default=10, help="how many to list")
    parser.add_argument("--tolerance", type=float, default=1.5, help="in points")
    parser.add_argument("--page", type=int, default=1, help="the first of Word's to look at")
    parser.add_argument("--pictures", type=Path, help="a folder for word.png and ours.png")
    options = parser.parse_args()
    words = options.document.with_suffix(".pdf")
    for file in (options.document, words):
        if not file.is_file():
            parser.error(f"{file} is not a file")
    programs.require("pdftotext", "poppler-utils")
    with tempfile.TemporaryDirectory() as folder:
        try:
            ours = convert(programs.pdf_commands(options.binary)[programs.OURS], options.document, Path(folder))
        except Failure as failure:
            sys.exit(f"The conversion failed: {failure}")
        found = [own for own in partings(words, ours, options.tolerance) if own[0].page >= options.page]
        for theirs, _, how in found[: options.lines]:
            print(f"page {theirs.page} at {theirs.bottom:.0f}: {how}")
        if found and options.pictures:
            for name, pdf, letter in (("word", words, found[0][0]), ("ours", ours, found[0][1])):
                page = ["-f", str(letter.page), "-l", str(letter.page)]
                subprocess.run(["pdftoppm", "-png", "-singlefile", *page, pdf, options.pictures / name], check=True)


if __name__ == "__main__":
    main()
