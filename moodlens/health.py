from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse

from conversations.database import in_database
from conversations.models import Owner


async def healthz(request: HttpRequest) -> JsonResponse:
    try:
        await in_database(Owner.objects.exists)
    except DatabaseError:
        return JsonResponse({"status": "database_unavailable"}, status=503)
    return JsonResponse({"status": "ok"})
