"""Users, sign-in, tokens, notices, rate limits, and the rule for who sees black cards."""

import parlour_compat  # noqa: F401
