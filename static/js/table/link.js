// The line to the server: a WebSocket where one can be had, and posting and polling where it cannot.
// Moves go one at a time. Each has a nonce and is sent again until it is answered, so it counts once or is refused.

const POLL = 1000;
const PING = 10_000;
const PATIENCE = 4000;

export class Link {
  socket = null;
  queue = [];
  sent = null;
  fetching = false;
  failures = 0;
  opened = 0;

  constructor({ path, csrf, onHtml, onOnline }) {
    Object.assign(this, { path, csrf, onHtml, onOnline });
    // A socket that slept may look open and be dead, and asking it would take longer than opening another.
    const wake = () => document.hidden || this.reconnect();
    document.addEventListener("visibilitychange", wake);
    addEventListener("online", wake);
    addEventListener("offline", () => this.lost(this.socket));
    setInterval(() => this.open && this.ask("ping"), PING);
    setInterval(() => this.open || this.fetch(), POLL);
    this.reconnect();
  }

  get open() {
    return this.socket?.readyState === WebSocket.OPEN;
  }

  reconnect() {
    this.abandon();
    let socket;
    try {
      socket = this.socket = new WebSocket(location.origin.replace(/^http/, "ws") + this.path);
    } catch {
      return;
    }
    this.waiting = setTimeout(() => this.lost(socket), 2 * PATIENCE);
    socket.onopen = () => {
      this.opened += 1;
      this.pump();
    };
    socket.onclose = () => this.lost(socket);
    socket.onmessage = ({ data }) => {
      this.failures = 0;
      if (!this.sent) clearTimeout(this.waiting);
      this.onOnline(true);
      this.onHtml(data, true);
    };
  }

  abandon() {
    clearTimeout(this.retry);
    clearTimeout(this.waiting);
    if (this.socket) {
      this.socket.onopen = this.socket.onclose = this.socket.onmessage = null;
      this.socket.close();
    }
    this.socket = this.sent = null;
  }

  lost(socket) {
    if (socket !== this.socket) return;
    this.abandon();
    const delay = Math.min(200 * 2 ** this.failures++, 10_000);
    this.retry = setTimeout(() => this.reconnect(), delay * (0.5 + Math.random() / 2));
    this.fetch();
  }

  ask(text) {
    const socket = this.socket;
    if (text === "ping" && this.sent) return;
    clearTimeout(this.waiting);
    this.waiting = setTimeout(() => this.lost(socket), PATIENCE);
    socket.send(text);
  }

  // Resolves once the move has been answered, with whether it counted.
  send(fields) {
    const nonce = Array.from(crypto.getRandomValues(new Uint32Array(2)), (part) => part.toString(36)).join("");
    return new Promise((resolve) => {
      this.queue.push({ fields: { ...fields, nonce }, resolve });
      this.pump();
    });
  }

  pump() {
    if (this.sent || !this.queue.length) return;
    if (!this.open) return this.fetch();
    this.sent = this.queue[0];
    this.ask(JSON.stringify(this.sent.fields));
  }

  // A refusal with no nonce answers a message that the server could not read, which can only be the one in flight.
  answered(nonce, counted) {
    const move = this.queue[0];
    if (!move || (nonce ? nonce !== move.fields.nonce : !this.sent)) return;
    if (this.sent) clearTimeout(this.waiting);
    this.sent = null;
    this.queue.shift().resolve(counted);
    this.pump();
  }

  async fetch() {
    if (this.fetching) return;
    this.fetching = true;
    const [move, opened] = [this.queue[0], this.opened];
    const abort = new AbortController();
    const timeout = setTimeout(() => abort.abort(), 2 * PATIENCE);
    let html = "";
    try {
      const response = await fetch(location.pathname, {
        method: move ? "POST" : "GET",
        body: move && new URLSearchParams(move.fields),
        headers: { "HX-Request": "true", "X-CSRFToken": document.cookie.match(/csrftoken=(\w+)/)?.[1] ?? this.csrf },
        signal: abort.signal,
      });
      // The seat or the room has gone, and a fresh page will say which.
      if ([205, 403, 404].includes(response.status)) return location.replace(location.pathname);
      html = await response.text();
      if (!html.startsWith('<div id="')) html = "";
    } catch {
      html = "";
    } finally {
      clearTimeout(timeout);
      this.fetching = false;
    }
    const overtaken = this.open || opened !== this.opened;
    if (!overtaken) this.onOnline(Boolean(html));
    if (html && this.wasDown && !this.socket) this.reconnect();
    this.wasDown = !html;
    if (html) this.onHtml(html, !overtaken);
    if (html && this.queue[0] !== move) this.pump();
  }
}
