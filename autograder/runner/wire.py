"""The only form in which values pass between runner and judge: plain data, never pickles.

Every MessagePack array is `[tag, *parts]`, so the decoder builds nothing but the types listed in
`BUILDERS`, bottom up. Whatever has no plain form travels as a numbered reference.
"""

import builtins
import datetime
import math
from collections import Counter, namedtuple
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any

import msgpack
import numpy as np
import pandas as pd
from scipy import sparse

MAX_BYTES = 32 * 2**20
MAX_ITEMS = 1_000_000  # Python objects in one message
MAX_CELLS = 10**9  # what a shape may claim, even for an empty or sparse array
MAX_DIGITS = 10_000
BUILTIN_TYPES = {name: kind for name, kind in vars(builtins).items() if isinstance(kind, type)}
ENTROPY_TYPES = (int, list, tuple, np.ndarray)
SPARSE_FORMATS = ("coo", "csr", "csc")

Refer = Callable[[Any], list[Any]]
Resolve = Callable[..., Any]


class WireError(Exception):
    """A value can't be sent, or a message is not well formed."""


def _refuse(value: Any, *_: Any) -> Any:
    raise WireError(f"a {type(value).__name__} object is not plain data")


def encode(value: Any, refer: Refer = _refuse) -> bytes:
    """Packs a value for the socket. `refer` gives a reference to one with no plain form."""
    try:
        data = msgpack.packb(_plain(value, refer), unicode_errors="surrogatepass")
    except (RecursionError, ValueError) as error:
        raise WireError("the value is nested too deeply, or contains itself") from error
    if len(data) > MAX_BYTES:
        raise WireError(f"the value is larger than the limit of {MAX_BYTES >> 20} MB")
    return data


def decode(data: bytes, resolve: Resolve = _refuse) -> Any:
    """Raises WireError, and nothing else, whatever the bytes are."""
    items = 0

    def build(node: list[Any]) -> Any:
        nonlocal items
        items += len(node)
        if items > MAX_ITEMS:
            raise WireError(f"the value has more than {MAX_ITEMS:,} items")
        tag, *parts = node
        return resolve(*parts) if tag == "ref" else BUILDERS[tag](*parts)

    try:
        # A dry pass first: lengths that the data don't back must allocate nothing.
        scanner = msgpack.Unpacker(max_buffer_size=MAX_BYTES)
        scanner.feed(data)
        scanner.skip()
        return msgpack.unpackb(
            data,
            list_hook=build,
            object_pairs_hook=_refuse,
            max_array_len=MAX_ITEMS,
            max_ext_len=0,
            ext_hook=_refuse,
            unicode_errors="surrogatepass",
        )
    except WireError:
        raise
    except Exception as error:
        raise WireError(f"malformed message ({type(error).__name__})") from error


