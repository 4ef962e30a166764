from agents.notes import AtmosphereNote, SupervisorNote
from agents.view import View


class LocalSupervisor:
    async def review(self, view: View) -> SupervisorNote:
        return SupervisorNote(turn=view.state.turn)


class LocalAtmosphere:
    async def observe(self, view: View) -> AtmosphereNote:
        return AtmosphereNote(turn=view.state.turn)
