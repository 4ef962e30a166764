from django.urls import include, path

from conversations.pages import about, deleting, entry, locking, record, talking

conversation = [
    path("", talking.chat, name="chat"),
    path("send", talking.send, name="send"),
    path("retry", talking.retry, name="retry"),
    path("follow", talking.follow, name="follow"),
    path("cancel", talking.cancel, name="cancel"),
    path("leave", talking.leave, name="leave"),
    path("change", record.change, name="change"),
    path("delete", deleting.delete_one, name="delete"),
]

urlpatterns = [
    path("", entry.entry, name="entry"),
    path("enter/<str:token>", entry.enter, name="enter"),
    path("c/<uuid:id>/", include(conversation)),
    path("delete-all", deleting.delete_all, name="delete_all"),
    path("unlock", locking.unlock, name="unlock"),
    path("lock", locking.lock, name="lock"),
    path("help", about.get_help, name="help"),
    *(path(name, about.article, {"name": name}, name=name) for name in ("privacy", "terms", "limits", "guide")),
]
