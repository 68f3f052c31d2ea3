"""The real settings, with the clock started at PARLOUR_TEST_NOW, so that stored rooms and sessions never expire."""

import os
from datetime import datetime

import time_machine

from config.settings import *  # noqa: F403

time_machine.travel(datetime.fromisoformat(os.environ["PARLOUR_TEST_NOW"]).timestamp()).start()
