"""The HTTP status of each kind of refusal. The command line prints it too, so no web imports."""

from __future__ import annotations

from domain import errors
from domain.errors import Problem


class BadHttp(Problem):
    code = "bad_request"


class WrongMethod(Problem):
    code = "method_not_allowed"


class InternalError(Problem):
    code = "internal_error"


_STATUSES: dict[type, int] = {
    BadHttp: 400,
    errors.Unauthorized: 401,
    errors.Forbidden: 403,
    errors.NotFound: 404,
    WrongMethod: 405,
    errors.Refused: 409,
    errors.Frozen: 409,
    errors.OverQuota: 409,
    errors.TooLarge: 413,
    errors.Invalid: 422,
    errors.RateLimited: 429,
    InternalError: 500,
    errors.Unavailable: 503,
}


def status_of(problem: Problem | type[Problem]) -> int:
    """A kind of problem has the status of its nearest listed base class."""
    kind = problem if isinstance(problem, type) else type(problem)
    return next(_STATUSES[base] for base in kind.__mro__ if base in _STATUSES)
