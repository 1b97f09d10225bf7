"""Calls every listed tool, and holds each result to the tool's own response schema."""

import json

from connection import Connection, Json, validate

SOURCE = {"inputFile": "contract.docx"}
EDIT = {"operations": [{"op": "replaceText", "search": "six months", "replaceWith": "twelve months"}], "track": True}

# These must succeed. A listed tool with no entry is called without arguments, and may refuse.
SAMPLE_ARGUMENTS: dict[str, list[Json]] = {
    "list_files": [{}],
    "document_inspect": [
        SOURCE,
        SOURCE | {"detail": "text", "view": "markup", "limit": 3},
        SOURCE | {"detail": "full", "elements": True},
    ],
    "document_transform": [SOURCE | EDIT | {"dryRun": True}, SOURCE | EDIT | {"outputFile": "redline.docx"}],
    "document_convert": [SOURCE | {"outputFile": f"copy.{extension}"} for extension in ("docx", "html", "pdf")],
    "document_create": [{"outputFile": "new.docx", "markdown": "# Title"}],
    "document_compare": [{"originalFile": "contract.docx", "revisedFile": "redline.docx", "outputFile": "both.docx"}],
    "read_document": [{"file": "contract.docx"}],
    "read_page": [{"file": "contract.docx", "pageNumber": 1}],
    "read_pages": [{"file": "contract.docx", "from": 1, "to": 2}],
    "render_page": [SOURCE | {"pageNumber": 1}],
    "find_text": [{"file": "contract.docx", "query": "liability"}],
    "reply_comment": [{"file": "contract.docx", "commentId": 1, "text": "Noted."}],
    "capabilities": [{}, {"operations": ["replaceText"]}],
    "read_capability_resource": [{"uri": "draftagent://capabilities"}, {"uri": "draftagent://transforms"}],
}


def call(connection: Connection, name: str, arguments: Json) -> Json:
    return connection.result("tools/call", "CallToolResult", name=name, arguments=arguments)


def error_code(result: Json) -> str:
    assert result.get("isError") is True, f"expected a tool error, got {result!r:.300}"
    assert "structuredContent" not in result, f"an error has structuredContent: {result}"
    [block] = result["content"]
    error = json.loads(block["text"])["error"]
    assert error["message"] and error["hint"], f"an error lacks a message or a hint: {error}"
    return str(error["code"])


def check_success(connection: Connection, name: str, result: Json, schema: Json) -> None:
    assert not result.get("isError"), f"{name} failed: {result}"
    [block] = result["content"]
    value = None
    if block["type"] == "text":
        value = block["text"] if schema.get("type") == "string" else json.loads(block["text"])
        validate(value, schema, f"{name} result")
    is_repeated = isinstance(value, dict) and connection.revision >= "2025-06-18"
    assert result.get("structuredContent") == (value if is_repeated else None), f"{name}: wrong structuredContent"


def check_tools(connection: Connection) -> None:
    names = [tool["name"] for tool in connection.result("tools/list", "ListToolsResult")["tools"]]
    capabilities = json.loads(call(connection, "capabilities", {})["content"][0]["text"])
    schemas = {tool["name"]: tool["responseSchema"] for tool in capabilities["tools"]}
    assert set(schemas) == set(names) >= set(SAMPLE_ARGUMENTS), f"listed {names}, described {list(schemas)}"

    for name in names:
        for arguments in SAMPLE_ARGUMENTS.get(name, [{}]):
            result = call(connection, name, arguments)
            if result.get("isError") and name not in SAMPLE_ARGUMENTS:
                assert error_code(result) == "INVALID_ARGUMENTS", f"{name}: {result}"
                print(f"{connection.revision}: {name} has no sample arguments, so only its errors are checked")
            else:
                check_success(connection, name, result, schemas[name])
        assert error_code(call(connection, name, {"noSuchField": 1})) == "INVALID_ARGUMENTS", name
    assert error_code(call(connection, "document_inspect", {"inputFile": "missing.docx"})) == "FILE_NOT_FOUND"
