// `usage` on the real client's transcripts, against the client's own count and against ccusage.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { test } from 'node:test';
import { MESSAGES } from './rig/apis.mjs';
import { runClaude } from './rig/claude.mjs';
import { installed } from './rig/client.mjs';
import { Project } from './rig/project.mjs';
import { bash, fillContext, say } from './rig/turns.mjs';

// A model that ccusage's offline prices know.
const ARGS = ['--model', 'claude-sonnet-4-6', '--output-format', 'json'];

/** Like the real API, and unlike some gateways, it gives each request an id. */
const WITH_REQUEST_IDS = {
  ...MESSAGES,
  reply: (res, ...rest) => MESSAGES.reply(res.setHeader('request-id', `req_${randomUUID()}`), ...rest),
};

const using = (turn, n) => ({
  ...turn,
  usage: {
    input_tokens: 11 * n,
    output_tokens: 130 * n,
    cache_read_input_tokens: 1700 * n,
    cache_creation_input_tokens: 1900 * n,
    cache_creation: { ephemeral_5m_input_tokens: 1200 * n, ephemeral_1h_input_tokens: 700 * n },
  },
});

const twoBlocks = { ...bash('true'), text: 'Looking.' };
const rounded = (dollars) => dollars.toFixed(6);

function ours(project) {
  const u = project.holdfast('usage');
  return [u.input_tokens, u.output_tokens, u.cache_read_tokens, u.cache_write_tokens, rounded(u.cost_usd)];
}

function ccusage(project) {
  const { totals: u } = JSON.parse(project.run(installed('.bin/ccusage'), 'claude', 'daily', '--offline', '--json'));
  return [u.inputTokens, u.outputTokens, u.cacheReadTokens, u.cacheCreationTokens, rounded(u.totalCost)];
}

test('a session with a subagent, and then a fork that compacts', async (t) => {
  const project = new Project(t);
  const delegate = {
    name: 'Agent',
    input: { description: 'Look', prompt: 'Look around.', subagent_type: 'general-purpose', run_in_background: false },
  };
  const turns = [twoBlocks, delegate, twoBlocks, say('Nothing here.'), say('Done.')].map((turn, i) => using(turn, i + 1));
  const { stdout } = await runClaude(project, { prompt: 'Look around.', turns, args: ARGS, api: WITH_REQUEST_IDS });
  assert.deepEqual(ours(project), [165, 1950, 25500, 28500, rounded(JSON.parse(stdout).total_cost_usd)]);
  assert.deepEqual(ours(project), ccusage(project));
  assert.deepEqual(project.holdfast('usage').by.subagent.map((row) => [row.key, row.requests]),
    [['main', 3], ['general-purpose', 2]]);

  const { summaryRequests } = await runClaude(project, {
    prompt: 'Again.',
    turns: [using(twoBlocks, 6), fillContext(), using(say('Done.'), 7)],
    args: [...ARGS, '--continue', '--fork-session'],
    api: WITH_REQUEST_IDS,
  });
  assert.equal(summaryRequests.length, 1);
  assert.deepEqual(project.holdfast('usage').by.session.map((row) => row.requests), [3, 5]);
  assert.deepEqual(ours(project), ccusage(project));
});

test('without request ids, ccusage counts an answer once for each block', async (t) => {
  const project = new Project(t);
  const { stdout } = await runClaude(project, { prompt: 'Look.', turns: [using(twoBlocks, 1), using(say('Done.'), 2)], args: ARGS });
  assert.deepEqual(ours(project), [33, 390, 5100, 5700, rounded(JSON.parse(stdout).total_cost_usd)]);
  assert.equal(ccusage(project)[0], 33 + 11);
});
