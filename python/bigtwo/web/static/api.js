// Requests to the server, and files going to and from it.

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

async function request(path, options) {
  const response = await fetch(`/api/${path}`, options).catch(() => {
    throw new Refusal("the server does not answer: start it again with bigtwo serve", 0);
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({ error: response.statusText }));
  throw new Refusal(error, response.status);
}

function sending(data) {
  const headers = { "Content-Type": "application/json" };
  return data === undefined ? {} : { method: "POST", headers, body: JSON.stringify(data) };
}

/** A GET or, with data, a POST. */
export async function ask(path, data) {
  return (await request(path, sending(data))).json();
}

/** The result of the coach's work, or null if `signal` ends the wait. */
export async function follow(path, data, signal, onProgress) {
  while (!signal.aborted) {
    // The server waits a moment for the result before it answers.
    const { progress, result } = await ask(path, data);
    if (signal.aborted) break;
    if (result !== null) return result;
    onProgress(progress);
  }
  return null;
}

export function remove(path) {
  return request(path, { method: "DELETE" });
}

export async function fetchFile(path, data) {
  return (await request(path, sending(data))).blob();
}

export async function upload(path, file, fields = {}) {
  // A browser may drop the server's own refusal, when it comes before all has been sent.
  if (file.size > catalog.most_bytes) {
    throw new Refusal(`a file may hold ${catalog.most_bytes.toLocaleString("en")} bytes at most`);
  }
  const query = new URLSearchParams({ with: JSON.stringify(fields) });
  return (await request(`${path}?${query}`, { method: "POST", body: file })).json();
}

export async function download(extension, path, data) {
  const href = URL.createObjectURL(await fetchFile(path, data));
  const time = new Date().toLocaleString("sv").slice(0, 16).replace(" ", "-").replace(":", "");
  const name = `bigtwo-${time}.${extension}`;
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The presets, options and bots that there are to choose from. */
export const catalog = await ask("catalog");
