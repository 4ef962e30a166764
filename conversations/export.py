"""A conversation as a file that its owner keeps."""

import json
from typing import Literal

from django.http import HttpResponse

from conversations.presentation import present
from conversations.store import Stored


def download(stored: Stored, format: Literal["json", "md"]) -> HttpResponse:
    conversation = present(stored)
    if format == "md":
        text = "\n".join(f"- {item.text}" for item in conversation.record)
        return HttpResponse(text, "text/markdown; charset=utf-8")
    document = {"schemaVersion": 1, **conversation.model_dump(mode="json")}
    return HttpResponse(json.dumps(document, ensure_ascii=False, indent=2), "application/json; charset=utf-8")
