// Runs the Vercel AI SDK example with a scripted model that asks for one search.
import assert from "node:assert/strict";
import { generateText } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { draftAgentTools } from "../../examples/vercel-ai.js";

const [binary, folder] = process.argv.slice(2);
assert(binary && folder, "usage: vercel_ai BINARY FOLDER");

const input = JSON.stringify({ file: "contract.docx", query: "total liability" });
const model = new MockLanguageModelV3({
  doGenerate: {
    content: [{ type: "tool-call", toolCallId: "1", toolName: "find_text", input }],
    finishReason: { unified: "tool-calls", raw: undefined },
    usage: {
      inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
      outputTokens: { total: 0, text: 0, reasoning: 0 },
    },
    warnings: [],
  },
});
const { toolResults } = await generateText({ model, tools: draftAgentTools(binary, folder), prompt: "Find the cap." });
assert.match(String(toolResults[0]?.output), /"label":"9\.1"/);
console.log("The Vercel AI SDK called find_text.");
