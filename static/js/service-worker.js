// Shows pushed messages, and opens their pages. It has no `fetch` listener and no cache, so every page and script comes
// from the server as it would without it. Only a browser that turns push on installs it.
/* eslint-disable no-restricted-syntax -- An iOS that has no push never runs this. */

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

self.addEventListener("push", (event) => {
  const { title, body, url, tag, lang, icon } = event.data.json();
  const pictures = { icon, badge: "/static/img/badge.png" };
  event.waitUntil(self.registration.showNotification(title, { body, tag, lang, renotify: true, data: { url }, ...pictures }));
});

async function openPage(path) {
  const { href, origin } = new URL(path, self.location.origin);
  const url = origin === self.location.origin ? href : self.location.origin;
  // A window that shows anything else may hold unsaved work.
  const open = (await self.clients.matchAll({ type: "window" })).find((client) => client.url === url);
  if (!open) return self.clients.openWindow(url);
  await open.focus();
  return open.navigate(url);
}

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(openPage(event.notification.data.url));
});
