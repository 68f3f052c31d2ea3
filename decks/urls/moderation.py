"""The routes for reporting and moderating."""

from django.urls import path

from decks.views.moderation import accounts, cases, decisions, deck_status, queue, reports, reviews

urlpatterns = [
    path("report/", reports.report_page, name="report"),
    path("report/sent/", reports.reported_page, name="reported"),
    path("decks/<slug:deck_id>/standing/", deck_status.deck_status_page, name="standing"),
    path("moderate/", queue.queue_page, name="queue"),
    path("moderate/log/", queue.log_page, name="log"),
    path("moderate/people/<str:name>/", accounts.account_page, name="account"),
    path("moderate/reviews/<int:review_id>/", reviews.review_page, name="review"),
    path("moderate/reports/<int:case_id>/", cases.case_page, name="case"),
    path("moderate/decisions/<int:decision_id>/", decisions.decision_page, name="decision"),
]
