// Tells the server this browser's time zone, so that pages show the reader's own dates.

const YEAR_SECONDS = 365 * 24 * 3600;
const cookie = `parlour_zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}`;

if (!document.cookie.split("; ").includes(cookie)) {
  document.cookie = `${cookie}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
  // This page was made before the server knew the zone.
  const format = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium" });
  for (const day of document.querySelectorAll("time[data-day]")) {
    day.textContent = format.format(new Date(day.dateTime));
  }
  const parts = { weekday: "long", day: "numeric", month: "long", hour: "numeric", minute: "2-digit" };
  for (const evening of document.querySelectorAll("time[data-evening]")) {
    evening.textContent = new Date(evening.dateTime).toLocaleString(document.documentElement.lang, parts);
  }
}
