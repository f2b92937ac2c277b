"""The modes that torch must be in while a model is explained."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

import torch

_lock = Lock()
_cudnn_settings: list[bool] = []  # one for each explanation under way; the first is the caller's


@contextmanager
def explaining() -> Iterator[None]:
    """Let the tensors made inside enter a backward pass, whatever mode the caller is in.

    captum turns gradients on where it needs them. cuDNN refuses an RNN's backward pass in eval
    mode, and its switch is shared by all threads, so the last one out puts it back.
    """
    with _lock:
        _cudnn_settings.append(torch.backends.cudnn.enabled)
        torch.backends.cudnn.enabled = False
    try:
        with torch.inference_mode(False), torch.no_grad():
            yield
    finally:
        with _lock:
            torch.backends.cudnn.enabled = _cudnn_settings.pop()
