"""The models of accounts."""

from accounts.models.invitation import Invitation
from accounts.models.notice import Notice
from accounts.models.token import Token
from accounts.models.user import Role, User

__all__ = ["Invitation", "Notice", "Role", "Token", "User"]
