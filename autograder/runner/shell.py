"""An IPython shell that collects a cell's outputs as a notebook would store them."""

import ast
import base64
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.inputtransformer2 import TransformerManager
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from autograder.runner.failure import CELL_PREFIX, Failure
from autograder.runner.limits import MAX_CELL_OUTPUT, MAX_OUTPUTS, MAX_PRINTED

Output = dict[str, Any]


class Collector:
    """Stops keeping output just past the limits, at which the judge cuts it with a note."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self.outputs: list[Output] = []
        self._text = self._data = 0

    def write(self, stream: str, text: str) -> None:
        if not (text := text[: MAX_PRINTED + 1 - self._text]):
            return
        self._text += len(text)
        if self.outputs and self.outputs[-1].get("name") == stream:
            self.outputs[-1]["text"] += text
        else:
            self.outputs.append({"output_type": "stream", "name": stream, "text": text})

    def display(self, bundle: dict[str, Any]) -> None:
        data = {
            kind: base64.b64encode(value).decode() if isinstance(value, bytes) else value
            for kind, value in bundle.items()
            if isinstance(value, str | bytes)
        }
        self._data += sum(map(len, data.values()))
        if self._data > MAX_CELL_OUTPUT or len(self.outputs) > MAX_OUTPUTS:
            self.write("stdout", "[output left out: past the size limit]\n")
        else:
            self.outputs.append({"output_type": "display_data", "data": data, "metadata": {}})


collector = Collector()


class Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, name: str) -> None:
        self.name = name

    def writable(self) -> bool:
        return True

    def write(self, text: str) -> int:
        collector.write(self.name, text)
        return len(text)


class Results(DisplayHook):
    cell = ""

    def quiet(self) -> bool:
        """Whether the cell ends in a semicolon. IPython would look in the history, which is off."""
        return self.semicolon_at_end_of_expression(self.cell)

    def write_output_prompt(self) -> None:
        """Notebooks show no prompt in the output itself."""

    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        collector.display(format_dict)


class Displays(DisplayPublisher):
    def publish(self, data: dict[str, Any], *_: Any, **__: Any) -> None:  # type: ignore[override]
        collector.display(data)

    def clear_output(self, wait: bool = False) -> None:
        collector.clear()


class Compiler(CachingCompiler):
    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        return f"{CELL_PREFIX}{hash(transformed_code)}>"


class Shell(InteractiveShell):
    @classmethod
    def start(cls) -> Shell:
        config = Config()
        config.HistoryManager.enabled = False
        shell = cls.instance(
            config=config,
            displayhook_class=Results,
            display_pub_class=Displays,
            compiler_class=Compiler,
        )
        InteractiveShell.enable_matplotlib(shell, "inline")
        return shell

    def execute(self, source: str) -> tuple[list[Output], tuple[str, ...] | None]:
        """The cell's outputs, and its failure if it raised."""
        collector.clear()
        sys.stdout, sys.stderr = Stream("stdout"), Stream("stderr")
        self.displayhook.cell = source
        result = self.run_cell(source)
        error = result.error_before_exec or result.error_in_exec
        # The cell's own line tells the judge which of its statements never ran.
        return collector.outputs, None if error is None else tuple(Failure.of(error, depth=0))

    @contextmanager
    def only_transformed_by(self, steps: list[ast.NodeTransformer]) -> Iterator[None]:
        """Sets aside whatever the notebook has added to rewrite cells."""
        theirs = self.input_transformer_manager, self.input_transformers_post, self.ast_transformers
        self.input_transformer_manager = TransformerManager()
        self.input_transformers_post, self.ast_transformers = [], steps
        try:
            yield
        finally:
            self.input_transformer_manager, self.input_transformers_post = theirs[:2]
            self.ast_transformers = theirs[2]

    def showtraceback(self, *_: Any, **__: Any) -> None:
        """The failure is reported from the cell's result; IPython's tracebacks are slow."""

    showsyntaxerror = showindentationerror = showtraceback

    def enable_gui(self, gui: str | None = None) -> None:
        """Does nothing, as there is no window to draw in."""

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        return None, "inline"

    def system(self, cmd: str) -> None:  # type: ignore[override]
        print(f"Shell commands are not run in grading: {cmd}")

    def getoutput(self, cmd: str, *_: Any, **__: Any) -> list[str]:  # type: ignore[override]
        self.system(cmd)
        return []

    def ask_exit(self) -> None:
        raise SystemExit
