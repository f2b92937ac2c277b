"""The modes that torch must be in while a model is explained."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

import torch

_lock = Lock()
_cudnn_settings: list[bool] = []  # one for each explanation under way; the first is the caller's


@contextmanager
def explaining() -> Iterator[None]:
    """Allow backward passes within this context, by turning off inference mode and cuDNN.

    This holds whatever mode the caller is in. Gradients start off, and captum turns them on
    where it needs them. cuDNN refuses an RNN's backward pass in eval mode, and its switch is shared
    by all threads, so the last thread to leave restores it.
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
