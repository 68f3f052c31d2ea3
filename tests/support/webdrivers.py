"""Firefox and WebKit, driven by Selenium, since Playwright drives only its own builds of them."""

import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common.exceptions import ElementClickInterceptedException, StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait
from selenium.webdriver.webkitgtk.service import Service as WebKitService

from tests.support import programs

# Selenium is given each program's path, so it has nothing to fetch. These make sure of it.
os.environ |= {"SE_OFFLINE": "true", "SE_AVOID_STATS": "true"}

# Firefox otherwise calls its maker's servers.
OFFLINE_PREFERENCES = {
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.newtabpage.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.downloads.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.getAddons.cache.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "services.settings.server": "data:,",
}


@contextmanager
def firefox(folder):
    options = webdriver.FirefoxOptions()
    options.binary_location = programs.find("firefox-esr", "firefox")
    options.add_argument("-headless")
    for name, value in OFFLINE_PREFERENCES.items():
        options.set_preference(name, value)
    env = os.environ | {"HOME": str(folder), "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
    with webdriver.Firefox(options, webdriver.FirefoxService(programs.find("geckodriver"), env=env)) as driver:
        yield driver


@contextmanager
def display():
    """An X server with no screen, on a free display."""
    command = [programs.find("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x1024x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


@contextmanager
def webkit(folder):
    program, browser = programs.find("WebKitWebDriver"), next(Path("/usr/lib").glob("*/webkit*/MiniBrowser"), None)
    if not browser:
        pytest.skip("MiniBrowser is not installed")
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(browser)
    options.add_argument("--automation")
    with display() as name:
        env = os.environ | {"DISPLAY": name, "HOME": str(folder), "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        with webdriver.WebKitGTK(options, WebKitService(program, env=env)) as driver:
            yield driver


class Browser:
    """Wraps a Selenium driver so that each action waits until it can be done, as in Playwright."""

    def __init__(self, driver, url):
        self.driver, self.url = driver, url

    def until(self, check, wanted=""):
        passing = (ElementClickInterceptedException, StaleElementReferenceException)
        return WebDriverWait(self.driver, 40, 0.1, passing).until(lambda _: check(), f"Still waiting for {wanted}")

    def goto(self, path):
        self.driver.get(self.url + path)

    def become(self, person):
        self.goto("/how-to-play/")
        self.driver.delete_all_cookies()
        for cookie in person.client.cookies.jar:
            self.driver.add_cookie({"name": cookie.name, "value": cookie.value, "path": "/"})

    def find(self, selector):
        return self.until(lambda: self.driver.find_element(By.CSS_SELECTOR, selector), selector)

    def click(self, selector):
        def attempt():
            control = self.driver.find_element(By.CSS_SELECTOR, selector)
            self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", control)
            control.click()
            return True

        self.until(attempt, selector)

    def read(self, selector, name="textContent"):
        script = "return Array.from(document.querySelectorAll(arguments[0]), (found) => found[arguments[1]])"
        return self.driver.execute_script(script, selector, name)
