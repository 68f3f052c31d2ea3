from accounts.models.invitation import Invitation
from accounts.models.notice import Notice
from accounts.models.token import Token
from accounts.models.user import User

__all__ = ["Invitation", "Notice", "Token", "User"]
