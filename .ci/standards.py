"""Has veraPDF judge the PDF/A of a corpus and the PDF/UA of the example documents."""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

FLAVOURS = {"pdfa": "2a", "pdfua": "ua1"}
LEAST_SHARE = 0.95
NAMES_A_PARAGRAPH = re.compile(r"in paragraphs? [0-9A-F]{8}")


def convert(binary: Path, document: Path, standard: str, pdf: Path) -> dict[str, str] | None:
    """Returns the error, if the document is refused."""
    source = pdf.with_suffix(document.suffix)
    shutil.copy(document, source)
    arguments = {"inputFile": source.name, "outputFile": pdf.name, "standard": standard}
    command = [str(binary), "--documents", str(pdf.parent), "call", "document_convert", json.dumps(arguments)]
    done = subprocess.run(command, capture_output=True, check=False, text=True)
    source.unlink()
    error: dict[str, str] | None = json.loads(done.stdout or done.stderr)["error"] if done.returncode else None
    return error


def broken_rules(verapdf: Path, standard: str, folder: Path) -> dict[str, list[str]]:
    """Returns, for each PDF in the folder by its stem, the rules that it breaks."""
    command = [str(verapdf), "--flavour", FLAVOURS[standard], "--format", "json", str(folder)]
    report: Any = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)["report"]
    verdicts = {}
    for job in report["jobs"]:
        results = job.get("validationResult", [])
        rules = [rule["description"] for result in results for rule in result["details"]["ruleSummaries"]]
        conforms = bool(results) and all(result["compliant"] for result in results)
        verdicts[Path(job["itemDetails"]["name"]).stem] = [] if conforms else rules or ["It cannot be read."]
    return verdicts


def judge(binary: Path, verapdf: Path, standard: str, documents: list[Path], least_share: float) -> bool:
    """Each document must conform, or be refused with the paragraphs to mend. One that cannot be opened is left out."""
    written, refused, failed = {}, 0, 0
    with tempfile.TemporaryDirectory() as name:
        for number, document in enumerate(documents):
            error = convert(binary, document, standard, Path(name) / f"{number}.pdf")
            if error is None:
                written[str(number)] = document
            elif NAMES_A_PARAGRAPH.search(error["message"]):
                refused += 1
                print(f"refused {document}: {error['message']}")
            elif error["code"] != "INVALID_DOCUMENT":
                failed += 1
                print(f"FAIL {document}: {error['message']}")
        verdicts = broken_rules(verapdf, standard, Path(name))
    conforming = 0
    for stem, document in written.items():
        if verdicts[stem]:
            failed += 1
            print(f"FAIL {document}: {' '.join(verdicts[stem])}")
        else:
            conforming += 1
    print(f"{standard}: {conforming} conform, {refused} refused, {failed} failed")
    return not failed and conforming >= max(1, least_share * (conforming + refused))


def example_documents(binary: Path, examples: Path, folder: Path) -> list[Path]:
    """Plays each script on a copy of the examples, and returns the Word files that are then there."""
    for script in sorted(examples.glob("*.jsonl")):
        workspace = shutil.copytree(examples, folder / script.stem, ignore=shutil.ignore_patterns("out", ".*"))
        command = [str(binary), "--documents", str(workspace), "--toolsets", "documents,review"]
        subprocess.run(command, input=script.read_bytes(), capture_output=True, check=True)
    return sorted(examples.glob("*.docx")) + sorted(folder.glob("*/out/**/*.docx"))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("verapdf", type=Path)
    parser.add_argument("--corpus", type=Path, help="a folder of documents; without one, the examples stand in")
    parser.add_argument("--every", type=int, default=1, help="take every Nth document of the corpus")
    parser.add_argument("--examples", type=Path, default=Path("examples"))
    parser.add_argument("--corpus-ua", action="store_true", help="also judge the corpus's PDF/UA")
    options = parser.parse_args()
    programs = (options.binary, options.verapdf)
    with tempfile.TemporaryDirectory() as folder:
        examples = example_documents(options.binary, options.examples, Path(folder))
        corpus = sorted(options.corpus.rglob("*.docx"))[:: options.every] if options.corpus else examples
        verdicts = [judge(*programs, "pdfua", examples, 1), judge(*programs, "pdfa", corpus, LEAST_SHARE)]
        if options.corpus_ua:
            verdicts.append(judge(*programs, "pdfua", corpus, 0))
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
