"""The tokenizer operators of onnxruntime-extensions."""

from .bert import BasicTokenizer, BertTokenizer, HfBertTokenizer, WordpieceTokenizer
from .bpe import ClipTokenizer, Gpt2Tokenizer, RobertaTokenizer, SpmTokenizer
from .decoders import BertTokenizerDecoder, BpeDecoder
from .hf_json import HfJsonTokenizer
from .trie import TrieDetokenizer, TrieTokenizer

__all__ = [
    "BasicTokenizer",
    "BertTokenizer",
    "BertTokenizerDecoder",
    "BpeDecoder",
    "ClipTokenizer",
    "Gpt2Tokenizer",
    "HfBertTokenizer",
    "HfJsonTokenizer",
    "RobertaTokenizer",
    "SpmTokenizer",
    "TrieDetokenizer",
    "TrieTokenizer",
    "WordpieceTokenizer",
]
