"""What the auditor raises."""


class Complaint(Exception):
    """A promise of the server's or the client's was broken."""


def require(condition, complaint):
    if not condition:
        raise Complaint(complaint)
