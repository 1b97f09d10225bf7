"""A custom tool as a program: it runs in the workspace, with the call's arguments on stdin."""

import json
import sys
from pathlib import Path

clauses: dict[str, str] = json.loads(Path("clauses.json").read_text(encoding="utf-8"))
name: str = json.load(sys.stdin)["name"]
if name not in clauses:
    sys.exit(f"There is no clause {name}. The library has: {', '.join(clauses)}.")
print(clauses[name], end="")
