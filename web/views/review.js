// The queue of what needs a person: conflicts first, then stale and unconfirmed memories.
/** @import { Memory, Results } from '../results.js' */
import { action, change } from '../actions.js';
import { call, caller } from '../api.js';
import { h } from '../dom.js';
import { badge, empty, heading, inPortions } from '../widgets.js';
import { codeChanges, memoryActions, memoryMeta } from './memory.js';

const PORTION = 10;
const MOST = 100;

/** @type {Record<string, string>} */
const REASONS = {
  stale: 'Its code has changed',
  overdue: 'Due for review',
  fading: 'About to expire',
  recurring: 'Said again and again',
  unconfirmed: 'Nobody has confirmed it',
};

/** @param {{sides: Memory[]}} conflict */
function conflictCard({ sides }) {
  const keepBoth = () => change(() => call('resolve', { id: sides[1].id, both: true }), 'Both are kept.');
  return h('article', { class: 'card stop', tabindex: -1 },
    h('h2', {}, badge('conflict', 'bad'), 'Which is true?', action('Keep both', keepBoth, 'quiet')),
    h('div', 'sides', sides.map((side) => h('div', {},
      h('p', 'text lead', side.text), memoryMeta(side),
      h('div', 'actions', action('Keep this one', () => change(() => call('resolve', { id: side.id }), 'Settled.', () => call('undo', { id: side.id }))))))));
}

/** @param {Results['review']['items'][number]} memory */
function memoryCard(memory) {
  const [reason] = memory.review;
  return h('article', { class: 'card stop', tabindex: -1 },
    h('h3', {}, REASONS[reason]),
    h('p', 'text lead', memory.text), memoryMeta(memory),
    memory.stale && codeChanges(memory.id),
    memoryActions(memory));
}

export async function view() {
  const [{ conflicts }, { items }] = await Promise.all([call('conflicts'), call('review', { limit: MOST })]);
  const contested = new Set(conflicts.flatMap(({ sides }) => sides.map((side) => side.id)));
  const others = items.filter((memory) => memory.stale || !contested.has(memory.id));
  const isClear = conflicts.length + others.length === 0;
  return [
    heading('Review', 'What may no longer be true, most pressing first.'),
    !isClear && caller.origin !== 'user' && h('p', 'notice', 'Only you can confirm a memory. For that, run ', h('code', {}, 'holdfast ui'), ' at a terminal.'),
    isClear && empty('Nothing to review', 'A memory comes here when another contradicts it, when its code changes, or when only an agent has said it.'),
    h('div', 'stack', ...inPortions(conflicts, conflictCard, PORTION), ...inPortions(others, memoryCard, PORTION)),
  ];
}
