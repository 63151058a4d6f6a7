"""Texts and pictures as vectors, from pretrained models. Each is kept in the user's cache folder under its content."""

import hashlib
import io
import json
import os
import tempfile
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from boardlab.sim.errors import BadInput
from boardlab.sim.extras import needed
from boardlab.sim.kernels.arrays import Floats
from boardlab.sim.readers.files import cache_home, digest_of
from boardlab.sim.readers.notes import silenced
from boardlab.sim.readers.pictures import open_picture, read_picture, squared

DEFAULT_MODELS = {
    "text": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "pictures": "facebook/dinov2-small",
}
# Raise these when the same content and model give another vector, which retires the cached ones.
_METHOD, _METHOD_OF_DEFAULTS = 2, 1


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
    method = _METHOD_OF_DEFAULTS if model == DEFAULT_MODELS[kind] else _METHOD
    folder = cache_home() / "embeddings" / hashlib.sha256(f"{method} {kind} {identity}".encode()).hexdigest()[:16]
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
    encoder = _loaded(model, "text", lambda: library.SentenceTransformer(model, device="cpu"))
    for network, missing in _loaded(model, "text", lambda: _missing_in_parts(encoder, model)):
        _drop_invented(network, missing, model)
    return encoder


def _missing_in_parts(encoder: Any, model: str) -> list[tuple[Any, Collection[str]]]:
    """Return each network in a text model, with the weights that its checkpoint lacks.

    sentence-transformers does not pass that on, so each network is loaded a second time.
    """
    hub = needed("transformers.utils", "embed", "A deck of texts")
    listing = hub.cached_file(model, "modules.json", _raise_exceptions_for_missing_entries=False)
    folders = {part["name"]: part["path"] for part in json.loads(Path(listing).read_bytes())} if listing else {}
    found = []
    for name, part in encoder.named_children():
        if (network := getattr(part, "auto_model", None)) is not None:
            options = {"config": network.config, "subfolder": folders.get(name, ""), "output_loading_info": True}
            found.append((network, type(network).from_pretrained(model, **options)[1]["missing_keys"]))
    return found


@cache
def _picture_model(model: str) -> tuple[Any, Any]:
    needed("torch", "embed", "A deck of pictures")
    library = needed("transformers", "embed", "A deck of pictures")
    processor = _loaded(model, "pictures", lambda: library.AutoImageProcessor.from_pretrained(model))
    load = partial(library.AutoModel.from_pretrained, model, output_loading_info=True)
    network, loading = _loaded(model, "pictures", load)
    _drop_invented(network, loading["missing_keys"], model)
    return processor, network.eval()


def _drop_invented(network: Any, missing: Collection[str], model: str) -> None:
    """Remove a pooler that the checkpoint lacks, and raise `BadInput` if it lacks other weights.

    transformers fills missing weights with random numbers, which differ at each load.
    """
    if others := sorted(key for key in missing if not key.startswith("pooler.")):
        cause = f'the model "{model}" lacks {len(others)} of its weights, such as {others[0]}, which would be random.'
        raise BadInput(cause, "Name a complete model.")
    if missing:
        network.pooler = None


def _loaded(model: str, kind: str, load: Callable[[], Any]) -> Any:
    logging = needed("transformers.utils.logging", "embed", "A model")
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        with silenced():
            return load()
    except Exception as error:  # each library and each hub has errors of its own
        cause = str(error).strip().partition("\n")[0][:120] or type(error).__name__
        fix = f"Check the name and the connection, or name a folder that holds a model for {kind}."
        raise BadInput(f'the model "{model}" cannot be loaded ({cause}).', fix) from None
