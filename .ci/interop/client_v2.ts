// Plays the scenario with @modelcontextprotocol/client 2.x, negotiating as the first argument says.
import assert from "node:assert/strict";
import { Client, type ClientOptions } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { clientInfo, parseArguments, play } from "./scenario.js";

const modes: Record<string, { options: ClientOptions; revision: string }> = {
  default: { options: {}, revision: "2025-11-25" },
  auto: { options: { versionNegotiation: { mode: "auto" } }, revision: "2026-07-28" },
  pinned: { options: { versionNegotiation: { mode: { pin: "2026-07-28" } } }, revision: "2026-07-28" },
};

const [modeName = "", ...rest] = process.argv.slice(2);
const mode = modes[modeName];
assert(mode, `the first argument is one of ${Object.keys(modes).join(", ")}`);

const { scenario, server } = parseArguments(rest);
const client = new Client(clientInfo, mode.options);
await client.connect(new StdioClientTransport(server));
assert.equal(client.getNegotiatedProtocolVersion(), mode.revision);
await play(scenario, client);
await client.close();
console.log(`passed: TypeScript 2.x, ${modeName}, in ${mode.revision}`);
