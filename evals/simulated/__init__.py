"""An OpenAI-compatible provider on loopback. By default it plays a competent model, from the real prompts.

with SimulatedProvider(Timing(first_token=0.6, tokens_per_second=40)) as provider:
    engine = model_engine(provider.routes)       # or give a server `provider.env`
    with provider.fault("overload"):             # any name in FAULTS
        ...
    with provider.scripted(consultant=Text("…"), worksheet=[Raw(503, {}), None]):
        ...
"""

from evals.simulated.faults import FAULTS, HOSTILE
from evals.simulated.server import SimulatedProvider, Timing
from evals.simulated.wire import Endless, Raw, Request, Silence, Text, Tool

__all__ = ["FAULTS", "HOSTILE", "Endless", "Raw", "Request", "Silence", "SimulatedProvider", "Text", "Timing", "Tool"]
