// The state of the project's memory at a glance.
/** @import { Results } from '../results.js' */
import { call } from '../api.js';
import { h } from '../dom.js';
import { capital, count, number } from '../format.js';
import { address, bars, card, empty, heading, tile } from '../widgets.js';
import { memoryRow } from './memory.js';
import { verdictRow } from './rules.js';
import { sessionRow } from './sessions.js';

const RECENT = 4;
const TALLIES = 5;
// Advice names commands, and for these the link stands in.
const REMEDY_HERE = / \(holdfast (conflicts|review)\)/g;

/** @param {Results['status']} status */
function health({ paused, advice }) {
  if (paused) return h('p', 'notice bad', 'holdfast is paused: nothing is recorded or stopped until ', h('code', {}, 'holdfast resume'), '.');
  if (advice.length === 0) return h('p', 'notice good', 'Healthy: nothing needs attention.');
  return h('p', 'notice warn', `${capital(advice.join('; ').replace(REMEDY_HERE, ''))}. `, h('a', { href: address('review') }, 'Review'));
}

/** @param {Record<string, number>} tallies @param {string} filter */
function tallyBars(tallies, filter) {
  return bars(Object.entries(tallies).sort(([, a], [, b]) => b - a).slice(0, TALLIES)
    .map(([label, value]) => ({ label, value, href: address('memories', { [filter]: label }) })));
}

/** @param {string} title @param {HTMLElement[]} rows @param {string} otherwise */
function recent(title, rows, otherwise) {
  return card(title, rows.length > 0 ? h('div', 'list flush', rows) : h('p', 'muted', otherwise));
}

export async function view() {
  const [status, { items }, { rules }, { verdicts }, { sessions }, backlog] = await Promise.all([
    call('status'), call('page memories'), call('rule list'), call('audit', { only: 'verdicts', limit: RECENT }),
    call('sessions', { limit: RECENT }),
    call('task list').catch(() => null), // The board says what is wrong with the file.
  ]);
  const denying = rules.filter((rule) => rule.verdict === 'deny').length;
  const active = backlog?.tasks.filter((task) => task.status === 'active').length;
  const isNew = status.memories + status.sessions + rules.length === 0;
  return [
    heading('Overview', `${count(status.sessions, 'session')} recorded, in a store of ${(status.store_bytes / 1e6).toFixed(1)} MB.`),
    health(status),
    h('div', 'tiles',
      tile('Memories', number(status.memories), `${number(status.unconfirmed)} unconfirmed`, address('memories')),
      tile('To review', number(status.conflicts + status.stale + status.overdue), `${count(status.conflicts, 'conflict')}, ${number(status.stale)} stale`, address('review')),
      tile('Rules', number(rules.length), `${number(denying)} enforced`, address('rules')),
      tile('Tasks', backlog ? number(backlog.tasks.length) : '?', backlog ? `${active} in progress` : 'cannot be read', address('tasks'))),
    isNew
      ? empty('Nothing is recorded yet', 'Set up your agent, then work as usual. Its sessions, your decisions and your corrections will appear here.', 'holdfast init')
      : h('div', 'columns',
        h('div', 'stack',
          recent('Latest memories', items.slice(0, RECENT).map(memoryRow), 'None yet.'),
          recent('Latest sessions', sessions.map(sessionRow), 'None yet.')),
        h('div', 'stack',
          recent('Stopped or warned', verdicts.map(verdictRow), 'No rule or guard has had to object.'),
          status.memories > 0 && [card('By origin', tallyBars(status.origins, 'origin')), card('By topic', tallyBars(status.topics, 'topic'))])),
  ];
}
