"""Drives the server in each MCP revision, checks its replies, and validates them against any schemas given."""

import argparse
import json
import os
import shutil
import tempfile
from pathlib import Path
from subprocess import PIPE, Popen

from connection import META_PREFIX, Connection
from tool_results import check_tools

REVISIONS = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"]
CONTRACT = Path(__file__).resolve().parents[2] / "examples/contract.docx"

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
RESOURCE_NOT_FOUND = -32002
UNSUPPORTED_VERSION = -32022


def check_opening(connection: Connection) -> None:
    if connection.is_stateless:
        supported = connection.result("server/discover", "DiscoverResult")["supportedVersions"]
        assert sorted(supported) == REVISIONS, supported
        return
    client = {"name": "draftagent-protocol", "version": "1"}
    opened = connection.result(
        "initialize", "InitializeResult", protocolVersion=connection.revision, capabilities={}, clientInfo=client
    )
    assert opened["protocolVersion"] == connection.revision, opened
    connection.send_line(json.dumps({"jsonrpc": "2.0", "method": "notifications/initialized"}))


def check_ping(connection: Connection) -> None:
    if connection.is_stateless:
        connection.error("ping", METHOD_NOT_FOUND)
    else:
        assert connection.result("ping", "EmptyResult") == {}, "the reply is not empty"


def check_subscription(connection: Connection) -> None:
    if not connection.is_stateless:
        connection.error("subscriptions/listen", METHOD_NOT_FOUND)
        return
    request = connection.request("subscriptions/listen", notifications={"toolsListChanged": True})
    acknowledgement = connection.exchange(request)
    connection.conform(acknowledgement, "SubscriptionsAcknowledgedNotification")
    assert acknowledgement["params"]["_meta"][f"{META_PREFIX}subscriptionId"] == request["id"], acknowledgement


def check_resources(connection: Connection) -> None:
    connection.result("resources/templates/list", "ListResourceTemplatesResult")
    resources = connection.result("resources/list", "ListResourcesResult")["resources"]
    assert resources, "no resource is listed"
    for resource in resources:
        [content] = connection.result("resources/read", "ReadResourceResult", uri=resource["uri"])["contents"]
        assert content["uri"] == resource["uri"] and json.loads(content["text"]), resource


def check_batch(connection: Connection) -> None:
    if connection.revision == "2025-03-26":
        batch = [connection.request(method) for method in ("ping", "tools/list", "no/such/method")]
        replies = connection.exchange(batch)
        connection.conform(replies, "JSONRPCBatchResponse")
        assert [reply["id"] for reply in replies] == [request["id"] for request in batch], "wrong ids"


def check_protocol_errors(connection: Connection) -> None:
    connection.error("no/such/method", METHOD_NOT_FOUND)
    connection.error("tools/call", INVALID_PARAMS, name="no_such_tool")
    connection.error("tools/call", INVALID_PARAMS)
    connection.error("tools/list", INVALID_PARAMS, cursor="no such cursor")
    missing_resource = INVALID_PARAMS if connection.is_stateless else RESOURCE_NOT_FOUND
    connection.error("resources/read", missing_resource, uri="draftagent://missing")
    connection.conform_error(connection.answer({"jsonrpc": "2.0", "id": "no method"}), INVALID_REQUEST)


def check_version_errors(connection: Connection) -> None:
    if not connection.is_stateless:
        return
    version, capabilities = f"{META_PREFIX}protocolVersion", f"{META_PREFIX}clientCapabilities"
    refusal = connection.error("tools/list", UNSUPPORTED_VERSION, _meta={version: "1999-01-01", capabilities: {}})
    connection.conform(refusal, "UnsupportedProtocolVersionError")
    connection.error("tools/list", INVALID_PARAMS, _meta={version: connection.revision})
    # The schema's version error repeats the version as a string, so a number is a malformed parameter.
    connection.error("tools/list", INVALID_PARAMS, _meta={version: 2026, capabilities: {}})


def check_unreadable_ids(connection: Connection) -> None:
    for line, code in (("{not JSON", PARSE_ERROR), ("[]", INVALID_REQUEST)):
        connection.send_line(line)
        reply = connection.receive()
        if connection.revision < "2025-11-25":
            # These schemas have no form for such an error, so JSON-RPC's null id applies.
            assert reply.get("id", "absent") is None, reply
            reply["id"] = 0
        connection.conform_error(reply, code)


CHECKS = [
    check_opening,
    check_ping,
    check_subscription,
    check_resources,
    check_tools,
    check_batch,
    check_protocol_errors,
    check_version_errors,
    check_unreadable_ids,
]


def count_failures(binary: Path, revision: str, schemas: Path | None) -> int:
    schema = json.loads((schemas / f"{revision}.json").read_text(encoding="utf-8")) if schemas else None
    failures = 0
    with tempfile.TemporaryDirectory() as documents:
        shutil.copy(CONTRACT, documents)
        command = ["timeout", "60", str(binary), "--documents", documents]
        # Every listed tool is called, and the Drafts tools would reach the real app where it is installed.
        environment = os.environ | {"DRAFTAGENT_TOOLSETS": "documents,review"}
        with Popen(command, stdin=PIPE, stdout=PIPE, env=environment, encoding="utf-8") as server:
            assert server.stdin and server.stdout
            connection = Connection(server.stdin, server.stdout, revision, schema)
            for check in CHECKS:
                try:
                    check(connection)
                except AssertionError as problem:
                    failures += 1
                    print(f"{connection.revision}: {check.__name__} failed: {problem}")
            server.stdin.close()
            surplus = server.stdout.read()
            assert not surplus, f"unrequested output: {surplus:.300}"
    assert server.returncode == 0, f"the server exited with {server.returncode}"
    print(f"{connection.revision}: {connection.replies_read} replies, {failures} checks failed")
    return failures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("schemas", type=Path, nargs="?", help="the folder that holds each REVISION.json")
    options = parser.parse_args()
    schema_files = [options.schemas / f"{revision}.json" for revision in REVISIONS] if options.schemas else []
    for path in [options.binary, *schema_files]:
        if not path.is_file():
            parser.error(f"{path} is not a file")
    failures = sum(count_failures(options.binary.resolve(), revision, options.schemas) for revision in REVISIONS)
    return int(failures > 0)


if __name__ == "__main__":
    raise SystemExit(main())
