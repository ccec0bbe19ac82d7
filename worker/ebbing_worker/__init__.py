"""The Celery worker. It supervises one run at a time, trained in a child process."""
