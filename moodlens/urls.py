from django.contrib import admin
from django.urls import include, path

from conversations.api import api
from moodlens.health import healthz

urlpatterns = [
    path("api/v1/", api.urls),
    path("healthz", healthz),
    path("admin/", admin.site.urls),
    path("", include("conversations.pages.urls")),
]
