class EbbingError(Exception):
    """The service refused a request or, if `status` is None, could not be reached."""

    def __init__(self, message: str, status: int | None = None, field: str | None = None) -> None:
        super().__init__(message)
        self.status, self.field = status, field
