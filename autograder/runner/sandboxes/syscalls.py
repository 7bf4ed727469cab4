"""The system calls that student code may make. Every other one fails."""

import errno
import signal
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
SIGNALLING_FCNTLS = (8, 10, 15, 1024)  # F_SETOWN, F_SETSIG, F_SETOWN_EX and F_SETLEASE
SIGNAL_ARGUMENTS = {"kill": 1, "tkill": 1, "tgkill": 2}  # the place of the signal's number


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


@cache
def shared_machine_filter(notify: bool) -> Any:
    """A further filter, for a runner that shares the machine's process table and sockets.

    With `notify`, signals and new processes wait for the supervisor's consent.
    """
    import pyseccomp as seccomp

    rules, refuse = seccomp.SyscallFilter(seccomp.ALLOW), seccomp.ERRNO(errno.EPERM)

    def is_int(place: int, value: int, mask: int = 0xFFFFFFFF) -> Any:
        return seccomp.Arg(place, seccomp.MASKED_EQ, mask, value)  # the kernel ignores higher bits

    rules.add_rule(refuse, "prlimit64", seccomp.Arg(0, seccomp.NE, 0))
    for command in SIGNALLING_FCNTLS:
        rules.add_rule(refuse, "fcntl", is_int(1, command))
    # A datagram socket, which SOCK_RAW also makes, could send to any address.
    for kind in (socket.SOCK_DGRAM, socket.SOCK_RAW):
        rules.add_rule(refuse, "socketpair", is_int(1, kind, 0xF))
    # It would fill a disk faster than the supervisor can look.
    rules.add_rule(seccomp.ERRNO(errno.EOPNOTSUPP), "fallocate")
    for name, place in SIGNAL_ARGUMENTS.items():
        if notify:
            rules.add_rule(seccomp.NOTIFY, name)
        else:  # a runner that dies of SIGKILL is taken to have been killed from outside
            rules.add_rule(refuse, name, is_int(place, signal.SIGKILL))
    for name in ("fork", "clone") if notify else ():
        rules.add_rule(seccomp.NOTIFY, name)
    return rules
