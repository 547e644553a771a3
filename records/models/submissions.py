from django.db import models
from django.utils import timezone


class FormSubmission(models.Model):
    """A form that was sent, kept so that sending it again does not act again.

    It holds nothing that was typed. Each digest covers a random value that only the sender's
    browser has, so it cannot confirm a guess at a password or at redacted text.
    """

    # Of the answers and the page that they were typed into.
    digest = models.CharField(max_length=64, primary_key=True)
    # Of the answers alone. Blank if sending the same ones from a new page is a new request.
    answers_digest = models.CharField(max_length=64, blank=True, db_index=True)
    received_at = models.DateTimeField(default=timezone.now, db_index=True)
    finished_at = models.DateTimeField(null=True)
    # The page that shows the result. Blank while it is not known whether the form acted.
    result_path = models.CharField(max_length=500, blank=True)
