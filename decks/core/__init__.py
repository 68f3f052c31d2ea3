"""What the other packages share: locking, batched writes, quotas, licences and notices."""
