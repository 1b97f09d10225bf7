"""Where each letter of a PDF stands, as Poppler reads it, and how to find the same letter in another PDF."""

import html
import re
import subprocess
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

PAGE_OR_WORD = re.compile(r'<page |<word xMin="(.+?)" yMin="(.+?)" xMax="(.+?)" yMax="(.+?)">(.*?)</word>')
# A letter whose foot is this many points from the last one's is on another line.
LINE_STEP = 4


@dataclass(frozen=True)
class Letter:
    sign: str
    page: int
    left: float
    middle: float
    bottom: float
    starts_line: bool


@dataclass(frozen=True)
class PdfText:
    pages: int
    letters: list[Letter]
    """Only letters and digits, since programs differ in the spaces, hyphens and bullets that they write."""

    def anchors(self, length: int) -> dict[str, Letter]:
        """Each string of that many letters that occurs just once, with its first letter."""
        signs = "".join(letter.sign for letter in self.letters)
        strings = [signs[start : start + length] for start in range(len(signs) - length + 1)]
        counts = Counter(strings)
        return {string: letter for string, letter in zip(strings, self.letters, strict=False) if counts[string] == 1}


def read_pdf(pdf: Path) -> PdfText:
    command = ["pdftotext", "-q", "-raw", "-bbox", str(pdf.absolute()), "-"]
    boxes = subprocess.check_output(command, encoding="utf-8", errors="replace")
    letters: list[Letter] = []
    page = 0
    for found in PAGE_OR_WORD.finditer(boxes):
        if found[1] is None:
            page += 1
            continue
        left, top, right, bottom = map(float, found.groups()[:4])
        word = html.unescape(found[5])
        for index, sign in enumerate(word):
            if sign.isalnum():
                starts_line = not letters or letters[-1].page != page or abs(letters[-1].bottom - bottom) > LINE_STEP
                # Poppler boxes whole words, so their letters are taken to be equally wide.
                across = left + index * (right - left) / len(word)
                letters.append(Letter(sign, page, across, (top + bottom) / 2, bottom, starts_line))
    return PdfText(page, letters)
