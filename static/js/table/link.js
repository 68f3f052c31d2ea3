// The connection to the server: a WebSocket where possible, and otherwise POSTs and polling.
// Moves go one at a time. Each has a nonce and is sent again until it is answered, so it counts once or is refused.

const POLL_MS = 1000;
const PING_MS = 10_000;
const REPLY_TIMEOUT_MS = 4000;

export class Link {
  socket = null;
  queue = [];
  inFlight = null;
  fetching = false;
  failures = 0;
  timesOpened = 0;
  // Whether the page has missed nothing, so that what arrives next has only just happened.
  caughtUp = false;

  constructor({ path, csrf, onHtml, onOnline }) {
    Object.assign(this, { path, csrf, onHtml, onOnline });
    // After sleep a socket may look open but be dead, and pinging it would take longer than opening another.
    const wake = () => {
      if (document.hidden) return;
      this.caughtUp = false;
      this.reconnect();
    };
    document.addEventListener("visibilitychange", wake);
    addEventListener("online", wake);
    addEventListener("offline", () => this.onSocketLost(this.socket));
    setInterval(() => this.open && this.sendWithTimeout("ping"), PING_MS);
    setInterval(() => this.open || this.fetch(), POLL_MS);
    this.reconnect();
  }

  get open() {
    return this.socket?.readyState === WebSocket.OPEN;
  }

  reconnect() {
    this.closeSocket();
    let socket;
    try {
      socket = this.socket = new WebSocket(location.origin.replace(/^http/, "ws") + this.path);
    } catch {
      return;
    }
    this.replyTimer = setTimeout(() => this.onSocketLost(socket), 2 * REPLY_TIMEOUT_MS);
    socket.onopen = () => {
      this.timesOpened += 1;
      this.caughtUp = false;
      this.sendNext();
    };
    socket.onclose = () => this.onSocketLost(socket);
    socket.onmessage = ({ data }) => {
      this.failures = 0;
      if (!this.inFlight) clearTimeout(this.replyTimer);
      this.onOnline(true);
      this.deliver(data, true);
    };
  }

  deliver(html, current) {
    const live = this.caughtUp;
    this.caughtUp ||= current;
    this.onHtml(html, current, live);
  }

  closeSocket() {
    clearTimeout(this.retryTimer);
    clearTimeout(this.replyTimer);
    if (this.socket) {
      this.socket.onopen = this.socket.onclose = this.socket.onmessage = null;
      this.socket.close();
    }
    this.socket = this.inFlight = null;
  }

  onSocketLost(socket) {
    if (socket !== this.socket) return;
    if (!this.failures) this.caughtUp = false;
    this.closeSocket();
    const delay = Math.min(200 * 2 ** this.failures++, 10_000);
    this.retryTimer = setTimeout(() => this.reconnect(), delay * (0.5 + Math.random() / 2));
    this.fetch();
  }

  sendWithTimeout(text) {
    const socket = this.socket;
    if (text === "ping" && this.inFlight) return;
    clearTimeout(this.replyTimer);
    this.replyTimer = setTimeout(() => this.onSocketLost(socket), REPLY_TIMEOUT_MS);
    socket.send(text);
  }

  // Resolves once the move has been answered, with whether it was accepted.
  send(fields) {
    const nonce = Array.from(crypto.getRandomValues(new Uint32Array(2)), (part) => part.toString(36)).join("");
    return new Promise((resolve) => {
      this.queue.push({ fields: { ...fields, nonce }, resolve });
      this.sendNext();
    });
  }

  sendNext() {
    if (this.inFlight || !this.queue.length) return;
    if (!this.open) return this.fetch();
    this.inFlight = this.queue[0];
    this.sendWithTimeout(JSON.stringify(this.inFlight.fields));
  }

  // A refusal with no nonce answers a message that the server could not read, which can only be the one in flight.
  answered(nonce, accepted) {
    const move = this.queue[0];
    if (!move || (nonce ? nonce !== move.fields.nonce : !this.inFlight)) return;
    if (this.inFlight) clearTimeout(this.replyTimer);
    this.inFlight = null;
    this.queue.shift().resolve(accepted);
    this.sendNext();
  }

  async fetch() {
    if (this.fetching) return;
    this.fetching = true;
    const [move, timesOpened] = [this.queue[0], this.timesOpened];
    const abort = new AbortController();
    const timeout = setTimeout(() => abort.abort(), 2 * REPLY_TIMEOUT_MS);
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
    const stale = this.open || timesOpened !== this.timesOpened;
    if (!stale) this.onOnline(Boolean(html));
    if (html && this.wasDown && !this.socket) this.reconnect();
    this.wasDown = !html;
    if (html) this.deliver(html, !stale);
    else if (!stale) this.caughtUp = false;
    if (html && this.queue[0] !== move) this.sendNext();
  }
}
