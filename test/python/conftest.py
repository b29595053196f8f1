import signal

import pytest
from hypothesis import settings

import ortis.cli

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_surroundings(tmp_path_factory):
    """No test touches the user's cache of built solvers, or opens a window."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("MPLBACKEND", "Agg")
        yield


@pytest.fixture(scope="session", autouse=True)
def signals_that_arrive():
    """A job in the background or under nohup ignores some, and so would the commands that tests interrupt."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for number in (signal.SIGHUP, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)


@pytest.fixture(scope="module", autouse=True)
def built_in_types_alone():
    """The component types that one module's tests define do not reach the next."""
    ortis.catalog._types.cache_clear()


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs the command line in this process and in an empty folder. Gives (status, stdout, stderr)."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        try:
            status = ortis.cli.main(list(map(str, words)))
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run
