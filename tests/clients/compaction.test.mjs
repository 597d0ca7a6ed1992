// The main job: after a compaction whose summary drops everything, the agent still knows its place.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runClaude } from './rig/claude.mjs';
import { lastResult, textOf } from './rig/model.mjs';
import { Project } from './rig/project.mjs';
import { bash, edit, fillContext, mcp, read, say } from './rig/turns.mjs';

const GOAL = 'Make invoice totals round half up';
const CONSTRAINT = 'Do not change the signature of total()';
const FILE = 'billing/invoice.py';
const FAILING_TEST = 'test_half_cent_rounds_up';
const DECISION = 'Amounts are kept as Decimal because floats lose cents.';
const PROMPT = `${GOAL}. ${CONSTRAINT}.`;

const FILES = {
  '.gitignore': '__pycache__/\n',
  [FILE]: 'def total(amounts):\n    return round(sum(amounts), 1)\n',
  'test_invoice.py': `import unittest
from billing.invoice import total

class Totals(unittest.TestCase):
    def ${FAILING_TEST}(self):
        self.assertEqual(total([0.125]), 0.13)
`,
};

const work = (project) => [
  read(project.path(FILE)),
  edit(project.path(FILE), ', 1)', ', 2)'),
  bash('python3 -m unittest'),
];

function assertHas(request, facts) {
  for (const fact of facts) assert.ok(textOf(request).includes(fact), `"${fact}" is not in:\n${textOf(request)}`);
}

test('with holdfast, the next request has the goal, the file, the failing test and the constraint', async (t) => {
  const project = new Project(t, FILES);
  project.holdfast('init', '--approve-tools');
  const { requests, summaryRequests } = await runClaude(project, {
    prompt: PROMPT,
    turns: [...work(project), mcp('remember', { text: DECISION }), fillContext(),
      mcp('recall', { query: 'floats or Decimal' }), say('Going on.')],
  });
  assert.equal(summaryRequests.length, 1);
  const [afterCompaction, afterRecall] = requests.slice(-2);
  const brief = /<holdfast[^]*<\/holdfast[^>]*>/.exec(textOf(afterCompaction))?.[0] ?? '';
  assertHas({ messages: [brief] }, [GOAL, CONSTRAINT, FILE, FAILING_TEST]);
  assert.ok(lastResult(afterRecall).text.includes(DECISION), lastResult(afterRecall).text);
  assertHas({ messages: summaryRequests[0].messages.slice(-1) }, [GOAL]);
  assert.equal(project.holdfast('compactions').compactions.length, 1);
});

test('without holdfast, the goal, the test and the constraint are lost', async (t) => {
  const project = new Project(t, FILES);
  const { requests, summaryRequests } = await runClaude(project, {
    prompt: PROMPT, turns: [...work(project), fillContext(), say('Going on.')],
  });
  assert.equal(summaryRequests.length, 1);
  const [before, after] = requests.slice(-2);
  assertHas(before, [GOAL, CONSTRAINT, FAILING_TEST]);
  for (const fact of [GOAL, CONSTRAINT, FAILING_TEST]) assert.ok(!textOf(after).includes(fact), `"${fact}" survived`);
});

test('the place holds through five compactions and a resume', async (t) => {
  const project = new Project(t, FILES);
  project.holdfast('init');
  // The client gives up on compacting if the context refills within three turns.
  const round = () => [bash('true'), bash('true'), bash('true'), fillContext()];
  const first = await runClaude(project, {
    prompt: PROMPT, turns: [...work(project), ...Array.from({ length: 5 }, round).flat(), say('Stopping here.')],
  });
  assert.equal(first.summaryRequests.length, 5);
  assertHas(first.requests.at(-1), [GOAL, CONSTRAINT, FILE, FAILING_TEST]);

  project.write('billing/tax.py', 'RATE = 0.2\n');
  project.commit();
  const second = await runClaude(project, { prompt: 'Go on.', args: ['--continue'], turns: [say('Going on.')] });
  assertHas(second.requests[0], [GOAL, 'billing/tax.py']);
});
