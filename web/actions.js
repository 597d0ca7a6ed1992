// Changing things: the buttons, the panel at the side, and the word on how it went.
/** @import { Content } from './dom.js' */
import { caller } from './api.js';
import { fill, h, part } from './dom.js';
import { loader, messageOf } from './widgets.js';

const TOAST_MS = 8000;

/** Fires "change" once the store has changed. */
export const store = new EventTarget();

export const panel = /** @type {HTMLDialogElement} */ (part('panel'));
let toastTimer = 0;

/** @param {Content} content */
function toast(content, isFailure = false) {
  const element = part('toast');
  element.hidePopover();
  element.className = isFailure ? 'bad' : '';
  fill(element, content);
  element.showPopover();
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.hidePopover(), TOAST_MS);
}

let isChanging = false;

/**
 * After a failure the page stays as it is, with whatever was typed.
 * @param {() => Promise<unknown>} work @param {string} done @param {() => Promise<unknown>} [undo]
 */
export async function change(work, done, undo) {
  if (isChanging) return;
  isChanging = true;
  try {
    await work();
    panel.close();
    toast([done, undo && h('button', { type: 'button', onclick: () => change(undo, 'Undone.') }, 'Undo')]);
    store.dispatchEvent(new Event('change'));
  } catch (error) {
    toast(messageOf(error), true);
  } finally {
    isChanging = false;
  }
}

/** A button that leads to a change; nothing for a token that only reads. @param {string} label @param {() => unknown} onclick */
export function action(label, onclick, className = '') {
  return !caller.read_only && h('button', { type: 'button', class: className, onclick }, label);
}

/** @param {string} label */
export const submit = (label) => h('button', { type: 'submit', class: 'primary' }, label);

/** @param {string} title @param {Content | Promise<Content>} content */
export async function openPanel(title, content) {
  const body = h('div', 'panel-body');
  const close = h('button', { type: 'button', class: 'quiet', onclick: () => panel.close() }, 'Close');
  fill(panel, h('header', {}, h('h2', {}, title), close), body);
  panel.showModal();
  close.focus();
  await loader(body)(Promise.resolve(content));
  body.querySelector('textarea')?.focus();
}

// Only a press on the backdrop has the dialog itself as its target.
panel.addEventListener('mousedown', (event) => event.target === panel && panel.close());
