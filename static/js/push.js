// Turns Web Push on and off for this browser, in the box of accounts/push_offer.html.
/* eslint-disable compat/compat -- `obstacle` tests for push before anything uses it. */

const DISMISSED = "parlour-push-dismissed";
const DISMISSED_MS = 30 * 24 * 3600 * 1000;

// The state in which push cannot be turned on here, if there is one.
function obstacle() {
  if (!window.isSecureContext) return "insecure";
  if (!("serviceWorker" in navigator && "PushManager" in window && "Notification" in window)) {
    // Only Apple's browsers have `standalone`, and of their devices only iPhones and iPads have a touch screen.
    return navigator.standalone === false && navigator.maxTouchPoints > 0 ? "install" : "unsupported";
  }
  return Notification.permission === "denied" ? "denied" : null;
}

function wasDismissed() {
  try {
    return Date.now() - localStorage.getItem(DISMISSED) < DISMISSED_MS;
  } catch {
    return false; // storage is blocked
  }
}

async function browserSubscription() {
  const registration = await navigator.serviceWorker.getRegistration("/");
  return registration?.pushManager?.getSubscription();
}

function setUp(box) {
  const isOffer = box.dataset.push === "offer";
  let state;

  function show(next) {
    const hadFocus = box.contains(document.activeElement);
    state = next;
    box.hidden = false;
    for (const part of box.querySelectorAll("[data-when]")) part.hidden = !part.dataset.when.split(" ").includes(state);
    if (hadFocus) [...box.querySelectorAll("button, a")].find((each) => each.offsetParent)?.focus();
  }

  // `redirect` makes the sign-in page a failure.
  const serverState = async () => (await fetch(box.dataset.subscription, { redirect: "error" })).json();
  const post = (url, server, fields) =>
    fetch(url, { method: "POST", redirect: "error", body: new URLSearchParams({ csrfmiddlewaretoken: server.csrf, ...fields }) });

  async function save(server, subscription) {
    const { endpoint, keys } = subscription.toJSON();
    const response = await post(box.dataset.subscription, server, { endpoint, public_key: keys.p256dh, auth_key: keys.auth });
    if (response.ok) return "on";
    box.querySelector("[data-when=refused]").textContent = (await response.json()).error;
    await subscription.unsubscribe();
    return "refused";
  }

  async function currentState() {
    if (obstacle()) return obstacle();
    const subscription = Notification.permission === "granted" && (await browserSubscription());
    if (!subscription) return "off";
    const server = await serverState();
    if (!server.endpoint) return "off";
    // A browser may replace its subscription at any time.
    return server.endpoint === subscription.endpoint ? "on" : save(server, subscription);
  }

  async function start() {
    show("asking");
    // Safari asks only in direct answer to a press, so nothing is awaited before this.
    if ((await Notification.requestPermission()) !== "granted") return obstacle() ?? "off";
    const server = await serverState();
    await navigator.serviceWorker.register(box.dataset.worker, { scope: "/" });
    const { pushManager } = await navigator.serviceWorker.ready;
    let subscription;
    try {
      // One that is left may be another account's, dead, or made for another key.
      await (await pushManager.getSubscription())?.unsubscribe();
      subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: server.key });
    } catch {
      return "no-service";
    }
    return save(server, subscription);
  }

  async function stop() {
    // Either is enough: the server drops a subscription that its service no longer knows.
    await (await browserSubscription())?.unsubscribe();
    await post(box.dataset.stop, await serverState());
    return "off";
  }

  async function refresh() {
    if (state === "asking" || (isOffer && wasDismissed())) return;
    const found = await currentState().catch(() => "failed");
    if (state !== "asking" && (!isOffer || !box.hidden || ["off", "install"].includes(found))) show(found);
  }

  box.addEventListener("click", async ({ target }) => {
    const action = target.closest("[data-action]")?.dataset.action;
    if (action === "dismiss") {
      box.hidden = true;
      try {
        localStorage.setItem(DISMISSED, Date.now());
      } catch {
        // It is offered again on the next page.
      }
    } else if (action && state !== "asking") {
      show(await { start, stop }[action]().catch(() => "failed"));
    }
  });
  // They may be back from their browser's settings.
  document.addEventListener("visibilitychange", () => !document.hidden && state === "denied" && refresh());
  refresh();
}

document.querySelectorAll("[data-push]").forEach(setUp);
