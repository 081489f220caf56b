"""Guests: people with no account, who play one inviter by a link."""
