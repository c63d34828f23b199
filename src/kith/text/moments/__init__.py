"""Times as people say them, such as 明天下午3点, 月底前 and "next Friday 3pm", as dates."""

from kith.text.moments.resolving import Moment, moments

__all__ = ["Moment", "moments"]
