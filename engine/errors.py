"""The two ways in which engine work ends early."""


class UserError(Exception):
    """Bad input. The message is for the user: it says what is wrong and what to do."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""
