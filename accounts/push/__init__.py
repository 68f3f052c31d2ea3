"""Web Push: which browsers have asked for it, and sending to them."""
