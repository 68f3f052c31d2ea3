// Signals changes to the player: screen-reader announcements, scrolling, and optional sound and vibration.

const NEWS_SHOWN_MS = 6000;
const announcer = document.getElementById("announcer");
const sound = document.getElementById("sound");
const title = document.title;
let audio;
let { phase } = document.getElementById("status").dataset;
let myTurn = document.querySelector("#status[data-yours]") !== null;
let announced = new Set(announcements(Array.from(document.querySelectorAll("#table [data-v]"))));

function announcements(regions) {
  const wanted = "[data-say], .so-far > :first-child, #chat li:first-child, #status h1, #status[data-yours] p";
  return regions.flatMap((region) => Array.from(region.querySelectorAll(wanted), (part) => part.innerText.trim()));
}

function sentence(text) {
  return text.replace(/\s+/g, " ").replace(/[^.!?…。！？]$/u, "$&.");
}

export function signalChanges(changed) {
  const news = announcements(changed).filter((text) => !announced.has(text));
  announced = new Set(announcements(Array.from(document.querySelectorAll("#table [data-v]"))));
  if (news.length) announcer.textContent = news.map(sentence).join(" ");
  for (const region of changed.filter(({ id }) => id === "news" || (id === "chat" && !isInView(document.getElementById(id))))) {
    region.classList.add("fresh");
    setTimeout(() => region.removeAttribute("class"), NEWS_SHOWN_MS);
  }
  const wasMyTurn = myTurn;
  myTurn = document.querySelector("#status[data-yours]") !== null;
  document.title = myTurn ? `● ${title}` : title;
  const status = document.getElementById("status");
  const phaseChanged = phase !== status.dataset.phase;
  phase = status.dataset.phase;
  if (myTurn && !wasMyTurn && sound?.checked) chime();
  markOwnSeats();
  if (document.activeElement.matches("#say, #menu[open] *")) return;
  if (myTurn && (phaseChanged || !wasMyTurn)) {
    status.scrollIntoView({ block: isInView(document.getElementById("turn")) ? "nearest" : "start" });
    document.querySelector("#turn button")?.scrollIntoView({ block: "nearest" });
  } else if (phaseChanged && ["lobby", "reveal", "duel", "over"].includes(phase)) {
    scrollTo(0, 0);
    document.querySelector(".unmasked, .real")?.scrollIntoView({ block: "nearest" });
  }
}

function isInView(element) {
  const covered = parseFloat(getComputedStyle(document.documentElement).scrollPaddingBottom) || 0;
  return (element.querySelector("#chat li") ?? element).getBoundingClientRect().bottom <= innerHeight - covered;
}

// Everyone is sent the same score pad, so the page highlights this device's seats itself.
function markOwnSeats() {
  const names = Array.from(document.querySelectorAll("#me bdi"), (name) => name.textContent);
  for (const seat of document.querySelectorAll(".seat[data-name]")) seat.classList.toggle("own", names.includes(seat.dataset.name));
}

markOwnSeats();

function chime() {
  navigator.vibrate?.([80, 60, 80]);
  if (!audio) return;
  for (const [index, pitch] of [660, 880].entries()) {
    const [tone, volume] = [new OscillatorNode(audio, { frequency: pitch }), new GainNode(audio, { gain: 0.15 })];
    const start = audio.currentTime + index * 0.12;
    volume.gain.setTargetAtTime(0, start, 0.08);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.4);
  }
}

// Browsers allow sound only after a tap, and some refuse storage altogether.
function enableAudio() {
  // An iPhone cannot vibrate, so someone who has asked for sound gets it even with the ring switch off.
  if (navigator.audioSession) navigator.audioSession.type = sound.checked ? "playback" : "auto";
  if (sound.checked) (audio ??= new AudioContext()).resume();
}

if (sound) {
  if (!navigator.vibrate) sound.nextElementSibling.textContent = sound.dataset.withoutBuzz;
  try {
    sound.checked = localStorage.getItem("sound") === "on";
    sound.addEventListener("change", () => localStorage.setItem("sound", sound.checked ? "on" : "off"));
  } catch {}
  sound.addEventListener("change", () => {
    enableAudio();
    if (sound.checked) chime();
  });
  document.addEventListener("click", enableAudio);
}
