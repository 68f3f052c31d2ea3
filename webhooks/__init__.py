"""Telling other programs of events, by signed requests to addresses that members give."""
