// Hands DraftAgent's tools to the Vercel AI SDK, without an MCP client:
//
//   await generateText({ model, tools: draftAgentTools("draftagent-mcp", folder), stopWhen: stepCountIs(20), prompt });
//
// Each call is a process of its own, so the model has to name the file every time, and there is no undo.
import { execFileSync, spawnSync } from "node:child_process";
import { dynamicTool, jsonSchema, type JSONSchema7, type ToolSet } from "ai";

interface Definition {
  name: string;
  description: string;
  inputSchema: JSONSchema7;
}

export function draftAgentTools(binary: string, folder: string): ToolSet {
  const listed = execFileSync(binary, ["tools", "--exclude", "document_undo,scroll,read_selection"], { encoding: "utf8" });
  const tools: ToolSet = {};
  for (const { name, description, inputSchema } of JSON.parse(listed) as Definition[]) {
    // A tool error comes on stdout too, with a hint that the model can act on.
    const execute = async (input: unknown): Promise<string> => {
      const call = spawnSync(binary, ["call", name, "-", "--documents", folder], { input: JSON.stringify(input), encoding: "utf8" });
      return call.stdout || call.stderr;
    };
    tools[name] = dynamicTool({ description, inputSchema: jsonSchema(inputSchema), execute });
  }
  return tools;
}
