"""Builds the catalogue and the model, and measures the product."""

import os

# onnxruntime and the Hugging Face libraries report their use, unless told before they load.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
