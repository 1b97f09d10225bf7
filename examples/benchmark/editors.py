"""How each MCP server is asked to read in.docx, and to save tracked edits of it as out.docx."""

import json
from dataclasses import dataclass
from typing import Protocol

from process import Session

Edits = list[tuple[str, str]]


class Editor(Protocol):
    @property
    def command(self) -> list[str]: ...
    def read(self, session: Session) -> str: ...
    def edit(self, session: Session, edits: Edits) -> None: ...


@dataclass(frozen=True)
class DraftAgent:
    command: list[str]

    def read(self, session: Session) -> str:
        pieces = []
        page = {"nextOffset": 0}
        while "nextOffset" in page:
            window = {"offset": page["nextOffset"], "limit": 4000}
            reply = json.loads(session.call("document_inspect", inputFile="in.docx", detail="text", **window))
            pieces.append(reply["text"]["content"])
            page = reply["page"]
        return "\n".join(pieces)

    def edit(self, session: Session, edits: Edits) -> None:
        operations = [{"op": "replaceText", "search": old, "replaceWith": new} for old, new in edits]
        session.call(
            "document_transform", inputFile="in.docx", outputFile="out.docx", track=True, operations=operations
        )


@dataclass(frozen=True)
class DocxEditor:
    command: list[str]

    def read(self, session: Session) -> str:
        session.call("load")
        return session.call("read_document")

    def edit(self, session: Session, edits: Edits) -> None:
        session.call("load")
        for old, new in edits:
            [match] = json.loads(session.call("find_text", query=old))
            session.call("suggest_change", paraId=match["paraId"], search=old, replaceWith=new)
        session.call("store")


@dataclass(frozen=True)
class DocxMcpServer:
    command: list[str]

    def read(self, session: Session) -> str:
        session.call("open_document", path=str(session.folder / "in.docx"))
        return session.call("get_body_text")

    def edit(self, session: Session, edits: Edits) -> None:
        session.call("open_document", path=str(session.folder / "in.docx"))
        for old, new in edits:
            [match] = json.loads(session.call("search_text", query=old))
            session.call("replace_text", para_id=match["paraId"], find=old, replace=new)
        session.call("save_document", output_path=str(session.folder / "out.docx"))
