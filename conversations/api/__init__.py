"""The JSON API. Routes validate and call the same services as the pages."""

from ninja import NinjaAPI

from conversations.api import archive, conversations, devices, reports, turns
from conversations.api.errors import install_error_handlers
from conversations.api.support import DeviceToken

api = NinjaAPI(title="MoodLens", version="1", auth=DeviceToken(), urls_namespace="api")
install_error_handlers(api)
for module in (devices, conversations, archive, turns, reports):
    api.add_router("", module.router)
