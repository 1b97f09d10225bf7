"""Makes a letter for each record with docxtpl, in the folder given. Prints the milliseconds, without start-up."""

import csv
import sys
import time
from pathlib import Path

from docxtpl import DocxTemplate  # type: ignore[import-not-found, import-untyped, unused-ignore]


def main(folder: Path) -> None:
    (folder / "peer").mkdir(exist_ok=True)
    began = time.perf_counter()
    template = DocxTemplate(folder / "letter.docx")
    with (folder / "records.csv").open(newline="", encoding="utf-8") as records:
        for index, record in enumerate(csv.DictReader(records)):
            template.render(record, autoescape=True)
            template.save(folder / "peer" / f"{index}.docx")
    print((time.perf_counter() - began) * 1000)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
