import pytest

from boardlab.experiments.text import shell

WORDS = ["boardlab", "replay", "C:\\My games\\", "--set", "paths=[3,4]", "runs\\a"]


@pytest.mark.parametrize(
    ("platform", "system", "line"),
    [
        ("darwin", "", "boardlab replay 'C:\\My games\\' --set 'paths=[3,4]' 'runs\\a'"),
        ("win32", "MINGW64", "boardlab replay 'C:\\My games\\' --set 'paths=[3,4]' 'runs\\a'"),
        ("win32", "", 'boardlab replay "C:\\My games\\\\" --set "paths=[3,4]" runs\\a'),
    ],
)
def test_a_command_is_quoted_for_the_shell(platform, system, line, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(shell.sys, "platform", platform)
        patch.setenv("MSYSTEM", system)
        quoted = shell.shell_line(WORDS)
    assert quoted == line
