"""Moodle: `<Full Name>_<participant id>_assignsubmission_file_/<file>`, or flat.

For a group, the name and the id are the group's. Its default group has no id.
"""

from autograder.lms.archives import Entry
from autograder.lms.downloads.upload import Fields, Known, Unplaced, Upload
from autograder.lms.people import Person, heading_key, name_key, split_name

PATTERN = r"(?P<name>[^/]*?)(_(?P<id>\d+))?_assignsubmission_(file|onlinetext)_?/?(?P<file>.+)"
BLIND = "Participant"  # everyone's name, under blind marking


def read_upload(entry: Entry, fields: Fields, known: Known) -> Upload:
    name, number = fields["name"], fields["id"]
    head = "_".join(filter(None, (name, number)))
    prefix = f"{head}_assignsubmission_file_"
    # Moodle drops some punctuation from a folder's name, and writes & as amp;.
    groups = known.group_keys.get(heading_key(name.replace("amp;", "")), [])
    match [group for group in groups if name_key(group) == name_key(name)] or groups:
        case [group]:
            return Upload(entry, fields["file"], head, (), return_prefix=prefix, group=group)
        case [_, *_]:
            raise Unplaced(f"it could be the work of {' or '.join(groups)}, so rename a group")
    if not number:
        raise Unplaced("it is a group's, so give the grading worksheet as --roster")
    person = Person((), "", number, **split_name("" if name == BLIND else name))
    return Upload(entry, fields["file"], number, (person,), return_prefix=prefix)
