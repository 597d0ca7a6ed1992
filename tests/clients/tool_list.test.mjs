// The tool list is paid for in every session.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { HOLDFAST, Project } from './rig/project.mjs';

test('the default tool list has at most 8 tools and 1,000 tokens', async (t) => {
  const project = new Project(t);
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ command: HOLDFAST, args: ['mcp'], cwd: project.root, env: project.env }));
  t.after(() => client.close());
  const { tools } = await client.listTools();
  const text = JSON.stringify(tools);
  // Claude's tokenizer is not public, so the list must fit by a public one and by the usual estimate.
  const counts = { o200k: countTokens(text), estimate: Math.ceil(text.length / 4) };
  t.diagnostic(`${tools.length} tools, tokens: ${JSON.stringify(counts)}`);
  assert.ok(tools.length >= 2 && tools.length <= 8, `${tools.length} tools`);
  assert.ok(Math.max(...Object.values(counts)) <= 1000, JSON.stringify(counts));
});