def _plain(value: Any, refer: Refer) -> Any:
    def node(tag: str, *parts: Any) -> list[Any]:
        return [tag, *[_plain(part, refer) for part in parts]]

    if value is None or type(value) in (bool, float, str, bytes):
        return value
    match value:
        case np.ndarray():
            return _plain_array(value, node)
        case np.generic():
            return node("scalar", np.asarray(value))
        case int():
            return int(value) if -(2**63) <= value < 2**63 else ["int", hex(value)]
        case float():
            return float(value)
        case str():
            return str.__str__(value)
        case tuple() if hasattr(value, "_fields"):
            return node("record", value._fields, *value)
        case list() | tuple() | set() | frozenset():
            kind = next(k for k in (list, tuple, set, frozenset) if isinstance(value, k))
            return node(kind.__name__, *value)
        case _ if sparse.issparse(value):  # before dict, which the DOK layout is too
            coo, is_matrix = value.tocoo(), isinstance(value, sparse.spmatrix)
            layout = value.format if value.format in SPARSE_FORMATS else "csr"
            return node("sparse", layout, is_matrix, coo.shape, coo.data, *coo.coords)
        case dict():
            return node("counter" if isinstance(value, Counter) else "dict", *value.items())
        case np.random.Generator() if isinstance(value.bit_generator, np.random.PCG64):
            seeds: Any = value.bit_generator.seed_seq
            spawned = (seeds.entropy, seeds.spawn_key, seeds.n_children_spawned)
            return node("rng", value.bit_generator.state, *spawned)
        case complex():
            return node("complex", value.real, value.imag)
        case range():
            return node("range", value.start, value.stop, value.step)
        case Fraction():
            return node("fraction", value.numerator, value.denominator)
        case Decimal():
            return node("decimal", str(value))
        case datetime.date():
            return node("datetime" if hasattr(value, "hour") else "date", value.isoformat())
        case pd.DataFrame():
            columns = [column for _, column in value.reset_index(drop=True).items()]
            return node("frame", value.index, value.columns, *columns)
        case pd.Series():
            return node("series", value.to_numpy(), value.index, value.name, str(value.dtype))
        case pd.RangeIndex():
            return node("index", range(value.start, value.stop, value.step), list(value.names))
        case pd.Index():
            return node("index", value.to_numpy(), list(value.names))
        case pd.api.extensions.ExtensionArray():
            return _plain(np.asarray(value), refer)
        case type() if BUILTIN_TYPES.get(value.__name__) is value:
            return node("type", value.__name__)
    return node("ref", *refer(value))


def _plain_array(array: np.ndarray, node: Callable[..., list[Any]]) -> list[Any]:
    if array.nbytes > MAX_BYTES:
        raise WireError(f"the array is larger than the limit of {MAX_BYTES >> 20} MB")
    if isinstance(array, np.matrix):
        return node("matrix", np.asarray(array))
    if isinstance(array, np.ma.MaskedArray):
        return node("masked", np.asarray(array), np.ma.getmaskarray(array))
    if array.dtype.kind in "OVT":
        return node("objects", array.shape, *array.ravel().tolist())
    return ["array", array.dtype.str, array.tobytes(), *array.shape]


def _shape(shape: Any) -> tuple[int, ...]:
    if any(type(n) is not int for n in shape) or len(shape) > 64:
        raise WireError("malformed shape")
    if math.prod(max(n, 1) for n in shape) > MAX_CELLS:
        raise WireError(f"the array has more than {MAX_CELLS:,} cells")
    return tuple(shape)


def _array(dtype: str, data: bytes, *shape: int) -> np.ndarray:
    if not isinstance(dtype, str) or len(dtype) > 16 or np.dtype(dtype).kind not in "biufcSUmM":
        raise WireError("unsupported array type")
    return np.frombuffer(data, dtype).reshape(_shape(shape)).copy()


def _objects(shape: Any, *items: Any) -> np.ndarray:
    return np.fromiter(items, object, len(items)).reshape(_shape(shape))


def _exactly(value: Any, *kinds: type) -> Any:
    """Guards a constructor that would iterate over, or allocate for, anything it is given."""
    if type(value) not in kinds:
        raise WireError("malformed message (unexpected type)")
    return value


def _vector(values: Any) -> np.ndarray:
    if _exactly(values, np.ndarray).ndim != 1:
        raise WireError("malformed message (expected a vector)")
    return values


def _sparse(layout: str, is_matrix: bool, shape: Any, data: Any, *coords: Any) -> Any:
    if layout not in SPARSE_FORMATS or max(_shape(_exactly(shape, tuple))) > MAX_ITEMS:
        raise WireError("unsupported sparse matrix")
    # The COO constructor checks every index; compiled code trusts the other layouts blindly.
    kind = sparse.coo_matrix if is_matrix is True else sparse.coo_array
    return kind((_vector(data), tuple(map(_vector, coords))), shape=shape).asformat(layout)


def _range(start: int, stop: int, step: int) -> range:
    steps = range(start, stop, step)
    if len(steps) > MAX_ITEMS:
        raise WireError(f"the range has more than {MAX_ITEMS:,} items")
    return steps


