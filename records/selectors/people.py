import unicodedata
from hashlib import sha256

from allauth.mfa.models import Authenticator
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Lower
from django.utils import timezone

from records.domain.refusals import Gone, NotFound
from records.models import ApiToken, Role, SignInLink, User


def everyone() -> QuerySet[User]:
    """Active people first, each with `has_second_factor` and `has_link`."""
    links = SignInLink.objects.filter(user=OuterRef("pk"), expires_at__gt=timezone.now())
    return User.objects.annotate(
        has_second_factor=Exists(Authenticator.objects.filter(user=OuterRef("pk"))),
        has_link=Exists(links),
    ).order_by("-is_active", Lower("byline"), "pk")


def get(user_id: int) -> User:
    user = everyone().filter(pk=user_id).first()
    if user is None:
        raise NotFound("There is no such person.")
    return user


def find(username: str) -> User | None:
    """In any letter case. Compared here, because SQLite knows the cases of A to Z only."""
    wanted = " ".join(User.normalize_username(username).split()).casefold()
    return next((user for user in User.objects.all() if user.username.casefold() == wanted), None)


def byline_is_taken(byline: str, *, other_than: User) -> bool:
    """As a reader would see it. Deactivated people count, because their records name them."""
    others = User.objects.exclude(pk=other_than.pk).values_list("byline", flat=True)
    return bool(byline) and _as_read(byline) in map(_as_read, others)


def _as_read(byline: str) -> list[str]:
    text = unicodedata.normalize("NFKC", byline).casefold()
    return "".join(each for each in text if unicodedata.category(each) != "Cf").split()


def editors() -> QuerySet[User]:
    """Everyone who could approve, admins included. An unused invitation does not count."""
    tokens = ApiToken.objects.filter(user=OuterRef("pk")).exclude(expires_at__lte=timezone.now())
    has_password = ~Q(password__startswith=UNUSABLE_PASSWORD_PREFIX)
    has_joined = Q(last_login__isnull=False) | has_password | Exists(tokens)
    return User.objects.filter(has_joined, role__in=[Role.EDITOR, Role.ADMIN], is_active=True)


def admins() -> QuerySet[User]:
    return User.objects.filter(role=Role.ADMIN, is_active=True)


def tokens(user: User) -> QuerySet[ApiToken]:
    return user.tokens.order_by("-pk")


def has_second_factor(user: User) -> bool:
    return bool(Authenticator.objects.filter(user=user).exists())


def recovery_codes_left(user: User) -> int:
    codes = Authenticator.objects.filter(user=user, type=Authenticator.Type.RECOVERY_CODES).first()
    return len(codes.wrap().get_unused_codes()) if codes else 0


def link(secret: str, *, first_admin: bool | None = None) -> SignInLink:
    links = SignInLink.objects.filter(digest=digest(secret), expires_at__gt=timezone.now())
    if first_admin is not None:
        links = links.filter(user__isnull=first_admin)
    found = links.select_related("user").first()
    if found is None:
        raise Gone("This link has been used, replaced or has expired.")
    return found


def digest(secret: str) -> str:
    """All that is kept of a token or link. They are too random to need a slow hash."""
    return sha256(secret.encode(errors="replace")).hexdigest()


def reachable_by_mail() -> QuerySet[User]:
    return User.objects.filter(is_active=True, wants_mail=True).exclude(email="")
