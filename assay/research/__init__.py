"""Questions that an analyst asks of a snapshot. Every answer passes the gate."""
