"""Banning, voiding and the log. An action's caller has checked that the actor is an admin."""
