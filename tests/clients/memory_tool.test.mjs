// `holdfast memory-tool` beside the SDK's own file backend, and the example against a mock model.
import assert from 'node:assert/strict';
import { execFile, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { BetaLocalFilesystemMemoryTool } from '@anthropic-ai/sdk/tools/memory/node';
import { HOLDFAST, Project } from './rig/project.mjs';
import { seeded } from './rig/random.mjs';

const SEEDS = 4;
const CALLS = 200;
const PATHS = ['/a', '/a', '/a.md', '/a.md', '/b.md', '/b.md', '/d', '/d/', '/d/x.md', '/d/x.md', '/d/e/y.md', '/D é',
  '/.hidden', '/node_modules/x', '/d/../b.md', '', '/../out'];
const TEXTS = ['', 'one', 'one\ntwo\nthree\n', 'a\r\nb', 'two two\n\n', '港口 $& %s', 'long line\n'.repeat(128)];
const FRAGMENTS = ['one', 'two', 'o\nth', '港', '\n', 'absent', ''];
/** The SDK's other errors come from its file layer, and name no remedy. */
const SHARED_ERRORS = /^(No replacement|Invalid `insert_line` parameter: \d)/;

function randomCall({ pick, below }) {
  const place = () => `/memories${pick(PATHS)}`;
  return pick([
    () => ({ command: 'view', path: place() }),
    () => ({ command: 'view', path: '/memories' }),
    () => ({ command: 'view', path: place(), view_range: [below(4), below(6) - 1] }),
    () => ({ command: 'create', path: place(), file_text: pick(TEXTS) }),
    () => ({ command: 'create', path: place(), file_text: pick(TEXTS) }),
    () => ({ command: 'str_replace', path: place(), old_str: pick(FRAGMENTS), new_str: pick(TEXTS) }),
    () => ({ command: 'insert', path: place(), insert_line: below(6) - 1, insert_text: pick(TEXTS) }),
    () => ({ command: 'delete', path: place() }),
    () => ({ command: 'rename', old_path: place(), new_path: place() }),
  ])();
}

/** A folder's size is the disk's business, and holdfast names at most 50 lines of a repeated text. */
function meaning({ content, error }) {
  if (error) return { error: SHARED_ERRORS.test(error) ? error.slice(0, 200) : true };
  return { content: content.replace(/^\S+(\t\/memories.*\/)$/gm, '$1').replace(/(node_modules:\n)\S+/, '$1') };
}

for (let seed = 1; seed <= SEEDS; seed++) {
  test(`${CALLS} calls from seed ${seed} get the SDK's answers`, async (t) => {
    const project = new Project(t);
    const backend = await BetaLocalFilesystemMemoryTool.init(project.env.TMPDIR);
    const random = seeded(seed);
    for (let n = 0; n < CALLS; n++) {
      const call = randomCall(random);
      const expected = await backend[call.command](call).then((content) => ({ content }), (e) => ({ error: e.message }));
      const actual = JSON.parse(spawnSync(HOLDFAST, ['memory-tool', 'call', '-', '--json'],
        { cwd: project.root, env: project.env, input: JSON.stringify(call) }).stdout);
      assert.deepEqual({ n, call, ...meaning(actual) }, { n, call, ...meaning(expected) });
    }
  });
}

test('the example stores what the model writes, and passes errors on', async (t) => {
  const here = (name) => fileURLToPath(new URL(name, import.meta.url));
  const project = new Project(t, { 'memory_tool.mjs': fs.readFileSync(here('../../examples/memory_tool.mjs')) });
  fs.symlinkSync(here('node_modules'), project.path('node_modules'));
  const create = { command: 'create', path: '/memories/ship.md', file_text: 'We ship on Fridays' };
  const results = [];
  const model = http.createServer(async (request, response) => {
    const { messages } = await json(request);
    results.push(...[messages.at(-1).content].flat().filter((part) => part.type === 'tool_result'));
    const isDone = results.length >= 2;
    const block = isDone ? { type: 'text', text: 'Noted.' } : { type: 'tool_use', id: `t${results.length}`, name: 'memory', input: create };
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ type: 'message', role: 'assistant', content: [block], usage: {},
      stop_reason: isDone ? 'end_turn' : 'tool_use' }));
  }).listen(0, '127.0.0.1');
  await once(model, 'listening');
  t.after(() => model.close());
  const env = { ...project.env, PATH: `${path.dirname(HOLDFAST)}:${project.env.PATH}`, ANTHROPIC_API_KEY: 'none',
    ANTHROPIC_BASE_URL: `http://127.0.0.1:${model.address().port}` };
  const { stdout } = await promisify(execFile)(process.execPath, ['memory_tool.mjs', 'mock', 'Hello'],
    { cwd: project.root, env, timeout: 60_000 });
  assert.equal(stdout, 'Noted.\n');
  assert.equal(results[0].content, 'File created successfully at: /memories/ship.md');
  assert.match(results[1].content, /already exists/);
  assert.equal(project.holdfast('recall', 'ship').items[0].key, '/memories/ship.md');
});
