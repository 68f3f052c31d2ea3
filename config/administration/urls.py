"""The routes of the overview and the site's settings."""

from django.urls import path

from config.administration import views

app_name = "administration"
urlpatterns = [
    path("overview/", views.show_overview, name="overview"),
    path("overview/retry-jobs/", views.retry_jobs, name="retry_jobs"),
    path("site/", views.site_settings, name="site"),
    path("site/<slug:page_kind>/", views.edit_page, name="page"),
]
