// Turns for the mock model's script.
import { FULL_CONTEXT } from './model.mjs';

export const say = (text) => ({ text });
export const bash = (command) => ({ name: 'Bash', input: { command } });
export const read = (file) => ({ name: 'Read', input: { file_path: file } });
export const write = (file, content) => ({ name: 'Write', input: { file_path: file, content } });
export const edit = (file, from, to) => ({ name: 'Edit', input: { file_path: file, old_string: from, new_string: to } });
export const mcp = (tool, input) => ({ name: `mcp__holdfast__${tool}`, input });

/** The client compacts after this turn. Its own exchange survives, so it says nothing of note. */
export const fillContext = () => ({ ...bash('true'), usage: FULL_CONTEXT });
