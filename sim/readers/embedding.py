"""Texts and pictures as vectors, from pretrained models. Each is kept in the user's cache folder under its content."""

import hashlib
import io
import os
import tempfile
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from boardlab.sim.errors import BadInput
from boardlab.sim.extras import needed
from boardlab.sim.kernels.arrays import Floats
from boardlab.sim.readers.files import cache_home, digest_of
from boardlab.sim.readers.pictures import open_picture, read_picture, squared

DEFAULT_MODELS = {
    "text": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "pictures": "facebook/dinov2-small",
}
_METHOD = 1  # raise it when the same content and model give another vector


def embed_texts(texts: Sequence[str], model: str) -> Floats:
    """Return the model's vector for each text, as (texts, features)."""

    def embed(index: int) -> Any:
        """Run the model on one text."""
        return _text_model(model).encode(texts[index], show_progress_bar=False)

    return _cached("text", model, [hashlib.sha256(text.encode()).hexdigest() for text in texts], embed)


def embed_pictures(files: Sequence[Path], model: str) -> Floats:
    """Return the model's vector for each picture file, as (pictures, features)."""

    def embed(index: int) -> Any:
        """Run the model on one picture."""
        picture = squared(open_picture(files[index]))  # models crop to a square, which would cut a card's ends off
        processor, network = _picture_model(model)
        with needed("torch", "embed", "A deck of pictures").inference_mode():
            inputs = processor(images=picture, return_tensors="pt")
            output = getattr(network, "get_image_features", network)(**inputs)
        pooled = getattr(output, "pooler_output", output)
        return (output.last_hidden_state[:, 0] if pooled is None else pooled).float().numpy()

    return _cached("pictures", model, [hashlib.sha256(read_picture(file)).hexdigest() for file in files], embed)


def _cached(kind: str, model: str, digests: Sequence[str], embed: Callable[[int], Any]) -> Floats:
    """Return each digest's vector from the cache, and embed and save those that are missing.

    They are embedded one at a time, since in a batch a vector's last bits would depend on its neighbours.
    """
    identity = digest_of(Path(model)) if Path(model).is_absolute() else model
    folder = cache_home() / "embeddings" / hashlib.sha256(f"{_METHOD} {kind} {identity}".encode()).hexdigest()[:16]
    vectors = []
    for index, digest in enumerate(digests):
        file = folder / f"{digest}.npy"
        try:
            vector = np.load(file)
        except (OSError, ValueError, EOFError):
            vector = np.asarray(embed(index), np.float32).ravel()
            _keep(vector, file)
        vectors.append(vector)
    return np.array(vectors)


def _keep(vector: Floats, file: Path) -> None:
    np.save(content := io.BytesIO(), vector)
    with suppress(OSError):  # a cache that cannot be written costs only time
        file.parent.mkdir(parents=True, exist_ok=True)
        handle, aside = tempfile.mkstemp(dir=file.parent)
        with os.fdopen(handle, "wb") as opened:
            opened.write(content.getvalue())
        Path(aside).replace(file)


@cache
def _text_model(model: str) -> Any:
    library = needed("sentence_transformers", "embed", "A deck of texts")
    return _loaded(model, "text", lambda: library.SentenceTransformer(model, device="cpu"))


@cache
def _picture_model(model: str) -> tuple[Any, Any]:
    needed("torch", "embed", "A deck of pictures")
    library = needed("transformers", "embed", "A deck of pictures")
    parts = library.AutoImageProcessor, library.AutoModel
    processor, network = _loaded(model, "pictures", lambda: [part.from_pretrained(model) for part in parts])
    return processor, network.eval()


def _loaded(model: str, kind: str, load: Callable[[], Any]) -> Any:
    logging = needed("transformers.utils.logging", "embed", "A model")
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        with warnings.catch_warnings(action="ignore"):
            return load()
    except Exception as error:  # each library and each hub has errors of its own
        cause = str(error).strip().partition("\n")[0][:120] or type(error).__name__
        fix = f"Check the name and the connection, or name a folder that holds a model for {kind}."
        raise BadInput(f'the model "{model}" cannot be loaded ({cause}).', fix) from None
