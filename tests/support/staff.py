import factory
from django.contrib.auth.models import User
from django.test import Client

from knowledge.staff import sync_groups


class StaffFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = User
        skip_postgeneration_save = True

    username = factory.Sequence("staff-{}".format)
    email = factory.LazyAttribute(lambda user: f"{user.username}@example.org")
    is_staff = True

    @factory.post_generation
    def roles(user, create, roles):
        if roles:
            groups = sync_groups()
            user.groups.set(groups[role] for role in roles)

    @factory.post_generation
    def permissions(user, create, permissions):
        user.user_permissions.set(permissions or ())


def client_of(user):
    client = Client()
    client.force_login(user)
    client.user = user
    return client
