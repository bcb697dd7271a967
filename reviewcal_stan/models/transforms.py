"""From the user's scores to a model's, in which higher is always better, and back."""

from ..reviews import Scale
from ..sampling.parameters import Transform
from ..support import FloatArray


def as_given(scores: FloatArray, scale: Scale) -> Transform:
    """Scores keep their units; a reversed scale is reflected onto itself."""
    return Transform(scale.low + scale.high if scale.lower_is_better else 0.0, scale.sign)


def ten_point(scores: FloatArray, scale: Scale) -> Transform:
    """Scores on 1-10 or 0-10 stay as they are; any other scale is mapped onto 1-10."""
    if scale.low in (0, 1) and scale.high == 10:
        return as_given(scores, scale)
    unit = scale.sign * scale.span / 9
    return Transform((scale.high if scale.lower_is_better else scale.low) - unit, unit)


def standardised(scores: FloatArray, scale: Scale) -> Transform:
    """Mean 0 and standard deviation 1, over the scores being fitted and no others."""
    return Transform(float(scores.mean()), scale.sign * (float(scores.std()) or scale.span))


def unchanged(scores: FloatArray, scale: Scale) -> Transform:
    """For draws that are already in the user's units and direction."""
    return Transform(0.0, 1.0)
