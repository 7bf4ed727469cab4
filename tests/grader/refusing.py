"""Runs a command as on a machine that lacks some of the kernel's features.

    python refusing.py namespaces,landlock COMMAND...

Root is also left with only the capabilities that Docker gives by default.
"""

import ctypes
import errno
import os
import sys

import pyseccomp as seccomp

CALLS = {
    "namespaces": (errno.EPERM, "unshare mount setns pivot_root"),
    "landlock": (errno.ENOSYS, "landlock_create_ruleset landlock_add_rule landlock_restrict_self"),
    "chroot": (errno.EPERM, "chroot"),
}
DOCKERS_CAPABILITIES = 0xA80425FB
PR_CAPBSET_DROP = 24

if os.geteuid() == 0:
    for capability in range(64):
        if not DOCKERS_CAPABILITIES >> capability & 1:
            ctypes.CDLL(None).prctl(PR_CAPBSET_DROP, ctypes.c_ulong(capability))
rules = seccomp.SyscallFilter(seccomp.ALLOW)
for feature in sys.argv[1].split(","):
    error, names = CALLS[feature]
    for name in names.split():
        rules.add_rule(seccomp.ERRNO(error), name)
rules.load()
os.execvp(sys.argv[2], sys.argv[2:])
