"""Canvas: `<name>[_LATE]_<user id>_<attachment id>_<file>`."""

from autograder.lms.archives import Entry
from autograder.lms.downloads.upload import Fields, Upload
from autograder.lms.people import Person

PATTERN = (
    r"(?P<head>((?P<late_anon>LATE_)?anon_(?P<anonymous>[^\W_]+)"
    r"|[^/]*?(?P<late>_LATE|_late)?_(?P<id>\d+))_(?P<order>\d+)_)(?P<file>[^/]+)"
)


def read_upload(entry: Entry, name: str, fields: Fields) -> Upload:
    sender = fields["id"] or fields["anonymous"]
    person = Person(lms_id=sender) if sender.isdigit() else Person(ids=(f"anon-{sender}",))
    order, late = int(fields["order"]), bool(fields["late"] or fields["late_anon"])
    return Upload(entry, name, sender, person, None, order, late, fields["head"])
