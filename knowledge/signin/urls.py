from django.urls import path

from knowledge.signin import views

urlpatterns = [path("", views.first_step), path("code/", views.second_step, name="second_step")]
