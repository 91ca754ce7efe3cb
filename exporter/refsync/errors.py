"""The one error that refsync raises on purpose."""


class RefsyncError(Exception):
    """refsync could not run. The message names the file and the place, and is shown as it is."""
