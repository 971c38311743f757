"""Unicode normalisation."""

from ortx_core import Tensor, like

from .declaration import plugin
from .string_tensors import string_tensor


@plugin.op(native=True, shape=like("text"))
def string_normalize(
    text: Tensor[str], *, form: str = "NFC", casefold: bool = False, strip_accents: bool = False
) -> Tensor[str]:
    """Bring each string into a Unicode normal form, optionally without case and accents.

    `form` is "NFC", "NFD", "NFKC" or "NFKD". The result is that of Python's
    `unicodedata.normalize` under Unicode 14, and needs no locale.

    Both options work on the decomposed text, before it is brought into `form`. `casefold` applies
    `str.casefold`: "Straße" gives "strasse". `strip_accents` then drops every nonspacing mark
    (category Mn), as BERT does: "Việt" gives "Viet". The vowel signs of scripts such as Thai and
    Devanagari are nonspacing marks too.
    """
    from . import unicode14

    forms: dict[str, tuple[unicode14.Form, unicode14.Form]] = {
        "NFC": ("NFD", "NFC"),
        "NFD": ("NFD", "NFD"),
        "NFKC": ("NFKD", "NFKC"),
        "NFKD": ("NFKD", "NFKD"),
    }
    if form not in forms:
        raise ValueError(f'form is "{form}"; use "NFC", "NFD", "NFKC" or "NFKD"')
    decomposed, final = forms[form]

    def normalize(item: str) -> str:
        item = unicode14.normalize(decomposed, item)
        if casefold:
            item = unicode14.casefold(item)
        if strip_accents:
            item = unicode14.without_nonspacing_marks(item)
        return unicode14.normalize(final, item)

    return string_tensor(map(normalize, text.flat), text.shape)
