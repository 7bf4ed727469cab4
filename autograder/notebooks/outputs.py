"""Cell outputs from an untrusted source, made well formed and cut to size."""

from typing import Any

from nbformat import NotebookNode, from_dict

from autograder.runner.limits import MAX_PRINTED

CUT = "\n[output cut at the size limit]\n"


def text_of(value: Any) -> str:
    """Notebook text, a string or a list of lines, as one string that can be saved as UTF-8."""
    if isinstance(value, list):
        value = "".join(line for line in value if isinstance(line, str))
    return value.encode(errors="replace").decode() if isinstance(value, str) else ""


def stream(text: str, name: str = "stdout") -> NotebookNode:
    return NotebookNode(output_type="stream", name=name, text=text)


def error(name: str, text: str) -> NotebookNode:
    return NotebookNode(output_type="error", ename=name, evalue=text, traceback=[text])


def mime_bundle(data: Any) -> NotebookNode:
    bundle = NotebookNode()
    for kind, value in data.items() if isinstance(data, dict) else ():
        if isinstance(kind, str) and kind.isascii():
            is_json = kind.startswith("application/") and kind.endswith(("/json", "+json"))
            bundle[kind] = from_dict(value) if is_json else text_of(value)
    return bundle


def clean_outputs(outputs: Any) -> list[NotebookNode]:
    outputs = outputs if isinstance(outputs, list) else []
    cleaned, room = [], MAX_PRINTED

    def fitted(value: Any) -> str:
        nonlocal room
        text, allowed = text_of(value), room
        room = max(room - len(text), 0)
        return text if len(text) <= allowed else text[:allowed] + CUT

    for output in outputs:
        match output:
            case {"output_type": "stream", "text": text} if room:
                name = "stderr" if text_of(output.get("name")) == "stderr" else "stdout"
                cleaned.append(stream(fitted(text), name))
            case {"output_type": "error", "ename": name, "evalue": text}:
                cleaned.append(error(fitted(name), fitted(f"{text_of(name)}: {text_of(text)}")))
            case {"output_type": "display_data" | "execute_result", "data": data}:
                bundle = mime_bundle(data)
                if "text/plain" in bundle:
                    bundle["text/plain"] = fitted(bundle["text/plain"])
                cleaned.append(from_dict({"output_type": "display_data", "metadata": {}}))
                cleaned[-1].data = bundle
    return cleaned
