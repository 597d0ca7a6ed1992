// `holdfast mcp` with the official TypeScript SDK clients, in both protocol styles.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as TransportV1 } from '@modelcontextprotocol/sdk/client/stdio.js';
import { HOLDFAST, Project } from './rig/project.mjs';

const INFO = { name: 'test', version: '1' };
const negotiating = (mode) => () => [new Client(INFO, { versionNegotiation: { mode } }), StdioClientTransport];
const STYLES = [
  ['stateless', negotiating({ pin: '2026-07-28' }), '2026-07-28'],
  ['negotiated', negotiating('auto'), '2026-07-28'],
  ['handshake', negotiating('legacy'), '2025-11-25'],
  ['handshake, SDK 1', () => [new ClientV1(INFO), TransportV1]],
];

for (const [style, create, revision] of STYLES) {
  describe(style, () => {
    async function connect(t) {
      const project = new Project(t);
      const [client, Transport] = create();
      await client.connect(new Transport({ command: HOLDFAST, args: ['mcp'], cwd: project.root, env: project.env }));
      t.after(() => client.close());
      return { project, client };
    }

    test('the server introduces itself and its tools', async (t) => {
      const { client } = await connect(t);
      if (revision) assert.equal(client.getNegotiatedProtocolVersion(), revision);
      assert.equal(client.getServerVersion().name, 'holdfast');
      assert.match(client.getInstructions(), /Call recall .* Call remember /);
      const { tools } = await client.listTools();
      const schema = (name) => tools.find((tool) => tool.name === name).inputSchema;
      assert.deepEqual(schema('remember').required, ['text']);
      assert.deepEqual(schema('recall').required, ['query']);
    });

    test("what is remembered is recalled, as the agent's word", async (t) => {
      const { project, client } = await connect(t);
      const text = 'Invoices in Zürich round to 5 centimes.';
      assert.equal((await client.callTool({ name: 'remember', arguments: { text } })).isError, false);
      const found = await client.callTool({ name: 'recall', arguments: { query: 'invoice rounding' } });
      assert.ok(found.content[0].text.includes(text), found.content[0].text);
      assert.equal(project.holdfast('recall', 'invoices').items[0].asserted_by, 'agent');
    });

    test('a wrong call is explained, and the server goes on', async (t) => {
      const { client } = await connect(t);
      const result = await client.callTool({ name: 'remember', arguments: {} });
      assert.equal(result.isError, true);
      assert.match(result.content[0].text, /needs the argument 'text'/);
      await assert.rejects(client.callTool({ name: 'guess', arguments: {} }), /unknown tool 'guess'/);
      assert.equal((await client.callTool({ name: 'recall', arguments: { query: 'x' } })).isError, false);
    });
  });
}
