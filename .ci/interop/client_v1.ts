// Plays the scenario with @modelcontextprotocol/sdk 1.x.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { clientInfo, parseArguments, play } from "./scenario.js";

const { scenario, server } = parseArguments(process.argv.slice(2));
const client = new Client(clientInfo);
await client.connect(new StdioClientTransport(server));
await play(scenario, client);
await client.close();
console.log("passed: TypeScript 1.x");
