"""The launcher tells the demo whether a person typed it, and so wants it to go on."""

import os
import pty
import shutil

import pytest
from stack import ROOT


@pytest.mark.parametrize(
    ("line", "typed"),
    [
        ("tensorfeed demo", "true"),
        ("tensorfeed demo | cat", "false"),
        ("CI=1 tensorfeed demo", "false"),
        ("sh -c 'tensorfeed demo; true'", "false"),
    ],
)
def test_only_a_command_at_a_prompt_counts_as_typed(tmp_path, line, typed):
    for folder in ["bin", "lib"]:
        (tmp_path / folder).mkdir()
    (tmp_path / "lib/tensorfeed-cli.jar").touch()
    shutil.copy(ROOT / "tensorfeed", tmp_path / "bin")
    java = tmp_path / "bin/java"
    java.write_text(f"""#!/bin/sh
        echo 'version "17"'; echo $TENSORFEED_TYPED > {tmp_path}/typed""")
    java.chmod(0o755)

    path = f"PATH={tmp_path}/bin:{os.defpath}"
    pty.spawn(["env", "-i", path, "bash", "--norc", "-ic", f"{line}; true"])

    assert (tmp_path / "typed").read_text().strip() == typed
