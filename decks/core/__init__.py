"""Code that the other packages share: locking, batched writes, quotas, licences, subprocesses and notifications."""
