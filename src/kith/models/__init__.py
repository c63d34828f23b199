"""The client for a model endpoint. It knows nothing of the store, and is imported late."""
