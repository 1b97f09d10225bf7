"""What each Python client must be able to do once it has connected."""

import argparse
import json
from pathlib import Path
from typing import Any, Protocol

from mcp import StdioServerParameters
from pydantic import BaseModel


class Client(Protocol):
    """The part of a client that both major versions share."""

    async def list_tools(self) -> BaseModel: ...
    async def list_resources(self) -> BaseModel: ...
    async def read_resource(self, uri: Any, /) -> BaseModel: ...
    async def call_tool(self, name: str, arguments: dict[str, Any], /) -> BaseModel: ...


def parse_arguments() -> tuple[dict[str, Any], StdioServerParameters]:
    parser = argparse.ArgumentParser()
    parser.add_argument("scenario", type=Path)
    parser.add_argument("binary")
    parser.add_argument("options", nargs=argparse.REMAINDER)
    given = parser.parse_args()
    return json.loads(given.scenario.read_text()), StdioServerParameters(command=given.binary, args=given.options)


def wire_form(result: BaseModel) -> dict[str, Any]:
    """The two versions name their attributes differently, but agree on the JSON."""
    return result.model_dump(mode="json", by_alias=True)


async def play(scenario: dict[str, Any], client: Client) -> None:
    names = [tool["name"] for tool in wire_form(await client.list_tools())["tools"]]
    uris = [resource["uri"] for resource in wire_form(await client.list_resources())["resources"]]
    assert scenario["resource"] in uris, uris

    [capabilities] = wire_form(await client.read_resource(scenario["resource"]))["contents"]
    assert [tool["name"] for tool in json.loads(capabilities["text"])["tools"]] == names, names

    for call in scenario["calls"]:
        assert call["name"] in names, f"{call['name']} is not listed"
        result = wire_form(await client.call_tool(call["name"], call["arguments"]))
        [block] = result["content"]
        assert result["isError"] == call["isError"], result
        assert call["contains"] in block["text"], f"{call['contains']} is not in {block['text']}"
        assert result["structuredContent"] == (None if call["isError"] else json.loads(block["text"])), result
