// The pieces that views are made of.
/** @import { Content } from './dom.js' */
import { fill, h } from './dom.js';
import { ago, moment, number } from './format.js';

/** @typedef {'good' | 'warn' | 'bad' | 'info' | ''} Tone */

/** @param {string} view @param {Record<string, string>} params */
export function address(view, params = {}) {
  const query = new URLSearchParams(Object.entries(params).filter(([, value]) => value)).toString();
  return `#/${view}${query && '?'}${query}`;
}

/** @param {string} text @param {Tone} tone */
export const badge = (text, tone = '') => h('span', `badge ${tone}`, text);

/** @param {string} origin */
export const originBadge = (origin) => badge(origin === 'user' ? 'you' : origin, origin === 'user' ? 'good' : '');

/** @param {string} verdict */
export const verdictBadge = (verdict) => badge(verdict, verdict === 'deny' ? 'bad' : 'warn');

/** @param {string} iso */
export const when = (iso) => h('time', { datetime: iso, title: moment(iso) }, ago(iso));

/** @param {...Content} content */
export const meta = (...content) => h('span', 'meta', ...content);

/** @param {string} title @param {Content} subtitle @param {...Content} tools */
export function heading(title, subtitle, ...tools) {
  return h('div', 'heading', h('div', {}, h('h1', {}, title), h('p', {}, subtitle)), h('div', 'actions', ...tools));
}

/** @param {Content} title @param {...Content} content */
export const card = (title, ...content) => h('section', 'card', h('h2', {}, title), ...content);

/** @param {string} title @param {string} advice @param {string} [command] */
export function empty(title, advice, command) {
  return h('div', 'empty', h('b', {}, title), h('p', {}, advice), command && h('code', {}, command));
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {unknown} error */
export const failure = (error) => h('p', { class: 'notice bad', role: 'alert' }, messageOf(error));

/** A line of a list, which j and k move between. @param {string | (() => unknown)} target @param {...Content} content */
export function row(target, ...content) {
  return typeof target === 'string'
    ? h('a', { class: 'row', href: target }, ...content)
    : h('button', { class: 'row', type: 'button', onclick: target }, ...content);
}

/** @param {string} label @param {string} value @param {Content} note @param {string} [href] */
export function tile(label, value, note, href) {
  return h(href ? 'a' : 'div', { class: 'tile', href }, h('span', {}, label), h('b', {}, value), h('small', {}, note));
}

/** Named values; those without one are left out. @param {[string, Content][]} pairs */
export function facts(pairs) {
  const known = pairs.filter(([, value]) => (Array.isArray(value) ? value.length > 0 : value));
  return h('dl', 'facts', known.map(([name, value]) => [h('dt', {}, name), h('dd', {}, value)]));
}

/** @param {{label: string, value: number, text?: string, href?: string}[]} items */
export function bars(items) {
  const most = Math.max(...items.map((item) => item.value));
  return h('div', 'bars', items.map(({ label, value, text, href }) => {
    const bar = h('i');
    bar.style.width = `${(100 * value) / (most || 1)}%`;
    return h(href ? 'a' : 'div', { href, title: label },
      h('span', {}, label), h('span', 'track', bar), h('b', {}, text ?? number(value)));
  }));
}

/** @param {string} name @param {string} label @param {string[][]} choices Each a value and its label. @param {string | null} chosen */
export function select(name, label, choices, chosen) {
  return h('select', { name, 'aria-label': label },
    choices.map(([value, text]) => h('option', { value, selected: value === chosen }, text ?? value)));
}

/** @param {HTMLFormElement} form */
export const valuesOf = (form) => /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form)));

/** @param {string} className @param {(values: Record<string, string>) => unknown} submit @param {...Content} content */
export function form(className, submit, ...content) {
  const element = h('form', className, ...content);
  element.addEventListener('submit', (event) => {
    event.preventDefault();
    submit(valuesOf(element));
  });
  return element;
}

/**
 * Returns a function that puts what a promise gives into `region`, unless a later one was made.
 * @param {HTMLElement} region
 */
export function loader(region) {
  let latest = 0;
  return async (/** @type {Promise<Content>} */ promised) => {
    const turn = ++latest;
    region.setAttribute('aria-busy', 'true');
    const content = await promised.catch(failure);
    if (turn !== latest) return;
    fill(region, content);
    region.removeAttribute('aria-busy');
  };
}

/** A region that fills itself later. @param {Promise<Content>} promised */
export function later(promised) {
  const region = h('div');
  loader(region)(promised);
  return region;
}

/**
 * Draws `items` a portion at a time, behind a button.
 * @template Item
 * @param {Item[]} items @param {(item: Item) => Content} draw
 * @returns {Content[]}
 */
export function inPortions(items, draw, portion = 100) {
  const rest = items.slice(portion);
  const more = h('button', { class: 'more', type: 'button' }, `Show more (${number(rest.length)})`);
  more.addEventListener('click', () => more.replaceWith(h('div', 'portion', ...inPortions(rest, draw, portion))));
  return [...items.slice(0, portion).map(draw), rest.length > 0 && more];
}
