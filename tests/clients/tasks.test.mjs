// A task that is spoken before a compaction is in the file, and in the next session's brief.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runClaude } from './rig/claude.mjs';
import { lastResult, textOf } from './rig/model.mjs';
import { Project } from './rig/project.mjs';
import { bash, fillContext, mcp, say } from './rig/turns.mjs';

const SPOKEN = 'rotate the staging keys';
const BACKLOG = `# Tasks\n\n* [ ] Batch the inserts\n${Array.from({ length: 129 }, (_, n) => `* [ ] Job ${n}\n`).join('')}`;

test('spoken tasks and todos outlive a compaction and the session', async (t) => {
  const project = new Project(t, { 'TASKS.md': BACKLOG });
  project.holdfast('init', '--approve-tools');
  const create = (subject) => ({ name: 'TaskCreate', input: { subject, description: subject } });
  const first = await runClaude(project, {
    prompt: `Speed up the importer. Oh, and remind me to ${SPOKEN}.`,
    env: { CLAUDE_CODE_ENABLE_TODO_TOOLS: '1' },
    turns: [create('Batch the inserts'), create('Profile the parser'),
      { name: 'TaskUpdate', input: { taskId: '1', status: 'completed' } }, bash('true'), fillContext(), say('Pausing.')],
  });
  assert.equal(first.summaryRequests.length, 1);
  assert.equal(project.read('TASKS.md'), `${BACKLOG.replace('[ ] Batch', '[x] Batch')}* [ ] ${SPOKEN}\n`);

  const second = await runClaude(project, { prompt: 'Hello.', turns: [mcp('task', { action: 'next' }), say('Hello.')] });
  const backlog = /Backlog:[^]*?<\/holdfast>/.exec(textOf(second.requests[0]))?.[0] ?? '';
  assert.match(backlog, /130 unfinished/);
  assert.ok(backlog.includes(SPOKEN), backlog);
  assert.match(backlog, /inbox.*Profile the parser/);
  assert.match(lastResult(second.requests[1]).text, /Job 0/);
});
