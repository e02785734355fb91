"""Where JupyterLab is installed, importing nbformat spends two seconds on grammars that no notebook needs."""

import sys


def skip_address_grammars() -> None:
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
