from django.apps import AppConfig


class ProjectConfig(AppConfig):
    name = "dnwm"

    def ready(self) -> None:
        # Services wake Celery's current app, so every process that can call one needs ours.
        import dnwm.celery  # noqa: F401