def _index(values: Any, names: list[Any]) -> pd.Index:
    if len(_exactly(names, list)) > 1:
        return pd.MultiIndex.from_tuples([_exactly(v, tuple) for v in _vector(values)], names=names)
    return pd.Index(values if type(values) is range else _vector(values), name=names[0])


def _series(values: Any, index: Any, name: Any, dtype: str) -> pd.Series:
    series = pd.Series(_vector(values), index=_an_index(index), name=name, dtype=values.dtype)
    return series.astype(dtype) if dtype in ("category", "str", "string") else series


def _an_index(index: Any) -> pd.Index:
    if not isinstance(index, pd.Index):
        raise WireError("malformed message (expected an index)")
    return index


def _frame(index: Any, names: Any, *columns: Any) -> pd.DataFrame:
    if any(len(_exactly(column, pd.Series)) != len(_an_index(index)) for column in columns):
        raise WireError("malformed message (ragged frame)")
    data = {place: column.array for place, column in enumerate(columns)}
    return pd.DataFrame(data, index=_an_index(index)).set_axis(_an_index(names), axis="columns")


def _rng(state: Any, entropy: Any, spawn_key: Any, spawned: int) -> np.random.Generator:
    seeds = np.random.SeedSequence(
        int(entropy) if isinstance(entropy, np.integer) else _exactly(entropy, *ENTROPY_TYPES),
        spawn_key=_exactly(spawn_key, tuple),
        n_children_spawned=spawned,
    )
    bits = np.random.PCG64(seeds)
    bits.state = state
    return np.random.Generator(bits)


def _digits(text: str) -> str:
    if len(_exactly(text, str)) > MAX_DIGITS:
        raise WireError(f"the number has more than {MAX_DIGITS:,} digits")
    return text


def _decimal(text: str) -> Decimal:
    if abs((number := Decimal(_digits(text))).adjusted()) > MAX_DIGITS:
        raise WireError(f"the number has more than {MAX_DIGITS:,} digits")
    return number


def _pairs(*pairs: Any) -> dict[Any, Any]:
    return dict(_exactly(pair, tuple) for pair in pairs)


def _record(fields: Any, *items: Any) -> tuple[Any, ...]:
    if len(_exactly(fields, tuple)) > 255:
        return items
    return namedtuple("Record", [_exactly(f, str) for f in fields], rename=True)(*items)


BUILDERS: dict[str, Callable[..., Any]] = {
    "list": lambda *items: list(items),
    "tuple": lambda *items: items,
    # Generators, so that a time limit can interrupt a flood of colliding hashes.
    "set": lambda *items: set(item for item in items),
    "frozenset": lambda *items: frozenset(item for item in items),
    "dict": _pairs,
    "counter": lambda *pairs: Counter(_pairs(*pairs)),
    "record": _record,
    "int": lambda text: int(_digits(text), 16),
    "complex": lambda real, imag: complex(_exactly(real, float), _exactly(imag, float)),
    "fraction": lambda top, bottom: Fraction(_exactly(top, int), _exactly(bottom, int)),
    "decimal": _decimal,
    "range": _range,
    "date": datetime.date.fromisoformat,
    "datetime": datetime.datetime.fromisoformat,
    "type": BUILTIN_TYPES.__getitem__,
    "array": _array,
    "scalar": lambda array: _exactly(array, np.ndarray).reshape(())[()],
    "objects": lambda shape, *items: _objects(_exactly(shape, tuple), *items),
    "matrix": lambda array: _exactly(array, np.ndarray).view(np.matrix),
    "masked": lambda data, mask: np.ma.MaskedArray(
        *(_exactly(a, np.ndarray) for a in (data, mask))
    ),
    "sparse": _sparse,
    "index": _index,
    "series": _series,
    "frame": _frame,
    "rng": _rng,
}
