from moodlens.settings.access import *
from moodlens.settings.admin import *
from moodlens.settings.background import *
from moodlens.settings.base import *
from moodlens.settings.logs import *
from moodlens.settings.operations import *
from moodlens.settings.security import *
from moodlens.settings.storage import *
