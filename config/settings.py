"""Every setting, read from the environment. The defaults are safe to expose."""

import os
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

import django_stubs_ext
import environ
from csp.constants import NONE, SELF
from django.core.exceptions import ImproperlyConfigured

from config.datadir import data_folder, secret_key

django_stubs_ext.monkeypatch()
VARIABLES = {"PARLOUR_DATA"}  # every name that is read, by which a check recognises a misspelt one


class Environment(environ.Env):  # type: ignore[misc]
    def get_value(self, var: str, *args: Any, **kwargs: Any) -> Any:
        """Reads a value as it stands. django-environ would take a secret that starts with $ for a variable's name."""
        VARIABLES.add(var)
        if var in os.environ:
            return self.parse_value(os.environ[var], args[0] if args else kwargs.get("cast"))
        return super().get_value(var, *args, **kwargs)


env = Environment()


def choice(name: str, default: str, *others: str) -> str:
    value: str = env.str(name, "").strip().lower() or default
    if value not in (default, *others):
        raise ImproperlyConfigured(f"{name} is {value!r}, but must be {' or '.join((default, *others))}.")
    return value


def number(name: str, default: int) -> int:
    value: str = env.str(name, "").strip() or str(default)
    if not (value.isdecimal() and len(value) < 10):
        raise ImproperlyConfigured(f"{name} is {value!r}, but must be a whole number, such as {default}.")
    return int(value)


def hosts(name: str) -> list[str]:
    listed: list[str] = env.str(name, "").lower().replace(",", " ").split()
    if any("/" in host or "*" in host for host in listed):
        raise ImproperlyConfigured(f"{name} must list hosts, such as example.org or 127.0.0.1:8090.")
    return listed


# A wheel keeps the templates and static files inside this package; a checkout keeps them beside it.
PACKAGE = Path(__file__).resolve().parent
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

# Parlour

PARLOUR_DATA = data_folder()
PARLOUR_URL: str = env.str("PARLOUR_URL", "").rstrip("/")
PARLOUR_LAN_URLS: list[str] = env.list("PARLOUR_LAN_URLS", default=[])  # set by `parlour serve --lan`
PARLOUR_SIGNUP_OPEN = choice("PARLOUR_SIGNUP", "open", "closed") == "open"
PARLOUR_MEMBERS_ONLY = choice("PARLOUR_LIBRARY", "open", "members") == "members"
PARLOUR_ADULT = choice("PARLOUR_ADULT", "on", "off") == "on"
PARLOUR_RATE_LIMITS = choice("PARLOUR_RATE_LIMITS", "on", "off") == "on"
PARLOUR_RATES: dict[str, str] = {
    name: env.str(f"PARLOUR_RATE_{name.upper()}", default)
    for name, default in {
        "api_anonymous": "600/minute",
        "api_token": "6000/minute",
        "wrong_codes": "60/minute",
        "signups": "60/hour",
        "guests": "300/hour",
        "rooms": "120/hour",
        "moves": "20/second",
        "invitations": "60/hour",
        "reports": "20/hour",
        "suggestions": "300/hour",
        "prints": "30/minute",
        "imports": "120/minute",
        "downloads": "10/hour",
        "webhook_tests": "60/hour",
    }.items()
}
PARLOUR_QUOTA_DECKS = number("PARLOUR_QUOTA_DECKS", 500)
PARLOUR_QUOTA_MEGABYTES = number("PARLOUR_QUOTA_MEGABYTES", 200)
PARLOUR_QUOTA_REVIEWS = number("PARLOUR_QUOTA_REVIEWS", 10)
PARLOUR_WORKER = choice("PARLOUR_WORKER", "own", "separate")  # who runs jobs: see jobs/waiting.py
PARLOUR_MODEL: str = env.str("PARLOUR_MODEL", "").strip() or "Xenova/all-MiniLM-L6-v2"  # or a folder, or "off"
PARLOUR_MODEL_LANGUAGES: list[str] = env.str("PARLOUR_MODEL_LANGUAGES", "").lower().replace(",", " ").split()
PARLOUR_BACKUPS = Path(named).expanduser().resolve() if (named := env.str("PARLOUR_BACKUPS", "").strip()) else None
PARLOUR_BACKUPS_KEPT = number("PARLOUR_BACKUPS_KEPT", 7)
PARLOUR_BACKUPS_HOUR = number("PARLOUR_BACKUPS_HOUR", 3)
PARLOUR_METRICS_TOKEN: str = env.str("PARLOUR_METRICS_TOKEN", "")
PARLOUR_PUSH = choice("PARLOUR_PUSH", "on", "off") == "on"
PARLOUR_PUSH_HOSTS = hosts("PARLOUR_PUSH_HOSTS")
PARLOUR_WEBHOOK_HOSTS = hosts("PARLOUR_WEBHOOK_HOSTS")
REDIS_URL: str = env.str("REDIS_URL", "")
if REDIS_URL and not REDIS_URL.startswith(("redis://", "rediss://", "unix://")):
    raise ImproperlyConfigured("REDIS_URL must look like redis://host:6379/0.")

