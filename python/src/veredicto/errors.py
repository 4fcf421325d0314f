class VeredictoError(Exception):
    """A bad project, option or input. A bad patch is never raised: it is a result that failed."""
