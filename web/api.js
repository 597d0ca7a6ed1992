// Talking to the server. The token travels only in a header, which no other site can make the
// browser send.
/** @import { Caller, Results } from './results.js' */

const TOKEN_KEY = 'holdfast-token';

export class ApiError extends Error {
  /** @param {string} message @param {number} status */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** @type {Caller} */
export let caller = { project: '', version: '', origin: 'agent', read_only: true };

/** @param {string} path @param {object} args @param {string | null} token */
async function post(path, args, token) {
  const request = new Request(`api/${path}`, {
    method: 'POST',
    headers: { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json' },
    body: JSON.stringify(args, (_, value) => (value === '' || value === null ? undefined : value)),
  });
  const response = await fetch(request).catch(() => {
    throw new ApiError('The server does not answer. Run holdfast ui again.', 0);
  });
  const result = await response.json();
  if (!response.ok) throw new ApiError(result.error, response.status);
  return result;
}

/**
 * Runs an operation. Empty arguments are left out.
 * @template {keyof Results} Name
 * @param {Name} operation
 * @returns {Promise<Results[Name]>}
 */
export function call(operation, args = {}) {
  return post(operation.replaceAll(' ', '/'), args, localStorage.getItem(TOKEN_KEY));
}

/**
 * Returns whether the server knows `secret`: a token, or the code of a link.
 * @param {string | null} [secret] By default the token that last worked.
 */
export async function signIn(secret = localStorage.getItem(TOKEN_KEY)) {
  if (!secret || /[^!-~]/.test(secret)) return false;
  try {
    caller = await post('caller', {}, secret);
  } catch (error) {
    if (error instanceof ApiError && error.status === 401) return false;
    throw error;
  }
  localStorage.setItem(TOKEN_KEY, caller.token ?? secret);
  return true;
}
