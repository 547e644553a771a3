"""Stock classes of Django and Celery, each adapted for one reason. The settings name them."""
