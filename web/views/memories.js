// Searching and browsing memories. The server does the paging, so their number does not matter.
/** @import { Content } from '../dom.js' */
import { action } from '../actions.js';
import { call } from '../api.js';
import { fill, h } from '../dom.js';
import { address, empty, failure, form, heading, loader, select, valuesOf } from '../widgets.js';
import { KINDS, memoryRow, openEditor } from './memory.js';

const ORIGINS = [['', 'Any origin'], ['user', 'From you'], ['agent', 'From agents'], ['tool', 'From tools'], ['team', 'From the team'], ['import', 'Imported']];
const STATES = [['', 'Valid now'], ['superseded', 'Superseded'], ['archived', 'Archived'], ['forgotten', 'Forgotten'], ['all', 'Any state']];
const SCOPES = [['', 'This project'], ['user', 'User-wide']];
const TYPING_PAUSE_MS = 150;
const MATCHES = 50;

/** @typedef {Record<string, string>} Filter */

/** @param {Filter} filter @param {number} [before] @returns {Promise<HTMLElement[]>} */
async function pageOfRows(filter, before) {
  const { kind, topic, origin, state, scope } = filter;
  const { items, next } = await call('page memories', { kind, topic, origin, state, scope, before });
  const rows = items.map(memoryRow);
  if (!next) return rows;
  const more = h('button', { class: 'more stop', type: 'button' }, 'Show more');
  more.addEventListener('click', async () => {
    const following = await pageOfRows(filter, next).catch((error) => [failure(error)]);
    more.replaceWith(...following);
    following[0]?.focus();
  }, { once: true });
  return [...rows, more];
}

/** @param {Filter} filter @returns {Promise<Content>} */
async function results(filter) {
  const { q: query = '', kind, topic, origin } = filter;
  const rows = query.trim()
    ? (await call('recall', { query, kind, topic, origin, limit: MATCHES })).items.map(memoryRow)
    : await pageOfRows(filter);
  if (rows.length > 0) return h('div', 'list', rows);
  return Object.values(filter).some(Boolean)
    ? empty('Nothing matches', 'Try other words, or fewer filters.')
    : empty('No memories yet', 'Decisions and preferences are kept as you work with an agent. You can add one here, or bring in another tool’s store.', 'holdfast import PATH');
}

/** @param {URLSearchParams} params */
export async function view(params) {
  const region = h('div');
  const load = loader(region);
  const browsing = [select('state', 'State', STATES, params.get('state')), select('scope', 'Scope', SCOPES, params.get('scope'))];
  const search = h('input', { type: 'search', name: 'q', value: params.get('q') ?? '', placeholder: 'Search memories', 'aria-label': 'Search memories', autofocus: params.has('focus') });
  const topics = h('datalist', { id: 'topics' });
  const suggestTopics = async () => fill(topics, Object.keys((await call('status')).topics).map((value) => h('option', { value })));
  const topic = h('input', { name: 'topic', value: params.get('topic') ?? '', list: 'topics', placeholder: 'Any topic', 'aria-label': 'Topic', size: 10 });
  topic.addEventListener('focus', suggestTopics, { once: true });

  function currentFilter() {
    // A search looks at what is valid now, in both stores.
    for (const control of browsing) control.disabled = search.value.trim() !== '';
    return valuesOf(filters);
  }
  function update() {
    if (!filters.isConnected) return;
    history.replaceState(null, '', address('memories', currentFilter()));
    load(results(currentFilter()));
  }
  const filters = form('filters', update, search,
    select('kind', 'Kind', [['', 'Any kind'], ...KINDS.map((kind) => [kind])], params.get('kind')),
    select('origin', 'Origin', ORIGINS, params.get('origin')), topic, topics, browsing);
  let timer = 0;
  filters.addEventListener('input', () => {
    clearTimeout(timer);
    timer = setTimeout(update, TYPING_PAUSE_MS);
  });

  await load(results(currentFilter()));
  return [heading('Memories', 'What agents are told, and who said it.', action('Add a memory', () => openEditor())), filters, region];
}
