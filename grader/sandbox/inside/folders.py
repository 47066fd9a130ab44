"""Removes a folder that untrusted code has had the run of."""

import contextlib
import os


def remove(folder: str) -> None:
    """Remove a folder. Unlike shutil.rmtree, cope with folders nested past any path limit, or made unreadable."""
    with contextlib.suppress(OSError):
        os.chmod(folder, 0o700)
        pending = _clear(folder)
        while pending:
            current = pending.pop()
            for inner in _clear(current):
                pending.append(os.path.join(folder, os.urandom(8).hex()))
                os.rename(inner, pending[-1])
            os.rmdir(current)
        os.rmdir(folder)


def _clear(folder: str) -> list[str]:
    """Delete a folder's files, and return the folders in it."""
    folders = []
    for entry in list(os.scandir(folder)):
        if entry.is_dir(follow_symlinks=False):
            os.chmod(entry.path, 0o700)
            folders.append(entry.path)
        else:
            os.unlink(entry.path)
    return folders
