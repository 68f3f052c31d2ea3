"""The shared screen's sound, made by the browser's real Web Audio."""

import re
import statistics

import pytest
from playwright.sync_api import expect

from tests.support.browser_players import HEAD, button, expect_phase, new_host
from tests.support.http_players import HttpPlayer
from tests.support.table_scenes import TV, TYPICAL_TEXTS, all_scenes

# Notes each tone that starts, the loudness at the speakers, and what is spoken.
LISTENER = """
window.heard = { notes: [], spoken: [] };
const { start } = OscillatorNode.prototype;
OscillatorNode.prototype.start = function (at) {
  heard.notes.push(Math.round(69 + 12 * Math.log2(this.frequency.value / 440)));
  start.call(this, at);
};
const { connect } = AudioNode.prototype;
AudioNode.prototype.connect = function (to) {
  if (to instanceof AudioDestinationNode) connect.call(this, (window.speakers = new AnalyserNode(this.context)));
  return connect.call(this, to);
};
window.loudness = () => {
  const samples = new Float32Array(speakers.fftSize);
  speakers.getFloatTimeDomainData(samples);
  return Math.max(...samples);
};
speechSynthesis.speak = ({ text, lang }) => heard.spoken.push([text, lang]);
"""
PEAKS = """async () => {
  const folder = document.querySelector("script[src*='/sound/']").src;
  const { EFFECTS } = await import(new URL("effects.js", folder));
  const { playBar } = await import(new URL("music.js", folder));
  const peaks = {};
  for (const [name, play] of Object.entries({ ...EFFECTS, music: (output, at) => playBar(output, at, 0) })) {
    const context = new OfflineAudioContext(1, 4 * 22050, 22050);
    play(context.destination, 0);
    peaks[name] = (await context.startRendering()).getChannelData(0).reduce((peak, it) => Math.max(peak, Math.abs(it)));
  }
  return peaks;
}"""
TICK = 91


@pytest.fixture
def people(server):
    host = new_host(server)
    host.host(HEAD, sides="standard")
    return [host, *(HttpPlayer.at(server, name, host.room).join() for name in ("Kofi", "Pia"))]


@pytest.fixture
def screen(new_page, people):
    page = new_page()
    page.add_init_script(LISTENER)
    page.goto(f"{people[0].room}screen/")
    return page


def wait_until(page, condition):
    page.wait_for_function(f"() => {condition}", polling=20)


def test_one_press_starts_the_sound_and_another_mutes_it(screen):
    assert screen.evaluate("heard.notes") == []
    expect(screen.get_by_label("Volume")).to_be_hidden()

    button(screen, "Sound").click()
    wait_until(screen, "loudness() > 0.01")
    screen.get_by_label("Volume").fill("0")
    wait_until(screen, "loudness() < 1e-6")
    screen.get_by_label("Volume").fill("0.5")
    wait_until(screen, "loudness() > 0.001")
    button(screen, "Sound").click()
    wait_until(screen, "loudness() < 1e-6")

    screen.reload()
    expect(screen.locator("#sound-volume")).to_have_value("0.5")
    expect(button(screen, "Sound")).to_have_attribute("aria-pressed", "false")


def test_a_question_is_read_aloud_only_if_that_is_chosen_and_the_last_seconds_tick(screen, people):
    host, kofi, pia = people
    button(screen, "Sound").click()
    assert host.move("start") == kofi.move("ask") == ""
    expect_phase(screen, "answering")
    assert screen.evaluate("heard.spoken") == []

    screen.get_by_label("Read questions aloud").check()
    assert host.move("aloud") == pia.move("ask") == ""
    wait_until(screen, "heard.spoken.length")
    assert screen.evaluate("heard.spoken") == [[screen.locator("[data-read]").text_content().strip(), "en"]]

    assert TICK not in screen.evaluate("heard.notes")
    screen.locator(".timer").evaluate("timer => timer.dataset.due = Date.now() + 4000")
    wait_until(screen, f"heard.notes.includes({TICK})")


def test_every_moment_has_a_sound_and_the_music_is_quiet(screen):
    pages = "".join(html for scene in all_scenes(TYPICAL_TEXTS) for html in scene.regions(TV).values())
    moments = set(re.findall(r'data-moment="([^"]+)"', pages))

    peaks = screen.evaluate(PEAKS)

    music = peaks.pop("music")
    assert {"answer", "pawn", "dummy-paid"} <= moments <= set(peaks)
    assert {name: peak for name, peak in peaks.items() if not 0.05 < peak < 1} == {}
    assert 0.01 < music < statistics.median(peaks.values())
