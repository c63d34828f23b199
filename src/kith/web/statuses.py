"""The HTTP status and the code of each of Kith's errors."""

from kith import errors

_KINDS: dict[type[errors.KithError], tuple[int, str]] = {
    errors.ForbiddenError: (403, "forbidden"),
    errors.NotFoundError: (404, "not_found"),
    errors.AmbiguousNameError: (409, "ambiguous"),
    errors.ModelError: (502, "model"),
    errors.BusyError: (503, "busy"),
    errors.StoreError: (500, "store"),
    errors.KithError: (422, "invalid"),
}


def kind_of(error: errors.KithError) -> tuple[int, str]:
    return next(kind for of, kind in _KINDS.items() if isinstance(error, of))
