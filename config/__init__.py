"""The Django project: settings, URLs, the server, backups and the `parlour` command."""

import parlour_compat  # noqa: F401
