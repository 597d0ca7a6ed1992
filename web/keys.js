// The keyboard's shortcuts.
import { openPanel, panel } from './actions.js';
import { h, part } from './dom.js';
import { address, facts } from './widgets.js';

export function showKeys() {
  const keys = [
    ['1, 2, 3…', 'Go to a view'],
    ['/', 'Search'],
    ['j, k', 'Move down and up a list'],
    ['Enter', 'Open'],
    ['Esc', 'Close the panel, or leave a field'],
    ['?', 'Show these keys'],
  ];
  openPanel('Keys', facts(keys.map(([key, meaning]) => [key, h('span', {}, meaning)])));
}

/** The places that j and k stop at. */
export const stops = () => /** @type {HTMLElement[]} */ ([...part('view').querySelectorAll('.row, .stop')]);

export const currentStop = () => stops().findIndex((stop) => stop.contains(document.activeElement));

function search() {
  const field = part('view').querySelector('input[type=search]');
  if (field instanceof HTMLElement) field.focus();
  else location.hash = address('memories', { focus: 'search' });
}

/** @param {string[]} views */
export function listenForKeys(views) {
  /** @type {Record<string, () => void>} */
  const commands = {
    '/': search,
    '?': showKeys,
    j: () => stops()[currentStop() + 1]?.focus(),
    k: () => stops()[currentStop() - 1]?.focus(),
  };
  views.forEach((view, index) => (commands[index + 1] = () => (location.hash = address(view))));
  addEventListener('keydown', (event) => {
    if (panel.open || event.ctrlKey || event.metaKey || event.altKey) return;
    const isTyping = event.target instanceof Element && event.target.matches('input, textarea, select');
    const command = isTyping ? event.key === 'Escape' && (() => part('view').focus()) : commands[event.key];
    if (!command) return;
    event.preventDefault();
    command();
  });
}
