// What the real client reports of each kind of tool comes back in the brief.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runClaude } from './rig/claude.mjs';
import { lastResult } from './rig/model.mjs';
import { Project } from './rig/project.mjs';
import { bash, say, write } from './rig/turns.mjs';

// The wording of the interactive client, which a headless one leaves to its caller.
const REJECTION = "The user doesn't want to proceed with this tool use. The tool use was rejected (eg. if it was a file "
  + 'edit, the new_string was NOT written to the file). To tell you how to proceed, the user said:\nKeep scripts under tools/';

/** Plays the turns, and returns the brief that a compaction would give afterwards. */
async function briefAfter(t, turns, options = {}) {
  const project = new Project(t, { 'config.toml': 'retries = 1\n', 'old-chat.txt': REJECTION });
  project.holdfast('init');
  await runClaude(project, { prompt: 'Speed up the importer.', turns: [...turns(project), say('Pausing.')], ...options });
  assert.deepEqual(project.holdfast('doctor').checks.filter((check) => check.status !== 'ok'), []);
  return project.holdfast('brief').text;
}

test('a failure, and a file changed through the shell', async (t) => {
  const brief = await briefAfter(t, () => [bash('sed -i s/1/3/ config.toml'), bash('python3 -c "import walrus"')]);
  assert.match(brief, /config\.toml/);
  assert.match(brief, /No module named 'walrus'/);
});

test('tasks', async (t) => {
  const create = (subject) => ({ name: 'TaskCreate', input: { subject, description: subject } });
  const update = (taskId, status) => ({ name: 'TaskUpdate', input: { taskId, status } });
  const brief = await briefAfter(t, () => [
    create('Profile the parser'), create('Batch the inserts'), create('Drop the old index'),
    update('2', 'in_progress'), update('3', 'deleted'),
  ], { env: { CLAUDE_CODE_ENABLE_TODO_TOOLS: '1' } });
  assert.match(brief, /in progress.*Batch the inserts/);
  assert.match(brief, /next.*Profile the parser/);
  assert.doesNotMatch(brief, /old index/);
});

test('an approved plan', async (t) => {
  const planFile = (request) => /\/[^\s"]*\/plans\/[\w-]+\.md/.exec(JSON.stringify(request))[0];
  const brief = await briefAfter(t, () => [
    { name: 'Write', input: (request) => ({ file_path: planFile(request), content: '1. Stream the rows\n2. Batch the inserts\n' }) },
    { name: 'ExitPlanMode', user: { approve: {} } },
  ], { args: ['--permission-mode', 'plan'] });
  assert.match(brief, /Stream the rows[^]*Batch the inserts/);
});

test("the user's answer, with their note", async (t) => {
  const question = 'Which store?';
  const options = ['Postgres', 'SQLite'].map((label) => ({ label, description: label }));
  const brief = await briefAfter(t, () => [{
    name: 'AskUserQuestion',
    input: { questions: [{ question, header: 'Store', multiSelect: false, options }] },
    user: { approve: { answers: { [question]: 'SQLite' }, annotations: { [question]: { notes: 'One file only' } } } },
  }]);
  assert.match(brief, /Which store\?.*SQLite.*One file only/);
});

test('what the user said when rejecting a call', async (t) => {
  const brief = await briefAfter(t, (project) => [{ ...write(project.path('fast.py'), ''), user: { reject: REJECTION } }]);
  assert.match(brief, /Keep scripts under tools\//);
  assert.doesNotMatch(brief, /fast\.py/);
});

test("a file that quotes a rejection is not the user's word", async (t) => {
  assert.doesNotMatch(await briefAfter(t, () => [bash('cat old-chat.txt')]), /Keep scripts/);
});

test("a subagent's assignment and result, without its own failures", async (t) => {
  const brief = await briefAfter(t, () => [
    { name: 'Agent', input: { description: 'Find the slow part', prompt: 'Profile it.', subagent_type: 'general-purpose', run_in_background: false } },
    bash('python3 -c "import walrus"'),
    say('The time goes into date parsing.'),
  ]);
  assert.match(brief, /Find the slow part.*date parsing/);
  assert.doesNotMatch(brief, /walrus/);
});

test('a background command, until it is stopped', async (t) => {
  let whileRunning;
  const brief = await briefAfter(t, (project) => [
    { name: 'Bash', input: { command: 'sleep 170', run_in_background: true } },
    {
      before: () => { whileRunning = project.holdfast('brief').text; },
      name: 'TaskStop',
      input: (request) => ({ task_id: /ID: (\w+)/.exec(lastResult(request).text)[1] }),
    },
  ]);
  assert.match(whileRunning, /sleep 170/);
  assert.doesNotMatch(brief, /sleep 170/);
});
