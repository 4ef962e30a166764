from agents.local.consultant import LocalConsultant
from agents.local.observers import LocalAtmosphere, LocalSupervisor
from agents.local.organizer import LocalOrganizer
from agents.local.worksheet import LocalWorksheet
from agents.roles import Engine

LOCAL = Engine("local", LocalWorksheet(), LocalConsultant(), LocalOrganizer(), LocalSupervisor(), LocalAtmosphere())
