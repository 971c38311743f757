"""SentencepieceTokenizer and SentencepieceDecoder."""

import math
from typing import Any, NamedTuple

import numpy as np

from ortx_core import Scalar, Tensor, dims

from .declaration import ALSO_IN, plugin
from .differences import NUL_DIFFERENCE
from .references import as_bytes, encode_pieces, open_sentencepiece

LARGEST_NBEST_SIZE = 512


class Pieces(NamedTuple):
    ids: Tensor[np.int32]
    row_splits: Tensor[np.int64]
    starts: Tensor[np.int32] | None


@plugin.op(
    native=True,
    also_in=ALSO_IN,
    shape=(dims(None), dims(None), dims(None)),
    differences=[
        "Ids are those of sentencepiece 0.2.3, which breaks near-ties between Unigram "
        "segmentations otherwise than older versions, on about 1% of lines.",
        "With `nbest_size` above 1 or negative it samples, where `nbest_size` and `alpha` were "
        "ignored.",
        "`add_bos` or `add_eos` with a model that lacks the piece is an error, not the id -1.",
        NUL_DIFFERENCE,
    ],
)
class SentencepieceTokenizer:
    """Encode texts with a SentencePiece model, as ragged ids.

    `model` is the contents of a .model file, as they are or in base64. `text` is flattened, and
    `row_splits` says where each text's ids begin. `starts` are byte offsets into each text: 0 for
    BOS and the text's length for EOS.

    With `nbest_size` 0 or 1 the result is the best segmentation. From 2 to 512 it is drawn among
    that many best, and if negative among all, with `alpha` as the smoothing; for a BPE model
    `alpha` is the dropout. `reverse` flips each row, BOS and EOS included. Otherwise `fairseq`
    renumbers as XLM-RoBERTa does: 0 to 3, 1 to 0, 2 to 2, and any other n to n + 1.
    """

    def __init__(self, *, model: bytes) -> None:
        self.processor = open_sentencepiece(model)

    def __call__(
        self,
        text: Tensor[str],
        nbest_size: Scalar[int],
        alpha: Scalar[float],
        add_bos: Scalar[bool],
        add_eos: Scalar[bool],
        reverse: Scalar[bool],
        fairseq: Scalar[bool] | None = None,
    ) -> Pieces:
        bos, eos = [self.processor.bos_id()] * add_bos, [self.processor.eos_id()] * add_eos
        for name, ends in (("BOS", bos), ("EOS", eos)):
            if -1 in ends:
                raise ValueError(f"the model has no {name}; turn add_{name.lower()} off")
        samples = nbest_size not in (0, 1)
        if nbest_size > LARGEST_NBEST_SIZE:
            raise ValueError(
                f"nbest_size is {nbest_size}, but the limit is {LARGEST_NBEST_SIZE}; "
                "use -1 to sample among all segmentations"
            )
        if samples and not 0 <= alpha < math.inf:
            raise ValueError("alpha must be finite and 0 or more")

        step = -1 if reverse else 1
        ids, starts, splits = [], [], [0]
        for data in as_bytes(text.flat):
            row = encode_pieces(
                self.processor,
                data,
                enable_sampling=samples,
                nbest_size=max(nbest_size, -1),
                alpha=alpha,
            )
            ids += (bos + row["ids"] + eos)[::step]
            begins = [begin for begin, _ in row["offsets"]]
            starts += ([0] * add_bos + begins + [len(data)] * add_eos)[::step]
            splits.append(len(ids))
        if fairseq and not reverse:
            ids = [{0: 3, 1: 0, 2: 2}.get(each, each + 1) for each in ids]
        return Pieces(
            np.array(ids, np.int32), np.array(splits, np.int64), np.array(starts, np.int32)
        )


@plugin.op(native=True, also_in=ALSO_IN, shape=dims(1))
class SentencepieceDecoder:
    """Decode one row of ids, of shape [T] or [1, T], with a SentencePiece model.

    `model` is the contents of a .model file, as they are or in base64. `fairseq` first undoes
    SentencepieceTokenizer's renumbering. An id outside the vocabulary is an error.
    """

    def __init__(self, *, model: bytes) -> None:
        self.processor = open_sentencepiece(model)

    def __call__(self, ids: Tensor[np.int64], fairseq: Scalar[bool] | None = None) -> Tensor[str]:
        if ids.ndim == 0 or ids.shape[:-1] not in ((), (1,)):
            raise ValueError(
                f"ids must have the shape [T] or [1, T], not {list(ids.shape)}; "
                "use Detokenizer for a batch"
            )
        row = ids.ravel().tolist()
        if fairseq:
            row = [{3: 0, 0: 1, 2: 2}.get(each, each - (each > 0)) for each in row]
        return np.array([decode_pieces(self.processor, row)], object)


def decode_pieces(processor: Any, ids: list[int]) -> str:
    size = processor.get_piece_size()
    for each in ids:
        if not 0 <= each < size:
            raise ValueError(
                f"id {each} is outside the vocabulary of {size} pieces; "
                "use the model that made the ids"
            )
    return str(processor.decode(ids)) if ids else ""
