"""Differences from onnxruntime-extensions that several families of operators share."""

NUL_DIFFERENCE = "NUL is an ordinary character; it used to end the string."
OFFSETS_DIFFERENCE = (
    "Offsets are code-point positions in each row's own text, and (0, 0) for padding."
)
