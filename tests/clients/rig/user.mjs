// An MCP server that answers the client's permission prompts as a person would, from a script.
// Each reply is { approve: { fields to add to the tool's input } } or { reject: 'what they typed' }.
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';

const replies = JSON.parse(process.argv[2]);
const server = new Server({ name: 'user', version: '1' }, { capabilities: { tools: {} } });

server.setRequestHandler(ListToolsRequestSchema, () => ({
  tools: [{ name: 'decide', inputSchema: { type: 'object' } }],
}));
server.setRequestHandler(CallToolRequestSchema, ({ params }) => {
  const { approve, reject } = replies.shift();
  const decision = approve
    ? { behavior: 'allow', updatedInput: { ...params.arguments.input, ...approve } }
    : { behavior: 'deny', message: reject };
  return { content: [{ type: 'text', text: JSON.stringify(decision) }] };
});
await server.connect(new StdioServerTransport());
