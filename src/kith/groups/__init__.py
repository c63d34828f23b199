"""Groups: threads, digests and member profiles."""
