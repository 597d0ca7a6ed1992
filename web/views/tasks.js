// TASKS.md as a board. Every change here is an edit to that file.
/** @import { Results, Task } from '../results.js' */
import { action, change, openPanel, submit } from '../actions.js';
import { call, caller } from '../api.js';
import { h } from '../dom.js';
import { moment, number } from '../format.js';
import { badge, card, empty, facts, form, heading, inPortions, meta, originBadge, row, when } from '../widgets.js';

const PORTION = 20;
const COLUMNS = { Open: ['open'], 'In progress': ['active'], Waiting: ['blocked', 'deferred'], Finished: ['done', 'cancelled'] };

/** @type {[label: string, operation: keyof Results, status: string][]} */
const MOVES = [
  ['Start', 'task start', 'active'],
  ['Done', 'task done', 'done'],
  ['Block', 'task block', 'blocked'],
  ['Defer', 'task defer', 'deferred'],
  ['Reopen', 'task reopen', 'open'],
  ['Cancel', 'task cancel', 'cancelled'],
];

/** @param {Task} task */
function taskMeta({ id, status, priority, due, claimed_by: holder, parent }) {
  return meta(
    status === 'blocked' && badge(status, 'bad'),
    (status === 'deferred' || status === 'cancelled') && badge(status),
    priority && badge(priority, 'warn'),
    due && badge(`due ${due}`, 'info'),
    h('code', {}, id),
    parent && h('span', {}, `under ${parent}`),
    holder && h('span', { title: holder }, `claimed by ${holder.split('/').at(-1)}`));
}

/** @param {Task} task */
async function details(task) {
  const { id } = task;
  const { about, history } = await call('task show', { id });
  return [
    h('p', 'text lead', task.title),
    taskMeta(task),
    h('div', 'actions', MOVES.filter(([, , status]) => status !== task.status).map(([label, operation, status]) =>
      action(label, () => change(() => call(operation, { id }), `The task is ${status}.`)))),
    facts([
      ['Status', task.status],
      ['Reason', task.reason],
      ['After', task.after?.join(', ')],
      ['About', about.join(', ')],
      ['Place', h('code', {}, `${task.file}:${task.line}`)],
    ]),
    history.length > 0 && [h('h3', {}, 'History'), h('ul', 'plain', history.map(({ at, by, action: what }) =>
      h('li', {}, meta(originBadge(by), h('span', {}, `${what} · ${moment(at)}`)))))],
  ];
}

/** @param {Task} task */
function taskRow(task) {
  return row(() => openPanel('Task', details(task)),
    h('span', 'text clamp', task.title), task.reason && h('span', 'text clamp muted', task.reason), taskMeta(task));
}

/** @param {Task[]} tasks */
function board(tasks) {
  return h('div', 'board', Object.entries(COLUMNS).map(([title, statuses]) => {
    const own = tasks.filter((task) => statuses.includes(task.status));
    return h('section', { 'aria-label': title }, h('h2', {}, title, h('span', 'muted', number(own.length))), ...inPortions(own, taskRow, PORTION));
  }));
}

/** @param {Results['task inbox']['inbox'][number]} item */
function inboxItem({ id, title, asserted_by: origin, at }) {
  return h('li', 'split', h('div', {}, h('p', 'text', title), meta(originBadge(origin), when(at))),
    h('div', 'actions',
      action('Add to the board', () => change(() => call('task promote', { ids: [id] }), 'Added.')),
      action('Dismiss', () => change(() => call('task dismiss', { ids: [id] }), 'Dismissed.'), 'quiet')));
}

export async function view() {
  const [{ tasks, warnings = [] }, { inbox }] = await Promise.all([call('task list', { all: true }), call('task inbox')]);
  const add = form('filters', ({ title }) => change(() => call('task add', { title }), 'Added.'),
    h('input', { name: 'title', class: 'wide', required: true, placeholder: 'A new task', 'aria-label': 'A new task' }), submit('Add'));
  return [
    heading('Tasks', 'The project’s own task file, edited in place.'),
    warnings.map((warning) => h('p', 'notice warn', warning)),
    !caller.read_only && add,
    tasks.length > 0 ? board(tasks) : empty('No tasks yet', 'Add one here, or write a checklist in TASKS.md.', '- [ ] Write the first test'),
    inbox.length > 0 && card('Left by agents', h('ul', 'plain', ...inPortions(inbox, inboxItem, PORTION))),
  ];
}
