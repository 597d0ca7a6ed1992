// The frame around the views: signing in, navigation and the theme.
/** @import { Content } from './dom.js' */
import { panel, store, submit } from './actions.js';
import { caller, signIn } from './api.js';
import { fill, h, part } from './dom.js';
import { capital } from './format.js';
import { currentStop, listenForKeys, showKeys, stops } from './keys.js';
import { address, failure, form, heading, loader } from './widgets.js';

const VIEWS = ['overview', 'memories', 'review', 'rules', 'tasks', 'sessions', 'code', 'usage'];
const THEME_KEY = 'holdfast-theme';

const main = part('view');
const show = loader(main);

/** @param {string} name @param {URLSearchParams} params */
async function draw(name, params) {
  /** @type {{view: (params: URLSearchParams) => Promise<Content>}} */
  const module = await import(`./views/${name}.js`);
  return module.view(params);
}

function showView() {
  const [, path, query] = location.hash.match(/^#\/(\w*)\??(.*)/) ?? [];
  const name = VIEWS.includes(path) ? path : VIEWS[0];
  document.title = `${capital(name)} · ${caller.project} · holdfast`;
  fill(part('nav'), VIEWS.map((view, index) => h('a', { href: address(view), 'aria-current': view === name && 'page' },
    capital(view), h('kbd', { 'aria-hidden': 'true' }, index + 1))));
  return show(draw(name, new URLSearchParams(query)));
}

async function navigate() {
  panel.close();
  await showView();
  scrollTo(0, 0);
  /** @type {HTMLElement} */ (main.querySelector('[autofocus]') ?? main).focus({ preventScroll: true });
}

async function refresh() {
  const place = currentStop();
  await showView();
  stops()[Math.min(place, stops().length - 1)]?.focus({ preventScroll: true });
}

function switchTheme() {
  const root = document.documentElement;
  const isDark = root.dataset.theme ? root.dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  root.dataset.theme = isDark ? 'light' : 'dark';
  localStorage.setItem(THEME_KEY, root.dataset.theme);
  dispatchEvent(new Event('themechange'));
}

function describeCaller() {
  if (caller.read_only) return 'Read-only';
  return caller.origin === 'user' ? 'Acting as you' : 'Acting as an agent';
}

function enter() {
  fill(part('project'), caller.project);
  fill(part('tools'),
    h('span', { title: 'Changes count as yours only if you ran holdfast ui at a terminal.' }, describeCaller()),
    h('button', { type: 'button', class: 'quiet', onclick: switchTheme }, 'Theme'),
    h('button', { type: 'button', class: 'quiet keys', onclick: showKeys }, 'Keys'));
  listenForKeys(VIEWS);
  addEventListener('hashchange', navigate);
  store.addEventListener('change', refresh);
  navigate();
}

/** @param {string} [problem] */
function askForToken(problem) {
  const field = h('input', { name: 'token', type: 'password', 'aria-label': 'Token', placeholder: 'Token', required: true });
  fill(main,
    heading('Sign in', ['Open a new link from ', h('code', {}, 'holdfast ui'), ', or give the token of ', h('code', {}, 'holdfast serve'), '.']),
    problem && failure(problem),
    form('filters', async ({ token }) => ((await signIn(token.trim())) ? enter() : askForToken('That token is wrong.')),
      field, submit('Sign in')));
  field.focus();
}

const codeInLink = () => location.hash.match(/^#code=(\w+)$/)?.[1];

async function start() {
  document.documentElement.dataset.theme = localStorage.getItem(THEME_KEY) ?? '';
  addEventListener('hashchange', () => codeInLink() && location.reload());
  const code = codeInLink();
  if (code) history.replaceState(null, '', address(VIEWS[0]));
  if ((code && (await signIn(code))) || (await signIn())) enter();
  else askForToken(code && 'That link was used already. Press Enter in its terminal for a new one.');
}

start().catch((error) => fill(main, failure(error)));
