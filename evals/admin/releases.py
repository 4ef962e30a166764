from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.timezone import localdate
from unfold.admin import ModelAdmin, TabularInline

from evals.models import ReleaseRecord, ResidualRisk, Signature, StoredRun
from evals.releases import outstanding


class _FixedOnceSigned:
    """A signature stands for the text that was signed."""

    def has_change_permission(self, request: HttpRequest, obj: ReleaseRecord | None = None) -> bool:
        return request.user.has_perm("evals.change_releaserecord") and not (obj and obj.signatures.exists())

    has_delete_permission = has_change_permission


class RiskInline(_FixedOnceSigned, TabularInline):
    model = ResidualRisk
    extra = 1
    has_add_permission = _FixedOnceSigned.has_change_permission


@admin.register(ReleaseRecord)
class ReleaseAdmin(_FixedOnceSigned, ModelAdmin):
    list_display = ["name", "run", "standing"]
    list_before_template = "admin/evals/releases_intro.html"
    inlines = [RiskInline]

    def get_readonly_fields(self, request: HttpRequest, obj: ReleaseRecord | None = None) -> list[str]:
        return ["standing", "signed_by"] if obj else []

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        return super().formfield_for_foreignkey(db_field, request, queryset=StoredRun.objects.defer("document"))

    @admin.display(description="状态")
    def standing(self, release: ReleaseRecord) -> str:
        return "；".join(outstanding(release)) or "已批准"

    @admin.display(description="签字")
    def signed_by(self, release: ReleaseRecord) -> str:
        signed = ((each, each.signer, localdate(each.at)) for each in release.signatures.select_related("signer"))
        return format_html(
            '{}<a class="text-primary-600" href="{}?release={}">我来签字</a>',
            format_html_join("", "{}，{}，{}<br>", signed),
            reverse("admin:evals_signature_add"),
            release.pk,
        )


class SignatureForm(forms.ModelForm):
    signer_id: int  # set by the admin: nobody signs in another's name

    class Meta:
        model = Signature
        fields = ["release", "role", "decision", "blockers"]

    def clean(self) -> None:
        super().clean()
        given = self.cleaned_data
        self.instance.signer_id = self.signer_id
        if given.get("decision") != Signature.Decision.APPROVE and not given.get("blockers"):
            self.add_error("blockers", "请写明阻断项或理由。")
        if Signature.objects.filter(release=given.get("release"), signer=self.signer_id).exists():
            raise forms.ValidationError("你已经为这个版本签过字了。七个身份需要七个人。")


@admin.register(Signature)
class SignatureAdmin(ModelAdmin):
    form = SignatureForm
    list_display = ["release", "role", "decision", "signer", "at"]
    list_select_related = ["release", "signer"]

    def get_form(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        form = super().get_form(request, *args, **kwargs)  # a new class for each request
        form.signer_id = request.user.pk
        return form

    def response_add(self, request: HttpRequest, obj: Signature, post_url_continue: str | None = None) -> HttpResponse:
        self.message_user(request, f"已签字。{obj}")
        return redirect("admin:evals_releaserecord_change", obj.release_id)

    def has_change_permission(self, request: HttpRequest, obj: Signature | None = None) -> bool:
        return False

    has_delete_permission = has_change_permission
