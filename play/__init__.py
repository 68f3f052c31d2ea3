"""The games: their rules, rooms, the live server and results."""

import parlour_compat  # noqa: F401
