"""The real settings, with a temporary data folder and none of the developer's environment variables."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("PARLOUR_") and not name.startswith("PARLOUR_TEST_")]:
    del os.environ[name]
for name in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL", "SECRET_KEY"):
    os.environ.pop(name, None)
# The tests start Parlour dozens of times, and it should not be compiled afresh for each.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
os.environ["PARLOUR_DATA"] = tempfile.mkdtemp(prefix="parlour-test-")
atexit.register(shutil.rmtree, os.environ["PARLOUR_DATA"], ignore_errors=True)
if os.environ.get("PARLOUR_TEST_DATABASE") == "postgres":
    os.environ["DATABASE_URL"] = "postgres://parlour@127.0.0.1/parlour"  # conftest starts it, and fills in the port

from config.settings import *  # noqa: E402, F403

os.environ.pop("DATABASE_URL", None)
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
