"""Runs libraries from npm during the build, in the QuickJS engine."""

import json
import threading
from pathlib import Path

import quickjs

STACK = 900_000  # bytes, which is just under what a thread has on Windows


class Program(threading.local):
    """Some scripts, which are loaded at the first call. Each thread has its own, as QuickJS requires."""

    def __init__(self, *scripts: Path) -> None:
        self._scripts = scripts
        self._context: quickjs.Context | None = None

    def call(self, function: str, *arguments: object) -> dict[str, str]:
        """Call an async function of the scripts that returns an object of strings. Data passes as JSON."""
        context = self._loaded()
        context.set("answer", json.dumps({"error": f"{function} never finished"}))
        context.set("given", json.dumps(arguments))
        context.eval(f"{function}(...JSON.parse(given)).then(succeed, fail)")
        while context.execute_pending_job():
            pass
        answer: dict[str, str] = json.loads(context.get("answer"))
        return answer

    def _loaded(self) -> quickjs.Context:
        if self._context is None:
            context = quickjs.Context()
            context.set_max_stack_size(STACK)
            context.eval(
                "const succeed = (result) => { answer = JSON.stringify(result) };"
                "const fail = (error) => succeed({ error: String(error) });"
            )
            for script in self._scripts:
                context.eval(script.read_text(encoding="utf-8"))
            self._context = context
        return self._context
