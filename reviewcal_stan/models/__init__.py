"""One declaration a family, and the registry."""

from ..support import InputError
from .base import Model
from .baselines import MEAN, MEAN_FIELD, PLATT_BURGES
from .gaussian.bpb import BPB, BPB_PLUS, BPB_PLUS_E, BPB_PLUS_PLUS, BPB_PLUS_PLUS_SIMPLE
from .gaussian.hierarchical import HIERARCHICAL, UNCALIBRATED
from .gaussian.jensen import JENSEN
from .gaussian.within import WITHIN
from .ordinal.declaration import ORDINAL

MODELS: dict[str, Model] = {
    model.name: model
    for model in (
        WITHIN,
        HIERARCHICAL,
        UNCALIBRATED,
        ORDINAL,
        BPB,
        BPB_PLUS,
        BPB_PLUS_PLUS_SIMPLE,
        BPB_PLUS_PLUS,
        BPB_PLUS_E,
        JENSEN,
        PLATT_BURGES,
        MEAN_FIELD,
        MEAN,
    )
}
DEFAULT = WITHIN.name


def model_named(name: str) -> Model:
    if name not in MODELS:
        raise InputError(f'There is no model "{name}". Choose one of: {", ".join(MODELS)}.')
    return MODELS[name]
