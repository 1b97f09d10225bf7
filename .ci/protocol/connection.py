"""A conversation with the server in one MCP revision, in which every reply must fit that revision's schema."""

import json
from typing import IO, Any

from jsonschema.exceptions import best_match
from jsonschema.validators import validator_for

Json = dict[str, Any]

STATELESS_REVISION = "2026-07-28"
META_PREFIX = "io.modelcontextprotocol/"


def validate(value: Any, schema: Json, label: str) -> None:
    error = best_match(validator_for(schema)(schema).iter_errors(value))
    assert error is None, f"not a valid {label}: at {error.json_path}, {error.message[:300]}, in {value!r:.300}"


class Connection:
    def __init__(self, requests: IO[str], replies: IO[str], revision: str, schema: Json | None) -> None:
        self.requests, self.replies = requests, replies
        self.revision = revision
        self.is_stateless = self.revision >= STATELESS_REVISION
        self.schema = schema
        self.last_id = -1
        self.replies_read = 0

    def conform(self, value: object, definition: str) -> None:
        if self.schema is None:
            return
        section = "$defs" if self.revision >= "2025-11-25" else "definitions"
        validate(value, self.schema | {"$ref": f"#/{section}/{definition}"}, definition)

    def conform_error(self, reply: Json, code: int) -> None:
        self.conform(reply, "JSONRPCErrorResponse" if self.revision >= "2025-11-25" else "JSONRPCError")
        assert reply["error"]["code"] == code, f"expected error {code}, got {reply}"

    def request(self, method: str, **params: Any) -> Json:
        if self.is_stateless:
            meta = {f"{META_PREFIX}protocolVersion": self.revision, f"{META_PREFIX}clientCapabilities": {}}
            params.setdefault("_meta", meta)
        self.last_id += 1
        return {"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}

    def send_line(self, line: str) -> None:
        print(line, file=self.requests, flush=True)

    def receive(self) -> Any:
        line = self.replies.readline()
        if not line:
            raise EOFError("the server exited or ran out of time")
        self.replies_read += 1
        return json.loads(line)

    def exchange(self, message: Json | list[Json]) -> Any:
        self.send_line(json.dumps(message))
        return self.receive()

    def answer(self, request: Json) -> Json:
        reply: Json = self.exchange(request)
        assert reply.get("id") == request["id"], f"{reply} does not answer {request}"
        return reply

    def result(self, method: str, definition: str, **params: Any) -> Json:
        reply = self.answer(self.request(method, **params))
        assert "error" not in reply, f"{method} failed: {reply}"
        self.conform(reply, "JSONRPCResponse")
        result: Json = reply["result"]
        self.conform(result, definition)
        return result

    def error(self, method: str, code: int, **params: Any) -> Json:
        reply = self.answer(self.request(method, **params))
        self.conform_error(reply, code)
        return reply
