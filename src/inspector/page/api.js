// The server's JSON API, as docs/inspector-api.md describes it.

/**
 * @typedef {{title: string, live: boolean, tick: number, entities: number, paused?: boolean,
 *   every_tick?: boolean, editable?: boolean, problem?: string, frames?: number[]}} Status
 * @typedef {{id: string, name: string, parent: string | null, has_children: boolean}} Identity
 * @typedef {Identity & {components: {name: string, text: string}[]}} Row
 * @typedef {{field: string, kind: string, value?: unknown, text?: string, choices?: string[]}} Field
 * @typedef {{name: string, opaque: boolean, fields: Field[]}} Fields
 * @typedef {{relation: string, source: string, target: string, text: string}} Link
 * @typedef {{entity: string | null, component: string, field: string, before: string,
 *   after: string}} Change
 * @typedef {{name: string, storage: string, count: number, size: number, numbers: string[]}} Type
 * @typedef {{name: string, notes: string, enabled: boolean,
 *   after: {system: number, why: string}[]}} System
 * @typedef {{first: number, end: number, why: string, sweeps: number[][]}} Stage
 * @typedef {{tick: number, nanoseconds: number[], rows: number[]}} Sample
 *
 * @typedef {object} Replies
 * @property {Status} status
 * @property {{entities: Row[], total: number}} entities
 * @property {Identity & {tick: number, components: Fields[], links: Link[]}} entity
 * @property {{resources: Fields[]}} resources
 * @property {{components: Type[], table_count: number, bytes_used?: number, bytes_reserved?: number,
 *   tables: {components: string[], rows: number, bytes: number}[]}} layout
 * @property {{total: number, points: [string, number, number][]}} plot
 * @property {{tick: number, since: number, changes: Change[], next: number | null}} changes
 * @property {{systems: System[], stages: Stage[], samples: Sample[]}} schedule
 *
 * @typedef {Record<string, string | number | string[] | null | undefined>} Parameters
 */

export class ApiError extends Error {
  /** @param {number} status 0 if there was no reply. @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

const token = new URLSearchParams(location.search).get("token") ?? "";

/** @param {string} url @param {string} [body] @returns {Promise<unknown>} */
async function send(url, body) {
  const headers = { Authorization: `Bearer ${token}` };
  const response = await fetch(url, { method: body ? "POST" : "GET", headers, body }).catch(() => {
    throw new ApiError(0, "The program does not answer. It may have ended.");
  });
  const reply = await response.json();
  if (!response.ok) throw new ApiError(response.status, reply.error);
  return reply;
}

/**
 * @template {keyof Replies} Name
 * @param {Name} name
 * @param {Parameters} [parameters] Those that are null or empty are left out.
 * @returns {Promise<Replies[Name]>}
 */
export async function get(name, parameters = {}) {
  const query = new URLSearchParams();
  for (const [key, given] of Object.entries(parameters)) {
    for (const value of [given ?? ""].flat()) if (value !== "") query.append(key, String(value));
  }
  return /** @type {Replies[Name]} */ (await send(`/api/${name}?${query}`));
}

/**
 * The same, but null if what it names is not there.
 * @template {keyof Replies} Name
 * @param {Name} name
 * @param {Parameters} parameters
 * @returns {Promise<Replies[Name] | null>}
 */
export function find(name, parameters) {
  return get(name, parameters).catch((error) => {
    if (error instanceof ApiError && error.status === 404) return null;
    throw error;
  });
}

/** @param {string} name @param {object | string} [body] An object, or its JSON. */
export async function post(name, body = {}) {
  const text = typeof body === "string" ? body : JSON.stringify(body);
  return /** @type {Status} */ (await send(`/api/${name}`, text));
}
