// The editor's requests to the server, and the notices shown when one fails.

export const editor = document.getElementById("editor");

export class RequestError extends Error {
  constructor(kind, message, status) {
    super(message);
    Object.assign(this, { kind, status });
  }
}

export function showProblem(problem) {
  for (const notice of editor.querySelectorAll("[data-trouble]")) {
    const shown = notice.dataset.trouble === problem?.kind;
    if (shown && problem.message) notice.textContent = problem.message;
    notice.hidden = !shown;
  }
}

// Returns the CSRF token, and updates the page's forms with it. Signing in again in another tab changes it.
export function freshToken() {
  const fields = [...document.querySelectorAll("[name=csrfmiddlewaretoken]")];
  const start = `${editor.dataset.csrfCookie}=`;
  const cookie = document.cookie.split("; ").find((pair) => pair.startsWith(start));
  if (cookie) for (const field of fields) field.value = cookie.slice(start.length);
  return fields[0].value;
}

export async function post(address, body) {
  const request = new AbortController();
  const timeout = setTimeout(() => request.abort(), 30_000);
  let response, answer;
  try {
    response = await fetch(address, {
      method: "POST",
      body,
      headers: { "X-CSRFToken": freshToken(), Accept: "application/json" },
      redirect: "manual",
      keepalive: document.hidden && body.length < 15_000,
      signal: request.signal,
    });
    if (response.ok || response.status === 409) answer = await response.json();
  } catch {
    throw new RequestError("offline");
  } finally {
    clearTimeout(timeout);
  }
  if (response.ok) return answer;
  if (answer) throw new RequestError("refused", answer.message);
  if (response.type === "opaqueredirect" || response.status === 403) throw new RequestError("signed-out");
  throw new RequestError(response.status === 404 ? "gone" : "offline", "", response.status);
}
