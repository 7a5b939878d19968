// Requests to the server, and the pace at which each part of the page repeats them.

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export function rememberToken(token) {
  sessionStorage.setItem('token', token);
}

export function hasToken() {
  return sessionStorage.getItem('token') !== null;
}

/** A query string of an object's values. An array repeats its name, and nothing stands for null. */
export function queryString(parameters) {
  const pairs = Object.entries(parameters).flatMap(([name, value]) =>
    [value ?? []].flat().map(one => [name, one]));
  return new URLSearchParams(pairs).toString();
}

export async function get(path, parameters = {}, signal = undefined) {
  const headers = hasToken() ? { Authorization: `Bearer ${sessionStorage.getItem('token')}` } : {};
  const response = await fetch(`api/${path}?${queryString(parameters)}`, { headers, signal });
  const body = await response.json().catch(() => null);
  signal?.throwIfAborted();
  if (!response.ok || body === null) {
    throw new Refusal(response.status, body?.error ?? `the server answered ${response.status}`);
  }
  return body;
}

export function pause(milliseconds) {
  return new Promise(resolve => setTimeout(resolve, milliseconds));
}

/**
 * Keeps one part of the page fresh. It rests for as long as it last took, so a year's ranking
 * neither holds up today's count nor keeps the server busy.
 */
export class Lane {
  problem = null;
  #work;
  #onDone;
  #running = null;
  #isStale = false;

  constructor(work, onDone) {
    this.#work = work;
    this.#onDone = onDone;
  }

  /** The data has changed. */
  refresh() {
    this.#isStale = true;
    if (!this.#running) this.#run();
  }

  /** The question has changed, so an answer under way is of no use. */
  restart() {
    this.#running?.abort();
    this.#running = null;
    this.refresh();
  }

  async #run() {
    const { signal } = this.#running = new AbortController();
    while (this.#isStale && !signal.aborted) {
      this.#isStale = false;
      const start = performance.now();
      const problem = await this.#work(signal).then(() => null, error => error);
      if (signal.aborted) return;
      this.problem = problem;
      this.#onDone();
      await pause(performance.now() - start);
    }
    if (!signal.aborted) this.#running = null;
  }
}
