"""What may not be written about a member of a group, in a digest or a profile."""

from kith.claims.privacy.policy import Objection, Use, objections

__all__ = ["Objection", "Use", "objections"]