# Modules of the higher apps that hold something about a person. Each has `forget(user)` and `download(user)`,
# which maps a file's name to its bytes, or a bare name to a value that is to be written as JSON.
PERSONAL_DATA_PROVIDERS: list[str] = [
    "webhooks.personal_data",
    "decks.library.personal_data",
    "decks.transfer.personal_data",
    "decks.moderation.personal_data",
    "decks.personal_data",
    "play.social.personal_data",
    "play.personal_data",
]
# Functions that delete expired rows or finish interrupted work. A job calls each every few minutes.
SWEEPERS = [
    "jobs.queue.delete_finished",
    "config.backups.automatic.sweep",
    "decks.drafts.authoring.delete_expired",
    "decks.transfer.uploads.delete_expired",
    "decks.api.idempotency.delete_expired",
    "accounts.invitations.delete_expired",
    "accounts.notices.delete_old",
    "accounts.sessions.delete_expired",
    "decks.library.listing.refresh_stale",
    "decks.library.change_feed.record_missed",
    "decks.moderation.personal_data.delete_expired",
    "decks.similarity.upkeep.schedule",
    "play.rooms.cleanup.sweep",
    "play.rooms.by_turns.schedule",
    "play.results.deck_stats.count_pending",
    "play.results.seats.sweep",
    "play.social.invitations.delete_expired",
    "play.results.card_sets.sweep",
    "play.results.favourite_characters.sweep",
    "webhooks.subscriptions.delete_old_deliveries",
]

# Security

DEBUG = choice("PARLOUR_DEBUG", "off", "on") == "on"
SECRET_KEY = env.str("SECRET_KEY", "") or secret_key(PARLOUR_DATA)

PUBLIC = urlsplit(PARLOUR_URL)
if PARLOUR_URL and (PUBLIC.scheme not in ("http", "https") or not PUBLIC.hostname or PUBLIC.path):
    raise ImproperlyConfigured(f"PARLOUR_URL is {PARLOUR_URL!r}, but must look like https://parlour.example.org.")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS += [host for url in (PARLOUR_URL, *PARLOUR_LAN_URLS) if (host := urlsplit(url).hostname)]
CSRF_TRUSTED_ORIGINS = [PARLOUR_URL] if PARLOUR_URL else []

HTTPS = PUBLIC.scheme == "https"
# The proxies whose X-Forwarded headers are trusted. A public address implies a proxy on this machine.
PARLOUR_PROXIES_NAMED: list[str] = env.str("PARLOUR_PROXIES", "").replace(",", " ").split()
PARLOUR_PROXIES = PARLOUR_PROXIES_NAMED or (["127.0.0.1", "::1"] if PARLOUR_URL else [])
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = HTTPS
SECURE_REDIRECT_EXEMPT = [r"^healthz$", r"^metrics$"]
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if HTTPS else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = HTTPS
# Browsers ignore this header over plain HTTP on a house's network, and log an error for it.
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if HTTPS else None

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [NONE],
        "script-src": [SELF],
        "style-src": [SELF],
        "img-src": [SELF, "data:"],
        "connect-src": [SELF],
        "manifest-src": [SELF],
        "worker-src": [SELF],
        "form-action": [SELF],
        "base-uri": [NONE],
        "frame-ancestors": [NONE],
    }
}
CORS_URLS_REGEX = r"^/api/v1/"
CORS_ALLOW_ALL_ORIGINS = True  # safe, since the API knows its callers by their tokens and never by cookies
CORS_ALLOW_METHODS = ["GET", "HEAD", "OPTIONS", "POST", "PUT", "PATCH", "DELETE"]
CORS_ALLOW_HEADERS = ["accept", "authorization", "content-type", "idempotency-key", "if-match", "if-none-match"]
CORS_EXPOSE_HEADERS = [
    "Content-Disposition",
    "ETag",
    "Idempotent-Replayed",
    "Location",
    "Parlour-Missing-Characters",
    "Retry-After",
]

