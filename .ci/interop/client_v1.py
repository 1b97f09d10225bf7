"""Plays the scenario with mcp 1.x."""

import asyncio

from mcp import ClientSession, stdio_client

from scenario import parse_arguments, play


async def main() -> None:
    scenario, server = parse_arguments()
    async with stdio_client(server) as (reader, writer), ClientSession(reader, writer) as client:
        revision = (await client.initialize()).protocolVersion
        assert revision == "2025-11-25", revision
        await play(scenario, client)
    print(f"passed: Python 1.x, in {revision}")


if __name__ == "__main__":
    asyncio.run(main())
