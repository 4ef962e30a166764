from django.urls import include, path

from conversations.pages import (
    about,
    deleting,
    demo,
    entry,
    exporting,
    history,
    locking,
    preferences,
    provider,
    record,
    reporting,
    talking,
)

conversation = [
    path("", talking.chat, name="chat"),
    path("send", talking.send, name="send"),
    path("retry", talking.retry, name="retry"),
    path("follow", talking.follow, name="follow"),
    path("cancel", talking.cancel, name="cancel"),
    path("leave", talking.leave, name="leave"),
    path("change", record.change, name="change"),
    path("rename", history.rename, name="rename"),
    path("report", reporting.report, name="report"),
    path("export", exporting.export_one, name="export"),
    path("delete", deleting.delete_one, name="delete"),
]

urlpatterns = [
    path("", entry.entry, name="entry"),
    path("enter/<str:token>", entry.enter, name="enter"),
    path("c/<uuid:id>/", include(conversation)),
    path("history", history.listing, name="history"),
    path("export", exporting.export_all, name="export_all"),
    path("import", exporting.import_backup, name="import"),
    path("delete-all", deleting.delete_all, name="delete_all"),
    path("reports", reporting.listing, name="reports"),
    path("reports/<uuid:id>/export", reporting.download, name="export_report"),
    path("settings", preferences.show, name="settings"),
    path("settings/theme", preferences.choose_theme, name="theme"),
    path("settings/pin", preferences.change_pin, name="pin"),
    path("settings/model", provider.provider, name="provider"),
    path("unlock", locking.unlock, name="unlock"),
    path("lock", locking.lock, name="lock"),
    path("demo", demo.demo, name="demo"),
    path("help", about.get_help, name="help"),
    *(path(name, about.article, {"name": name}, name=name) for name in ("privacy", "terms", "limits", "guide")),
]