DATA_UPLOAD_MAX_MEMORY_SIZE = 16 * 1024 * 1024
DATA_UPLOAD_MAX_NUMBER_FIELDS = 11_000  # a tick on every card of the largest deck

# Django

INSTALLED_APPS = [
    "accounts",
    "decks",
    "play",
    "webhooks",
    "config",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "corsheaders",
    "csp",
    "django_htmx",
    "django_tasks",
    "django_tasks_db",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
    "template_partials",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "config.middleware.static_files.StaticFilesMiddleware",
    "config.middleware.compression.CompressionMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "config.middleware.csp.SocketCSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "config.middleware.time_zone.TimeZoneMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "config.middleware.members_only.MembersOnlyMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]
ROOT_URLCONF = "config.urls"
ASGI_APPLICATION = "config.asgi.application"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
FORM_RENDERER = "config.form_renderer.Renderer"

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "config.middleware.static_files.VersionedStorage"},
}

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("fr", "French"), ("ja", "Japanese")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LANGUAGE_COOKIE_HTTPONLY = True
LANGUAGE_COOKIE_SAMESITE: Literal["Lax"] = "Lax"
LANGUAGE_COOKIE_SECURE = HTTPS
LOCALE_PATHS = [PACKAGE / "locale"]
TIME_ZONE = "UTC"

FULL_LOG = choice("PARLOUR_LOG", "discreet", "full") == "full"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "logging.Formatter" if DEBUG or FULL_LOG else "config.log_format.RedactingFormatter",
            "format": "{asctime} {levelname} {name}: {message}",
            "style": "{",
        }
    },
    "filters": {
        # oEmbed has to answer a client's wrong format with 501, which Django would log as the server's fault.
        "not_501": {
            "()": "django.utils.log.CallbackFilter",
            "callback": lambda record: getattr(record, "status_code", 0) != 501,
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        # Refused requests are not logged, since a path may hold a one-time link.
        "django": {"handlers": [], "level": "ERROR"},
        "django.request": {"filters": ["not_501"]},
        # The pool warns of every connection that it loses or cannot make. Parlour logs an outage once.
        "psycopg.pool": {"level": "ERROR"},
    },
}

# Storage and messaging

DATABASES: dict[str, dict[str, Any]] = {
    "default": {"ENGINE": "django.db.backends.sqlite3", "NAME": PARLOUR_DATA / "parlour.sqlite3"}
}
if url := env.str("DATABASE_URL", ""):
    try:
        DATABASES["default"] = env.db_url_config(url) if urlsplit(url).scheme in env.DB_SCHEMES else {}
    except ValueError:
        DATABASES["default"] = {}
ON_SQLITE = DATABASES["default"].get("ENGINE") == "django.db.backends.sqlite3"
match DATABASES["default"].get("ENGINE"):
    case "django.db.backends.sqlite3":
        DATABASES["default"]["OPTIONS"] = {
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL",
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
        }
        DATABASES["default"]["CONN_MAX_AGE"] = None  # each thread keeps its connection
    case "django.db.backends.postgresql":
        # One connection for each thread that may need one, in config/server/thread_pools.py and play/live/.
        # Left to itself the pool doubles its wait for five minutes, and so would notice a recovery minutes late.
        pool = {"min_size": 2, "max_size": 24, "timeout": 5, "reconnect_timeout": 3}
        DATABASES["default"]["OPTIONS"] = {"connect_timeout": 10, "pool": pool} | DATABASES["default"].get(
            "OPTIONS", {}
        )
        DATABASES["default"]["CONN_HEALTH_CHECKS"] = True
        # Behind PgBouncer, a cursor that outlives its transaction is looked for on another connection.
        DATABASES["default"]["DISABLE_SERVER_SIDE_CURSORS"] = True
    case _:
        raise ImproperlyConfigured("DATABASE_URL must look like postgres://user:password@host/parlour.")

if REDIS_URL:
    CACHES: dict[str, dict[str, Any]] = {"default": {"BACKEND": "config.cache.SharedCache", "LOCATION": REDIS_URL}}
    CHANNEL_LAYERS = {
        "default": {"BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer", "CONFIG": {"hosts": [REDIS_URL]}}
    }
