"""`SessionSpec`: what another process needs to open the same InferenceSession."""

from __future__ import annotations

import os
import pickle
from typing import TYPE_CHECKING, Any

from .building import Libraries, build_library, library_paths
from .errors import OrtxError
from .local_operators import local_operators
from .schema import Operator
from .sessions import check_runtime_keywords, open_session, path_or_bytes

if TYPE_CHECKING:
    from collections.abc import Iterable

    import onnxruntime as ort

    from .models import Model

# The host keeps operators for good, so a worker unpickles each set once, however often it opens.
_carried: dict[bytes, tuple[Operator, ...]] = {}
_PLAIN_OPTIONS = (
    "enable_cpu_mem_arena",
    "enable_mem_pattern",
    "enable_mem_reuse",
    "enable_profiling",
    "execution_mode",
    "execution_order",
    "graph_optimization_level",
    "inter_op_num_threads",
    "intra_op_num_threads",
    "log_severity_level",
    "log_verbosity_level",
    "logid",
    "optimized_model_filepath",
    "profile_file_prefix",
    "use_deterministic_compute",
)


class SessionSpec:
    """Pickles, with the `@onnx_op` operators that the model uses, as they are at this moment.

    It takes the keywords of `session`. Workers need the same plugins installed. A model that is a
    path must be at that path for them; pass its bytes to carry it along. Of `sess_options`, the
    properties travel; ONNX Runtime can't list what its `add_*` methods were given.
    """

    def __init__(
        self,
        model: Model,
        *,
        plugins: Iterable[str] | str | None = None,
        backend: str = "auto",
        libraries: Libraries = (),
        sess_options: ort.SessionOptions | None = None,
        **keywords: Any,
    ) -> None:
        check_runtime_keywords(keywords)
        source = path_or_bytes(model)
        self._model = os.path.abspath(source) if isinstance(source, str) else source
        self._plugins = plugins if isinstance(plugins, str | None) else list(plugins)
        self._backend = backend
        self._libraries = library_paths(libraries)
        self._options = {n: getattr(sess_options, n) for n in _PLAIN_OPTIONS if sess_options}
        self._keywords = keywords
        self._operators = _pickle_local_operators(self._model)

    def open(self) -> ort.InferenceSession:
        """A new InferenceSession. The carried operators serve it alone."""
        import onnxruntime as ort

        if self._operators not in _carried:
            _carried[self._operators] = pickle.loads(self._operators)
        overrides = _carried[self._operators]
        library = build_library(self._plugins, self._backend, self._libraries, overrides)
        options = ort.SessionOptions()
        for name, value in self._options.items():
            setattr(options, name, value)
        return open_session(self._model, library, options, **self._keywords)


def _pickle_local_operators(model: str | bytes) -> bytes:
    declared = local_operators()
    if not declared:
        return pickle.dumps(())

    import cloudpickle

    from . import models

    try:
        used = models.operators_used(models.load_graph(model)) & declared.keys()
    except OrtxError:  # onnx can't read ONNX Runtime's own .ort format, so all are carried.
        used = set(declared)
    try:
        return bytes(cloudpickle.dumps(tuple(declared[key] for key in sorted(used))))
    except (TypeError, pickle.PicklingError) as error:
        names = ", ".join(name for _, name in sorted(used))
        raise OrtxError(
            f"The Python operators of this model ({names}) can't be sent to a worker: {error}. "
            "Make that object in the __init__ of an operator that is a class."
        ) from error
