from django.apps import AppConfig


class ConversationsConfig(AppConfig):
    name = "conversations"
    verbose_name = "对话"

    def ready(self) -> None:
        from conversations.reviewing import lend_to_reviewers

        lend_to_reviewers()