else:
    CACHES = {"default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "OPTIONS": {"MAX_ENTRIES": 5000}}}

TASKS = {
    "default": {
        "BACKEND": "django_tasks_db.DatabaseBackend",
        "QUEUES": ["default", "games", "interactive", "mail", "push", "webhooks"],
    }
}

# Accounts

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
PASSWORD_HASHERS = ["accounts.hashers.Argon2"]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "/"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "UserAttributeSimilarity")
]
SESSION_COOKIE_AGE = 30 * 24 * 3600
ACCOUNT_ADAPTER = "accounts.adapters.AccountAdapter"
ACCOUNT_FORMS = {"login": "accounts.forms.LoginForm", "signup": "accounts.forms.SignupForm"}
ACCOUNT_USERNAME_VALIDATORS = "accounts.usernames.USERNAME_VALIDATORS"
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_REAUTHENTICATION_REQUIRED = True
# A class shares one address, so the tight limit is the one per account.
ACCOUNT_RATE_LIMITS = PARLOUR_RATE_LIMITS and {
    "login": "120/m/ip",
    "login_failed": "30/m/ip,5/5m/key",
    "signup": "120/m/ip",
}
MFA_ADAPTER = "accounts.adapters.TwoFactorAdapter"
MFA_TOTP_TOLERANCE = 1

PARLOUR_MAIL = bool(mail_url := env.str("EMAIL_URL", ""))
if PARLOUR_MAIL:
    try:
        globals().update(env.email_url_config(mail_url))
    except (ImproperlyConfigured, ValueError):
        raise ImproperlyConfigured("EMAIL_URL must look like smtp+tls://user:password@host:587.") from None
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = env.str("PARLOUR_MAIL_FROM", "") or f"Parlour <parlour@{PUBLIC.hostname or 'localhost'}>"
ACCOUNT_SIGNUP_FIELDS = ["username*", "email*", "password1*"] if PARLOUR_MAIL else ["username*", "password1*"]
ACCOUNT_LOGIN_METHODS = {"username", "email"} if PARLOUR_MAIL else {"username"}
ACCOUNT_EMAIL_VERIFICATION = "mandatory" if PARLOUR_MAIL else "none"
ACCOUNT_REAUTHENTICATION_METHODS = ["password", "mfa", "code"] if PARLOUR_MAIL else ["password", "mfa"]
ACCOUNT_CHANGE_EMAIL = ACCOUNT_EMAIL_NOTIFICATIONS = ACCOUNT_LOGIN_ON_EMAIL_CONFIRMATION = True
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
MFA_ALLOW_UNVERIFIED_EMAIL = not PARLOUR_MAIL

PARLOUR_OIDC_URL: str = env.str("PARLOUR_OIDC_URL", "").rstrip("/")
PARLOUR_OIDC_NAME: str = env.str("PARLOUR_OIDC_NAME", "") or "OpenID Connect"
PARLOUR_OIDC_SIGNUP_OPEN = choice("PARLOUR_OIDC_SIGNUP", "same", "open") == "open"
PARLOUR_OIDC_CLIENT_ID: str = env.str("PARLOUR_OIDC_CLIENT_ID", "")
PARLOUR_OIDC_CLIENT_SECRET: str = env.str("PARLOUR_OIDC_CLIENT_SECRET", "")
SOCIALACCOUNT_ADAPTER = "accounts.adapters.ProviderAdapter"
SOCIALACCOUNT_AUTO_SIGNUP = False  # a username is public, so its owner chooses it
if PARLOUR_OIDC_URL:
    INSTALLED_APPS.append("allauth.socialaccount.providers.openid_connect")
    SOCIALACCOUNT_PROVIDERS = {
        "openid_connect": {
            "OAUTH_PKCE_ENABLED": True,
            "SCOPE": ["openid", "profile", "email"] if PARLOUR_MAIL else ["openid", "profile"],
            "APP": {
                "provider_id": "sso",
                "name": PARLOUR_OIDC_NAME,
                "client_id": PARLOUR_OIDC_CLIENT_ID,
                "secret": PARLOUR_OIDC_CLIENT_SECRET,
                "settings": {"server_url": PARLOUR_OIDC_URL},
            },
        }
    }

# The API

REST_FRAMEWORK = {
    "DEFAULT_SCHEMA_CLASS": "decks.api.auto_schema.AutoSchema",
    "EXCEPTION_HANDLER": "decks.api.exceptions.exception_handler",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Parlour",
    "DESCRIPTION": "Decks of questions: find them, take them away, write them, mirror them and play them.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "COMPONENT_SPLIT_PATCH": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "POSTPROCESSING_HOOKS": ["decks.api.openapi.add_components"],
    "SORT_OPERATION_PARAMETERS": False,
    "SORT_OPERATIONS": False,
}
