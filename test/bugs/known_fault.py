"""The format of the tests of known faults.

Each expects the right answer, and is marked XFAIL. Its TODAY line quotes the wrong one, so that it
cannot fail for another reason unnoticed. Once it passes, drop both and move it to its feature.
"""

import re
from pathlib import Path

import lit.formats
import lit.Test


class KnownFault(lit.formats.ShTest):
    def execute(self, test, settings):
        result = super().execute(test, settings)
        today = re.search(r"TODAY: (.+)", Path(test.getSourcePath()).read_text())
        if result.code == lit.Test.FAIL and not (today and today[1] in result.output):
            why = "It fails, but its output lacks the text of its TODAY line.\n"
            return lit.Test.Result(lit.Test.UNRESOLVED, why + result.output)
        return result
