from django.contrib import admin

from safety.desk.admin.audit import AuditAdmin
from safety.desk.admin.holds import HoldAdmin
from safety.desk.admin.hotlines import HotlineAdmin
from safety.desk.admin.incidents import IncidentAdmin
from safety.desk.admin.reports import ReportAdmin
from safety.models import AuditEntry, Hold, Hotline, Incident, Report

admin.site.register(Report, ReportAdmin)
admin.site.register(Hold, HoldAdmin)
admin.site.register(Incident, IncidentAdmin)
admin.site.register(Hotline, HotlineAdmin)
admin.site.register(AuditEntry, AuditAdmin)
