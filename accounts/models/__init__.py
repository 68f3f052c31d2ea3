"""The models of accounts."""

from accounts.models.idempotency import IdempotentReply
from accounts.models.invitation import Invitation
from accounts.models.notice import Notice, NoticeKind
from accounts.models.preferences import Channel, NoticePreferences
from accounts.models.push_subscription import PushSubscription
from accounts.models.site import SitePage, SitePicture, SiteSettings
from accounts.models.token import Scope, Token
from accounts.models.user import Role, User

__all__ = [
    "Channel",
    "IdempotentReply",
    "Invitation",
    "Notice",
    "NoticeKind",
    "NoticePreferences",
    "PushSubscription",
    "Role",
    "Scope",
    "SitePage",
    "SitePicture",
    "SiteSettings",
    "Token",
    "User",
]
