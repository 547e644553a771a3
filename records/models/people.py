from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.crypto import salted_hmac


class Role(models.TextChoices):
    """Each role can do all that the ones before it can."""

    REPORTER = "reporter"
    EDITOR = "editor"
    ADMIN = "admin"


class User(AbstractBaseUser):
    """A member of staff. People are deactivated, never deleted: history names them."""

    username = models.CharField(max_length=150, unique=True)
    email = models.EmailField(blank=True)
    wants_mail = models.BooleanField(default=True, db_default=True)
    # The address that a mail server last refused for good. Blank again once it takes a message.
    refused_email = models.EmailField(blank=True, default="", db_default="")
    byline = models.CharField(max_length=200)
    role = models.CharField(max_length=16, choices=Role)
    is_active = models.BooleanField(default=True)
    date_joined = models.DateTimeField(default=timezone.now)
    # Every session carries a hash of this, so raising it ends them all for good.
    session_epoch = models.PositiveIntegerField(default=0)

    objects = BaseUserManager["User"]()

    USERNAME_FIELD = "username"
    EMAIL_FIELD = "email"

    class Meta:
        constraints = [models.UniqueConstraint(Lower("username"), name="username_in_any_case")]

    def __str__(self) -> str:
        return self.byline

    def has_role(self, role: Role) -> bool:
        return self.is_active and Role.values.index(self.role) >= Role.values.index(role)

    @property
    def is_editor(self) -> bool:
        return self.has_role(Role.EDITOR)

    @property
    def is_admin(self) -> bool:
        return self.has_role(Role.ADMIN)

    @property
    def has_joined(self) -> bool:
        """False for someone whose invitation is still unused."""
        return self.last_login is not None or self.has_usable_password()

    def _get_session_auth_hash(self, secret: str | None = None) -> str:
        value = f"{self.session_epoch}:{self.password}"
        return salted_hmac("records.session", value, secret, algorithm="sha256").hexdigest()


class ApiToken(models.Model):
    """Only the SHA-256 of the token is kept."""

    user = models.ForeignKey(User, models.PROTECT, related_name="tokens")
    name = models.CharField(max_length=200)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True)

    @property
    def has_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()


class SignInLink(models.Model):
    """A link that works once. One with no user creates the first admin."""

    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="links")
    # The admin who saw the link. It dies when they stop being one.
    issued_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="issued_links")
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()
