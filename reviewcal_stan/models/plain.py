"""A model's plain Stan program, with the priors that a fit used."""

import re

from ..sampling.parameters import Parameter, Units
from ..support import InputError, bundled
from . import MODELS
from .base import Model
from .transforms import standardised

# A prior's numbers on standardised scores, as a program on ten points states them.
ON_TEN_POINTS = {
    Units.SCORE: "centre + {} * unit, {} * unit",
    Units.SPREAD: "{} * unit, {} * unit",
    Units.PRECISION: "{}, {} * square(unit)",
}


def plain_program(model: Model) -> str:
    if not model.plain:
        raise InputError(f'The model "{model.name}" has no Stan program.')
    code = (bundled("stan") / f"{model.plain}.stan").read_text(encoding="utf-8")
    usual = MODELS[model.name].priors
    for name in model.removable:
        if name not in model.priors:
            code = re.sub(rf"(\b{name} ~ normal)\(.*\);", r"\1(0, 1e-6);  // as good as 0", code)
    for name, prior in model.priors.items():
        if prior != usual[name]:
            code = _with_prior(code, model, model.variables[name])
    return code


def _with_prior(code: str, model: Model, parameter: Parameter) -> str:
    name, prior = parameter.name, model.priors[parameter.name]
    numbers = [f"{number:.15g}" for number in prior.numbers]
    arguments = ", ".join(numbers)
    if prior.family == "fixed":  # the spread of the biases
        name, arguments = "bias", f"0, {arguments}"
    elif prior.family == "dirichlet":
        arguments = f"rep_vector({arguments}, n_cells)"
    elif model.transform is standardised and parameter.units in ON_TEN_POINTS:
        arguments = ON_TEN_POINTS[parameter.units].format(*numbers)
    code, found = re.subn(rf"(\b{name} ~ \w+)\(.*\);", rf"\1({arguments});", code)
    if not found:  # it belongs to stage 2
        return f'{code}// For stage 2, fit this with prior={{"{name}": ({", ".join(numbers)})}}.\n'
    bounds = "<lower={:.15g}, upper={:.15g}>".format(*prior.support)
    return re.sub(rf"<lower=\S+, upper=\S+>(?= {name};)", bounds, code)
