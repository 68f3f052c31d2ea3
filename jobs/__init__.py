"""Background jobs: django-tasks, stored by django-tasks-db, with the retries, leases and progress that those lack."""
