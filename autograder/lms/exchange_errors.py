"""Reports our errors in the way that nbgrader's exchange commands expect."""

from collections.abc import Iterator
from contextlib import contextmanager

from nbgrader.exchange import ExchangeError
from nbgrader.exchange.abc import Exchange

from autograder.errors import CourseError, file_errors_explained


@contextmanager
def failing_in_one_message(action: Exchange) -> Iterator[None]:
    """Logs a CourseError, and raises the ExchangeError on which nbgrader exits quietly."""
    try:
        with file_errors_explained():
            yield
    except CourseError as error:
        action.log.error(error.message)
        raise ExchangeError(error.message) from error
