// Serves docx-editor's agent tools on stdio. Its package leaves the transport and the files to its host,
// so this adds two tools: `load` reads in.docx, and `store` writes out.docx.
import { readFile, writeFile } from "node:fs/promises";
import { createInterface } from "node:readline";
import { createReviewerBridge, DocxReviewer } from "@eigenpal/docx-editor-agents";
import { McpServer } from "@eigenpal/docx-editor-agents/mcp";

/** @type {DocxReviewer} */
let reviewer;
// The handshake comes before any document, and does not touch the bridge.
let tools = new McpServer(/** @type {never} */ ({}));

/** @type {Record<string, () => Promise<void>>} */
const fileTools = {
  async load() {
    reviewer = await DocxReviewer.fromBuffer(new Uint8Array(await readFile("in.docx")).buffer);
    tools = new McpServer(createReviewerBridge(reviewer));
  },
  async store() {
    await writeFile("out.docx", Buffer.from(await reviewer.toBuffer()));
  },
};

for await (const line of createInterface(process.stdin)) {
  const request = JSON.parse(line);
  const fileTool = fileTools[request.params?.name];
  await fileTool?.();
  const reply = fileTool ? { jsonrpc: "2.0", id: request.id, result: { content: [] } } : tools.handle(request);
  if (reply) process.stdout.write(`${JSON.stringify(reply)}\n`);
}
