"""How a seed fails."""


class Violation(Exception):
    def __init__(self, promise, what):
        super().__init__(f"{promise}: {what}")
        self.promise = promise


def demand(condition, promise, what):
    if not condition:
        raise Violation(promise, what)
