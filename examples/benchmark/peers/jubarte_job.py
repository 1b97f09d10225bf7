"""Does one job on in.docx with the jubarte library: jubarte_job.py JOB [EDITS]

Prints the seconds that the job took, without Python's start or the import.
"""

import json
import sys
import time
from pathlib import Path

import jubarte_redlines as jubarte  # type: ignore[import-not-found, import-untyped, unused-ignore]

SOURCE = Path("in.docx")


def main(job: str, edits: str = "[]") -> None:
    began = time.perf_counter()
    match job:
        case "read":
            Path("in.txt").write_text(jubarte.read(str(SOURCE)).markdown(), encoding="utf-8")
        case "edit":
            plan = jubarte.EditPlan(author="Lessor", existing_revisions="keep")
            for old, new in json.loads(edits):
                plan = plan.replace({"contains": old}, find=old, replacement=new)
            Path("out.docx").write_bytes(jubarte.read(str(SOURCE)).edit(plan).redline.to_bytes())
        case "pdf":
            Path("in.pdf").write_bytes(jubarte.docx_to_pdf(SOURCE.read_bytes()))
        case "compare":
            redline = jubarte.compare_documents(SOURCE.read_bytes(), Path("revised.docx").read_bytes())
            Path("out.docx").write_bytes(redline)
        case _:
            sys.exit(f"There is no job {job}.")
    print(time.perf_counter() - began)


if __name__ == "__main__":
    main(*sys.argv[1:])
