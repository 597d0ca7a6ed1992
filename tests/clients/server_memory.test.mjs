// `mcp --profile server-memory` beside the real server: the same calls must get the same answers.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { HOLDFAST, Project } from './rig/project.mjs';
import { seeded } from './rig/random.mjs';

const PEER = fileURLToPath(import.meta.resolve('@modelcontextprotocol/server-memory/dist/index.js'));
const SEEDS = 5;
const CALLS = 200;
const NAMES = ['api', 'API', 'ledger db', ' ledger  db ', 'Café 港口', 'ÉCOLE', "o'hara\"%_", ''];
const TYPES = ['service', 'Person', ''];
const TEXTS = ['Listens on port 80', 'Listens on port 81', 'listens on port 80.', 'Two\nlines ',
  '[2026-03-09:3m] [PREFER] Tabs', 'Größe ≥ 5 😀', 'api (service)'];
const QUERIES = ['', 'api', 'PORT 8', 'école', 'cafe', 'GRÖ', '%', '_', 'person', '\n', 'nothing'];

async function connect(t, project, command, args, env = {}) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport(
    { command, args, cwd: project.root, env: { ...project.env, ...env }, stderr: 'ignore' }));
  t.after(() => client.close());
  return client;
}

const ours = (t, project) => connect(t, project, HOLDFAST, ['mcp', '--profile', 'server-memory']);
const theirs = (t, project, file) => connect(t, project, process.execPath, [PEER], { MEMORY_FILE_PATH: file });

function randomCall({ pick, some }) {
  const name = () => pick(NAMES);
  const texts = () => some(3, () => pick(TEXTS));
  const relations = () => some(4, () => ({ from: name(), to: name(), relationType: pick(['uses', 'Uses']) }));
  const entities = () => some(3, () => ({ name: name(), entityType: pick(TYPES), observations: texts() }));
  const [tool, args] = pick([
    ['create_entities', () => ({ entities: entities() })],
    ['create_entities', () => pick([{}, { entities: [{ name: 'x' }] }, { entities: 'x' }, { entities: entities() }])],
    ['create_relations', () => ({ relations: relations() })],
    ['add_observations', () => ({ observations: some(3, () => ({ entityName: name(), contents: texts() })) })],
    ['delete_entities', () => ({ entityNames: some(2, name) })],
    ['delete_observations', () => ({ deletions: some(3, () => ({ entityName: name(), observations: texts() })) })],
    ['delete_relations', () => ({ relations: relations() })],
    ['read_graph', () => ({})],
    ['search_nodes', () => ({ query: pick(QUERIES) })],
    ['open_nodes', () => ({ names: some(3, name) })],
  ]);
  return { name: tool, arguments: args() };
}

/** Each server words a schema violation in its own way. */
function meaning({ isError, content: [{ text }], structuredContent }) {
  if (isError) return { error: text.startsWith('Entity with name') ? text : true };
  return { shown: /^[[{]/.test(text) ? JSON.parse(text) : text, structuredContent };
}

test('the tools take the same arguments', async (t) => {
  const project = new Project(t);
  const shapes = async (client) => JSON.parse(JSON.stringify(
    (await client.listTools()).tools.map(({ name, inputSchema }) => ({ name, inputSchema })),
    (key, value) => (['description', '$schema'].includes(key) ? undefined : value)));
  assert.deepEqual(await shapes(await ours(t, project)), await shapes(await theirs(t, project, project.path('g'))));
});

for (let seed = 1; seed <= SEEDS; seed++) {
  test(`${CALLS} calls from seed ${seed} get the same answers`, async (t) => {
    const project = new Project(t);
    const servers = [await ours(t, project), await theirs(t, project, path.join(project.env.TMPDIR, 'g.jsonl'))];
    const random = seeded(seed);
    for (let n = 0; n < CALLS; n++) {
      const call = randomCall(random);
      const [actual, expected] = await Promise.all(servers.map((server) => server.callTool(call)));
      assert.deepEqual({ n, call, ...meaning(actual) }, { n, call, ...meaning(expected) });
    }
  });
}

test('a graph moves in from the real server, and back out to it', async (t) => {
  const project = new Project(t);
  const first = await theirs(t, project, project.path('in.jsonl'));
  const entities = [{ name: 'Café', entityType: 'project', observations: TEXTS.slice(0, -1) }];
  await first.callTool({ name: 'create_entities', arguments: { entities } });
  await first.callTool({ name: 'create_relations', arguments: { relations: [{ from: 'Café', to: 'x', relationType: 'uses' }] } });
  project.holdfast('import', 'in.jsonl');
  fs.writeFileSync(project.path('out.jsonl'), project.run(HOLDFAST, 'export', '--to', 'server-memory'));
  const read = async (client) => meaning(await client.callTool({ name: 'read_graph', arguments: {} }));
  assert.deepEqual(await read(await ours(t, project)), await read(first));
  assert.deepEqual(await read(await theirs(t, project, project.path('out.jsonl'))), await read(first));
});
