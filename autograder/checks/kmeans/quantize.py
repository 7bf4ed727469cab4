"""The check of `quantize(image, palette)`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.checks.compare import as_array, require
from autograder.checks.exercise import Array, Cases, Edge, Exercise, Mistake, Reference, Rng
from autograder.checks.kmeans import ARITHMETIC
from autograder.checks.kmeans.geometry import distances, offsets, wrapped


def compare(actual: Any, expected: Array, image: Array, palette: Array) -> None:
    colours, pixels = as_array(actual, image.shape).reshape(-1, 3), image.reshape(-1, 3)
    differing = colours[(colours != expected.reshape(-1, 3)).any(axis=1)]
    require(distances(differing, palette).min(axis=1) == 0, "some pixels are not palette colours")
    errors = [((shown.reshape(-1, 3) - pixels) ** 2).sum(1) for shown in (colours, expected * 1.0)]
    require(errors[0] == errors[1], "some pixels do not get their nearest palette colour")


def case(rng: Rng, height: int, width: int, k: int) -> tuple[Array, Array]:
    image = rng.integers(256, size=(height, width, 3), dtype=np.uint8)
    return image, rng.integers(256, size=(k, 3), dtype=np.uint8)


def ordinary(rng: Rng, ref: Reference) -> Cases:
    yield from (case(rng, *sizes) for sizes in ((31, 37, 5), (9, 4, 16), (3, 3, 3)))
    # Neighbouring shades, which any rounding of the pixels would confuse.
    image, palette = case(rng, 5, 6, 7)
    yield image // 32 + 100, palette // 32 + 100
    # Near white against near black: as far as a nearest colour can be.
    yield 255 - image[:2, :2] // 16, palette // 16 + 1


def by(measure: Callable[[Array, Array], Array]) -> Callable[..., Array]:
    """Quantising in which the colour with the least `measure(pixels, palette)` wins."""

    def quantize(ref: Reference, image: Array, palette: Array) -> Array:
        return palette[measure(image.reshape(-1, 3), palette).argmin(axis=1)].reshape(image.shape)

    return quantize


EXERCISE = Exercise(
    "quantize",
    section="book/03-colour-quantisation.html#quantising",
    uses=["squared_distances", "assign"],
    compare=compare,
    ordinary=ordinary,
    edges=[
        Edge(
            "an image of one row or column, or a palette of one colour",
            lambda rng, ref: (case(rng, *sizes) for sizes in ((1, 6, 4), (5, 1, 4), (2, 4, 1))),
        ),
        Edge("a palette of more than 256 colours", lambda rng, ref: [case(rng, 4, 6, 600)]),
    ],
    examples=[
        (np.array(image, np.uint8), np.array(palette, np.uint8))
        for image, palette in [
            ([[[10, 0, 0], [250, 250, 0]]], [[26, 0, 0], [12, 0, 0], [255, 240, 9]]),
            ([[[0, 0, 0], [9, 0, 0]]], [[3, 0, 0], [2, 2, 0], [9, 0, 9]]),
            ([[[0, 0, 0], [20, 20, 20]]], [[255, 0, 0], [30, 30, 30], [9, 9, 9]]),
        ]
    ],
    mistakes=[
        Mistake(
            "uint8-wraps",
            "You calculate with uint8 pixels, where results wrap round: 10 - 30 is 236, and 16 "
            "squared is 0. Convert to float before you subtract.",
            by(wrapped),
            ARITHMETIC,
        ),
        Mistake(
            "uint8-difference-wraps",
            "You subtract uint8 colours, where a negative result wraps round: 10 - 30 is 236. "
            "Convert to float before you subtract, not afterwards.",
            by(lambda pixels, palette: np.linalg.norm(pixels[:, None] - palette, axis=2)),
            ARITHMETIC,
        ),
        Mistake(
            "int16-overflows",
            "int16 holds the differences but not their squares, which reach 65,025. Use floats.",
            by(lambda pixels, palette: wrapped(pixels.astype(np.int16), palette)),
            ARITHMETIC,
        ),
        Mistake(
            "indices-returned",
            "You return each pixel's index in the palette. Use the indices to look up the colours.",
            lambda ref, image, p: ref.assign(image.reshape(-1, 3), p).reshape(image.shape[:2]),
            variants=[lambda ref, image, palette: ref.assign(image.reshape(-1, 3), palette)],
        ),
        Mistake(
            "left-flat",
            "You return a list of pixels. Reshape it to the image's height and width.",
            lambda ref, image, palette: ref.quantize(image, palette).reshape(-1, 3),
        ),
        Mistake(
            "height-and-width-swapped",
            "You reshape to width x height. An image's first axis is its height.",
            lambda ref, image, p: ref.quantize(image, p).reshape(*image.shape[1::-1], 3),
        ),
        Mistake(
            "manhattan-distance",
            "You add absolute differences over the channels. Add their squares.",
            by(lambda pixels, palette: np.abs(offsets(pixels, palette)).sum(axis=2)),
        ),
        Mistake(
            "channels-apart",
            "You choose red, green and blue separately, which makes colours the palette lacks. "
            "Choose one whole row of the palette for each pixel.",
            lambda ref, image, p: p[np.abs(image[:, :, None] * 1.0 - p).argmin(axis=2), [0, 1, 2]],
        ),
        Mistake(
            "scaled-to-one",
            "Your colours run from 0 to 1. Return the palette's own values, from 0 to 255.",
            lambda ref, image, palette: ref.quantize(image, palette) / 255,
        ),
    ],
)
