from django.urls import path

from decks.views.moderation import authors, cases, decisions, desk, people, reports, reviews

urlpatterns = [
    path("report/", reports.report_page, name="report"),
    path("report/sent/", reports.reported_page, name="reported"),
    path("decks/<slug:deck_id>/standing/", authors.standing_page, name="standing"),
    path("moderate/", desk.queue_page, name="queue"),
    path("moderate/log/", desk.log_page, name="log"),
    path("moderate/people/<str:name>/", people.account_page, name="account"),
    path("moderate/reviews/<int:review_id>/", reviews.review_page, name="review"),
    path("moderate/reports/<int:case_id>/", cases.case_page, name="case"),
    path("moderate/decisions/<int:decision_id>/", decisions.decision_page, name="decision"),
]
