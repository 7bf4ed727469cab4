"""Moodle: `<Full Name>_<participant id>_assignsubmission_file_/<file>`, or flat."""

from autograder.lms.archives import Entry
from autograder.lms.downloads.upload import Fields, Upload
from autograder.lms.people import Person, split_name

PATTERN = r"(?P<name>[^/]*?)_(?P<id>\d+)_assignsubmission_(file|onlinetext)_?/?(?P<file>.+)"


def read_upload(entry: Entry, name: str, fields: Fields) -> Upload:
    person = Person((), "", fields["id"], **split_name(fields["name"]))
    prefix = f"{fields['name']}_{fields['id']}_assignsubmission_file_"
    return Upload(entry, name, fields["id"], person, return_prefix=prefix)
