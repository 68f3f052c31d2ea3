// Reads a question aloud with one of the browser's voices.

export const canSpeak = "speechSynthesis" in window;

// A voice on the device comes first, since any other sends the text to the browser's maker.
function voiceFor(language) {
  const primary = (tag) => tag.toLowerCase().split(/[-_]/)[0];
  return speechSynthesis.getVoices().find((voice) => voice.localService && primary(voice.lang) === primary(language)) ?? null;
}

export function stopSpeaking() {
  if (canSpeak) speechSynthesis.cancel();
}

export function speak(element, volume) {
  const lang = element.closest("[lang]").lang;
  stopSpeaking();
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(element.textContent.trim()), { lang, volume, voice: voiceFor(lang) }));
}
