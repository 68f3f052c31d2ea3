"""A test client for the API."""

from django.test import Client

from accounts import tokens


class ApiClient(Client):
    """A test client whose relative paths start at /api/v1/."""

    @classmethod
    def of(cls, user, *, writes=True, **scopes):
        """A client with a new token of this account's."""
        secret = tokens.issue(user=user, name="test", writes=writes, **scopes)[1]
        return cls(headers={"Authorization": f"Bearer {secret}"})

    def generic(self, method, path, *args, **kwargs):
        return super().generic(method, path if path.startswith(("/", "http")) else f"/api/v1/{path}", *args, **kwargs)

    def send(self, method, path, body=None, **headers):
        """Sends `body` as JSON."""
        return getattr(self, method)(path, body or {}, content_type="application/json", headers=headers)

    def every(self, path):
        """Yields the results of every page of a list."""
        while path:
            page = self.get(path).json()
            yield from page["results"]
            path = page["next"]
