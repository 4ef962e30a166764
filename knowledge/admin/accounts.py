from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import Group, User
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from unfold.admin import ModelAdmin
from unfold.forms import AdminPasswordChangeForm, UserCreationForm

admin.site.unregister([User, Group])  # the groups are ready made, and each start resets them


@admin.register(User)
class StaffAdmin(UserAdmin, ModelAdmin):
    form, add_form, change_password_form = forms.ModelForm, UserCreationForm, AdminPasswordChangeForm
    fieldsets = [(None, {"fields": ["username", "new_password", "groups", "is_superuser", "is_active"]})]
    add_fieldsets = [(None, {"fields": ["username", "password1", "password2", "groups"]})]
    list_display = ["username", "roles", "is_active", "last_login"]
    readonly_fields = ["new_password"]
    list_filter = ()
    filter_horizontal = ()
    actions = None

    @admin.display(description="角色")
    def roles(self, user: User) -> str:
        return "、".join([*["管理员"] * user.is_superuser, *(group.name for group in user.groups.all())])

    @admin.display(description="密码")
    def new_password(self, user: User) -> str:
        url = reverse("admin:auth_user_password_change", args=[user.pk])
        return format_html('<a class="text-primary-600 underline" href="{}">重设密码</a>', url)

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).prefetch_related("groups")

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        return db_field.formfield(label="角色", help_text="", widget=forms.CheckboxSelectMultiple({"class": "chips"}))

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return False  # their name stands under their decisions; deactivate them instead

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        obj.is_staff = True
        obj.save()
