"""The system calls that student code may make. Every other one fails."""

import errno
import socket
import termios
from functools import cache
from typing import Any

ALLOWED = """
    read write readv writev pread64 pwrite64 preadv pwritev lseek sendfile copy_file_range
    open openat creat close close_range dup dup2 dup3 fcntl flock pipe pipe2
    stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2
    getdents getdents64 getcwd chdir fchdir readlink readlinkat umask
    mkdir mkdirat rmdir rename renameat renameat2 link linkat symlink symlinkat unlink unlinkat
    truncate ftruncate fallocate fsync fdatasync fadvise64
    brk mmap munmap mremap mprotect madvise msync mincore membarrier get_mempolicy
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    sendto recvfrom sendmsg recvmsg shutdown getsockname getpeername getsockopt
    fork wait4 waitid exit exit_group kill tkill tgkill
    futex set_robust_list set_tid_address rseq arch_prctl restart_syscall
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait
    sigaltstack pause alarm getitimer setitimer
    nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times
    getpid getppid gettid getpgrp getpgid getsid getuid geteuid getgid getegid getgroups
    getrlimit setrlimit prlimit64 getrusage getpriority getrandom getcpu uname sysinfo
    sched_yield sched_getaffinity sched_getparam sched_getscheduler
    sched_get_priority_min sched_get_priority_max
""".split()  # noqa: SIM905

# Copying a file makes these calls, so they must seem to work. They must not really work, since
# /proc/self/exe leads to the real interpreter, which the grading user may own.
IGNORED = ("chmod", "fchmod", "fchmodat", "utimensat", "listxattr", "llistxattr", "flistxattr")
HARMLESS_IOCTLS = (termios.FIONBIO, termios.FIONREAD, termios.FIOCLEX, termios.FIONCLEX)
NEW_NAMESPACE_FLAGS = 0x7E020000


@cache
def syscall_filter() -> Any:
    """The seccomp filter, which the warm server builds once and each runner loads."""
    import pyseccomp as seccomp  # Linux only

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    for name in ALLOWED:
        rules.add_rule(seccomp.ALLOW, name)
    for name in IGNORED:
        rules.add_rule(seccomp.ERRNO(0), name)
    for request in HARMLESS_IOCTLS:
        rules.add_rule(seccomp.ALLOW, "ioctl", seccomp.Arg(1, seccomp.EQ, request))
    rules.add_rule(seccomp.ALLOW, "socketpair", seccomp.Arg(0, seccomp.EQ, socket.AF_UNIX))
    rules.add_rule(
        seccomp.ALLOW, "clone", seccomp.Arg(0, seccomp.MASKED_EQ, NEW_NAMESPACE_FLAGS, 0)
    )
    # A filter can't read clone3's flags; on this error the C library falls back to clone.
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    return rules
