"""The processes descended from one that a test started."""

import subprocess


def _living():
    listing = subprocess.check_output(["ps", "-Aww", "-o", "pid=,ppid=,stat=,command="], text=True)
    rows = (line.split(maxsplit=3) for line in listing.splitlines())
    return {int(row[0]): (int(row[1]), row[-1]) for row in rows if not row[2].startswith("Z")}


def descendants(pid):
    """The command line of each, by process id."""
    living, found, parents = _living(), {}, [pid]
    while parents:
        parent = parents.pop()
        children = {each: row[1] for each, row in living.items() if row[0] == parent}
        found |= children
        parents += children
    return found


def child(server, name):
    """The id of the web, worker or scheduler process of `dnwm serve`, if there is one now."""
    matches = (
        pid
        for pid, line in descendants(server.pid).items()
        if f"dnwm.server.processes {name}" in line
    )
    return next(matches, None)


def survivors(pids):
    return set(pids) & set(_living())
