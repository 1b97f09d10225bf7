// What each TypeScript client must be able to do once it has connected.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

interface Call {
  name: string;
  arguments: Record<string, unknown>;
}

interface Scenario {
  resource: string;
  calls: (Call & { isError: boolean; contains: string })[];
}

/** The part of a client that both major versions share. */
interface Client {
  listTools(): Promise<{ tools: { name: string }[] }>;
  listResources(): Promise<{ resources: { uri: string }[] }>;
  readResource(params: { uri: string }): Promise<{ contents: unknown }>;
  callTool(params: Call): Promise<Record<string, unknown>>;
}

export const clientInfo = { name: "draftagent-interop", version: "1" };

export function parseArguments([file, command, ...args]: string[]) {
  assert(file && command, "expected the arguments SCENARIO BINARY [OPTIONS]");
  const scenario: Scenario = JSON.parse(readFileSync(file, "utf8"));
  return { scenario, server: { command, args } };
}

function onlyText(blocks: unknown): string {
  assert(Array.isArray(blocks) && blocks.length === 1, "expected one block");
  return blocks[0].text;
}

export async function play(scenario: Scenario, client: Client): Promise<void> {
  const { tools } = await client.listTools();
  const { resources } = await client.listResources();
  assert(resources.some(({ uri }) => uri === scenario.resource), `${scenario.resource} is not listed`);

  const { contents } = await client.readResource({ uri: scenario.resource });
  const described: { name: string }[] = JSON.parse(onlyText(contents)).tools;
  const names = tools.map(({ name }) => name);
  assert.deepEqual(described.map(({ name }) => name), names);

  for (const { isError, contains, ...call } of scenario.calls) {
    assert(names.includes(call.name), `${call.name} is not listed`);
    const result = await client.callTool(call);
    const text = onlyText(result.content);
    assert.equal(result.isError ?? false, isError, text);
    assert(text.includes(contains), `${contains} is not in ${text}`);
    assert.deepEqual(result.structuredContent, isError ? undefined : JSON.parse(text));
  }
}
