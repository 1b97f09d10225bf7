"""Lists the lines at which our pages part from those of the PDF that Word made, and draws the first such pages.

The PDF has the document's name. Needs Poppler. A line is listed where it is out by another amount than the one
before it, so each entry is one cause and not its effects.
"""

import argparse
import html
import json
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

# Letters that tell one place in a text from every other.
KEY = 20
WORD = re.compile(r'<page |<word xMin="(.+?)" yMin=".+?" xMax=".+?" yMax="(.+?)">(.*?)</word>')


@dataclass(frozen=True)
class Letter:
    sign: str
    page: int
    left: float
    bottom: float
    starts_line: bool


def letters(pdf: Path) -> list[Letter]:
    boxes = subprocess.check_output(["pdftotext", "-raw", "-bbox", pdf, "-"], text=True, errors="replace")
    found: list[Letter] = []
    page = 0
    for word in WORD.finditer(boxes):
        if word[1] is None:
            page += 1
            continue
        left, bottom = float(word[1]), float(word[2])
        for sign in filter(str.isalnum, html.unescape(word[3])):
            starts_line = not found or found[-1].page != page or abs(found[-1].bottom - bottom) > 4
            found.append(Letter(sign, page, left, bottom, starts_line))
    return found


def keyed(text: list[Letter]) -> dict[str, Letter]:
    signs = "".join(letter.sign for letter in text)
    keys = [signs[start : start + KEY] for start in range(len(signs))]
    counts = Counter(keys)
    return {key: letter for key, letter in zip(keys, text, strict=True) if counts[key] == 1}


def partings(words: Path, ours: Path, tolerance: float) -> Iterator[tuple[Letter, Letter, str]]:
    places, drift, pages, was_whole = keyed(letters(ours)), 0.0, (0, 0), True
    for key, theirs in keyed(letters(words)).items():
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
    parser.add_argument("binary", type=Path)
    parser.add_argument("document", type=Path)
    parser.add_argument("--lines", type=int, default=10, help="how many to list")
    parser.add_argument("--tolerance", type=float, default=1.5, help="in points")
    parser.add_argument("--page", type=int, default=1, help="the first of Word's to look at")
    parser.add_argument("--pictures", type=Path, help="a folder for word.png and ours.png")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(options.document, Path(folder, "in.docx"))
        call = ["call", "document_convert", json.dumps({"inputFile": "in.docx", "outputFile": "ours.pdf"})]
        subprocess.run([options.binary, *call, "--documents", folder], check=True, capture_output=True)
        words, ours = options.document.with_suffix(".pdf"), Path(folder, "ours.pdf")
        found = [own for own in partings(words, ours, options.tolerance) if own[0].page >= options.page]
        for theirs, _, how in found[: options.lines]:
            print(f"page {theirs.page} at {theirs.bottom:.0f}: {how}")
        if found and options.pictures:
            for name, pdf, letter in (("word", words, found[0][0]), ("ours", ours, found[0][1])):
                page = ["-f", str(letter.page), "-l", str(letter.page)]
                subprocess.run(["pdftoppm", "-png", "-singlefile", *page, pdf, options.pictures / name], check=True)


if __name__ == "__main__":
    main()
