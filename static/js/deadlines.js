// Words deadlines in this browser's time zone, with the time that is left.

const MINUTE_MS = 60_000;
const relative = new Intl.RelativeTimeFormat(document.documentElement.lang);
const format = new Intl.DateTimeFormat(document.documentElement.lang, {
  weekday: "long",
  day: "numeric",
  month: "long",
  hour: "numeric",
  minute: "2-digit",
});

// Rounded down, so that nobody is promised more time than they have.
function timeLeft(at) {
  const minutes = Math.floor((at - Date.now()) / MINUTE_MS);
  if (minutes < 1) return "";
  const left = minutes < 120 ? relative.format(minutes, "minute") : relative.format(Math.floor(minutes / 60), "hour");
  return ` (${left.replaceAll(" ", "\u00a0")})`;
}

function wordAll(root) {
  for (const time of root.querySelectorAll("time[data-instant]")) {
    const at = new Date(Number(time.dataset.instant));
    time.dateTime = at.toISOString();
    time.textContent = format.format(at);
    time.parentElement.dataset.left = timeLeft(at);
  }
}

wordAll(document);
setInterval(wordAll, MINUTE_MS, document);
document.addEventListener("htmx:load", ({ target }) => wordAll(target));
