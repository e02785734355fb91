"""Where JupyterLab is installed, importing nbformat spends two seconds on grammars that no notebook needs."""

import sys


def skip_address_grammars() -> None:
    """Call this before importing nbformat. A module that is None in `sys.modules` counts as not installed."""
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
