"""Plays the scenario with mcp 2.x."""

import asyncio

from mcp import Client

from scenario import parse_arguments, play


async def main() -> None:
    scenario, server = parse_arguments()
    async with Client(server) as client:
        revision = client.protocol_version
        assert revision == "2026-07-28", revision
        await play(scenario, client)
    print(f"passed: Python 2.x, in {revision}")


if __name__ == "__main__":
    asyncio.run(main())
